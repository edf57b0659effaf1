#include "kernels/index/compact.h"

#include <cstring>

#include "kernels/column.h"

namespace oplane::test {
namespace {

class Compact : public testing::TestWithParam<size_t> {
 protected:
  // The output has room for the selected values only, so its guard sees any stray store.
  static void check(const Bytes& mask) {
    if (HasFailure()) return;
    const size_t width = GetParam();
    const size_t n = mask.size();
    const size_t offset = n * std::max<size_t>(width / 2, 1) % 16;
    GuardedBuffer values(random_bytes(n * width, 1), offset);
    GuardedBuffer guarded_mask(mask, n % 7);

    Bytes expected(n * width + 1);
    size_t count = 0;
    for (size_t i = 0; i < n; ++i) {
      if (mask[i] == std::byte{0}) continue;
      std::memcpy(&expected[width * count++], values.data() + i * width, width);
    }

    for (const Engine engine : kEngines) {
      GuardedBuffer out(count * width, offset);
      const CompactFunction compact = kernels::compact(width, engine);
      ASSERT_EQ(compact(n, values.data(), guarded_mask.data(), out.data()), count)
          << name_of(engine) << " at length " << n;
      ASSERT_EQ(std::memcmp(out.data(), expected.data(), out.size()), 0)
          << name_of(engine) << " at length " << n;
    }
  }
};

TEST_P(Compact, EveryLengthAndDensity) {
  for (uint32_t n = 0; n <= 5 * kBatch + 1; ++n) {
    for (const int threshold : {0, 16, 128, 240, 256}) {
      Bytes mask = random_bytes(n, 7919 * n);
      for (std::byte& byte : mask) {
        // True is any byte but zero.
        const int value = std::to_integer<int>(byte);
        byte = static_cast<std::byte>(value < threshold ? std::max(255 - value, 1) : 0);
      }
      check(mask);
    }
  }
}

TEST_P(Compact, EveryChoiceAmongEightNeighbours) {
  Bytes mask;
  for (unsigned choice = 0; choice < 256; ++choice) {
    for (int bit = 0; bit < 8; ++bit) mask.push_back(static_cast<std::byte>(choice & 1U << bit));
  }
  check(mask);
}

TEST_P(Compact, AShortRunAnywhereBeforeAnEmptyTail) {
  for (size_t start = 0; start < 2 * kBatch + 2; ++start) {
    for (size_t run = 1; run <= 6; ++run) {
      Bytes mask(4 * kBatch + 3);
      std::memset(&mask[start], 1, run);
      check(mask);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Width, Compact, testing::Values(1, 2, 4, 8, 16),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace oplane::test
