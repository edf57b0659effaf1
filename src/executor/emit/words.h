// The words of a primitive's recipe, and the SIMD instructions that they stand for.
//
//   a b c d            its operands; a condition is a mask
//   0 1 -0 inf         constants; 1 is a float or a byte, and the last two are floats
//   cast               to the kernel's result dtype
//   select             (if true, if false, mask)
//   eq ne lt le        give masks
//   add sub mul div neg abs sqrt floor ceil trunc nearest not and andnot or xor
//   min max            as simd::min and simd::max
#pragma once

#include <string_view>

#include "executor/graph.h"

namespace oplane {

// What follows the SIMD prefix for `word` on lanes of `dtype`, or 0 if there is no such
// instruction.
uint8_t opcode_of(std::string_view word, DType dtype);

// Takes the first word off `recipe`.
std::string_view take_word(std::string_view& recipe);

// Empty unless a loop can compute this elementwise node.
std::string_view recipe_of(const Node& node);

}  // namespace oplane
