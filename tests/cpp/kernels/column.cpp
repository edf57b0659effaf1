#include "kernels/column.h"

#include <cstdio>
#include <cstring>
#include <random>

#include "core/dims.h"
#include "kernels/elementwise/cast.h"
#include "support/float_format.h"

namespace oplane::test {
namespace {

int bit_count(DType dtype) { return static_cast<int>(8 * width_of(dtype)); }

Wide decode_float(DType dtype, uint64_t bits) {
  const FloatFormat format = format_of(dtype);
  const uint64_t one = uint64_t{1} << (format.digits - 1);
  const uint64_t fraction = bits % one;
  const int all_ones = 2 * format.max_exponent + 1;
  const int field = static_cast<int>(bits / one) & all_ones;
  const int exponent = std::max(field, 1) - format.max_exponent - (format.digits - 1);
  Wide magnitude = fraction == 0 ? kInfinity : kNan;
  if (field != all_ones) {
    magnitude = std::ldexp(static_cast<Wide>(field == 0 ? fraction : one + fraction), exponent);
  }
  return bits >> (bit_count(dtype) - 1) != 0 ? -magnitude : magnitude;
}

uint64_t encode_float(DType dtype, Wide value) {
  const FloatFormat format = format_of(dtype);
  const uint64_t one = uint64_t{1} << (format.digits - 1);
  const uint64_t infinity = static_cast<uint64_t>(2 * format.max_exponent + 1) * one;
  const uint64_t sign = uint64_t{std::signbit(value)} << (bit_count(dtype) - 1);
  const Wide magnitude = format.round(std::abs(value));
  if (std::isnan(magnitude)) return infinity + one / 2;
  if (std::isinf(magnitude)) return sign + infinity;
  const int ulp = format.ulp_exponent(magnitude);
  const auto binades = static_cast<uint64_t>(ulp - format.ulp_exponent(Wide{0}));
  return sign + binades * one + static_cast<uint64_t>(std::ldexp(magnitude, -ulp));
}

uint64_t encode_integer(DType dtype, Wide value) {
  if (std::isnan(value)) return 0;
  const bool is_signed = kSigned.contains(dtype);
  const Wide limit = std::ldexp(Wide{1}, bit_count(dtype) - (is_signed ? 1 : 0));
  const Wide clamped = std::clamp(std::trunc(value), is_signed ? -limit : 0, limit - 1);
  const auto magnitude = static_cast<uint64_t>(std::abs(clamped));
  return clamped < 0 ? -magnitude : magnitude;
}

Wide read_real(DType dtype, const std::byte* from) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, width_of(dtype));
  if (dtype == DType::kBool) return bits != 0 ? 1 : 0;
  if (kFloats.contains(dtype)) return decode_float(dtype, bits);
  const bool negative = kSigned.contains(dtype) && bits >> (bit_count(dtype) - 1) != 0;
  return static_cast<Wide>(bits) - (negative ? std::ldexp(Wide{1}, bit_count(dtype)) : 0);
}

void append(Bytes& bytes, const void* from, size_t size) {
  bytes.resize(bytes.size() + size);
  std::memcpy(&bytes[bytes.size() - size], from, size);
}

std::vector<Number> edge_values() {
  std::vector<Wide> magnitudes = {0, 0.1L, 1e-10L, 9, 65504, 65519, 65520, kInfinity, kNan};
  for (const int exponent :
       {-1074, -1023, -1022, -150, -149, -134, -133, -127, -126, -25, -24, -15, -14, -1,  0,   7,
        8,     15,    16,    24,   30,   31,   32,   53,   62,   63,  64,  126, 127, 128, 1023}) {
    const Wide power = std::ldexp(Wide{1}, exponent);
    magnitudes.insert(magnitudes.end(), {power, 1.5L * power, power - 1, power - 0.5L, power + 1});
    for (const int digits : {8, 11, 24, 53}) {
      const Wide half_ulp = std::ldexp(power, -digits);
      magnitudes.insert(magnitudes.end(), {power - half_ulp, power - half_ulp / 2, power + half_ulp,
                                           power + 3 * half_ulp});
      // Just off a tie, by the last bit of each wider format: rounding twice gets these wrong.
      for (const int last_bit : {23, 30, 52, 62}) {
        if (last_bit <= digits) continue;
        const Wide nudge = std::ldexp(power, -last_bit);
        magnitudes.insert(magnitudes.end(),
                          {power + half_ulp + nudge, power + 3 * half_ulp - nudge});
      }
    }
  }
  std::vector<Number> values;
  for (const Wide magnitude : magnitudes) values.insert(values.end(), {{magnitude}, {-magnitude}});
  return values;
}

Column make_real_samples(DType dtype) {
  Column column = column_of(dtype, edge_values());
  std::mt19937_64 random(1);
  for (int i = 0; i < 500; ++i) {
    column.push_bits(random());
    column.push_bits(random() >> i % 64);
    column.push({std::ldexp(static_cast<Wide>(static_cast<int64_t>(random())), i % 24 - 70)});
  }
  if (kFloats.contains(dtype)) {
    // The NaNs closest to infinity and to wrapping round.
    column.push_bits(encode_float(dtype, kInfinity) + 1);
    column.push_bits(~uint64_t{0});
  }
  if (dtype == DType::kBool) column.bytes.resize(2 * column.size());  // As many false as true.
  return column;
}

Column make_complex_samples(DType dtype) {
  const Column parts = samples(real_of(dtype));
  Column column{dtype, parts.bytes};
  column.bytes.resize(column.size() * width_of(dtype));
  const Wide specials[] = {0, -0.0L, 1, -1, -2, 1e-4L, kInfinity, -kInfinity, kNan};
  for (const Wide re : specials) {
    for (const Wide im : specials) column.push({re, im});
  }
  return column;
}

