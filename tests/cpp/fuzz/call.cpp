#include "fuzz/call.h"

#include <algorithm>
#include <numeric>

#include "fuzz/memory.h"
#include "lowering/signature.h"
#include "lowering/text.h"

namespace oplane::fuzz {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool names_a_dimension(std::string_view name) {
  return name.starts_with("dim") || name.ends_with("Dim") ||
         is_one_of(name, {"source", "destination"});
}

bool is_layer(std::string_view op) {
  return (op.starts_with("conv") && op.ends_with('d')) || op.find("Pool") != op.npos ||
         op.starts_with("pixel") ||
         is_one_of(op, {"batchNorm", "instanceNorm", "groupNorm", "layerNorm", "rmsNorm", "linear",
                        "embedding", "scaledDotProductAttention", "gridSample", "affineGrid"});
}

// Draws arguments around one shape and one dtype, by their parameters' types and names.
class Drawer {
 public:
  Drawer(Choices& choices, CallSpec& call)
      : choices_(choices),
        op_(call.op->name),
        tensors_(call.tensors),
        dtype_(draw_dtype(choices, call.op->dtypes)),
        shape_(draw_shape(choices)) {
    // Much of linear algebra takes only square matrices.
    const bool can_be_square = rank() >= 2 && shape_.back() <= shape_.end()[-2];
    if (can_be_square && choices.one_in(3)) shape_.end()[-2] = shape_.back();
    is_layer_ = is_layer(op_) && !choices.one_in(8);
    if (is_layer_) shape_ = layer_shape();
    if (op_ == "histogramdd" && !choices.one_in(8)) shape_ = {some_size(), 2};
  }

  ArgumentSpec argument(const Parameter& parameter) {
    const std::string_view name = parameter.name;
    const std::string_view type = draw_type(parameter.type);
    ArgumentSpec argument{std::string(name)};
    if (is_layer_ && type.starts_with("Int") && !names_a_dimension(name) && !choices_.one_in(10)) {
      argument.integers = layer_integers(name);
      if (type == "Ints") argument.kind = OPLANE_ARGUMENT_INTS;
      argument.integers.resize(type == "Ints" ? argument.integers.size() : 1);
      return argument;
    }
    if (type == "Tensor" || type == "Tensor[]") {
      argument.kind = type == "Tensor" ? OPLANE_ARGUMENT_TENSOR : OPLANE_ARGUMENT_TENSORS;
      argument.tensors.resize(type == "Tensor" ? 1 : choices_.among<size_t>({2, 1, 3, 5, 0}));
      for (size_t& index : argument.tensors) index = tensor(name);
    } else if (type == "Int") {
      argument.integers = {integer(name)};
    } else if (type == "Ints") {
      argument.kind = OPLANE_ARGUMENT_INTS;
      argument.integers = integers(name);
    } else if (type == "Float" || type == "Floats") {
      argument.kind = type == "Float" ? OPLANE_ARGUMENT_FLOAT : OPLANE_ARGUMENT_FLOATS;
      argument.reals.resize(type == "Float" ? 1 : spatial_rank());
      for (double& value : argument.reals) value = real();
    } else if (type == "Scalar") {
      argument.kind = OPLANE_ARGUMENT_SCALAR;
      argument.dtype = dtype();
      argument.reals = {real(), real()};
    } else if (type == "Bool") {
      argument.kind = OPLANE_ARGUMENT_BOOL;
      argument.integers = {choices_.between(0, 1)};
    } else if (type == "DType") {
      argument.kind = OPLANE_ARGUMENT_DTYPE;
      argument.dtype = dtype();
    } else {
      argument.kind = OPLANE_ARGUMENT_STRING;
      argument.text = type != "String"     ? type.substr(1, type.size() - 2)
                      : name == "equation" ? equation()
                                           : index_expression();
    }
    return argument;
  }

 private:
  int64_t rank() const { return static_cast<int64_t>(shape_.size()); }
  size_t spatial_rank() const { return std::max<size_t>(shape_.size(), 3) - 2; }
  int64_t some_size() { return shape_.empty() ? 1 : choices_.among(shape_); }
  DType dtype() { return choices_.one_in(5) ? draw_dtype(choices_) : dtype_; }

  // One alternative of the declared type, or what may stand for it, or seldom any type at all.
  std::string_view draw_type(std::string_view declared) {
    if (choices_.one_in(100)) {
      return choices_.among({"Tensor", "Tensor[]", "Int", "Ints", "Float", "Floats", "Scalar",
                             "Bool", "DType", "String"});
    }
    if (declared == "Tensor" && choices_.one_in(12)) return "Scalar";
    if (declared == "Ints" && choices_.one_in(8)) return "Int";
    if (declared == "Scalar" && choices_.one_in(2)) return choices_.among({"Int", "Float"});
    std::vector<std::string_view> alternatives;
    while (!declared.empty()) alternatives.push_back(take_until(declared, '|'));
    return choices_.among(alternatives);
  }

