// The public (L2) operators. Each is declared once; the TypeScript types, the reference table and
// the generic C entry point all come from this record.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/promotion.h"
#include "core/view.h"
#include "kernels/kernel.h"

namespace oplane {

class Arguments;
class Builder;

using Results = std::vector<View>;

enum Trait : uint16_t {
  kFunction = 1 << 0,  // op.name(...)
  kMethod = 1 << 1,    // x.name(...), where x is the parameter `input`.
  kInPlace = 1 << 2,   // x.name_(...)
  kView = 1 << 3,      // Its results may share storage with its input. It takes no `out`.
  kTakesLate = 1 << 4,
  kWritesOneValue = 1 << 5,  // So its target may overlap itself.
  kWideScalars = 1 << 6,     // Beside half-precision tensors, scalars keep single precision.
  kErrorGrows = 1 << 7,      // `max_ulp` holds for small inputs; docs/accuracy.md has the rest.
};

// How an operator finds the dtype that it works in. All but the first call `promote`.
enum class Rule : uint8_t {
  kInput,         // That of `input`, which is checked before the operator is lowered.
  kPromote,       // The operands' common dtype.
  kAtLeastFloat,  // The same, but float32 for integers and bool.
  kCompare,       // The common dtype; an integer that it cannot hold still compares by value.
  kLogical,       // bool, whatever the operands are.
};

struct Operator {
  const char* name;
  const char* signature;
  const char* summary;
  // Of the input, after promotion.
  DTypeSet dtypes;
  // Checks the arguments and records the nodes. Results are new temporaries, or views.
  Results (*lower)(Builder&, const Arguments&);
  uint16_t traits = kFunction | kMethod;
  uint8_t max_ulp = 0;
  // An elementwise operator's kernels, which also tell where it has an AI Core form...
  const Primitive* primitive = nullptr;
  // ...and for any other operator, the dtypes that have one.
  DTypeSet ai_core = kAllDTypes;
  Rule rule = Rule::kInput;

  bool has(Trait trait) const { return (traits & trait) != 0; }
  // The dtype that it works in, for operands that promote to `dtype`.
  constexpr DType working_dtype(DType dtype) const {
    if (rule == Rule::kLogical) return DType::kBool;
    return rule == Rule::kAtLeastFloat ? at_least_float(dtype) : dtype;
  }
};

std::span<const Operator* const> all_operators();
// Null if there is none.
const Operator* find_operator(std::string_view name);

}  // namespace oplane
