#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/primitives.h"
#include "ops/layout/lowerings.h"

namespace oplane::ops {
namespace {

Results filled(Builder& b, const Arguments& args, const Term& value, DType fallback) {
  return {b.full(args.ints("shape"), value, args.result_dtype(fallback))};
}

Results filled_like(Builder& b, const Arguments& args, const Term& value) {
  const View input = args.input();
  return {b.full(input.shape, value, args.dtype_or("dtype", input.dtype), input.late)};
}

// 0, 1, 2, ..., as int32 where they fit, which converts to floats faster than uint32 does.
View positions(Builder& b, int64_t count) {
  View iota = b.iota({count});
  if (count <= INT32_MAX) iota.dtype = DType::kInt32;
  return iota;
}

// start + steps * step, computed in `exact` and given in `dtype`.
View ramp(Builder& b, View steps, const Scalar& start, const Scalar& step, DType exact,
          DType dtype) {
  if (steps.dtype == DType::kInt32 && exact == DType::kFloat64 && dtype == DType::kFloat32) {
    const auto words = std::bit_cast<std::array<int32_t, 4>>(std::array{start.real(), step.real()});
    return b.map(kernels::kRamp, DType::kInt32, {steps, words[0], words[1], words[2], words[3]});
  }
  if (!step.equals(1)) steps = b.map(kernels::kMul, exact, {steps, step});
  // Adding 0 still turns -0 into +0.
  if (!start.equals(0) || step.real() <= 0) steps = b.map(kernels::kAdd, exact, {steps, start});
  return b.cast(steps, dtype);
}

[[noreturn]] void refuse_range(const Arguments& args, const char* expected) {
  fail(Status::kInvalidArgument, "'start' is {}, 'end' is {} and 'step' is {}; expected {}",
       args.scalar("start").to_string(), args.scalar("end").to_string(),
       args.scalar("step").to_string(), expected);
}

}  // namespace

Results empty(Builder& b, const Arguments& args) {
  return {b.temporary(args.result_dtype(DType::kFloat32), args.ints("shape"))};
}

Results zeros(Builder& b, const Arguments& args) { return filled(b, args, 0, DType::kFloat32); }

Results ones(Builder& b, const Arguments& args) { return filled(b, args, 1, DType::kFloat32); }

Results full(Builder& b, const Arguments& args) {
  return filled(b, args, args.operand("value"), args.literal_dtype("value"));
}

Results zeros_like(Builder& b, const Arguments& args) { return filled_like(b, args, 0); }

Results ones_like(Builder& b, const Arguments& args) { return filled_like(b, args, 1); }

Results full_like(Builder& b, const Arguments& args) {
  return filled_like(b, args, args.operand("fillValue"));
}

Results eye(Builder& b, const Arguments& args) {
  const int64_t rows = args.integer("n", 0);
  const int64_t columns = args.has("m") ? args.integer("m", 0) : rows;
  const View result = b.full({rows, columns}, 0, args.result_dtype(DType::kFloat32));
  const View flat = b.reshape(result, {result.size()});
  b.copy_into(flat.narrow(0, 0, std::min(rows, columns), columns + 1), 1);
  return {result};
}

Results arange(Builder& b, const Arguments& args) {
  Scalar start = args.scalar("start");
  Scalar step = args.scalar("step");
  const Scalar& end = args.scalar("end");
  const Category category = std::max({start.category(), end.category(), step.category()});
  const bool is_whole = category <= Category::kInteger;
  const DType dtype = args.result_dtype(is_whole ? DType::kInt64 : DType::kFloat32);
  b.accept("dtype", dtype);

  double count = (end.real() - start.real()) / step.real();
  if (category == Category::kComplex || !std::isfinite(count) || !std::isfinite(step.real())) {
    refuse_range(args, "finite real numbers, and a step other than 0");
  }
  if (is_whole && std::abs(end.real() - start.real()) < 0x1p62 && step.fits(DType::kInt64)) {
    // Doubles round large integers, but their difference is exact modulo 2^64.
    const auto span = static_cast<int64_t>(static_cast<uint64_t>(end.integer()) -
                                           static_cast<uint64_t>(start.integer()));
    const bool is_backwards = span != 0 && (span < 0) != (step.integer() < 0);
    count = is_backwards ? -1 : static_cast<double>(divide_up(span, step.integer()));
  }
  if (count < 0) refuse_range(args, "a step that leads from start to end");
  if (count > kMaxElements) refuse_range(args, "fewer than 2^32 elements");
  const View steps = positions(b, static_cast<int64_t>(std::ceil(count)));

  const double reach = std::abs(start.real()) + std::abs(end.real()) + std::abs(step.real());
  DType exact = is_whole && reach <= INT32_MAX ? DType::kInt32 : DType::kFloat64;
  if (is_whole && exact != DType::kInt32 && kIntegers.contains(dtype)) {
    exact = DType::kInt64;
    start = start.integer();
    step = step.integer();
  }
  return {ramp(b, steps, start, step, exact, dtype)};
}

Results linspace(Builder& b, const Arguments& args) {
  const Scalar& start = args.scalar("start");
  const Scalar& end = args.scalar("end");
  const bool is_complex = std::max(start.category(), end.category()) == Category::kComplex;
  const DType dtype = args.result_dtype(is_complex ? DType::kComplex64 : DType::kFloat32);
  b.accept("dtype", dtype);
  if (is_complex && !kComplexes.contains(dtype)) {
    fail(Status::kUnsupportedDType, "'dtype' is {}; expected {} for complex ends", dtype,
         kComplexes);
  }
  const int64_t count = args.integer("steps", 0);
  const DType exact = is_complex ? DType::kComplex128 : DType::kFloat64;
  if (count <= 1) return {b.full({count}, b.constant(start, exact), dtype)};
  const View result = b.temporary(dtype, {count});

  // Each half counts from its own end, so both ends are exact.
  const auto gaps = static_cast<double>(count - 1);
  const double real = (end.real() - start.real()) / gaps;
  const double imag = (end.imag() - start.imag()) / gaps;
  const Scalar step = is_complex ? Scalar(real, imag) : Scalar(real);
  const int64_t half = count / 2;
  const Scalar back = is_complex ? Scalar(-real, -imag) : Scalar(-real);
  b.copy_into(result.narrow(0, 0, half), ramp(b, positions(b, half), start, step, exact, dtype));
  b.copy_into(result.narrow(0, half, count - half),
              ramp(b, positions(b, count - half).flip(0), end, back, exact, dtype));
  return {result};
}

}  // namespace oplane::ops
