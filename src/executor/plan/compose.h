#pragma once

#include <optional>

#include "core/view.h"

namespace oplane {

// An elementwise node fills a row-major temporary from `feed`, and `use` is a view of that
// temporary. This gives the view of the feed's buffer that lines up with `use`, so that the node
// can run where it is used. Empty if no strides can express it.
std::optional<View> compose(const View& use, const View& feed);

}  // namespace oplane
