#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace oplane {

class StoragePool;

// A counted reference to uninitialised bytes, aligned to kAlignment. The count lives in the same
// allocation and is not atomic: references are made and dropped on one thread.
class Storage {
 public:
  static constexpr size_t kAlignment = 16;

  Storage() = default;
  explicit Storage(int64_t bytes);
  Storage(const Storage& other) : header_(other.header_) {
    if (header_ != nullptr) ++header_->references;
  }
  Storage(Storage&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~Storage() {
    if (header_ != nullptr && --header_->references == 0) release();
  }

  explicit operator bool() const { return header_ != nullptr; }
  std::byte* data() const { return reinterpret_cast<std::byte*>(header_ + 1); }
  int64_t size() const { return static_cast<int64_t>(header_->size); }

  // Counts the queued runs that use it.
  void pin() { ++header_->pins; }
  void unpin() { --header_->pins; }
  bool is_pinned() const { return header_->pins > 0; }

  // Gives back all but the first `bytes`. Only for the sole reference, as the data may move.
  void shrink(int64_t bytes);

 private:
  friend StoragePool;

  struct alignas(kAlignment) Header {
    void* allocation;
    size_t size;
    StoragePool* pool = nullptr;
    size_t references = 1;
    size_t pins = 0;
  };

  void release();

  Header* header_ = nullptr;
};

// Makes storages, counts their bytes, and must outlive them. It keeps the last few small ones that
// were released, since the allocator and its lock cost about as much as a small operator does.
class StoragePool {
 public:
  StoragePool() = default;
  StoragePool(const StoragePool&) = delete;
  ~StoragePool();

  Storage allocate(int64_t bytes) {
    Storage storage;
    for (size_t i = count_; i-- > 0;) {
      if (static_cast<int64_t>(spares_[i]->size) != bytes) continue;
      storage.header_ = spares_[i];
      storage.header_->references = 1;
      spares_[i] = spares_[--count_];
      bytes_ += storage.header_->size;
      return storage;
    }
    return allocate_new(bytes);
  }

  // Of the storages that are alive.
  uint64_t bytes() const { return bytes_; }
  size_t spare_bytes() const;
  void free_spares() noexcept;

 private:
  friend Storage;

  Storage allocate_new(int64_t bytes);
  void take_back(Storage::Header* header);

  std::array<Storage::Header*, 8> spares_{};
  size_t count_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace oplane
