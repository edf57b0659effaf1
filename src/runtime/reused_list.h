#pragma once

#include <span>
#include <vector>

#include "core/cold.h"

namespace oplane {

// A list that every call fills anew. std::vector would inline its growth into each `push_back`,
// which makes that too large to be inlined itself.
template <class T>
class ReusedList {
 public:
  void clear() { size_ = 0; }
  T& push_back(T value) {
    const size_t index = size_;
    if (index == capacity_) [[unlikely]] {
      grow();
    }
    size_ = index + 1;
    return room_[index] = value;
  }

  size_t size() const { return size_; }
  const T* begin() const { return room_.data(); }
  const T* end() const { return begin() + size_; }
  std::span<const T> span() const { return {begin(), size_}; }

 private:
  OPLANE_COLD void grow() {
    room_.resize(2 * capacity_ + 8);
    capacity_ = room_.size();
  }

  std::vector<T> room_;
  size_t capacity_ = 0;
  size_t size_ = 0;
};

}  // namespace oplane