  Shape related_shape() {
    Shape shape = shape_;
    switch (choices_.below(12)) {
      case 7:  // Broadcasts.
      case 8:
        shape.erase(shape.begin(), shape.begin() + choices_.between(0, rank()));
        for (int64_t& size : shape) size = choices_.one_in(3) ? 1 : size;
        return shape;
      case 9:
        return {some_size()};
      case 10:  // Multiplies.
        if (rank() < 2) return shape;
        shape.end()[-2] = shape.back();
        shape.back() = choices_.between(1, 40);
        return shape;
      case 11:
        return draw_shape(choices_);
      default:
        return shape;
    }
  }

  // [batch, channels, sizes...], with as many sizes as the operator's name says.
  Shape layer_shape() {
    const char digit = op_[op_.size() - 2];
    const int sizes = digit >= '1' && digit <= '3' ? digit - '0' : 2;
    Shape shape = {choices_.between(1, 2), choices_.among<int64_t>({4, 1, 2, 8})};
    for (int i = 0; i < sizes; ++i) shape.push_back(choices_.between(1, 48 / sizes / sizes));
    return shape;
  }

  Shape layer_integers(std::string_view name) {
    if (name == "normalizedShape") return {shape_.back()};
    if (name == "size") return shape_;
    if (name == "groups") return {1};
    const int64_t lowest = name.ends_with("adding") ? 0 : 1;
    return {choices_.between(lowest, lowest + (choices_.one_in(2) ? 1 : 2))};
  }

  Shape layer_operand(std::string_view name) {
    const int64_t channels = shape_[1];
    if (is_one_of(name, {"input", "query", "key", "value"})) return shape_;
    if (name == "theta") return Shape{shape_[0], 2, 3};
    if (name == "grid") return Shape{shape_[0], some_size(), some_size(), 2};
    if (name == "attnMask") return Shape{shape_[2], shape_[2]};
    if (is_one_of(op_, {"layerNorm", "rmsNorm"})) return Shape{shape_.back()};
    if (name == "weight" && is_one_of(op_, {"linear", "embedding"}))
      return Shape{20, shape_.back()};
    if (name != "weight" || !op_.starts_with("conv")) return Shape{op_ == "linear" ? 20 : channels};
    Shape weight = {choices_.one_in(3) ? 17 : channels, channels};
    if (op_.starts_with("convTranspose")) std::swap(weight[0], weight[1]);
    while (weight.size() < shape_.size()) weight.push_back(choices_.between(1, 3));
    return weight;
  }

  Shape usual_shape(std::string_view name) {
    if (is_layer_) return layer_operand(name);
    const int64_t first = shape_.empty() ? 1 : shape_.front();
    if (name == "boxes") return {first, 4};
    if (is_one_of(name, {"scores", "idxs"})) return {first};
    if (name == "pivots" && rank() > 0) return {shape_.back()};
    if (name == "window") return {last_integer_};
    if (is_one_of(name, {"seed", "value"})) return {};
    if (is_one_of(name, {"q", "index"}) && choices_.one_in(2)) return {choices_.between(1, 20)};
    return tensors_.empty() ? shape_ : related_shape();
  }

  size_t tensor(std::string_view name) {
    const bool is_index = is_one_of(name, {"index", "sorter", "idxs", "seed"}) ||
                          (name == "input" && is_one_of(op_, {"embedding", "oneHot"}));
    const bool is_mask = is_one_of(name, {"mask", "condition"});
    const bool is_usual = !choices_.one_in(16);
    const Shape shape = is_usual ? usual_shape(name) : related_shape();
    DType type = dtype();
    if (is_usual && is_index) type = choices_.among({DType::kInt64, DType::kInt32});
    if (is_usual && is_mask) type = DType::kBool;
    if (is_usual && name == "pivots") type = DType::kInt32;
    const Contents contents = is_index || is_mask ? Contents::kIndices
                              : name == "pivots"  ? Contents::kPivots
                              : name == "q"       ? Contents::kFractions
                                                  : Contents::kNumbers;
    return draw_tensor(choices_, tensors_, type, shape, contents);
  }

  int64_t integer(std::string_view name) {
    if (choices_.one_in(24)) return choices_.extreme();
    if (choices_.one_in(12)) return choices_.between(-9, 9);
    if (names_a_dimension(name) && rank() > 0) return choices_.between(-rank(), rank() - 1);
    const int64_t size = std::clamp<int64_t>(some_size(), 1, 1 << 16);
    last_integer_ = choices_.among({size, size, int64_t{2}, 2 * size - 1, last_integer_});
    if (choices_.one_in(2)) last_integer_ = choices_.between(1, last_integer_);
    return last_integer_;
  }

  Shape shuffled(Shape items) {
    for (size_t i = 0; i < items.size(); ++i) {
      std::swap(items[i], items[i + choices_.below(items.size() - i)]);
    }
    return items;
  }

