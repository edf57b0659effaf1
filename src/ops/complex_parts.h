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

}  // namespace oplane
