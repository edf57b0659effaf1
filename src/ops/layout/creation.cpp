#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/primitives.h"
#include "lowering/complex_parts.h"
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

// (start + steps * step) / scale, computed in `exact` and given in `dtype`.
View ramp(Builder& b, View steps, const Scalar& start, const Scalar& step, DType exact, DType dtype,
          double scale = 1) {
  if (scale != 1) {
    const View scaled = ramp(b, steps, start, step, exact, exact);
    return b.cast(b.map(kernels::kAffine, {scaled, 1 / scale, -0.0}), dtype);
  }
  if (steps.dtype == DType::kInt32 && exact == DType::kFloat64 && dtype == DType::kFloat32) {
    const auto words = std::bit_cast<std::array<int32_t, 4>>(std::array{start.real(), step.real()});
    return b.map(kernels::kRamp, DType::kInt32, {steps, words[0], words[1], words[2], words[3]});
  }
  if (!step.equals(1) || !start.equals(0))
    steps = b.map(kernels::kAffine, exact, {steps, step, start});
  return b.cast(steps, dtype);
}

// How far apart two integers are, if that is below 2^64. Doubles would round it.
uint64_t distance(const Scalar& from, const Scalar& to, bool descends) {
  const uint64_t up = static_cast<uint64_t>(to.integer()) - static_cast<uint64_t>(from.integer());
  return descends ? -up : up;
}

// Fills `result` with the true values, truncated, from one end that its dtype holds to another.
// The whole part of the step is taken in integers, and only the rest in float64.
void space_integers(Builder& b, const View& result, const Scalar& start, const Scalar& end) {
  const int64_t count = result.size();
  const bool descends = result.dtype == DType::kUInt64 ? static_cast<uint64_t>(end.integer()) <
                                                             static_cast<uint64_t>(start.integer())
                                                       : end.integer() < start.integer();
  const uint64_t span = distance(start, end, descends);
  const auto gaps = static_cast<uint64_t>(count - 1);
  const auto whole = static_cast<int64_t>(descends ? -(span / gaps) : span / gaps);
  const double sign = descends ? -1 : 1;
  const double unit = sign / static_cast<double>(gaps);
  // Truncation rounds the way covered up until the values pass zero, and down from there on. Half a
  // unit keeps the rounding errors from crossing an integer.
  const double to_zero = -start.real() / (static_cast<double>(span) * unit);
  const int64_t turn =
      to_zero > 0 ? static_cast<int64_t>(std::min(std::ceil(to_zero), static_cast<double>(count)))
                  : 0;
  const auto fill = [&](int64_t first, int64_t last, double bias) {
    const View steps = Value::positions(b, count).narrow(0, first, last - first);
    const double fraction = static_cast<double>(span % gaps) * unit;
    const View wholes = ramp(b, steps, start.integer(), whole, DType::kInt64, DType::kInt64);
    const View rests = ramp(b, steps, bias, fraction, DType::kFloat64, DType::kInt64);
    b.copy_into(result.narrow(0, first, last - first), b.map(kernels::kAffine, {wholes, 1, rests}));
  };
  fill(0, turn, sign - unit / 2);
  fill(turn, count, unit / 2);
}

// Each half counts from its own end, so both ends are exact.
void space_reals(Builder& b, const View& result, double start, double end) {
  const int64_t count = result.size();
  // A power of two keeps the way between huge ends finite, and the step between tiny ones normal.
  const double reach = std::abs(start) + std::abs(end);
  const double scale = std::isinf(reach) ? 0.25 : reach < 0x1p-800 ? 0x1p200 : 1;
  const auto half_from = [&](double from, double to, const View& steps) {
    const double step = (to * scale - from * scale) / static_cast<double>(count - 1);
    return ramp(b, steps, from * scale, step, DType::kFloat64, result.dtype, scale);
  };
  const int64_t half = count / 2;
  b.copy_into(result.narrow(0, 0, half), half_from(start, end, Value::positions(b, half)));
  b.copy_into(result.narrow(0, half, count - half),
              half_from(end, start, Value::positions(b, count - half).flip(0)));
}

