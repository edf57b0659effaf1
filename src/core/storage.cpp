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
constexpr size_t kLargestSpare = 20 << 10;
constexpr size_t kLarge = 1 << 20;

size_t alignment_for(uint64_t bytes) {
  return bytes >= kCacheAlignedFrom ? kCacheLine : Storage::kAlignment;
}

// Where in `allocation` the data starts, leaving `reserved` bytes before it.
size_t data_offset(const void* allocation, size_t reserved, size_t alignment) {
  const auto address = reinterpret_cast<uintptr_t>(allocation);
  return round_up(address + reserved, uintptr_t{alignment}) - address;
}

}  // namespace

Storage::Storage(int64_t bytes) {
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
  header_ = new (data - sizeof(Header)) Header{allocation, static_cast<size_t>(size)};
}

void Storage::shrink(int64_t bytes) {
  const Header old = *header_;
  const auto size = static_cast<size_t>(bytes);
  // A small remnant would stay among the large blocks, and split the room that they leave.
  if (old.size >= kLarge && size <= old.size / 16) {
    try {
      Storage moved = old.pool != nullptr ? old.pool->allocate(bytes) : Storage(bytes);
      std::memcpy(moved.data(), data(), size);
      *this = std::move(moved);
      return;
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it then shrinks in place.
    }
  }
  const auto offset = static_cast<size_t>(data() - static_cast<std::byte*>(old.allocation));
  // dlmalloc shrinks in place, and native allocators, which may move, align to kAlignment.
  auto* allocation = static_cast<std::byte*>(std::realloc(old.allocation, offset + size));
  if (allocation == nullptr) return;

  header_ = new (allocation + offset - sizeof(Header)) Header{allocation, size, old.pool};
  if (old.pool != nullptr) old.pool->bytes_ -= old.size - size;
}

void Storage::release() {
  if (header_->pool != nullptr) return header_->pool->take_back(header_);
  std::free(header_->allocation);
}

StoragePool::~StoragePool() { free_spares(); }

Storage StoragePool::allocate_new(int64_t bytes) {
  // A spare in the middle of free memory would stand in the way of a large storage.
  if (bytes > int64_t{kLargestSpare}) free_spares();
  Storage storage(bytes);
  storage.header_->pool = this;
  bytes_ += storage.header_->size;
  return storage;
}

void StoragePool::take_back(Storage::Header* header) {
  bytes_ -= header->size;
  if (header->size > kLargestSpare) return std::free(header->allocation);
  if (count_ == spares_.size()) free_spares();
  spares_[count_++] = header;
}

size_t StoragePool::spare_bytes() const {
  size_t bytes = 0;
  for (size_t i = 0; i < count_; ++i) bytes += spares_[i]->size;
  return bytes;
}

void StoragePool::free_spares() noexcept {
  while (count_ > 0) std::free(spares_[--count_]->allocation);
}

}  // namespace oplane
