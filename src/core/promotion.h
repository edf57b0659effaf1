#pragma once

#include <array>
#include <optional>

#include "core/conventions.h"
#include "core/dtype.h"

namespace oplane {

// torch.promote_types, with NumPy's answer where PyTorch has none (uint16, uint32, uint64).
DType promote_types(DType a, DType b);

// bool, int64, or the default float or its complex: what a scalar becomes when no tensor decides.
DType default_dtype(Category category);

// torch.can_cast: whether a result may be written to an `out` of another dtype.
constexpr bool can_cast(DType from, DType to) { return category_of(from) <= category_of(to); }

// The dtype of an operator that always gives a float or complex result.
inline DType at_least_float(DType dtype) {
  return kIntegral.contains(dtype) ? conventions.default_float : dtype;
}

// torch.result_type. Rank-0 tensors, and after them scalars, count only when their category is
// higher than that of the operands before them.
class Promotion {
 public:
  void add_tensor(DType dtype, size_t rank) { add(rank > 0 ? 0 : 1, dtype); }
  void add_scalar(Category category) { add(2, default_dtype(category)); }

  // Needs at least one operand.
  DType result() const;

 private:
  void add(size_t tier, DType dtype);

  std::array<std::optional<DType>, 3> tiers_;
};

}  // namespace oplane
