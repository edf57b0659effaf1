// Follows the numbers among a call's arguments through its lowering. If they only became constants,
// as the factor of `mul` does, the same plan serves other values once those are written anew.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/scalar.h"
#include "core/view.h"

namespace oplane {

class Executor;
class Variables;

// Which of a call's numbers a scalar is, if it is one.
struct Origin {
  Variables* variables = nullptr;
  size_t number = 0;

  // The lowering has looked at the value, so the plan is for this one alone.
  void fix() const;
  // The value fits `precision`. Rounded to that, it is the element of `constant`.
  void use(DType precision, const std::optional<View>& constant) const;
};

class Variables {
 public:
  // The next number: an int64 or a float64. A NaN is fixed, so that lowerings may ask for it.
  Origin add(const Scalar& number);
  bool are_fixed() const { return are_fixed_; }

  // Writes other values, given by their bits, into the plan's constants. Returns false, having
  // written none, if one needs another plan or an error.
  bool assign(std::span<const uint64_t> numbers, Executor& executor) const;

 private:
  friend Origin;

  struct Use {
    size_t number;
    DType precision;
    std::optional<View> constant;
  };

  std::vector<DType> dtypes_;
  std::vector<Use> uses_;
  bool are_fixed_ = false;
};

// Writes `value` as an element of `dtype`, after rounding it to `precision`.
void write_rounded(const Scalar& value, DType precision, DType dtype, std::byte* element);

}  // namespace oplane
