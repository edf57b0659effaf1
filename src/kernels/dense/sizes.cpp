#include "kernels/dense/methods.h"

namespace oplane::kernels::dense {

Sizes::Sizes(const Problem& problem, DType working) noexcept
    : rows(static_cast<int64_t>(problem.in[0].rows)),
      columns(static_cast<int64_t>(problem.in[0].columns)),
      shorter(std::min(rows, columns)),
      longer(std::max(rows, columns)),
      dtype(working) {}

double Sizes::product(int64_t width) const {
  return static_cast<double>(rows * columns) * static_cast<double>(width) *
         (kComplexes.contains(dtype) ? 4 : 1);
}

}  // namespace oplane::kernels::dense
