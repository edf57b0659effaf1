// Operators on how a number is written: its factors, its exponent and its last bit.
#include "kernels/primitives.h"
#include "ops/elementwise/lowerings.h"

namespace oplane::ops {
namespace {

using namespace kernels;

// The magnitudes of two integers, as unsigned ones of 32 bits or more.
std::array<Value, 2> magnitudes(Builder& b, const Arguments& args, DType dtype) {
  const DType wide = width_of(dtype) == 8 ? DType::kUInt64 : DType::kUInt32;
  const auto of = [&](const char* name) {
    const Value x = operand(b, args, name, dtype);
    return x.to(width_of(dtype) < 4 ? DType::kInt32 : dtype).abs().to(wide);
  };
  return {of("input"), of("other")};
}

// The same bytes as another dtype of their width.
Value seen_as(Value x, DType dtype) {
  x.dtype = dtype;
  return x;
}

Value bits_of(const Value& x) {
  return seen_as(x, x.width() == 2   ? DType::kInt16
                    : x.width() == 4 ? DType::kInt32
                                     : DType::kInt64);
}

}  // namespace

Results gcd(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const auto [x, y] = magnitudes(b, args, dtype);
  return result_in(dtype, x.map(kGcd, y));
}

Results lcm(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const auto [x, y] = magnitudes(b, args, dtype);
  return result_in(dtype, x.map(kTruncDivide, x.map(kGcd, y)) * y);
}

// Floats of one sign are in the order of their bits.
Results nextafter(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value from(b, b.cast(args.operand("input"), dtype));
  const Value to(b, b.cast(args.operand("other"), dtype));
  const Value bits = bits_of(from);
  const Value moved = (bits - 1).unless((from < to).equals(from > 0), bits + 1);
  const Value least = seen_as(bits.constant(1), dtype).map(kCopysign, to);
  const Value next =
      seen_as(moved, dtype).unless(from.equals(0), least).unless(from.equals(to), to);
  return {(from + to).unless(from.is_number() && to.is_number(), next)};
}

// The power is applied in three parts, each of which the dtype can hold. The last is the largest,
// so that only it rounds.
Results ldexp(Builder& b, const Arguments& args) {
  const DType dtype = promote(b, args.operands());
  const Value x = operand(b, args, "input", dtype);
  const double most = x.dtype == DType::kFloat64 ? 1000 : 100;
  // bfloat16 cannot hold every whole exponent that it can use.
  const bool is_whole = kIntegral.contains(args.operand("other").dtype());
  const Value exponent =
      operand(b, args, "other", is_whole ? x.dtype : dtype).clamped(-3 * most, 3 * most);
  const Value part = ((exponent - exponent.clamped(-most, most)) * 0.5).map(kTrunc);
  const Value factor = part.map(kExp2);
  return result_in(dtype, x * factor * factor * (exponent - part * 2).map(kExp2));
}

Results frexp(Builder& b, const Arguments& args) {
  const Value input = operand(b, args);
  const Value x = input.widened();
  return {x.map(kMantissa).to(input.dtype), x.map(kExponent).to(DType::kInt32)};
}

}  // namespace oplane::ops
