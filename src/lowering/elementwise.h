// Promotion, and the records of operators that are one kernel table.
#pragma once

#include <vector>

#include "lowering/operator.h"
#include "lowering/term.h"

namespace oplane {

inline constexpr uint16_t kElementwise = kFunction | kMethod | kInPlace | kTakesLate;

// Checks the operands' common dtype against the operator's, picks the engine for it, and returns
// the dtype to work in by the operator's Rule.
DType promote(Builder& builder, List<Term> operands);

// Promotes the operands, and maps the operator's kernels over them.
View map_promoted(Builder& builder, std::vector<Term> operands);

// The same over every Tensor argument.
Results lower_elementwise(Builder& builder, const Arguments& arguments);

// For a unary operator that leaves unchanged each dtype that it has no kernel for.
Results lower_or_keep(Builder& builder, const Arguments& arguments);

struct Elementwise {
  DTypeSet dtypes = kAllDTypes;
  Rule rule = Rule::kPromote;
  uint8_t max_ulp = 0;
  uint16_t traits = kElementwise;
  // For options, or anything else that the plain lowering does not do.
  Lowering* lower = lower_elementwise;
};

constexpr Operator elementwise(const char* name, const char* signature, const Primitive& primitive,
                               const char* summary, Elementwise options = {}) {
  return {.name = name,
          .signature = signature,
          .summary = summary,
          .dtypes = options.dtypes,
          .lower = options.lower,
          .traits = options.traits,
          .max_ulp = options.max_ulp,
          .primitive = &primitive,
          .rule = options.rule};
}

constexpr Operator unary(const char* name, const Primitive& primitive, const char* summary,
                         Elementwise options = {}) {
  return elementwise(name, "input: Tensor -> Tensor", primitive, summary, options);
}

constexpr Operator binary(const char* name, const Primitive& primitive, const char* summary,
                          Elementwise options = {}) {
  return elementwise(name, "input: Tensor, other: Tensor -> Tensor", primitive, summary, options);
}

}  // namespace oplane
