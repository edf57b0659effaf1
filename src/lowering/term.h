#pragma once

#include <concepts>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/promotion.h"
#include "core/scalar.h"
#include "core/view.h"
#include "lowering/variables.h"

namespace oplane {

class Graph;

// NOLINTBEGIN(google-explicit-constructor)

// A tensor or a scalar, as an operand. It borrows the view, so keep results as Views.
class Term {
 public:
  const View* view = nullptr;
  // For messages.
  std::string_view name = "value";

  Term(const View& tensor) : view(&tensor) {}
  Term(const Scalar& value, Origin origin = {}) : scalar_(value), origin_(origin) {}
  Term(double value) : scalar_(value) {}
  template <std::integral T>
  Term(T value) : scalar_(value) {}

  // For a scalar, the dtype that it has when no tensor decides.
  DType dtype() const;
  // Its dtype, and a scalar's value.
  std::string describe() const;

  // Ties the plan to this value (see Variables), which the two questions after it usually do not.
  const Scalar& scalar() const;
  bool is_nan() const;
  bool fits(DType dtype) const;
  // A scalar as a constant of `dtype`, rounded to `precision`. Refuses what that cannot hold.
  View to_constant(Graph& graph, DType precision, DType dtype) const;

 private:
  Scalar scalar_ = false;
  Origin origin_;
};

// A borrowed list, for parameters: written in braces, or held in a vector.
template <class T>
struct List : std::span<const T> {
  List() = default;
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
  List(const std::vector<T>& items) : std::span<const T>(items) {}
};

// NOLINTEND(google-explicit-constructor)

// torch.result_type.
DType result_type(List<Term> terms);

void require_dtype(const Term& term, DTypeSet dtypes);

}  // namespace oplane
