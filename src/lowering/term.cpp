#include "lowering/term.h"

#include <array>
#include <cmath>

#include "core/error.h"
#include "executor/graph.h"

namespace oplane {

DType Term::dtype() const {
  if (view != nullptr) return view->dtype;
  return scalar_.is_integral() ? scalar_.dtype() : default_dtype(scalar_.category());
}

std::string Term::describe() const {
  if (view != nullptr) return name_of(view->dtype);
  return format("{} ({})", scalar_.to_string(), dtype());
}

const Scalar& Term::scalar() const {
  origin_.fix();
  return scalar_;
}

bool Term::is_nan() const { return std::isnan(scalar_.real()); }

bool Term::fits(DType dtype) const {
  const bool does_fit = scalar_.fits(dtype);
  if (!does_fit) origin_.fix();
  origin_.use(dtype, std::nullopt);
  return does_fit;
}

View Term::to_constant(Graph& graph, DType precision, DType dtype) const {
  const bool loses_imag = scalar_.imag() != 0 && (kIntegers | kFloats).contains(precision);
  if (loses_imag || !scalar_.fits(precision)) {
    fail(loses_imag ? Status::kUnsupportedDType : Status::kInvalidArgument,
         "'{}' is {}; expected a value that {} can hold", name, scalar_.to_string(), precision);
  }
  std::array<std::byte, kMaxWidth> element{};
  write_rounded(scalar_, precision, dtype, element.data());
  const View constant = graph.constant(dtype, {}, element.data());
  origin_.use(precision, constant);
  return constant;
}

DType result_type(List<Term> terms) {
  Promotion promotion;
  bool has_tensor = false;
  bool exceeds_int64 = false;
  for (const Term& term : terms) {
    if (term.view != nullptr) {
      promotion.add_tensor(term.view->dtype, term.view->rank());
      has_tensor = true;
    } else {
      promotion.add_scalar(category_of(term.dtype()));
      exceeds_int64 |= term.dtype() == DType::kUInt64;
    }
  }
  const DType dtype = promotion.result();
  return dtype == DType::kInt64 && exceeds_int64 && !has_tensor ? DType::kUInt64 : dtype;
}

void require_dtype(const Term& term, DTypeSet dtypes) {
  if (dtypes.contains(term.dtype())) return;
  fail(Status::kUnsupportedDType, "'{}' is {}; expected {}", term.name, term.describe(), dtypes);
}

}  // namespace oplane
