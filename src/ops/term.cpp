#include "ops/term.h"

#include "core/error.h"

namespace oplane {

DType Term::dtype() const {
  if (view != nullptr) return view->dtype;
  return scalar.is_integral() ? scalar.dtype() : default_dtype(scalar.category());
}

std::string Term::describe() const {
  if (view != nullptr) return name_of(view->dtype);
  return format("{} ({})", scalar.to_string(), dtype());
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
      promotion.add_scalar(term.scalar.category());
      exceeds_int64 |= term.scalar.dtype() == DType::kUInt64;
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
