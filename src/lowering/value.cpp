#include "lowering/value.h"

#include <cmath>

#include "kernels/primitives.h"
#include "lowering/kernel_lookup.h"

namespace oplane {
namespace {

using namespace kernels;

Term term_of(double number) {
  const bool is_whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
  return is_whole ? Term(static_cast<int64_t>(number)) : Term(number);
}

Value reversed(const Primitive& primitive, double number, const Value& value) {
  return value.with(value.builder().map(primitive, {term_of(number), value}));
}

}  // namespace

View clamped(Builder& b, DType dtype, const Term& x, const Term& low, const Term& high) {
  const auto is_number = [&](const Term& bound) {
    return !kFloats.contains(dtype) || (bound.view == nullptr && !bound.is_nan());
  };
  if (is_number(low) && is_number(high) && find_kernel(kClamp, dtype) != nullptr) {
    return b.map(kClamp, dtype, {x, low, high});
  }
  if (kFloats.contains(dtype)) return b.map(kClampOrNan, dtype, {x, low, high});
  return b.map(kMinimum, dtype, {b.map(kMaximum, dtype, {x, low}), high});
}

Value::Value(Builder& builder, const View& view) : View(view), builder_(&builder) {}

Value Value::positions(Builder& builder, int64_t count) {
  Value iota(builder, builder.iota({count}));
  if (count <= INT32_MAX) iota.dtype = DType::kInt32;
  return iota;
}

Value Value::to(DType other) const { return with(builder_->cast(*this, other)); }
Value Value::widened() const { return to(compute_type_of(dtype)); }

Value Value::reshaped(const Dims& to) const {
  check_shape(to);
  return with(builder_->reshape(*this, to));
}

Value Value::trimmed(size_t dim, int64_t at_start, int64_t at_end) const {
  return with(narrow(dim, at_start, std::max<int64_t>(shape[dim] - at_start - at_end, 0)));
}

Value Value::trailed(size_t count) const {
  return count == 0 ? *this : with(unsqueeze(rank())).trailed(count - 1);
}

Value Value::map(const Primitive& primitive) const {
  return with(builder_->map(primitive, {*this}));
}
Value Value::map(const Primitive& primitive, const View& other) const {
  return with(builder_->map(primitive, {*this, other}));
}
Value Value::map(const Primitive& primitive, double other) const {
  return with(builder_->map(primitive, {*this, term_of(other)}));
}
Value Value::constant(double number) const {
  return with(builder_->constant(term_of(number), dtype));
}

Value Value::operator-() const { return map(kNeg); }
Value Value::operator+(const View& other) const { return map(kAdd, other); }
Value Value::operator-(const View& other) const { return map(kSub, other); }
Value Value::operator*(const View& other) const { return map(kMul, other); }
Value Value::operator/(const View& other) const { return map(kDiv, other); }
Value Value::operator<(const View& other) const { return map(kLt, other); }
Value Value::operator+(double other) const { return map(kAdd, other); }
Value Value::operator-(double other) const { return map(kSub, other); }
Value Value::operator*(double other) const { return map(kMul, other); }
Value Value::operator/(double other) const { return map(kDiv, other); }
Value Value::operator<(double other) const { return map(kLt, other); }
Value Value::operator>(double other) const { return reversed(kLt, other, *this); }
Value Value::operator>=(double other) const { return reversed(kLe, other, *this); }
Value Value::operator&&(const View& other) const { return map(kLogicalAnd, other); }
Value Value::equals(const View& other) const { return map(kEq, other); }
Value Value::equals(double other) const { return map(kEq, other); }
Value Value::is_number() const { return equals(*this); }

Value Value::abs() const { return (kUnsigned | kBools).contains(dtype) ? *this : map(kAbs); }
Value Value::conj() const { return kComplexes.contains(dtype) ? map(kConj) : *this; }

Value Value::clamped(double low, double high) const {
  return with(oplane::clamped(*builder_, dtype, *this, low, high));
}

Value Value::unless(const View& condition, const View& other) const {
  return with(builder_->map(kWhere, dtype, {condition, other, *this}));
}
Value Value::unless(const View& condition, double other) const {
  return unless(condition, constant(other));
}

Value operator-(double number, const Value& value) { return reversed(kSub, number, value); }
Value operator/(double number, const Value& value) { return reversed(kDiv, number, value); }

}  // namespace oplane
