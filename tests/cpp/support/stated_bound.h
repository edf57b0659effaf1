// From a primitive to the operator's record, which is the one place where its bound is typed.
#pragma once

#include <algorithm>

#include "kernels/primitives.h"
#include "lowering/registry.h"

namespace oplane::test {

// In ULP. Zero if it is exact, or if it only serves as a step of other operators.
inline double stated_bound(const Primitive& primitive) {
  // An option of gelu picks its tanh form.
  if (&primitive == &kernels::kGeluTanh) return stated_bound(kernels::kGelu);

  const auto maps_it = [&](const Operator* op) { return op->primitive == &primitive; };
  // Its namesake comes first, since a composite has a bound of its own: rsqrt also names sqrt.
  const Operator* namesake = registry().find(primitive.name);
  if (namesake != nullptr && maps_it(namesake)) return namesake->max_ulp;
  const auto operators = registry().operators();
  const auto user = std::ranges::find_if(operators, maps_it);
  return user != operators.end() ? (*user)->max_ulp : 0;
}

}  // namespace oplane::test
