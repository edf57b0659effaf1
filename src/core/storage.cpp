#include "core/storage.h"

#include <cstdlib>
#include <cstring>
#include <new>

#include "core/dims.h"
#include "core/error.h"

namespace oplane {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kCacheAlignedFrom = 1024;

size_t alignment_for(uint64_t bytes) {
  return bytes >= kCacheAlignedFrom ? kCacheLine : Storage::kAlignment;
}

// Where in `allocation` the data starts, leaving `reserved` bytes before it.
size_t data_offset(const void* allocation, size_t reserved, size_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(allocation);
  return round_up(address + reserved, uintptr_t{alignment}) - address;
}

}  // namespace

Storage::Storage(int64_t bytes, uint64_t* tally) {
  // Aligning by hand is several times faster than aligned_alloc, which splits its chunk.
  const auto size = static_cast<uint64_t>(bytes);
  const size_t alignment = alignment_for(size);
  const size_t padding = sizeof(Header) + alignment;
  void* allocation =
      size <= SIZE_MAX - padding ? std::malloc(static_cast<size_t>(size) + padding) : nullptr;
  if (allocation == nullptr) {
    fail(Status::kOutOfMemory,
         "cannot allocate {} bytes; dispose of tensors that are no longer needed, or make them "
         "inside a scope",
         bytes);
  }
  std::byte* data =
      static_cast<std::byte*>(allocation) + data_offset(allocation, sizeof(Header), alignment);
  header_ = new (data - sizeof(Header)) Header{allocation, tally, static_cast<size_t>(size), 1};
  if (tally != nullptr) *tally += size;
}

void Storage::shrink(int64_t bytes) {
  const Header old = *header_;
  const auto size = static_cast<size_t>(bytes);
  const auto offset = static_cast<size_t>(data() - static_cast<std::byte*>(old.allocation));
  // dlmalloc shrinks in place, and native allocators, which may move, align to kAlignment.
  auto* allocation = static_cast<std::byte*>(std::realloc(old.allocation, offset + size));
  if (allocation == nullptr) return;

  header_ = new (allocation + offset - sizeof(Header)) Header{allocation, old.tally, size, 1};
  if (old.tally != nullptr) *old.tally -= old.size - size;
}

void Storage::release() {
  if (header_->tally != nullptr) *header_->tally -= header_->size;
  std::free(header_->allocation);
}

}  // namespace oplane
