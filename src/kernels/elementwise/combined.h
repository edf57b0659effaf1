// Kernels for runs of float32 arithmetic on the AI Core. Such work is bound by loads and stores,
// and these keep the values between the steps in registers. The bits are the same.
#pragma once

#include <array>

#include "kernels/kernel.h"

namespace oplane::kernels {

// Steps that each take the result of the one before and one more operand. A kCast can only come
// first, and is from uint8. kOpaque fills the places after the last.
using Opcodes = std::array<Opcode, kMaxArity - 1>;

// A kernel that takes the operands of the first step, and then the other one of each later step.
// Null if there is none for this run.
MapFunction combined(const Opcodes& run);

}  // namespace oplane::kernels
