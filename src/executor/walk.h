// The one strided driver: finds and moves a range of a view's elements, counted in row-major order.
#pragma once

#include <array>

#include "core/view.h"
#include "kernels/kernel.h"

namespace oplane {

// Unsigned, so that strides wrap as they must across a 4 GiB heap.
using Address = uintptr_t;

inline Address address_of(const std::byte* pointer) { return reinterpret_cast<Address>(pointer); }
inline std::byte* pointer_to(Address address) { return reinterpret_cast<std::byte*>(address); }

// The dimensions of a view, innermost first, merged wherever both it and a partner of the same
// shape step evenly across them.
class Walk {
 public:
  // Elements that lie one stride apart.
  struct Run {
    Address offset;
    size_t count;
  };

  Walk() = default;
  Walk(const View& view, const View& partner);

  size_t rank() const { return rank_; }
  size_t size(size_t dim) const { return axes_[dim].size; }
  // In bytes.
  ptrdiff_t stride(size_t dim) const { return static_cast<ptrdiff_t>(axes_[dim].stride); }
  // Makes `dim` the one along which `read` and `write` take whole rows. This reorders the elements.
  void choose_rows(size_t dim) { std::swap(axes_[1], axes_[dim]); }

  // The rest of the innermost dimension from element `start`.
  Run run_from(size_t start) const {
    if (rank_ == 1) return {start * axes_[0].stride, axes_[0].size - start};
    if (rank_ == 2) {
      const size_t row = start / axes_[0].size;
      const size_t column = start - row * axes_[0].size;
      return {row * axes_[1].stride + column * axes_[0].stride, axes_[0].size - column};
    }
    const Position position = locate(start);
    return {position.offset, axes_[0].size - position.column};
  }

  // Both addresses are those of element 0.
  void read(CopyFunction copy, Address view, Address partner, size_t start, size_t count) const;
  // A repeated source stands still; any other holds the elements from `start` on.
  void write(CopyFunction copy, Address view, Source source, size_t start, size_t count) const;

 private:
  struct Axis {
    size_t size = 1;
    Address stride = 0;
    Address partner_stride = 0;
  };
  struct Position {
    Address offset;
    Address partner_offset;
    size_t column;
    size_t row;
  };

  Position locate(size_t index) const;
  template <class Visit>
  void for_each_plane(size_t start, size_t count, Visit visit) const;

  std::array<Axis, kMaxRank> axes_;
  size_t rank_ = 0;
};

}  // namespace oplane
