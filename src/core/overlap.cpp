#include "core/overlap.h"

#include <cstdlib>
#include <numeric>
#include <vector>

namespace oplane {
namespace {

// Seen modulo the gcd of the strides of at least `coarse` bytes, each view is one short interval.
// This separates columns, channels and interleaved halves.
bool apart_modulo_strides(const View& a, const View& b, int64_t coarse) {
  int64_t period = 0;
  const auto fine_span = [&](View view) {
    for (size_t dim = 0; dim < view.rank(); ++dim) {
      const int64_t stride = std::abs(view.strides[dim]) * view.width();
      if (view.shape[dim] == 1 || stride < coarse) continue;
      period = std::gcd(period, stride);
      view.shape[dim] = 1;
    }
    return view.span();
  };
  const ByteRange first = fine_span(a);
  const ByteRange second = fine_span(b);
  if (period == 0) return false;
  const int64_t distance = ((second.begin - first.begin) % period + period) % period;
  return distance >= first.end - first.begin && distance + second.end - second.begin <= period;
}

// Whether each stride steps over everything that the smaller ones reach.
bool strides_nest(const View& view) {
  for (size_t dim = 0; dim < view.rank(); ++dim) {
    const int64_t stride = std::abs(view.strides[dim]);
    int64_t reach = 0;
    for (size_t other = 0; other < view.rank(); ++other) {
      const int64_t smaller = std::abs(view.strides[other]);
      if (other != dim && smaller <= stride) reach += smaller * (view.shape[other] - 1);
    }
    if (view.shape[dim] > 1 && stride <= reach) return false;
  }
  return true;
}

}  // namespace

bool same_elements(const View& a, const View& b) {
  if (a.buffer != b.buffer || a.offset != b.offset || a.dtype != b.dtype || a.shape != b.shape ||
      a.late != b.late) {
    return false;
  }
  for (size_t dim = 0; dim < a.rank(); ++dim) {
    if (a.shape[dim] > 1 && a.strides[dim] != b.strides[dim]) return false;
  }
  return true;
}

bool may_overlap(const View& a, const View& b) {
  if (a.buffer != b.buffer || a.empty() || b.empty()) return false;
  if (a.span().end <= b.span().begin || b.span().end <= a.span().begin) return false;
  for (const View* view : {&a, &b}) {
    for (const int64_t stride : view->strides) {
      if (apart_modulo_strides(a, b, std::abs(stride) * view->width())) return false;
    }
  }
  return true;
}

bool overlaps_itself(const View& view) {
  if (view.empty() || strides_nest(view)) return false;
  const ByteRange span = view.span();
  if (view.bytes() > span.end - span.begin || view.unexpanded().size() < view.size()) return true;

  // Only hand-made strides get here: visit every element.
  std::vector<uint8_t> seen(static_cast<size_t>((span.end - span.begin) / view.width() / 8 + 1));
  for (int64_t index = view.size(); index-- > 0;) {
    int64_t position = 0;
    int64_t rest = index;
    for (size_t dim = 0; dim < view.rank(); ++dim) {
      position += rest % view.shape[dim] * std::abs(view.strides[dim]);
      rest /= view.shape[dim];
    }
    uint8_t& byte = seen[static_cast<size_t>(position / 8)];
    const auto bit = static_cast<uint8_t>(1U << (position % 8));
    if ((byte & bit) != 0) return true;
    byte |= bit;
  }
  return false;
}

}  // namespace oplane
