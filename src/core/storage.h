#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace oplane {

// A counted reference to uninitialised bytes, aligned to kAlignment. The count lives in the same
// allocation and is not atomic: references are made and dropped on one thread.
class Storage {
 public:
  static constexpr size_t kAlignment = 16;

  Storage() = default;
  // Adds its size to `*tally`, if given, for as long as it lives.
  explicit Storage(int64_t bytes, uint64_t* tally = nullptr);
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
  struct alignas(kAlignment) Header {
    void* allocation;
    uint64_t* tally;
    size_t size;
    size_t references;
    size_t pins = 0;
  };

  void release();

  Header* header_ = nullptr;
};

}  // namespace oplane
