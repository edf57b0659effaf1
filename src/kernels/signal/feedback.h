#pragma once

#include <cstddef>

namespace oplane::kernels {

// In order, for i from `first` up to `last`: y[i] -= a[k] * y[i - k] for each k from 1 below
// `count`, as far back as y[0].
void feed_back(double* y, size_t first, size_t last, const double* a, size_t count) noexcept;

}  // namespace oplane::kernels
