// For the formulas and loops of a family of your own: vectors, their math, and `table`.
#pragma once

#include "kernels/map.h"
#include "simd/math/exp.h"
#include "simd/math/hypot.h"
#include "simd/math/log.h"
#include "simd/math/polynomial.h"