std::string describe(Number value) {
  char text[80];
  std::snprintf(text, sizeof text, "(%.17g, %.17g)", static_cast<double>(value.re),
                static_cast<double>(value.im));
  return text;
}

testing::AssertionResult mismatch(const Column& got, size_t index, Number expected,
                                  const Column* inputs) {
  auto failure = testing::AssertionFailure();
  failure << name_of(got.dtype) << " element " << index << " is " << describe(got[index])
          << ", expected " << describe(expected);
  if (inputs != nullptr) failure << " from " << describe((*inputs)[index]);
  return failure;
}

}  // namespace

Number Column::operator[](size_t index) const {
  const std::byte* const element = &bytes[index * width_of(dtype)];
  const DType part = real_of(dtype);
  return {read_real(part, element), part == dtype ? 0 : read_real(part, element + width_of(part))};
}

std::vector<Number> Column::values() const {
  std::vector<Number> numbers(size());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = (*this)[i];
  return numbers;
}

Column Column::slice(size_t start, size_t count) const {
  const std::byte* const first = bytes.data() + start * width_of(dtype);
  return {dtype, Bytes(first, first + count * width_of(dtype))};
}

void Column::push(Number value) {
  if (dtype == DType::kBool) return push_bits(value.re != 0 || value.im != 0 ? 1 : 0);
  if (kIntegers.contains(dtype)) return push_bits(encode_integer(dtype, value.re));
  push_bits(encode_float(real_of(dtype), value.re));
  if (kComplexes.contains(dtype)) push_bits(encode_float(real_of(dtype), value.im));
}

void Column::push_bits(uint64_t bits) { append(bytes, &bits, width_of(real_of(dtype))); }

void Column::push_from(const Column& other, size_t index) {
  append(bytes, &other.bytes[index * width_of(dtype)], width_of(dtype));
}

Column column_of(DType dtype, const std::vector<Number>& values) {
  Column column{dtype};
  for (const Number& value : values) column.push(value);
  return column;
}

Column every_value(DType dtype) {
  Column column{dtype};
  for (uint64_t bits = 0; bits < 0x10000; ++bits) column.push_bits(bits);
  return column;
}

Column samples(DType dtype, uint32_t seed) {
  static Bytes made[kDTypeCount];
  Bytes& bytes = made[static_cast<size_t>(dtype)];
  if (bytes.empty()) {
    bytes = (kComplexes.contains(dtype) ? make_complex_samples : make_real_samples)(dtype).bytes;
  }
  Column column{dtype, bytes};
  std::minstd_rand random(seed + 1);
  const size_t width = width_of(dtype);
  std::byte* const data = column.bytes.data();
  for (size_t i = column.size() - 1; i > 0; --i) {
    std::swap_ranges(data + i * width, data + (i + 1) * width, data + random() % i * width);
  }
  return column;
}

Bytes random_bytes(size_t size, uint32_t seed) {
  std::minstd_rand random(seed + 1);
  Bytes bytes(size);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random() >> 8);
  return bytes;
}

Column map(const MapKernel& kernel, Engine engine, const std::vector<Column>& inputs) {
  const size_t count = inputs[0].size();
  const size_t padded = round_up(count, kBatch);
  std::vector<Bytes> runs(inputs.size());
  Source sources[kMaxArity] = {};
  for (size_t i = 0; i < inputs.size(); ++i) {
    runs[i] = inputs[i].bytes;
    runs[i].resize(padded * width_of(inputs[i].dtype));
    sources[i] = Source::run(runs[i].data());
  }
  Column result{kernel.result, Bytes(padded * width_of(kernel.result))};
  kernel.function_for(engine)(padded, sources, result.bytes.data());
  return result.slice(0, count);
}

Column cast(Column column, DType to, Engine engine) {
  while (column.dtype != to)
    column = map(*kernels::cast_towards(column.dtype, to).kernel, engine, {column});
  return column;
}

testing::AssertionResult identical(const Column& got, const Column& expected,
                                   const Column* inputs) {
  if (got.dtype != expected.dtype || got.size() != expected.size()) {
    return testing::AssertionFailure() << "got " << got.size() << " of " << name_of(got.dtype);
  }
  const size_t width = width_of(real_of(got.dtype));
  if (std::memcmp(got.bytes.data(), expected.bytes.data(), got.bytes.size()) == 0) {
    return testing::AssertionSuccess();
  }
  for (size_t at = 0; at < got.bytes.size(); at += width) {
    if (std::memcmp(&got.bytes[at], &expected.bytes[at], width) == 0) continue;
    const auto is_nan = [&](const Column& column) {
      return std::isnan(read_real(real_of(got.dtype), &column.bytes[at]));
    };
    const size_t index = at / width_of(got.dtype);
    if (!is_nan(got) || !is_nan(expected)) return mismatch(got, index, expected[index], inputs);
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult within(double max_ulp, const Column& got, const std::vector<Number>& exact,
                                const Column& inputs) {
  const FloatFormat format = format_of(got.dtype);
  for (size_t i = 0; i < exact.size(); ++i) {
    const Number value = got[i];
    const double error =
        std::max(format.ulp_error(value.re, exact[i].re), format.ulp_error(value.im, exact[i].im));
    if (error > max_ulp) return mismatch(got, i, exact[i], &inputs) << ": " << error << " ULP";
  }
  return testing::AssertionSuccess();
}

}  // namespace oplane::test
