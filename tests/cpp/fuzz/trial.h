#pragma once

#include <ostream>

#include "fuzz/choices.h"
#include "lowering/operator.h"

namespace oplane::fuzz {

enum class Outcome : uint8_t { kRefused, kTooLarge, kRan };

// Draws a call of `op` and makes it through the C API. Throws std::logic_error unless:
// - a refusal names the operator and writes nothing;
// - a run changes no byte outside its outs;
// - the results are those of the same call made plainly, whatever the overlap, the layout of the
//   outs, the rebinding, the workspace's contents, the stream and the threads;
// - an exact operator gives what the `scalar` platform does.
// `log`, unless null, is told of the call before it is made.
Outcome try_operator(const Operator& op, Choices& choices, std::ostream* log = nullptr);

}  // namespace oplane::fuzz
