#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#include "core/error.h"

namespace oplane {

// Names an object to a host that cannot hold pointers. Never 0, and reused after its release.
using Handle = uint32_t;

// Handles, each with the memory for one object. Some of those that were released keep theirs as
// spares, so that a loop of calls does not allocate.
class Places {
 public:
  bool contains(Handle handle) const {
    return handle - 1 < slots_.size() && slots_[handle - 1].next == kTaken;
  }
  size_t size() const { return size_; }
  // No handle is greater.
  Handle last() const { return static_cast<Handle>(slots_.size()); }

  size_t spare_bytes() const { return spares_ * place_bytes_; }
  // It may be called from within the allocation of a place.
  void free_spares() noexcept;

 protected:
  explicit Places(size_t place_bytes) : place_bytes_(place_bytes) {}

  void* place_of(Handle handle) const { return slots_[handle - 1].place.get(); }

  Handle take() {
    if (first_spare_ == 0) add_spare();
    --spares_;
    ++size_;
    return std::exchange(first_spare_, std::exchange(slots_[first_spare_ - 1].next, kTaken));
  }

  void put_back(Handle handle) noexcept {
    --size_;
    if (spares_ == kMostSpares) return vacate(handle);
    ++spares_;
    slots_[handle - 1].next = std::exchange(first_spare_, handle);
  }

 private:
  static constexpr size_t kMostSpares = 1024;
  static constexpr Handle kTaken = UINT32_MAX;

  struct Slot {
    std::unique_ptr<std::byte[]> place;
    // In the list of spares, or of the vacant slots, which have no place. Both end with 0.
    Handle next = 0;
  };

  void add_spare();
  void vacate(Handle handle) noexcept;

  size_t place_bytes_;
  std::vector<Slot> slots_;
  Handle first_spare_ = 0;
  Handle first_vacant_ = 0;
  size_t spares_ = 0;
  size_t size_ = 0;
};

// An object keeps its address until it is released.
template <class T>
class HandleTable : public Places {
 public:
  HandleTable() : Places(sizeof(T)) {}
  ~HandleTable() {
    for (Handle handle = last(); handle > 0; --handle) release(handle);
  }

  template <class... Parts>
  Handle add(Parts&&... parts) {
    static_assert(noexcept(T{std::forward<Parts>(parts)...}));
    const Handle handle = take();
    new (place_of(handle)) T{std::forward<Parts>(parts)...};
    return handle;
  }

  void release(Handle handle) noexcept {
    if (!contains(handle)) return;
    static_cast<T*>(place_of(handle))->~T();
    put_back(handle);
  }

  T& operator[](Handle handle) const {
    if (!contains(handle)) fail(Status::kDisposed, "an argument was disposed during the call");
    return *static_cast<T*>(place_of(handle));
  }
};

}  // namespace oplane
