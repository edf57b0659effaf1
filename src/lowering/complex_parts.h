// Views of the parts of a complex tensor.
#pragma once

#include "core/view.h"

namespace oplane {

inline View real_part(View view) {
  view.dtype = real_of(view.dtype);
  for (int64_t& stride : view.strides) stride *= 2;
  return view;
}

inline View imag_part(const View& view) {
  View part = real_part(view);
  part.offset += part.width();
  return part;
}

// A last dimension of two holds each number's parts.
inline View as_pairs(const View& view) {
  View pairs = real_part(view).unsqueeze(view.rank());
  pairs.shape.back() = 2;
  pairs.strides.back() = 1;
  return pairs;
}

}  // namespace oplane
