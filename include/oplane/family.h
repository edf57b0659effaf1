// For the records, lowerings and routines of a family of your own. With kernels.h, this is the
// whole C++ interface: see docs/own-operators.md. Include these two, never what they include.
#pragma once

#include "executor/routine.h"
#include "kernels/primitives.h"
#include "lowering/complex_parts.h"
#include "lowering/family.h"
