#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

namespace oplane::fuzz {

// Reads a fuzzer's input as a series of decisions. Zeros, which also follow the input's end, choose
// what is plain and valid.
class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : rest_(bytes) {}

  // From 0 to count - 1.
  size_t below(size_t count) {
    size_t value = byte();
    for (size_t unread = (count - 1) >> 8; unread > 0; unread >>= 8) value = value << 8 | byte();
    return value % count;
  }

  int64_t between(int64_t lowest, int64_t highest) {
    return lowest + static_cast<int64_t>(below(static_cast<size_t>(highest - lowest + 1)));
  }

  bool one_in(size_t count) { return below(count) == count - 1; }

  template <class Items>
  auto among(const Items& items) {
    return std::data(items)[below(std::size(items))];
  }

  template <class T>
  T among(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  // At the edge of some integer type, or where a product of two reaches one.
  int64_t extreme() {
    if (one_in(8)) return among({INT64_MAX, INT64_MIN});
    const int64_t power = int64_t{1} << among({53, 31, 32, 8, 16, 24, 27, 30, 40, 48, 62});
    const int64_t magnitude = power + among({0, -1, 1});
    return one_in(4) ? -magnitude : magnitude;
  }

 private:
  uint8_t byte() {
    if (rest_.empty()) return 0;
    const uint8_t first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  std::span<const uint8_t> rest_;
};

}  // namespace oplane::fuzz
