#include "support/guarded_buffer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

namespace oplane::test {
namespace {

constexpr size_t kAlignment = 16;
constexpr size_t kGuard = 128;

bool is_filler(const std::byte* guard, size_t size) {
  return guard[0] == GuardedBuffer::kFiller && std::memcmp(guard, guard + 1, size - 1) == 0;
}

}  // namespace

GuardedBuffer::GuardedBuffer(size_t size, size_t offset)
    : storage_(kAlignment + offset + size + 2 * kGuard, kFiller),
      start_(-reinterpret_cast<uintptr_t>(storage_.data()) % kAlignment + kGuard + offset),
      size_(size) {
  ASAN_POISON_MEMORY_REGION(storage_.data(), start_);
  ASAN_POISON_MEMORY_REGION(data() + size_, storage_.size() - start_ - size_);
}

GuardedBuffer::GuardedBuffer(std::span<const std::byte> contents, size_t offset)
    : GuardedBuffer(contents.size(), offset) {
  std::ranges::copy(contents, data());
}

GuardedBuffer::~GuardedBuffer() {
  if (storage_.empty()) return;
  ASAN_UNPOISON_MEMORY_REGION(storage_.data(), storage_.size());
  EXPECT_TRUE(is_filler(storage_.data(), start_)) << "a write before the buffer";
  EXPECT_TRUE(is_filler(data() + size_, storage_.size() - start_ - size_))
      << "a write past the buffer";
}

}  // namespace oplane::test
