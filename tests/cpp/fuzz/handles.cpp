#include "fuzz/handles.h"

#include <algorithm>

#include "fuzz/allowance.h"
#include "kernels/elementwise/cast.h"

namespace oplane::fuzz {

Handle<OplaneTensor> create_tensor(const TensorSpec& tensor, std::byte* data) {
  OplaneTensorInfo info{static_cast<OplaneDType>(tensor.dtype), tensor.shape.size(), {}};
  std::ranges::copy(tensor.shape, info.shape);
  OplaneTensor* handle = nullptr;
  oplaneCreateTensor(data, static_cast<uint64_t>(tensor.bytes), &info, tensor.strides.data(),
                     tensor.offset, &handle);
  return {handle, oplaneDestroyTensor};
}

Shape shape_of(const OplaneTensor* tensor) {
  OplaneTensorInfo info{};
  oplaneGetTensorInfo(tensor, &info);
  return {info.shape, info.shape + info.rank};
}

BoundCall::BoundCall(const CallSpec& call, const std::function<OplaneTensor*(size_t)>& tensor_at)
    : name_(call.name()) {
  for (const ArgumentSpec& spec : call.arguments) {
    std::vector<const OplaneTensor*>& tensors = lists_.emplace_back();
    for (const size_t index : spec.tensors) tensors.push_back(tensor_at(index));
    const size_t count = tensors.size() + spec.integers.size() + spec.reals.size();
    OplaneArgument argument{spec.is_named ? spec.name.c_str() : nullptr, spec.kind, {}, count};
    auto& value = argument.value;
    if (spec.kind == OPLANE_ARGUMENT_TENSOR) value.tensor = tensors[0];
    if (spec.kind == OPLANE_ARGUMENT_TENSORS) value.tensors = tensors.data();
    if (spec.kind == OPLANE_ARGUMENT_SCALAR) value.scalar = scalar(spec);
    if (spec.kind == OPLANE_ARGUMENT_BOOL) value.boolean = spec.integers[0] != 0;
    if (spec.kind == OPLANE_ARGUMENT_INT) value.integer = spec.integers[0];
    if (spec.kind == OPLANE_ARGUMENT_INTS) value.integers = spec.integers.data();
    if (spec.kind == OPLANE_ARGUMENT_FLOAT) value.real = spec.reals[0];
    if (spec.kind == OPLANE_ARGUMENT_FLOATS) value.reals = spec.reals.data();
    if (spec.kind == OPLANE_ARGUMENT_DTYPE) value.dtype = static_cast<OplaneDType>(spec.dtype);
    if (spec.kind == OPLANE_ARGUMENT_STRING) value.string = spec.text.c_str();
    arguments_.push_back(argument);
  }
}

const OplaneScalar* BoundCall::scalar(const ArgumentSpec& argument) {
  std::vector<std::byte> element(width_of(argument.dtype));
  kernels::cast_element(argument.reals.data(), DType::kComplex128, argument.dtype, element.data());
  OplaneScalar* handle = nullptr;
  oplaneCreateScalar(element.data(), static_cast<OplaneDType>(argument.dtype), &handle);
  return scalars_.emplace_back(handle, oplaneDestroyScalar).get();
}

Plan::Plan(const BoundCall& call, const std::vector<OplaneTensor*>& outs, size_t allowance) {
  const OplaneCall bound = call.get();
  OplaneExecutor* made = nullptr;
  const Allowance limit(allowance);
  status = oplaneRunGetWorkspaceSize(&bound, outs.data(), outs.size(), &workspace_size, &made);
  executor.reset(made);
}

}  // namespace oplane::fuzz
