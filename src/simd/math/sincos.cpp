// Payne and Hanek's reduction: an angle is multiplied by only those digits of 1 / (2 pi) that give
// it fractions of a turn. The digits are short enough for the products to be exact in float64.
#include "simd/math/sincos.h"

#include <algorithm>

#include "simd/convert.h"
#include "simd/math/exact.h"

namespace oplane::simd {
namespace {

constexpr unsigned kDigitBits = 26;
// The digits are multiplied by this and angles divided by it, so that the last do not underflow.
constexpr double kHeadroom = 0x1p200;

// What pi loses in becoming a float64, as a share of it.
constexpr double kErrorOfPi = 3.8981718325193755e-17;

// 1 / (2 pi) in base 2^26, from the digit of weight 2^26 down, each times its weight. A digit is
// the nearest integer to what remains, so it has a sign and is at most 2^25.
constexpr auto kDigits = [] {
  std::array<double, 47> digits = {
      0,         0,         10680707,  28915984,  22192066,  30798973,  20241857,  -9598378,
      26461241,  1081236,   23309279,  -17885817, -9287964,  -24079499, -18872759, 12298279,
      18424272,  -7898425,  11610535,  16491017,  -10530068, -19848902, 27029543,  -19825159,
      1284381,   26108117,  -12979043, -32408017, -2125180,  -20447706, -8698,     -27246659,
      -17753930, -24995000, -9619841,  -12804308, 10188020,  26204584,  -27268563, 30711531,
      8306271,   6213442,   -12978294, 21646250,  -20990469, 4711255,   17323523};
  double weight = kHeadroom * (1 << kDigitBits);
  for (double& digit : digits) {
    digit *= weight;
    weight /= 1 << kDigitBits;
  }
  return digits;
}();

// The first digit whose product with a last bit of 2^`exponent` is less than a whole turn.
constexpr uint32_t first_place(int exponent) {
  return static_cast<uint32_t>(std::max(exponent + 52, 0)) / kDigitBits;
}

const double* first_digit(double x) {
  return &kDigits[first_place(static_cast<int>(to_bits(x) >> 52 & 0x7FF) - 1075)];
}

// Of a float32.
const double* first_digit(uint8_t exponent_field) {
  static constexpr auto kPlaces = [] {
    std::array<uint8_t, 256> places{};
    for (size_t i = 0; i < places.size(); ++i) {
      places[i] = static_cast<uint8_t>(first_place(static_cast<int>(i) - 150));
    }
    return places;
  }();
  return &kDigits[kPlaces[exponent_field]];
}

// Digit `i` of each of two lanes, given their first.
Vec<double> digit_of(const std::array<const double*, 2>& first, size_t i) {
  const auto low = Vec<double>::load(first[0] + i / 2 * 2);
  const auto high = Vec<double>::load(first[1] + i / 2 * 2);
  return i % 2 == 0 ? zip_low(low, high) : zip_high(low, high);
}

// A Grid, for positions that are counted in periods of two of its points.
struct Period {
  double scale;  // From an angle to the factor of the digits.
  double offset;
  double radians;
  // Adding this rounds to halves, and leaves their count in the low bits.
  double shift = 0x1.8p51;
};

constexpr Period kPeriods[] = {{1 / kHeadroom, 0, 2 * std::numbers::pi},
                               {1 / kHeadroom, 0.25, 2 * std::numbers::pi},
                               {2 / kHeadroom, 0, std::numbers::pi}};

struct Point {
  Vec<double> position;
  Vec<double> odd;
};

// The nearest multiple of a half.
Point point_nearest(Vec<double> position, const Period& period) {
  const auto shift = Vec<double>::splat(period.shift);
  const Vec<double> shifted = position + shift;
  return {shifted - shift, reinterpret<double>(to_bits(shifted) << 63)};
}

Vec<double> fraction_of(Vec<double> x) { return x - nearest(x); }

// For two float32 angles. None is within 2^-32 periods of a point, so four digits are enough.
ReducedAngle<Vec<double>> reduce_singles(Vec<double> x, const std::array<const double*, 2>& first,
                                         const Period& period) {
  x *= Vec<double>::splat(period.scale);
  const Vec<double> first_part = fraction_of(x * digit_of(first, 0));
  const Vec<double> second_part = x * digit_of(first, 1) + Vec<double>::splat(period.offset);
  const Vec<double> tail = x * (digit_of(first, 2) + digit_of(first, 3));
  const Point point = point_nearest(first_part + (second_part + tail), period);
  const Vec<double> distance = (first_part + second_part) - point.position + tail;
  return {distance * Vec<double>::splat(period.radians), point.odd};
}

}  // namespace

[[gnu::flatten]] ReducedAngle<Vec<float>> reduce_far_angle(Vec<float> x, Grid grid) noexcept {
  const Period& period = kPeriods[static_cast<size_t>(grid)];
  // Without the sign, each lane's exponent is its last byte.
  const auto bytes = reinterpret<uint8_t>(to_bits(x) << 1);
  const auto first = [&](size_t lane) { return first_digit(bytes[4 * lane + 3]); };
  const auto low = reduce_singles(widen_low(x), {first(0), first(1)}, period);
  const auto high = reduce_singles(widen_high(x), {first(2), first(3)}, period);
  return {narrow(low.r, high.r), narrow(low.odd, high.odd)};
}

// No float64 is within 2^-64 periods of a point, so eight digits are enough.
[[gnu::flatten, gnu::noinline]] ReducedAngle<Vec<double>> reduce_far_angle(Vec<double> x,
                                                                           Grid grid) noexcept {
  const Period& period = kPeriods[static_cast<size_t>(grid)];
  const std::array first = {first_digit(x[0]), first_digit(x[1])};
  const Exact<Vec<double>> halves = split(x * Vec<double>::splat(period.scale));
  // The products of about one size, whose sum is exact too. Each column is 2^-26 of the one before.
  const auto column = [&](size_t i) {
    return halves.error * digit_of(first, i) + halves.rounded * digit_of(first, i + 1);
  };
  const Vec<double> head = fraction_of(column(0)) + column(1);
  const auto offset = Vec<double>::splat(period.offset);
  const Point point = point_nearest(head + (column(2) + offset), period);
  // For as long as the columns cancel, their sum is exact.
  const auto [upper, upper_error] = exact_ordered_sum(head - (point.position - offset), column(2));
  const auto [middle, middle_error] = exact_ordered_sum(upper, column(3));
  const auto [lower, lower_error] = exact_ordered_sum(middle, column(4));
  const Vec<double> tail = (upper_error + middle_error) + (column(5) + column(6)) + lower_error;
  const auto radians = Vec<double>::splat(period.radians);
  // The tangent magnifies any error here, so the product too is rounded only once.
  const auto [angle, angle_error] = exact_product(lower, radians);
  const Vec<double> rest = tail * radians + angle * Vec<double>::splat(kErrorOfPi);
  return {angle + (angle_error + rest), point.odd};
}

// Too rare on the AI CPU to deserve code of its own.
ReducedAngle<double> reduce_far_angle(double x, Grid grid) noexcept {
  const auto [r, odd] = reduce_far_angle(Vec<double>::splat(x), grid);
  return {r[0], odd[0]};
}

}  // namespace oplane::simd
