// One shared copy of each real function, for AI CPU kernels and slow paths. Use these rather than
// the C library's, whose tables would add some 10 KB to the download.
#pragma once

namespace oplane::kernels::scalar {

double exp(double x) noexcept;
double log(double x) noexcept;
double log1p(double x) noexcept;

}  // namespace oplane::kernels::scalar
