// Alone in its file, so that the module can link its own instead (bindings/stand_ins.cpp).
#include <array>
#include <cmath>
#include <cstdio>

#include "core/format.h"

namespace oplane {

std::string text_of(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.15g", value);
  return digits.data();
}

}  // namespace oplane