  Shape usual_integers(std::string_view name) {
    if (name == "shape") return choices_.one_in(3) ? shuffled(shape_) : related_shape();
    if (!names_a_dimension(name)) {
      Shape values(name == "size" ? spatial_rank() : choices_.one_in(2) ? 2 : shape_.size());
      for (int64_t& value : values) value = integer(name);
      return values;
    }
    Shape dims(shape_.size());
    std::iota(dims.begin(), dims.end(), 0);
    dims = shuffled(dims);
    if (choices_.one_in(2)) dims.resize(choices_.below(dims.size() + 1));
    return dims;
  }

  Shape integers(std::string_view name) {
    Shape values = usual_integers(name);
    while (values.size() <= OPLANE_MAX_RANK && choices_.one_in(10)) {
      values.insert(values.begin(), integer(name));
    }
    return values;
  }

  double real() {
    if (choices_.one_in(6)) return choices_.among(kSpecialValues);
    return choices_.one_in(2) ? static_cast<double>(choices_.between(-16, 48)) / 8 : 1;
  }

  std::string index_expression() {
    std::string text;
    for (size_t items = choices_.below(shape_.size() + 2); items > 0; --items) {
      if (choices_.one_in(5)) {
        text += choices_.among({"None", "...", "-", "::::", " "});
      } else {
        const size_t parts = choices_.below(3) + 1;
        for (size_t part = 0; part < parts; ++part) {
          if (part > 0) text += ':';
          if (parts > 1 && choices_.one_in(2)) continue;
          text += choices_.among({"", "", "-"}) + std::to_string(integer("index"));
        }
      }
      if (items > 1) text += ',';
    }
    return text;
  }

  // For two operands of the usual shape, with now and then a label out of place.
  std::string equation() {
    const auto labels = [&](size_t one_in_dropped) {
      std::string text;
      for (size_t dim = 0; dim < shape_.size(); ++dim) {
        if (choices_.one_in(one_in_dropped)) continue;
        text += choices_.one_in(12) ? choices_.among({'a', 'b', 'Z', '.'})
                                    : static_cast<char>('a' + dim);
      }
      return choices_.one_in(8) ? "..." + text.substr(std::min<size_t>(text.size(), 1)) : text;
    };
    std::string text = labels(50) + ",";
    text += labels(50);
    return choices_.one_in(4) ? text : text + "->" + labels(2);
  }

  Choices& choices_;
  std::string_view op_;
  std::vector<TensorSpec>& tensors_;
  DType dtype_;
  Shape shape_;
  // The arguments are drawn to fit each other, as those of a network's layer must.
  bool is_layer_ = false;
  // Sizes often have to agree, as those of a window and its transform do.
  int64_t last_integer_ = 1;
};

}  // namespace

CallSpec draw_call(Choices& choices, const Operator& op) {
  CallSpec call{&op, choices.one_in(op.has(kInPlace) ? 3 : 200), {}, {}, {}};
  Drawer drawer(choices, call);
  bool needs_names = false;
  for (const Parameter& parameter : Signature::parse(op.signature).parameters) {
    const bool is_given = parameter.is_optional ? choices.one_in(2) : !choices.one_in(200);
    needs_names = needs_names || !is_given || !parameter.is_positional || choices.one_in(8);
    if (!is_given) continue;
    call.arguments.push_back(drawer.argument(parameter));
    call.arguments.back().is_named = needs_names != choices.one_in(200);
  }
  return call;
}

void draw_outs(Choices& choices, CallSpec& call, std::span<const OplaneTensorInfo> results) {
  for (const OplaneTensorInfo& result : results) {
    const DType dtype = choices.one_in(10) ? draw_dtype(choices) : static_cast<DType>(result.dtype);
    Shape shape(result.shape, result.shape + result.rank);
    if (choices.one_in(60)) shape = draw_shape(choices);
    call.outs.push_back(draw_tensor(choices, call.tensors, dtype, shape, Contents::kNumbers));
  }
  if (!call.outs.empty() && choices.one_in(100)) {
    call.outs.resize(choices.below(call.outs.size() + 2), call.outs.front());
  }
}

std::ostream& operator<<(std::ostream& stream, const CallSpec& call) {
  stream << call.name() << " to tensors " << call.outs << '\n';
  for (const ArgumentSpec& argument : call.arguments) {
    stream << "  " << argument.name << ": ";
    if (!argument.tensors.empty()) stream << "tensors " << argument.tensors;
    if (!argument.integers.empty()) stream << argument.integers;
    if (!argument.reals.empty()) stream << argument.reals;
    if (argument.kind == OPLANE_ARGUMENT_SCALAR || argument.kind == OPLANE_ARGUMENT_DTYPE) {
      stream << name_of(argument.dtype);
    }
    stream << argument.text << '\n';
  }
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    stream << "  tensor " << i << ": " << call.tensors[i] << '\n';
  }
  return stream;
}

}  // namespace oplane::fuzz