[[noreturn]] void refuse_range(const Arguments& args, const char* expected) {
  fail(Status::kInvalidArgument, "'start' is {}, 'end' is {} and 'step' is {}; expected {}",
       args.scalar("start").to_string(), args.scalar("end").to_string(),
       args.scalar("step").to_string(), expected);
}

}  // namespace

Results empty(Builder& b, const Arguments& args) {
  return {b.temporary(args.result_dtype(conventions.default_float), args.ints("shape"))};
}

Results zeros(Builder& b, const Arguments& args) {
  return filled(b, args, 0, conventions.default_float);
}

Results ones(Builder& b, const Arguments& args) {
  return filled(b, args, 1, conventions.default_float);
}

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
  const View result = b.full({rows, columns}, 0, args.result_dtype(conventions.default_float));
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
  const DType dtype = accepted_dtype(b, args, is_whole ? DType::kInt64 : conventions.default_float);

  const double scale = std::isinf(end.real() - start.real()) ? 0.5 : 1;
  const double way = end.real() * scale - start.real() * scale;
  double count = way / (step.real() * scale);
  if (category == Category::kComplex || !std::isfinite(way) || !std::isfinite(step.real()) ||
      step.equals(0)) {
    refuse_range(args, "finite real numbers, and a step other than 0");
  }
  // A quotient that underflows still has its sign.
  if (count == 0 && way != 0) count = std::copysign(1, count);
  if (is_whole && std::abs(way) < 0x1.FFp63) {
    const bool descends =
        std::abs(way) < 0x1p62 ? static_cast<int64_t>(distance(start, end, false)) < 0 : way < 0;
    const uint64_t span = distance(start, end, descends);
    const bool is_backwards = span != 0 && descends != (step.real() < 0);
    count = is_backwards ? -1 : static_cast<double>(divide_up(span, distance(0, step, descends)));
  }
  if (count < 0) refuse_range(args, "a step that leads from start to end");
  if (count > kMaxElements) refuse_range(args, "fewer than 2^32 elements");
  const View steps = Value::positions(b, static_cast<int64_t>(std::ceil(count)));

  const double reach = std::abs(start.real()) + std::abs(end.real()) + std::abs(step.real());
  DType exact = is_whole && reach <= INT32_MAX ? DType::kInt32 : DType::kFloat64;
  if (is_whole && exact != DType::kInt32 && kIntegers.contains(dtype)) {
    exact = DType::kInt64;
    start = start.integer();
    step = step.integer();
  }
  if (scale != 1) {
    start = start.real() * scale;
    step = step.real() * scale;
  }
  return {ramp(b, steps, start, step, exact, dtype, scale)};
}

Results linspace(Builder& b, const Arguments& args) {
  const Scalar& start = args.scalar("start");
  const Scalar& end = args.scalar("end");
  const bool is_complex = std::max(start.category(), end.category()) == Category::kComplex;
  const DType dtype =
      accepted_dtype(b, args, default_dtype(is_complex ? Category::kComplex : Category::kFloat));
  if (is_complex && !kComplexes.contains(dtype)) {
    fail(Status::kUnsupportedDType, "'dtype' is {}; expected {} for complex ends", dtype,
         kComplexes);
  }
  const int64_t count = args.integer("steps", 0);
  const DType exact = is_complex ? DType::kComplex128 : DType::kFloat64;
  const auto is_element = [&](const Scalar& x) {
    return kIntegers.contains(dtype) && x.is_integral() && x.fits(dtype);
  };
  if (count <= 1)
    return {b.full({count}, b.constant(start, is_element(start) ? dtype : exact), dtype)};
  const View result = b.temporary(dtype, {count});
  if (is_element(start) && is_element(end)) {
    space_integers(b, result, start, end);
    return {result};
  }
  if (is_complex) {
    space_reals(b, as_pairs(result).select(1, 0), start.real(), end.real());
    space_reals(b, as_pairs(result).select(1, 1), start.imag(), end.imag());
  } else {
    space_reals(b, result, start.real(), end.real());
  }
  return {result};
}

}  // namespace oplane::ops
