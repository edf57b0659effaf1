#include "lowering/arguments.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "lowering/builder.h"
#include "lowering/call.h"
#include "lowering/text.h"

namespace oplane {
namespace {

using Kind = Argument::Kind;

constexpr uint8_t bit(Kind kind) { return static_cast<uint8_t>(1U << static_cast<int>(kind)); }

enum class Numbers : uint8_t { kAny, kReal, kWhole, kBool };

struct Type {
  const char* name;
  const char* expected;
  uint8_t kinds;
  Numbers numbers = Numbers::kAny;
};

constexpr uint8_t kOneOrMany = bit(Kind::kScalar) | bit(Kind::kScalars);

constexpr Type kTypes[] = {
    {"Tensor", "a tensor or a scalar", bit(Kind::kTensor) | bit(Kind::kScalar)},
    {"Tensor[]", "a list of one or more tensors", bit(Kind::kTensors)},
    {"Scalar", "a scalar", bit(Kind::kScalar)},
    {"Int", "an integer of at most 2^53 in magnitude", bit(Kind::kScalar), Numbers::kWhole},
    {"Ints", "integers of at most 2^53 in magnitude", kOneOrMany, Numbers::kWhole},
    {"Float", "a number", bit(Kind::kScalar), Numbers::kReal},
    {"Floats", "numbers", kOneOrMany, Numbers::kReal},
    {"Bool", "a boolean", bit(Kind::kScalar), Numbers::kBool},
    {"DType", "the name of a dtype, such as 'float32'", bit(Kind::kText)},
    {"String", "a string", bit(Kind::kText)},
};

std::string_view unquoted(std::string_view text) {
  return text.starts_with('\'') ? std::string_view(text.data() + 1, text.size() - 2) : text;
}

std::optional<size_t> find_choice(std::string_view choices, std::string_view text) {
  for (size_t index = 0; !choices.empty(); ++index) {
    if (unquoted(take_until(choices, '|')) == text) return index;
  }
  return std::nullopt;
}

bool has_alternative(std::string_view types, std::string_view name) {
  while (!types.empty()) {
    if (take_until(types, '|') == name) return true;
  }
  return false;
}

Argument parse_default(std::string_view text) {
  Argument value;
  if (text.starts_with('[')) {
    value.kind = Kind::kScalars;
    text = {text.data() + 1, text.size() - 2};
    while (const auto item = parse_scalar(take_until(text, ','))) value.scalars.push_back(*item);
  } else if (const auto scalar = parse_scalar(text)) {
    value.kind = Kind::kScalar;
    value.scalars.push_back(*scalar);
  } else if (!text.empty()) {
    value.kind = Kind::kText;
    value.text = unquoted(text);
  }
  return value;
}

std::string describe(const Argument& value) {
  constexpr size_t kMostShown = 16;
  if (value.scalars.size() > kMostShown)
    return format("a list of {} numbers", value.scalars.size());
  std::string numbers;
  for (const Scalar& scalar : value.scalars) append_item(numbers, scalar.to_string());
  switch (value.kind) {
    case Kind::kAbsent:
      return "missing";
    case Kind::kTensor:
      return "a tensor";
    case Kind::kTensors:
      return format("a list of {} tensors", value.tensors.size());
    case Kind::kScalar:
      return numbers;
    case Kind::kScalars:
      return format("[{}]", numbers);
    default:
      return format("'{}'", abridged(value.text));
  }
}

// Whole numbers are left as integers, however they came.
bool conform(Scalar& scalar, Numbers numbers) {
  const Category category = scalar.category();
  if (numbers == Numbers::kAny) return true;
  if (numbers == Numbers::kBool) return category == Category::kBool;
  if (category == Category::kBool || category == Category::kComplex) return false;
  if (numbers == Numbers::kReal) return true;
  const double value = scalar.real();
  if (std::trunc(value) != value || std::abs(value) > static_cast<double>(Arguments::kLargestInt)) {
    return false;
  }
  scalar = static_cast<int64_t>(value);
  return true;
}

bool conform(Argument& value, const Type& type) {
  if ((type.kinds & bit(value.kind)) == 0) return false;
  if (value.kind == Kind::kTensors) return !value.tensors.empty();
  if (std::string_view(type.name) == "DType") return dtype_named(value.text).has_value();
  for (Scalar& scalar : value.scalars) {
    if (!conform(scalar, type.numbers)) return false;
  }
  return true;
}

void check(Argument& value, const Parameter& parameter) {
  if (value.kind == Kind::kAbsent && parameter.is_optional) return;
  std::string_view expected = parameter.type;
  bool is_right = value.kind == Kind::kText && find_choice(parameter.type, value.text);
  for (const Type& type : kTypes) {
    if (parameter.type == type.name) expected = type.expected;
    is_right = is_right || (has_alternative(parameter.type, type.name) && conform(value, type));
  }
  if (!is_right) {
    fail(Status::kInvalidArgument, "'{}' is {}; expected {}", parameter.name, describe(value),
         expected);
  }
}

void require_some(size_t count, const char* name) {
  if (count == 0) fail(Status::kInvalidArgument, "'{}' has no value of the type needed", name);
}

}  // namespace

Arguments::Arguments(Builder& builder, const Call& call, bool numbers_are_floats)
    : builder_(builder),
      outs_(call.outs),
      in_place_(call.in_place),
      parameters_(Signature::parse(call.op.signature).parameters),
      values_(parameters_.size()) {
  if (call.arguments.size() > parameters_.size()) {
    fail(Status::kInvalidArgument, "got {} arguments; expected at most {}", call.arguments.size(),
         parameters_.size());
  }
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const bool is_given = i < call.arguments.size() && call.arguments[i].kind != Kind::kAbsent;
    values_[i] = is_given ? call.arguments[i] : parse_default(parameters_[i].fallback);
    check(values_[i], parameters_[i]);
    // Only these two types take any value.
    if (parameters_[i].type != "Tensor" && parameters_[i].type != "Scalar") {
      values_[i].origin.fix();
    } else if (numbers_are_floats && values_[i].is_number) {
      values_[i].scalars[0] = values_[i].scalars[0].real();
    }
    for (const View& tensor : values_[i].tensors) {
      if (!tensor.late || call.op.has(kTakesLate)) continue;
      fail(Status::kInvalidArgument,
           "the size of '{}' is known only when the plan runs; return it from the plan and do this "
           "afterwards",
           parameters_[i].name);
    }
  }
}

