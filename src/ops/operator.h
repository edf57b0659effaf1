// The public (L2) operators. Each is declared once; the TypeScript types, the reference table and
// the generic C entry point all come from this record.
#pragma once

#include <span>
#include <string_view>
#include <vector>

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
  const MapKernels* kernels = nullptr;
  // ...and for any other operator, the dtypes that have one.
  DTypeSet ai_core = kAllDTypes;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

std::span<const Operator* const> all_operators();
// Null if there is none.
const Operator* find_operator(std::string_view name);

}  // namespace oplane
