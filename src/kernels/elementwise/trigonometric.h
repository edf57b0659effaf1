// One shared copy of each of these, in place of the C library's.
#pragma once

namespace oplane::kernels::scalar {

double sin(double x) noexcept;
double cos(double x) noexcept;
double atan2(double y, double x) noexcept;

}  // namespace oplane::kernels::scalar
