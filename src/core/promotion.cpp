#include "core/promotion.h"

#include <utility>

namespace oplane {
namespace {

DType promote_integers(DType narrow, DType wide) {
  if (kSigned.contains(narrow) == kSigned.contains(wide)) return wide;
  if (kSigned.contains(wide) && width_of(wide) > width_of(narrow)) return wide;
  switch (width_of(wide)) {
    case 1:
      return DType::kInt16;
    case 2:
      return DType::kInt32;
    case 4:
      return DType::kInt64;
    default:
      return DType::kFloat64;
  }
}

DType combine_tiers(DType stronger, DType weaker) {
  if (category_of(weaker) <= category_of(stronger)) return stronger;
  // A complex scalar makes a float tensor complex without widening it.
  return kFloats.contains(stronger) ? complex_of(stronger) : weaker;
}

}  // namespace

DType promote_types(DType a, DType b) {
  if (a == b) return a;
  if (std::pair(category_of(a), width_of(a)) > std::pair(category_of(b), width_of(b))) {
    std::swap(a, b);
  }
  if (kIntegers.contains(a) && kIntegers.contains(b)) return promote_integers(a, b);
  if (kIntegral.contains(a)) return b;
  if (kComplexes.contains(b)) return complex_of(promote_types(real_of(a), real_of(b)));
  return kHalves.contains(b) ? DType::kFloat32 : b;
}

DType default_dtype(Category category) {
  if (category == Category::kBool) return DType::kBool;
  if (category == Category::kInteger) return DType::kInt64;
  const DType real = conventions.default_float;
  return category == Category::kComplex ? complex_of(real) : real;
}

void Promotion::add(size_t tier, DType dtype) {
  tiers_[tier] = promote_types(tiers_[tier].value_or(dtype), dtype);
}

DType Promotion::result() const {
  DType result = DType::kBool;
  for (size_t tier = tiers_.size(); tier-- > 0;) {
    if (const std::optional<DType> dtype = tiers_[tier]) result = combine_tiers(*dtype, result);
  }
  return result;
}

}  // namespace oplane
