#pragma once

#include "kernels/column.h"

namespace oplane::test {

// Checks on both engines that a result depends on nothing but its inputs' values: not on the
// length, the position or the alignment, nor on an input being repeated or being the output. No
// byte outside the operands may be touched.
void expect_map_contract(const MapKernel& kernel, const std::vector<Column>& inputs);

}  // namespace oplane::test
