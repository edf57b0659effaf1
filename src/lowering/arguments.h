#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lowering/argument.h"
#include "lowering/signature.h"
#include "lowering/term.h"

namespace oplane {

class Builder;
struct Call;

// A call's arguments by name, checked against the signature, with the defaults filled in.
// Asking for one that is absent is an Error, as is asking for it as another type.
class Arguments {
 public:
  // No Int is larger in magnitude, so that sums of a few cannot overflow.
  static constexpr int64_t kLargestInt = int64_t{1} << 53;

  // With `numbers_are_floats`, whole JavaScript numbers among the operands become floats.
  Arguments(Builder& builder, const Call& call, bool numbers_are_floats);

  // Whether the call writes to its `input`.
  bool in_place() const { return in_place_; }

  // It was given, or has a default.
  bool has(const char* name) const;

  // A Tensor or Scalar parameter, as it was given.
  Term operand(const char* name) const;
  // Those of every Tensor and Tensor[] parameter, in order.
  std::vector<Term> operands() const;
  // A scalar becomes a rank-0 tensor.
  View tensor(const char* name) const;
  // The same, refusing other dtypes. For masks and indices.
  View tensor(const char* name, DTypeSet dtypes) const;
  View input() const { return tensor("input"); }
  // For a parameter that may be numbers instead.
  bool has_tensors(const char* name) const { return !values_[require(name)].tensors.empty(); }
  // At least one.
  const std::vector<View>& tensors(const char* name) const;

  const Scalar& scalar(const char* name) const;
  // The dtype that op.tensor would infer from a Scalar.
  DType literal_dtype(const char* name) const;
  bool flag(const char* name) const { return scalar(name).integer() != 0; }
  // A Bool that may be absent.
  bool is_set(const char* name) const { return has(name) && flag(name); }
  double real(const char* name) const { return scalar(name).real(); }
  int64_t integer(const char* name) const { return scalar(name).integer(); }
  // Refuses a value outside [lowest, highest].
  int64_t integer(const char* name, int64_t lowest, int64_t highest = kLargestInt) const;
  // One of `count` positions, which may count from the end.
  int64_t position(const char* name, int64_t count) const;
  // One of `rank` dimensions, which may count from the end. Rank 0 accepts 0 and -1.
  size_t dim(const char* name, size_t rank) const;

  // An Ints or Floats parameter of any length.
  const std::vector<Scalar>& scalars(const char* name) const;
  // Whether such a parameter was given as a list, rather than as one number.
  bool is_list(const char* name) const {
    return values_[require(name)].kind == Argument::Kind::kScalars;
  }
  // An Ints parameter of at most kMaxRank values, as given.
  Dims ints(const char* name) const;
  // The same, as distinct dimensions of a tensor of `rank`.
  Dims dims(const char* name, size_t rank) const { return wrap_dims(ints(name), rank, name); }

  std::string_view text(const char* name) const;
  // Which of its type's alternatives it is, from 0.
  size_t choice(const char* name) const;
  DType dtype(const char* name) const;
  DType dtype_or(const char* name, DType fallback) const;
  // Of the first `out`.
  std::optional<DType> out_dtype() const;
  // For an operator that makes a tensor: the `dtype` option, or else that of `out`.
  DType result_dtype(DType fallback) const {
    return dtype_or("dtype", out_dtype().value_or(fallback));
  }

 private:
  // The number of parameters if there is none of that name.
  size_t index_of(const char* name) const;
  size_t require(const char* name) const;
  void append_terms(size_t index, std::vector<Term>& terms) const;

  Builder& builder_;
  std::span<const View> outs_;
  bool in_place_;
  std::vector<Parameter> parameters_;
  std::vector<Argument> values_;
};

// Resolves one of `count` positions, which may count from the end.
int64_t wrap_position(const char* name, int64_t position, int64_t count);

}  // namespace oplane
