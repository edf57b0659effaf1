#include "lowering/operands.h"

#include <algorithm>

namespace oplane {

Value operand(Builder& b, const Arguments& args, const char* name) {
  return {b, args.tensor(name)};
}

Value operand(Builder& b, const Arguments& args, const char* name, DType dtype) {
  return Value(b, b.cast(args.operand(name), dtype)).widened();
}

DType accepted_dtype(Builder& b, const Arguments& args, DType fallback) {
  const DType dtype = args.result_dtype(fallback);
  b.accept("dtype", dtype);
  return dtype;
}

View of_rank(const Arguments& args, size_t lowest, const char* name, size_t highest) {
  const View tensor = args.tensor(name);
  if (tensor.rank() >= lowest && tensor.rank() <= highest) return tensor;
  fail(Status::kShapeMismatch,
       highest == kMaxRank ? "'{}' has shape {}; expected a rank of {} or more"
       : highest == lowest ? "'{}' has shape {}; expected a rank of {}"
                           : "'{}' has shape {}; expected a rank of {} to {}",
       name, tensor.shape, lowest, highest);
}

void refuse_shapes(const Arguments& args, const char* name, const char* other,
                   const Printable& expected) {
  fail(Status::kShapeMismatch, "'{}' has shape {} and '{}' {}; expected {}", name,
       args.tensor(name).shape, other, args.tensor(other).shape, expected);
}

bool fits_within(const Dims& shape, const Dims& target) {
  const auto fits = [](int64_t size, int64_t full) { return size == 1 || size == full; };
  return shape.size() <= target.size() &&
         std::equal(shape.begin(), shape.end(), target.end() - shape.size(), fits);
}

View raised_to(View view, size_t rank) {
  while (view.rank() < rank) view = view.unsqueeze(0);
  return view;
}

Results result_in(DType dtype, const Value& value) { return {value.to(dtype)}; }

}  // namespace oplane
