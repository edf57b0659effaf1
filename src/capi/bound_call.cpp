#include "capi/bound_call.h"

#include <algorithm>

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

Argument text(const char* value) { return {Kind::kText, {}, {}, value}; }

Argument convert(const OplaneArgument& given, std::string_view parameter,
                 const BoundCall::ViewOf& view_of) {
  switch (given.kind) {
    case OPLANE_ARGUMENT_TENSOR:
      return one_tensor(view_of(given.value.tensor, parameter));
    case OPLANE_ARGUMENT_TENSORS: {
      Argument list{Kind::kTensors, {}, {}, {}};
      for (const auto* handle : required_array(given.value.tensors, given.count, parameter)) {
        list.tensors.push_back(view_of(handle, parameter));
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

}  // namespace

BoundCall::BoundCall(const OplaneCall& call, const ViewOf& view_of) {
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
  bind(required_array(call.arguments, call.argumentCount, "arguments"), view_of);
}

size_t BoundCall::parameter_named(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) {
    std::string known;
    for (const Parameter& parameter : parameters_) append_item(known, parameter.name);
    fail(Status::kInvalidArgument, "there is no parameter '{}'; expected one of {}", name, known);
  }
  return static_cast<size_t>(found - parameters_.begin());
}

void BoundCall::bind(std::span<const OplaneArgument> given, const ViewOf& view_of) {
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
    arguments_[index] = convert(argument, parameter.name, view_of);
  }
}

Call BoundCall::writing_to(std::span<const View> outs) const {
  if (in_place_) {
    const Argument& input = arguments_[parameter_named("input")];
    if (input.kind != Kind::kTensor) {
      fail(Status::kInvalidArgument, "'input' is not a tensor; expected one to write in place");
    }
    outs = input.tensors;
  }
  return {*op_, arguments_, outs, in_place_};
}

}  // namespace oplane::capi
