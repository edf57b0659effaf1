#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/error.h"

namespace oplane {

// Names an object to a host that cannot hold pointers. Never 0, and reused after its release.
using Handle = uint32_t;

[[noreturn]] inline void refuse_more_handles(size_t count) {
  fail(Status::kOutOfMemory,
       "{} handles are alive; dispose of those that are no longer needed, or make them inside a "
       "scope",
       count);
}

// An object keeps its address until it is released.
template <class T>
class HandleTable {
 public:
  template <class... Parts>
  Handle add(Parts&&... parts) {
    if (first_free_ == 0) grow();
    Slot& slot = *slots_[first_free_ - 1];
    slot.value.emplace(std::forward<Parts>(parts)...);
    ++size_;
    return std::exchange(first_free_, slot.next_free);
  }

  void release(Handle handle) noexcept {
    if (!contains(handle)) return;
    Slot& slot = *slots_[handle - 1];
    slot.value.reset();
    slot.next_free = std::exchange(first_free_, handle);
    --size_;
  }

  T& operator[](Handle handle) const {
    if (!contains(handle)) fail(Status::kDisposed, "an argument was disposed during the call");
    return *slots_[handle - 1]->value;
  }

  bool contains(Handle handle) const {
    return handle - 1 < slots_.size() && slots_[handle - 1]->value.has_value();
  }

  size_t size() const { return size_; }

 private:
  struct Slot {
    std::optional<T> value;
    Handle next_free = 0;
  };

  // Each handle costs the host memory too, and a JavaScript engine that runs out ends the process.
  static constexpr size_t kMostHandles = 1 << 22;

  [[gnu::noinline]] void grow() {
    if (slots_.size() == kMostHandles) refuse_more_handles(kMostHandles);
    slots_.push_back(std::make_unique<Slot>());
    first_free_ = static_cast<Handle>(slots_.size());
  }

  std::vector<std::unique_ptr<Slot>> slots_;
  Handle first_free_ = 0;
  size_t size_ = 0;
};

}  // namespace oplane
