#include "executor/walk.h"

#include <algorithm>

namespace oplane {
namespace {

template <class Byte>
Plane<Byte> plane(Address first, Address row_stride, Address column_stride) {
  return {pointer_to(first), static_cast<ptrdiff_t>(row_stride),
          static_cast<ptrdiff_t>(column_stride)};
}

}  // namespace

Walk::Walk(const View& view, const View& partner) {
  for (size_t dim = view.rank(); dim-- > 0;) {
    const Axis axis = {static_cast<size_t>(view.shape[dim]),
                       static_cast<Address>(view.strides[dim] * view.width()),
                       static_cast<Address>(partner.strides[dim] * partner.width())};
    if (axis.size == 1) continue;
    Axis& inner = axes_[std::max<size_t>(rank_, 1) - 1];
    if (rank_ > 0 && axis.stride == inner.stride * inner.size &&
        axis.partner_stride == inner.partner_stride * inner.size) {
      inner.size *= axis.size;
    } else {
      axes_[rank_++] = axis;
    }
  }
  if (rank_ == 0) axes_[rank_++] = {1, width_of(view.dtype), width_of(partner.dtype)};
}

Walk::Position Walk::locate(size_t index) const {
  Position position{};
  for (size_t dim = 0; dim < rank_; ++dim) {
    const Axis& axis = axes_[dim];
    const size_t outer = dim + 1 < rank_ ? index / axis.size : 0;
    const size_t digit = index - outer * axis.size;
    position.offset += digit * axis.stride;
    position.partner_offset += digit * axis.partner_stride;
    if (dim == 0) position.column = digit;
    if (dim == 1) position.row = digit;
    index = outer;
  }
  return position;
}

template <class Visit>
void Walk::for_each_plane(size_t start, size_t count, Visit visit) const {
  while (count > 0) {
    const Position position = locate(start);
    const size_t columns = std::min(axes_[0].size - position.column, count);
    const size_t rows =
        position.column > 0 ? 1 : std::min(axes_[1].size - position.row, count / columns);
    visit(rows, columns, position);
    start += rows * columns;
    count -= rows * columns;
  }
}

void Walk::read(CopyFunction copy, Address view, Address partner, size_t start,
                size_t count) const {
  for_each_plane(start, count, [&](size_t rows, size_t columns, const Position& at) {
    copy(rows, columns, plane<const std::byte>(view + at.offset, axes_[1].stride, axes_[0].stride),
         plane<std::byte>(partner + at.partner_offset, axes_[1].partner_stride,
                          axes_[0].partner_stride));
  });
}

void Walk::write(CopyFunction copy, Address view, Source source, size_t start, size_t count) const {
  const Address width = axes_[0].partner_stride & source.offset_mask;
  Address next = address_of(source.data);
  for_each_plane(start, count, [&](size_t rows, size_t columns, const Position& at) {
    copy(rows, columns, plane<const std::byte>(next, columns * width, width),
         plane<std::byte>(view + at.offset, axes_[1].stride, axes_[0].stride));
    next += rows * columns * width;
  });
}

}  // namespace oplane
