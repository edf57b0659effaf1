// The public (L2) operators. Each is declared once; the TypeScript types, the reference table and
// the generic C entry point all come from this record.
#pragma once

#include <vector>

#include "core/promotion.h"
#include "core/view.h"
#include "kernels/kernel.h"

namespace oplane {

class Arguments;
class Builder;

using Results = std::vector<View>;
// Checks a call's arguments and records its nodes. The results are new temporaries, or views.
// For an in-place call it may instead write to the input itself, and return none.
using Lowering = Results(Builder&, const Arguments&);

enum Trait : uint16_t {
  kFunction = 1 << 0,  // op.name(...)
  kMethod = 1 << 1,    // x.name(...), where x is the parameter `input`.
  kInPlace = 1 << 2,   // x.name_(...)
  kView = 1 << 3,      // Its results may share storage with its input. It takes no `out`.
  kTakesLate = 1 << 4,
  kWritesOneValue = 1 << 5,  // So its target may overlap itself.
  kWideScalars = 1 << 6,     // Beside half-precision tensors, scalars keep single precision.
  kErrorGrows = 1 << 7,      // `max_ulp` holds for small inputs; docs/accuracy.md has the rest.
  kEssential = 1 << 8,       // Like a view, it is also in modules that did not ask for it.
  kOptional = 1 << 9,        // Although a view, it is only in modules that did.
};

// How an operator finds the dtype that it works in.
enum class Rule : uint8_t {
  kInput,    // That of `input`, which is checked before the operator is lowered.
  kOwn,      // The lowering picks it, and has it checked by `Builder::accept`.
  kPromote,  // The operands' common dtype. With this and the rest, the lowering calls `promote`.
  kAtLeastFloat,  // The same, but the default float for integers and bool.
  kCompare,       // The common dtype; an integer that it cannot hold still compares by value.
  kLogical,       // bool, whatever the operands are.
};

struct Operator {
  const char* name;
  const char* signature;
  const char* summary;
  // Of the input, after promotion.
  DTypeSet dtypes = kAllDTypes;
  Lowering* lower;
  uint16_t traits = kFunction | kMethod;
  uint8_t max_ulp = 0;
  // Of an elementwise operator. Its kernels also tell which dtypes run on the AI Core.
  const Primitive* primitive = nullptr;
  // For any other operator, a look-up in the table of the kernels that it uses. Null stands for all
  // dtypes. It is only reported: the lowering picks the engine, from the same table.
  bool (*on_ai_core)(DType) = nullptr;
  Rule rule = Rule::kInput;

  constexpr bool has(Trait trait) const { return (traits & trait) != 0; }
  // The dtype that it works in, for operands that promote to `dtype`.
  DType working_dtype(DType dtype) const {
    if (rule == Rule::kLogical) return DType::kBool;
    return rule == Rule::kAtLeastFloat ? at_least_float(dtype) : dtype;
  }
};

}  // namespace oplane