size_t Arguments::index_of(const char* name) const {
  size_t index = 0;
  while (index < parameters_.size() && parameters_[index].name != name) ++index;
  return index;
}

bool Arguments::has(const char* name) const {
  const size_t index = index_of(name);
  return index < values_.size() && values_[index].kind != Kind::kAbsent;
}

size_t Arguments::require(const char* name) const {
  if (!has(name)) fail(Status::kInvalidArgument, "'{}' is missing; expected a value", name);
  return index_of(name);
}

void Arguments::append_terms(size_t index, std::vector<Term>& terms) const {
  const auto append = [&](Term term) {
    term.name = parameters_[index].name;
    terms.push_back(term);
  };
  for (const View& tensor : values_[index].tensors) append(tensor);
  for (const Scalar& scalar : values_[index].scalars) append({scalar, values_[index].origin});
}

Term Arguments::operand(const char* name) const {
  std::vector<Term> terms;
  append_terms(require(name), terms);
  require_some(terms.size(), name);
  return terms.front();
}

std::vector<Term> Arguments::operands() const {
  std::vector<Term> terms;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (parameters_[i].type.starts_with("Tensor")) append_terms(i, terms);
  }
  return terms;
}

View Arguments::tensor(const char* name) const { return tensor(name, kAllDTypes); }

View Arguments::tensor(const char* name, DTypeSet dtypes) const {
  const Term term = operand(name);
  require_dtype(term, dtypes);
  return builder_.cast(term, term.dtype());
}

const std::vector<View>& Arguments::tensors(const char* name) const {
  const std::vector<View>& views = values_[require(name)].tensors;
  require_some(views.size(), name);
  return views;
}

const std::vector<Scalar>& Arguments::scalars(const char* name) const {
  const Argument& value = values_[require(name)];
  value.origin.fix();
  return value.scalars;
}

const Scalar& Arguments::scalar(const char* name) const {
  const std::vector<Scalar>& values = scalars(name);
  require_some(values.size(), name);
  return values.front();
}

DType Arguments::literal_dtype(const char* name) const {
  const bool is_number = values_[require(name)].is_number;
  return is_number ? conventions.default_float : operand(name).dtype();
}

int64_t Arguments::integer(const char* name, int64_t lowest, int64_t highest) const {
  const int64_t value = integer(name);
  if (value < lowest || value > highest) {
    fail(Status::kInvalidArgument,
         highest == kLargestInt ? "'{}' is {}; expected {} or more"
                                : "'{}' is {}; expected {} to {}",
         name, value, lowest, highest);
  }
  return value;
}

int64_t Arguments::position(const char* name, int64_t count) const {
  return wrap_position(name, integer(name), count);
}

size_t Arguments::dim(const char* name, size_t rank) const {
  return static_cast<size_t>(position(name, std::max<int64_t>(static_cast<int64_t>(rank), 1)));
}

Dims Arguments::ints(const char* name) const {
  const std::vector<Scalar>& values = scalars(name);
  if (values.size() > kMaxRank) {
    fail(Status::kInvalidArgument, "'{}' has {} values; expected at most {}, the highest rank",
         name, values.size(), kMaxRank);
  }
  Dims dims;
  for (const Scalar& value : values) dims.push_back(value.integer());
  return dims;
}

std::string_view Arguments::text(const char* name) const { return values_[require(name)].text; }

size_t Arguments::choice(const char* name) const {
  return find_choice(parameters_[require(name)].type, text(name)).value_or(0);
}

DType Arguments::dtype(const char* name) const {
  return dtype_named(text(name)).value_or(DType::kFloat32);
}

DType Arguments::dtype_or(const char* name, DType fallback) const {
  return has(name) ? dtype(name) : fallback;
}

std::optional<DType> Arguments::out_dtype() const {
  if (outs_.empty()) return std::nullopt;
  return outs_.front().dtype;
}

int64_t wrap_position(const char* name, int64_t position, int64_t count) {
  if (position < -count || position >= count) {
    fail(Status::kIndexOutOfRange,
         count == 0 ? "'{}' is {}; expected a dimension that is not empty"
                    : "'{}' is {}; expected {} to {}",
         name, position, -count, count - 1);
  }
  return position < 0 ? position + count : position;
}

}  // namespace oplane
