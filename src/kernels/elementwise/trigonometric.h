// The kernel tables of the circular functions, their inverses and polar coordinates.
#pragma once

#include "kernels/kernel.h"

namespace oplane::kernels {

extern const MapKernels kSin;
extern const MapKernels kCos;
extern const MapKernels kTan;
extern const MapKernels kAsin;
extern const MapKernels kAcos;
extern const MapKernels kAtan;
extern const MapKernels kAtan2;
extern const MapKernels kHypot;
// Real for complex inputs too.
extern const MapKernels kAngle;

// One shared copy of each, in place of the C library's.
namespace scalar {

double sin(double x) noexcept;
double cos(double x) noexcept;
double atan2(double y, double x) noexcept;

}  // namespace scalar

}  // namespace oplane::kernels
