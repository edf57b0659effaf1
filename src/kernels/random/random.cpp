// Random numbers as functions of a position and a key. All inputs are uint64.
// These are scalar on both engines, because processors emulate a vector's 64-bit multiply.
#include "kernels/map.h"

namespace oplane::kernels {
namespace {

// Steele, Lea and Flood's SplitMix64, which can start anywhere in its sequence.
uint64_t random_bits(uint64_t position, uint64_t key) {
  uint64_t z = key + (position + 1) * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

struct RandomBits {
  uint64_t operator()(uint64_t position, uint64_t key) const { return random_bits(position, key); }
};

template <class T, class Whole>
struct RandomFraction {
  T operator()(uint64_t position, uint64_t key, uint64_t mask) const {
    constexpr int kDigits = std::numeric_limits<T>::digits;
    const auto whole = static_cast<Whole>(random_bits(position, key) >> (64 - kDigits) & mask);
    return static_cast<T>(whole) * (1 / static_cast<T>(uint64_t{1} << kDigits));
  }
};

// A draw that would favour some results is thrown away, and the next comes from 2^32 positions on,
// beyond those of any tensor.
[[gnu::noinline]] uint64_t draw_below(uint64_t count, uint64_t position, uint64_t key) {
  for (;; position += uint64_t{1} << 32) {
    const uint64_t bits = random_bits(position, key);
    if (count <= UINT32_MAX) {
      // Lemire's method.
      const uint64_t scaled = (bits >> 32) * count;
      const auto narrow = static_cast<uint32_t>(count);
      if (static_cast<uint32_t>(scaled) >= -narrow % narrow) return scaled >> 32;
    } else if (const uint64_t top = bits >> std::countl_zero(count - 1); top < count) {
      return top;
    }
  }
}

struct RandomInteger {
  uint64_t operator()(uint64_t position, uint64_t key, uint64_t low, uint64_t count) const {
    // For a small count, nearly every first draw can be seen to be fair without a division.
    const uint64_t scaled = (random_bits(position, key) >> 32) * count;
    if ((scaled & UINT32_MAX) >= count) [[likely]] {
      return low + (scaled >> 32);
    }
    return low + draw_below(count, position, key);
  }
};

}  // namespace

// (position, key): output `position` of the SplitMix64 generator whose state starts at `key`.
extern constinit const Primitive kRandomBits = {"randomBits", table<RandomBits, uint64_t>};
// (position, key, mask): the top 24 of those bits, masked, as a float32 in [0, 1).
extern constinit const Primitive kRandomFloat = {"randomFloat",
                                                 table<RandomFraction<float, int32_t>, uint64_t>};
// (position, key, mask): the top 53, masked, as a float64 in [0, 1).
extern constinit const Primitive kRandomDouble = {"randomDouble",
                                                  table<RandomFraction<double, int64_t>, uint64_t>};
// (position, key, low, count): one of `count` integers from `low`, all equally likely.
extern constinit const Primitive kRandomInteger = {"randomInteger", table<RandomInteger, uint64_t>};

}  // namespace oplane::kernels
