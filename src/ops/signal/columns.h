#pragma once

#include "ops/signal/rows.h"

namespace oplane::fourier {

// As `transformed`, along any dimension.
View transformed_along(Builder& b, const View& input, size_t dim, Kind kind, int64_t length,
                       double scale);

}  // namespace oplane::fourier
