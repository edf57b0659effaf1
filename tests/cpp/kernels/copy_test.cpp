#include "kernels/layout/copy.h"

#include <cstring>
#include <random>

#include "kernels/column.h"

namespace oplane::test {
namespace {

// In elements.
struct Strides {
  ptrdiff_t row;
  ptrdiff_t column;
};

// Where a plane lies in the smallest buffer that holds it, in bytes.
struct Extent {
  Extent(ptrdiff_t width, ptrdiff_t rows, ptrdiff_t columns, Strides strides)
      : row_stride(strides.row * width), column_stride(strides.column * width) {
    const ptrdiff_t down = (rows - 1) * row_stride;
    const ptrdiff_t across = (columns - 1) * column_stride;
    origin = std::max<ptrdiff_t>(-down, 0) + std::max<ptrdiff_t>(-across, 0);
    size = static_cast<size_t>(std::abs(down) + std::abs(across) + width);
  }

  ptrdiff_t at(ptrdiff_t row, ptrdiff_t column) const {
    return origin + row * row_stride + column * column_stride;
  }

  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
  ptrdiff_t origin;
  size_t size;
};

const Bytes& noise() {
  static const Bytes bytes = random_bytes(size_t{1} << 20, 0);
  return bytes;
}

class Copy : public testing::TestWithParam<size_t> {
 protected:
  ptrdiff_t width() const { return static_cast<ptrdiff_t>(GetParam()); }
  ptrdiff_t lanes() const { return 16 / width(); }

  // The gaps between the target's elements must stay as they were.
  void check(ptrdiff_t rows, ptrdiff_t columns, Strides from_strides, Strides to_strides,
             const Bytes& contents = noise()) {
    if (HasFailure()) return;
    const size_t element = GetParam();
    const Extent from(width(), rows, columns, from_strides);
    const Extent to(width(), rows, columns, to_strides);
    ASSERT_LE(from.size, contents.size());
    const size_t alignment = std::max<size_t>(element / 2, 1);  // As for a complex dtype.
    GuardedBuffer source({contents.data(), from.size}, ++checks_ * alignment % 16);

    Bytes expected(to.size, GuardedBuffer::kFiller);
    std::byte* const wanted = expected.data();
    const std::byte* const given = contents.data();
    for (ptrdiff_t row = 0; row < rows; ++row) {
      for (ptrdiff_t column = 0; column < columns; ++column) {
        std::memcpy(wanted + to.at(row, column), given + from.at(row, column), element);
      }
    }

    for (const Engine engine : kEngines) {
      GuardedBuffer target(to.size, checks_ / 3 * alignment % 16);
      kernels::copy(element, engine)(
          static_cast<size_t>(rows), static_cast<size_t>(columns),
          {source.data() + from.origin, from.row_stride, from.column_stride},
          {target.data() + to.origin, to.row_stride, to.column_stride});
      ASSERT_EQ(std::memcmp(target.data(), wanted, to.size), 0)
          << name_of(engine) << ": " << rows << " x " << columns << " from strides "
          << from_strides.row << ", " << from_strides.column << " to " << to_strides.row << ", "
          << to_strides.column;
    }
  }

 private:
  size_t checks_ = 0;
};

TEST_P(Copy, OneRowOfEveryLengthAndStride) {
  for (ptrdiff_t length = 1; length <= 9 * lanes() + 1; ++length) {
    for (const ptrdiff_t stride : {1, 0, -1, 2, 3, 4, 5, -2}) {
      check(1, length, {0, stride}, {0, 1});
    }
    for (const ptrdiff_t stride : {-1, 2, -3}) check(length, 1, {1, 0}, {stride, 0});
  }
}

TEST_P(Copy, LongRows) {
  const Bytes uniform(size_t{1} << 16, std::byte{7});
  for (const ptrdiff_t length : {1024 / width() - 1, 1024 / width(), 1100 / width()}) {
    check(3, length, {length + 1, 1}, {length + 2, 1});
    check(3, length, {1, 0}, {length + 2, 1});
    check(3, length, {1, 0}, {length + 2, 1}, uniform);
  }
}

TEST_P(Copy, AShortRowRepeated) {
  for (const ptrdiff_t columns : {2, 3, 5, 8, 15}) {
    for (const ptrdiff_t rows : {16, 17, 100, 3001}) check(rows, columns, {0, 1}, {columns, 1});
  }
}

TEST_P(Copy, ChannelsFirstAndLast) {
  for (ptrdiff_t channels = 2; channels <= 5; ++channels) {
    for (const ptrdiff_t pixels : {lanes(), lanes() + 1, 3 * lanes() - 1, ptrdiff_t{531}}) {
      check(pixels, channels, {1, pixels}, {channels, 1});
      check(pixels, channels, {1, 0}, {channels, 1});
      check(channels, pixels, {1, channels}, {pixels, 1});
    }
  }
}

TEST_P(Copy, TransposesAroundTheEdgesOfSquaresAndTiles) {
  const ptrdiff_t tile = 256 / width();
  const ptrdiff_t conflicting = 1024 / width();
  for (const ptrdiff_t rows : {lanes(), lanes() + 1, ptrdiff_t{64}, ptrdiff_t{65}, 129 + lanes()}) {
    for (const ptrdiff_t columns : {lanes(), 2 * lanes() + 1, tile, tile + 1, 2 * tile + lanes()}) {
      check(rows, columns, {1, rows}, {columns, 1});
      check(rows, columns, {1, -rows - 1}, {rows % 2 == 0 ? conflicting : -conflicting, 1});
    }
  }
}

TEST_P(Copy, RandomPlanes) {
  std::minstd_rand random(static_cast<uint32_t>(width()));
  const auto pick = [&](std::initializer_list<ptrdiff_t> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto strides = [&](ptrdiff_t rows, ptrdiff_t columns) {
    const bool transposed = random() % 3 == 0;
    const ptrdiff_t inner = pick({1, 1, 1, 1, -1, 2, 3, 4, -2});
    const ptrdiff_t span = std::abs(inner) * (transposed ? rows : columns);
    const ptrdiff_t outer = (span + pick({0, 0, 1, 3})) * pick({1, 1, -1});
    return transposed ? Strides{inner, outer} : Strides{outer, inner};
  };
  for (int i = 0; i < 1000; ++i) {
    const ptrdiff_t rows = pick({1, 2, 3, 4, 7, 8, 16, 17, 35});
    const ptrdiff_t columns = pick({1, 2, 3, 4, 5, 8, 13, 16, 19, 33});
    Strides from = strides(rows, columns);
    if (random() % 6 == 0) from.row = pick({0, 1});  // Broadcast, or a sliding window.
    if (random() % 6 == 0) from.column = 0;
    check(rows, columns, from, strides(rows, columns));
  }
}

INSTANTIATE_TEST_SUITE_P(Width, Copy, testing::Values(1, 2, 4, 8, 16),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace oplane::test
