#include "capi/recording.h"

#include <algorithm>
#include <utility>

#include "capi/operators.h"
#include "capi/scalar.h"
#include "capi/status.h"

namespace oplane::capi {
namespace {

using Kind = Argument::Kind;

Argument one_scalar(const Scalar& value) { return {Kind::kScalar, {}, {value}, {}}; }

template <class T>
Argument scalar_list(std::span<const T> values) {
  return {Kind::kScalars, {}, {values.begin(), values.end()}, {}};
}

Argument one_tensor(const View& view) { return {Kind::kTensor, {view}, {}, {}}; }

Argument text(const char* value) { return {Kind::kText, {}, {}, value}; }

}  // namespace

Recording::Recording(const OplaneCall& call, const Platform& platform) : platform_(platform) {
  std::string_view name = &required(call.name, "name");
  in_place_ = name.ends_with('_');
  if (in_place_) name.remove_suffix(1);
  op_ = find_operator(name);
  if (op_ == nullptr) {
    fail(Status::kInvalidArgument, "no such operator; expected a name from docs/operators.md");
  }
  if (in_place_ && !op_->has(kInPlace)) {
    fail(Status::kInvalidArgument, "there is no in-place form; expected the name {}", name);
  }
  parameters_ = Signature::parse(op_->signature).parameters;
  if (call.argumentCount > parameters_.size()) {
    fail(Status::kInvalidArgument, "got {} arguments; expected at most {}", call.argumentCount,
         parameters_.size());
  }
  bind(required_array(call.arguments, call.argumentCount, "arguments"));
}

size_t Recording::parameter_named(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) {
    std::string known;
    for (const Parameter& parameter : parameters_) append_item(known, parameter.name);
    fail(Status::kInvalidArgument, "there is no parameter '{}'; expected one of {}", name, known);
  }
  return static_cast<size_t>(found - parameters_.begin());
}

void Recording::bind(std::span<const OplaneArgument> given) {
  arguments_.resize(parameters_.size());
  size_t position = 0;
  for (const OplaneArgument& argument : given) {
    const size_t index = argument.name == nullptr ? position++ : parameter_named(argument.name);
    const Parameter& parameter = parameters_[index];
    if (argument.name == nullptr && !parameter.is_positional) {
      fail(Status::kInvalidArgument, "got {} positional arguments; expected '{}' by name", position,
           parameter.name);
    }
    if (arguments_[index].kind != Kind::kAbsent) {
      fail(Status::kInvalidArgument, "got '{}' twice; expected it once", parameter.name);
    }
    arguments_[index] = convert(argument, parameter.name);
  }
}

Argument Recording::convert(const OplaneArgument& given, std::string_view parameter) {
  const auto read = [&](const OplaneTensor* handle) {
    const std::shared_ptr<Descriptor>& tensor = required(handle, parameter).shared;
    return external(tensor, tensor->view(), parameter);
  };
  switch (given.kind) {
    case OPLANE_ARGUMENT_TENSOR:
      return one_tensor(read(given.value.tensor));
    case OPLANE_ARGUMENT_TENSORS: {
      Argument list{Kind::kTensors, {}, {}, {}};
      for (const auto* handle : required_array(given.value.tensors, given.count, parameter)) {
        list.tensors.push_back(read(handle));
      }
      return list;
    }
    case OPLANE_ARGUMENT_SCALAR:
      return one_scalar(required(given.value.scalar, parameter).value);
    case OPLANE_ARGUMENT_BOOL:
      // As a byte, because C lets the caller store any value in it through the union.
      return one_scalar(*reinterpret_cast<const uint8_t*>(&given.value.boolean) != 0);
    case OPLANE_ARGUMENT_INT:
      return one_scalar(given.value.integer);
    case OPLANE_ARGUMENT_INTS:
      return scalar_list(required_array(given.value.integers, given.count, parameter));
    case OPLANE_ARGUMENT_FLOAT:
      return one_scalar(given.value.real);
    case OPLANE_ARGUMENT_FLOATS:
      return scalar_list(required_array(given.value.reals, given.count, parameter));
    case OPLANE_ARGUMENT_DTYPE:
      return text(name_of(checked_dtype(given.value.dtype)));
    case OPLANE_ARGUMENT_STRING:
      return text(&required(given.value.string, parameter));
    default:
      fail(Status::kInvalidArgument, "'{}' has kind {}; expected an OplaneArgumentKind", parameter,
           given.kind);
  }
}

// A tensor that is given twice has one slot, so that the plan knows it before it has any memory.
View Recording::external(const std::shared_ptr<Descriptor>& tensor, const View& layout,
                         std::string_view parameter) {
  for (const Slot& slot : slots_) {
    if (slot.tensor == tensor && slot.view.shape == layout.shape) return slot.view;
  }
  slots_.push_back({tensor, parameter, graph_.external(layout, tensor->bytes)});
  return slots_.back().view;
}

Results Recording::record(std::span<const View> outs) {
  if (in_place_) {
    const Argument& input = arguments_[parameter_named("input")];
    if (input.kind != Kind::kTensor) {
      fail(Status::kInvalidArgument, "'input' is not a tensor; expected one to write in place");
    }
    outs = input.tensors;
  }
  return lower(graph_, platform_, {*op_, arguments_, outs, in_place_});
}

// C has no views to return: each is copied to its `out`.
void Recording::copy_out(Results results, std::span<const View> outs) {
  if (results.size() != outs.size()) {
    fail(Status::kInvalidArgument, "'outCount' is {}; expected {}", outs.size(), results.size());
  }
  // An out may overlap a later result, so all are read first. The planner drops needless clones.
  for (View& result : results) {
    const Argument input[] = {one_tensor(result)};
    result = lower(graph_, platform_, {*find_operator("clone"), input, {}}).front();
  }
  for (size_t i = 0; i < outs.size(); ++i) {
    const View& result = results[i];
    const View& out = outs[i];
    if (out.dtype != result.dtype) {
      fail(Status::kUnsupportedDType, "'out' is {}; expected {}", out.dtype, result.dtype);
    }
    if (out.shape != result.shape) {
      fail(Status::kShapeMismatch, "'out' has shape {}; expected {}", out.shape, result.shape);
    }
    const Argument operands[] = {one_tensor(out), one_tensor(result)};
    lower(graph_, platform_, {*find_operator("copy"), operands, {&out, 1}, true});
  }
}

Results Recording::infer() && { return record({}); }

OplaneExecutor Recording::plan(std::span<OplaneTensor* const> outs) && {
  if (in_place_ != outs.empty()) {
    fail(Status::kInvalidArgument, "'outCount' is {}; expected {}", outs.size(),
         in_place_ ? "0 for an in-place call" : "one for each result");
  }
  Results written;
  for (const OplaneTensor* out : outs) {
    const std::shared_ptr<Descriptor>& tensor = required(out, "out").shared;
    written.push_back(external(tensor, tensor->capacity, "out"));
  }
  if (op_->has(kView) && !in_place_) {
    copy_out(record({}), written);
  } else {
    written = record(written);
  }

  std::vector<Output> outputs;
  outputs.reserve(outs.size());
  for (size_t i = 0; i < outs.size(); ++i) outputs.push_back({outs[i]->shared, written[i]});
  require_apart(outputs);
  std::vector<std::byte*> addresses(slots_.size());
  std::ranges::transform(slots_, addresses.begin(), &Slot::address);
  Executor executor(std::move(graph_), {}, addresses, plan_options(platform_));
  return {op_, std::move(executor), std::move(slots_), std::move(outputs), std::move(addresses),
          {}};
}

}  // namespace oplane::capi
