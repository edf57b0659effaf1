#include "simd/math/sincos.h"

#include "simd/convert.h"

namespace oplane::simd {
namespace {

using Wide = __uint128_t;

// The binary digits of 1 / pi, from 64 places before the point.
constexpr uint64_t kInversePi[] = {0,
                                   0x517CC1B727220A94,
                                   0xFE13ABE8FA9A6EE0,
                                   0x6DB14ACC9E21C820,
                                   0xFF28B1D5EF5DE2B0,
                                   0xDB92371D2126E970,
                                   0x0324977504E8C90E,
                                   0x7F0EF58E5894D39F,
                                   0x74411AFA975DA242,
                                   0x74CE38135A2FBF20,
                                   0x9CC8EB1CC1A99CFA,
                                   0x4E422FC5DEFC941D,
                                   0x8FFC4BFFEF02CC07,
                                   0xF79788C5AD05368F,
                                   0xB69B3F6793E584DB,
                                   0xA7A31FB34F2FF516,
                                   0xBA93DD63F5F2F8BD,
                                   0x9E839CFBC5294975,
                                   0x35FDAFD88FC6AE84,
                                   0x2B0198237E3DB5D5};
constexpr uint64_t kPiTimes2To62 = 0xC90FDAA22168C235;

uint64_t inverse_pi_digits(unsigned first) {
  const uint64_t* const words = kInversePi + first / 64;
  return words[0] << first % 64 | words[1] >> 1 >> (63 - first % 64);
}

// x / (2 pi) modulo 1, in units of 2^-128, for a finite |x| >= 1. This is Payne and Hanek's method:
// the digits of 1 / pi before those used here only add whole turns.
Wide turns_of(double x) {
  constexpr uint64_t kImplicitOne = uint64_t{1} << 52;
  const uint64_t bits = to_bits(abs(x));
  const Wide significand = bits % kImplicitOne + kImplicitOne;
  const auto first = static_cast<unsigned>(bits >> 52) - 1075 + 63;
  const Wide turns = (significand * inverse_pi_digits(first) << 64) +
                     significand * inverse_pi_digits(first + 64) +
                     (significand * inverse_pi_digits(first + 128) >> 64);
  return x < 0 ? -turns : turns;
}

}  // namespace

ReducedAngle<double> reduce_far_angle(double x, Grid grid) noexcept {
  if (!isfinite(x) || abs(x) <= kLargestNearAngle<double>) return reduce_near_angle(x, grid);

  constexpr Wide kQuarter = Wide{1} << 126;
  Wide position = turns_of(x);
  if (grid == Grid::kCosineZeros) position += kQuarter;
  if (grid == Grid::kAllZeros) position *= 2;
  // The top bit now counts points of the grid, and the rest is a signed fraction of their spacing.
  const bool is_odd = (position + kQuarter) >> 127 != 0;
  const bool is_negative = (position & kQuarter) != 0;
  const Wide distance = (is_negative ? -position : position) << 1;

  // No float64 is within 2^-62 spacings of a point, so the high word is not zero.
  const int zeros = std::countl_zero(static_cast<uint64_t>(distance >> 64));
  const auto radians = static_cast<uint64_t>((distance << zeros >> 64) * kPiTimes2To62 >> 64);
  const double unit = grid == Grid::kAllZeros ? 0x1p-63 : 0x1p-62;
  const double r = static_cast<double>(radians) * unit / static_cast<double>(uint64_t{1} << zeros);
  return {is_negative ? -r : r, is_odd ? -0.0 : 0.0};
}

ReducedAngle<Vec<double>> reduce_far_angle(Vec<double> x, Grid grid) noexcept {
  const auto low = reduce_far_angle(x[0], grid);
  const auto high = reduce_far_angle(x[1], grid);
  const auto pair = [](double a, double b) { return Vec<double>::from_raw(std::array{a, b}); };
  return {pair(low.r, high.r), pair(low.odd, high.odd)};
}

ReducedAngle<Vec<float>> reduce_far_angle(Vec<float> x, Grid grid) noexcept {
  const auto low = reduce_angle(widen_low(x), grid);
  const auto high = reduce_angle(widen_high(x), grid);
  return {narrow(low.r, high.r), narrow(low.odd, high.odd)};
}

}  // namespace oplane::simd
