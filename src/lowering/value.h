// Arithmetic on views, so that a composite reads like its definition.
#pragma once

#include "lowering/builder.h"

namespace oplane {

// `x` raised to `low` and then lowered to `high`, by the cheapest primitives that keep a NaN.
View clamped(Builder& b, DType dtype, const Term& x, const Term& low, const Term& high);

// A view with the builder that records what is computed from it. Operands broadcast and promote,
// and a whole number counts as an integer.
class Value : public View {
 public:
  Value(Builder& builder, const View& view);
  // 0, 1, 2, ..., as int32 if they fit.
  static Value positions(Builder& builder, int64_t count);

  Builder& builder() const { return *builder_; }
  // Another view with the same builder.
  Value with(const View& view) const { return {*builder_, view}; }

  Value to(DType other) const;
  // To the dtype that arithmetic is done in.
  Value widened() const;
  Value reshaped(const Dims& to) const;
  // Without some positions at the start and at the end of a dimension, or else with none.
  Value trimmed(size_t dim, int64_t at_start, int64_t at_end) const;
  // With dimensions of size 1 after its own.
  Value trailed(size_t count) const;

  Value map(const Primitive& primitive) const;
  Value map(const Primitive& primitive, const View& other) const;
  Value map(const Primitive& primitive, double other) const;
  // A number as a tensor of the same dtype.
  Value constant(double number) const;

  Value operator-() const;
  Value operator+(const View& other) const;
  Value operator-(const View& other) const;
  Value operator*(const View& other) const;
  Value operator/(const View& other) const;
  Value operator<(const View& other) const;
  Value operator+(double other) const;
  Value operator-(double other) const;
  Value operator*(double other) const;
  Value operator/(double other) const;
  Value operator<(double other) const;
  Value operator>(double other) const;
  Value operator>=(double other) const;
  Value operator&&(const View& other) const;
  Value equals(const View& other) const;
  Value equals(double other) const;
  // Whether it is not NaN.
  Value is_number() const;
  Value abs() const;
  Value conj() const;
  // NaN stays.
  Value clamped(double low, double high) const;
  // Itself, but for `other` where `condition` holds.
  Value unless(const View& condition, const View& other) const;
  Value unless(const View& condition, double other) const;

 private:
  Builder* builder_;
};

Value operator-(double number, const Value& value);
Value operator/(double number, const Value& value);

}  // namespace oplane
