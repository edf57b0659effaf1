#include "kernels/map_contract.h"

namespace oplane::test {
namespace {

// Past two turns of the longest loop, which is a two-pass kernel's.
constexpr size_t kLongest = 18 * kBatch;
constexpr size_t kNoInput = kMaxArity;

struct Placement {
  size_t length;
  size_t misalignment = 0;  // In components.
  size_t repeated = kNoInput;
  size_t overwritten = kNoInput;
};

Column run(const MapKernel& kernel, Engine engine, const std::vector<Column>& inputs,
           const Placement& placement) {
  const auto offset = [&](DType dtype, size_t operand) {
    return placement.misalignment * (operand + 1) * width_of(real_of(dtype)) % 16;
  };
  std::vector<GuardedBuffer> buffers;
  buffers.reserve(inputs.size());
  Source sources[kMaxArity] = {};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const bool repeated = i == placement.repeated;
    const size_t size = (repeated ? kBatch : placement.length) * width_of(inputs[i].dtype);
    buffers.emplace_back(std::span(inputs[i].bytes).first(size), offset(inputs[i].dtype, i + 1));
    sources[i] = (repeated ? Source::repeated : Source::run)(buffers[i].data());
  }
  GuardedBuffer separate(placement.length * width_of(kernel.result), offset(kernel.result, 0));
  GuardedBuffer& out =
      placement.overwritten == kNoInput ? separate : buffers[placement.overwritten];
  kernel.function_for(engine)(placement.length, sources, out.data());
  return {kernel.result, Bytes(out.data(), out.data() + out.size())};
}

std::vector<Column> slices(const std::vector<Column>& inputs, size_t start, size_t count) {
  std::vector<Column> result;
  result.reserve(inputs.size());
  for (const Column& input : inputs) result.push_back(input.slice(start, count));
  return result;
}

void expect_any_length(const MapKernel& kernel, Engine engine, const std::vector<Column>& inputs) {
  const Column whole = map(kernel, engine, slices(inputs, 0, 2 * kLongest));
  for (size_t batches = 1; batches * kBatch <= kLongest; ++batches) {
    // Starting at another element each time moves every value through every lane.
    const size_t length = batches * kBatch;
    const Column got = run(kernel, engine, slices(inputs, batches, length), {length, batches});
    ASSERT_TRUE(identical(got, whole.slice(batches, length))) << "at length " << length;
  }
}

void expect_in_place(const MapKernel& kernel, Engine engine, const std::vector<Column>& inputs) {
  const Column expected = run(kernel, engine, inputs, {kLongest});
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (width_of(inputs[i].dtype) != width_of(kernel.result)) continue;
    const Column got = run(kernel, engine, inputs, {.length = kLongest, .overwritten = i});
    ASSERT_TRUE(identical(got, expected)) << "in place over input " << i;
  }
}

void expect_repeats(const MapKernel& kernel, Engine engine, const std::vector<Column>& inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    std::vector<Column> constant = slices(inputs, 0, kLongest);
    constant[i].bytes.clear();
    while (constant[i].size() < kLongest) constant[i].push_from(inputs[i], 0);
    const Column got = run(kernel, engine, constant, {.length = kLongest, .repeated = i});
    ASSERT_TRUE(identical(got, map(kernel, engine, constant))) << "repeating input " << i;
  }
}

}  // namespace

void expect_map_contract(const MapKernel& kernel, const std::vector<Column>& inputs) {
  for (const Engine engine : kEngines) {
    SCOPED_TRACE(name_of(engine));
    expect_any_length(kernel, engine, inputs);
    expect_in_place(kernel, engine, inputs);
    expect_repeats(kernel, engine, inputs);
  }
}

}  // namespace oplane::test
