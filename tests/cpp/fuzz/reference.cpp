#include "fuzz/reference.h"

#include <cmath>
#include <cstring>

#include "fuzz/handles.h"
#include "kernels/elementwise/cast.h"

namespace oplane::fuzz {
namespace {

struct SeparateTensor {
  SeparateTensor(const TensorSpec& described, Block memory)
      : spec(described), block(std::move(memory)), handle(create_tensor(spec, block.data())) {}

  Expected::Result read() const {
    Expected::Result result{shape_of(handle.get()), {}};
    for (const int64_t position : byte_positions(spec, result.shape)) {
      const std::byte* element = block.data() + position;
      result.elements.insert(result.elements.end(), element, element + width_of(spec.dtype));
    }
    return result;
  }

  TensorSpec spec;
  Block block;
  Handle<OplaneTensor> handle;
};

bool is_nan(DType dtype, const std::byte* element) {
  double value = 0;
  kernels::cast_element(element, dtype, DType::kFloat64, &value);
  return std::isnan(value);
}

}  // namespace

std::vector<size_t> targets_of(const CallSpec& call) {
  return call.in_place ? call.arguments.front().tensors : call.outs;
}

Expected run_plainly(const CallSpec& call, const Memory& memory) {
  std::vector<SeparateTensor> inputs;
  const BoundCall bound(call, [&](size_t index) {
    return inputs.emplace_back(call.tensors[index], Block(memory.of(index))).handle.get();
  });
  std::vector<SeparateTensor> outs;
  std::vector<OplaneTensor*> handles;
  for (const size_t index : call.outs) {
    const TensorSpec dense = dense_tensor(call.tensors[index].dtype, call.tensors[index].shape);
    outs.emplace_back(dense, Block(static_cast<size_t>(dense.bytes), {}));
    handles.push_back(outs.back().handle.get());
  }

  const Plan plan(bound, handles, SIZE_MAX);
  if (plan.status != OPLANE_OK) return {plan.status, {}};
  const Block workspace(static_cast<size_t>(plan.workspace_size), {});
  Expected expected;
  expected.status = oplaneRun(workspace.data(), plan.workspace_size, plan.executor.get(), nullptr);
  if (call.in_place) expected.results.push_back(inputs.front().read());
  for (const SeparateTensor& out : outs) expected.results.push_back(out.read());
  return expected;
}

bool same_value(DType dtype, const std::byte* a, const std::byte* b) {
  if (std::memcmp(a, b, width_of(dtype)) == 0) return true;
  if (dtype == DType::kBool) return *a != std::byte{0} && *b != std::byte{0};
  const DType part = real_of(dtype);
  if (part == dtype) return is_nan(dtype, a) && is_nan(dtype, b);
  return same_value(part, a, b) && same_value(part, a + width_of(part), b + width_of(part));
}

}  // namespace oplane::fuzz
