#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace oplane::test {

using Bytes = std::vector<std::byte>;

// Memory between two guard zones. Writing to a guard fails the test when the buffer is destroyed;
// under AddressSanitizer, so does reading one.
class GuardedBuffer {
 public:
  // What the guards hold, and a buffer that was given no contents.
  static constexpr std::byte kFiller{0xA5};

  // The data starts `offset` bytes past an address that is aligned for a vector.
  explicit GuardedBuffer(size_t size, size_t offset = 0);
  explicit GuardedBuffer(std::span<const std::byte> contents, size_t offset = 0);
  GuardedBuffer(GuardedBuffer&&) = default;
  ~GuardedBuffer();

  std::byte* data() { return storage_.data() + start_; }
  size_t size() const { return size_; }
  std::span<const std::byte> bytes() const { return {storage_.data() + start_, size_}; }

 private:
  Bytes storage_;
  size_t start_;
  size_t size_;
};

}  // namespace oplane::test
