#include "kernels/elementwise/complex_math.h"

#include <numbers>
#include <utility>

#include "kernels/elementwise/trigonometric.h"
#include "simd/math/complex_arithmetic.h"
#include "simd/math/log1p.h"

namespace oplane::kernels::scalar {
namespace {

using simd::abs;
using simd::copysign;
using simd::isfinite;
using simd::isinf;
using simd::isnan;
using std::numbers::ln2;

constexpr double kNaN = simd::Limits<double>::quiet_NaN();
constexpr double kHalfPi = std::numbers::pi / 2;
// Past these, 1 is nothing beside z, or z beside 1.
constexpr double kHuge = 0x1p52;
constexpr double kTiny = 0x1p-60;

// exp(i angle). The smaller part is the more accurate, so the other is taken from it.
[[gnu::noinline]] Complex128 rotation(double angle) {
  Complex128 turn = {cos(angle), sin(angle)};
  const double small = simd::min(abs(turn.re), abs(turn.im));
  double& large = abs(turn.re) > abs(turn.im) ? turn.re : turn.im;
  large = copysign(1 - small * small / (1 + simd::sqrt(1 - small * small)), large);
  return turn;
}

[[gnu::noinline]] Complex128 root(Complex128 z) { return simd::sqrt(z); }

double norm(Complex128 z) { return z.re * z.re + z.im * z.im; }
bool exceeds(Complex128 z, double limit) { return abs(z.re) > limit || abs(z.im) > limit; }

// exp(x + nudge) turn, where `turn` is a rotation: NaN if its angle was not finite.
[[gnu::noinline]] Complex128 spiral(double x, Complex128 turn, double nudge = 0) {
  if (isinf(x) && isnan(turn.re)) return x > 0 ? Complex128{x, kNaN} : Complex128{0, 0};
  return {scaled_exp(turn.re, x, nudge), turn.im == 0 ? turn.im : scaled_exp(turn.im, x, nudge)};
}

// x ln 2 in two parts.
simd::Exact<double> times_ln2(double x) {
  constexpr double kRestOfLn2 = 0x1.abc9e3b39803fp-56;
  const auto product = simd::exact_product(x, ln2);
  const double error = product.error + x * kRestOfLn2;
  return {product.rounded, isfinite(error) ? error : 0};
}

// exp(z) + sign for a sign of 1 or -1 and a small real part, without cancellation.
[[gnu::noinline]] Complex128 exp_plus(Complex128 z, double sign) {
  const Complex128 turn = rotation(z.im);
  const bool cancels = turn.re * sign < 0;
  const double shifted = cancels ? turn.im * turn.im / (sign - turn.re) : turn.re + sign;
  return {expm1(z.re) * turn.re + shifted, turn.im == 0 ? turn.im : scaled_exp(turn.im, z.re)};
}

[[gnu::noinline]] double log_modulus_of_one_plus(Complex128 z) {
  return simd::log_modulus_of_one_plus(z);
}

[[gnu::noinline]] double log_modulus(Complex128 z) {
  if (isinf(z.re) || isinf(z.im)) return HUGE_VAL;
  if (isnan(z.re) || isnan(z.im)) return kNaN;
  const double large = simd::max(abs(z.re), abs(z.im));
  const double small = simd::min(abs(z.re), abs(z.im));
  if (large >= 0.5 && large < kHuge) return log_modulus_of_one_plus({large - 1, small});
  // Scaling keeps the squares normal.
  if (large > 0x1p500) return scaled_log(norm(scaled(z, 0x1p-600)), 1200) / 2;
  if (large < 0x1p-400) return scaled_log(norm(scaled(z, 0x1p600)), -1200) / 2;
  return log(norm(z)) / 2;
}

// factor sinh x and factor cosh x, with no early overflow. A zero stays a zero.
[[gnu::noinline]] double times_sinh(double factor, double x) {
  if (x == 0) return isnan(factor) ? x : factor * x;
  if (factor == 0) return factor * copysign(1.0, x);
  return abs(x) > 40 ? scaled_exp(factor * copysign(0.5, x), abs(x)) : factor * sinh(x);
}

[[gnu::noinline]] double times_cosh(double factor, double x) {
  if (factor == 0) return factor;
  return abs(x) > 40 ? scaled_exp(factor / 2, abs(x)) : factor * cosh(x);
}

// For y >= 0, x + iy = cosh(area + i atan2(rise, x)).
struct Elliptic {
  double area;
  double rise;
};

// Kahan's method: the square roots of z - 1 and z + 1 give both without a subtraction.
[[gnu::noinline]] Elliptic elliptic_coordinates(double x, double y) {
  if (exceeds({x, y}, kHuge)) return {log_modulus({x, y}) + ln2, y};
  if (abs(x) < kTiny && y < kTiny) return {y, 1};
  const Complex128 below = root({x - 1, y});
  const Complex128 above = root({x + 1, y});
  return {asinh(below.re * above.re + below.im * above.im),
          below.im * above.re + below.re * above.im};
}

// The real part of atanh(x + iy), for x >= 0 and y >= 0.
double real_atanh(double x, double y) {
  if (isinf(x) || isinf(y) || x == 0) return 0;
  if (exceeds({x, y}, kHuge)) {
    const double size = simd::max(x, y);
    return x / size / norm({x / size, y / size}) / size;
  }
  if (x == 1 && y < kTiny) return scaled_log(y, -1) / -2;
  return log1p(4 * x / norm({1 - x, y})) / 4;
}

}  // namespace

[[gnu::noinline]] Complex128 exp(Complex128 z) noexcept {
  if (z.re == -HUGE_VAL && isinf(z.im)) return {0, copysign(0.0, z.im)};
  return spiral(z.re, rotation(z.im));
}

Complex128 exp2(Complex128 z) noexcept {
  const auto growth = times_ln2(z.re);
  const auto phase = times_ln2(z.im);
  Complex128 turn = rotation(phase.rounded);
  if (phase.error != 0) turn = turn * rotation(phase.error);
  return spiral(growth.rounded, turn, growth.error);
}

Complex128 expm1(Complex128 z) noexcept {
  return abs(z.re) < 1 ? exp_plus(z, -1) : exp(z) - Complex128{1, 0};
}

[[gnu::noinline]] Complex128 log(Complex128 z) noexcept {
  return {log_modulus(z), atan2(z.im, z.re)};
}

[[gnu::noinline]] Complex128 log1p(Complex128 z) noexcept {
  const Complex128 sum = {1 + z.re, z.im};
  // Where it is huge the sum's rounding does not matter, and where it is tiny there is none.
  const bool is_moderate = exceeds(sum, kTiny) && abs(z.re) < kHuge && abs(z.im) < kHuge;
  return {is_moderate ? log_modulus_of_one_plus(z) : log_modulus(sum), atan2(sum.im, sum.re)};
}

Complex128 log2(Complex128 z) noexcept { return scaled(log(z), std::numbers::log2e); }
Complex128 log10(Complex128 z) noexcept { return scaled(log(z), std::numbers::log10e); }

Complex128 pow(Complex128 z, Complex128 w) noexcept {
  if (w.re == 0 && w.im == 0) return {1, 0};
  return exp(w * log(z));
}

Complex128 sinh(Complex128 z) noexcept {
  const Complex128 turn = rotation(z.im);
  if (isinf(z.re) && isnan(turn.re)) return {z.re, kNaN};
  return {times_sinh(turn.re, z.re), times_cosh(turn.im, z.re)};
}

Complex128 cosh(Complex128 z) noexcept {
  const Complex128 turn = rotation(z.im);
  if (isinf(z.re) && isnan(turn.re)) return {HUGE_VAL, kNaN};
  return {times_cosh(turn.re, z.re), times_sinh(turn.im, z.re)};
}

Complex128 tanh(Complex128 z) noexcept {
  if (z.im == 0) return {tanh(z.re), z.im};
  if (isinf(z.re) && !isfinite(z.im)) return {copysign(1.0, z.re), copysign(0.0, z.im)};
  const Complex128 turn = rotation(z.im);
  if (abs(z.re) > 22 && isfinite(z.im)) {
    return {copysign(1.0, z.re), scaled_exp(4 * turn.im * turn.re, -2 * abs(z.re))};
  }
  const double rise = sinh(z.re);
  const double divisor = rise * rise + turn.re * turn.re;
  return {z.re == 0 ? z.re : rise * simd::sqrt(1 + rise * rise) / divisor,
          turn.im * turn.re / divisor};
}

Complex128 asinh(Complex128 z) noexcept {
  if (z.im == 0) return {asinh(z.re), z.im};
  const auto [area, rise] = elliptic_coordinates(abs(z.im), abs(z.re));
  return {copysign(area, z.re), atan2(z.im, rise)};
}

Complex128 acosh(Complex128 z) noexcept {
  const auto [area, rise] = elliptic_coordinates(z.re, abs(z.im));
  return {area, copysign(z.re == 0 ? kHalfPi : atan2(rise, z.re), z.im)};
}

Complex128 atanh(Complex128 z) noexcept {
  const double x = abs(z.re);
  const double y = abs(z.im);
  const bool is_far = isinf(y) || (exceeds(z, kHuge) && !isnan(x + y));
  const double phase = is_far ? kHalfPi : atan2(y + y, (1 - x) * (1 + x) - y * y) / 2;
  return {copysign(real_atanh(x, y), z.re), copysign(phase, z.im)};
}

[[gnu::noinline]] Complex128 sigmoid(Complex128 z) noexcept {
  // The exponential of whichever of z and -z keeps it small.
  const Complex128 inward = z.re < 0 ? z : -z;
  const Complex128 decay = exp(inward);
  const Complex128 sum = inward.re > -1 ? exp_plus(inward, 1) : decay + Complex128{1, 0};
  const Complex128 product = (z.re < 0 ? decay : Complex128{1, 0}) * Complex128{sum.re, -sum.im};
  return {product.re / norm(sum), product.im / norm(sum)};
}

Complex128 silu(Complex128 z) noexcept {
  // There sigmoid(z) is exp(z), which underflows before the product does.
  return z.re < -40 ? spiral(z.re, z * rotation(z.im)) : z * sigmoid(z);
}

Complex128 logaddexp(Complex128 a, Complex128 b) noexcept {
  const auto [larger, smaller] = a.re < b.re ? std::pair{b, a} : std::pair{a, b};
  if (smaller.re == -HUGE_VAL && !isnan(larger.re)) return larger;
  // Equal infinities are no distance apart.
  const double gap = smaller.re == larger.re ? 0 : smaller.re - larger.re;
  return larger + log1p(exp({gap, smaller.im - larger.im}));
}

}  // namespace oplane::kernels::scalar
