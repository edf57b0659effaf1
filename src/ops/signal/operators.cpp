// Fourier transforms and windows.
#include "ops/signal/lowerings.h"
#include "ops/signal/rows.h"

namespace oplane::ops {
namespace {

constexpr const char* kTransform =
    "input: Tensor, *, n?: Int, dim: Int = -1, norm: 'backward'|'forward'|'ortho' = 'backward' "
    "-> Tensor";

constexpr Operator kOperators[] = {
    {.name = "fft",
     .signature = kTransform,
     .summary = "The discrete Fourier transform, of any length.",
     .lower = fft,
     .max_ulp = fourier::kMaxUlp},
    {.name = "ifft",
     .signature = kTransform,
     .summary = "The inverse of fft.",
     .lower = ifft,
     .max_ulp = fourier::kMaxUlp},
    {.name = "rfft",
     .signature = kTransform,
     .summary = "The Fourier transform of real numbers, without negative frequencies.",
     .dtypes = kReals,
     .lower = rfft,
     .max_ulp = fourier::kMaxUlp},
    {.name = "irfft",
     .signature = kTransform,
     .summary = "The inverse of rfft. An odd length needs n.",
     .lower = irfft,
     .max_ulp = fourier::kMaxUlp},

    {.name = "stft",
     .signature =
         "input: Tensor, nFft: Int, *, hopLength?: Int, winLength?: Int, window?: Tensor, "
         "center: Bool = true, padMode: 'constant'|'reflect'|'replicate'|'circular' = 'reflect', "
         "normalized: Bool = false, onesided?: Bool, returnComplex: Bool = true, "
         "alignToWindow?: Bool -> Tensor",
     .summary = "The Fourier transforms of overlapping frames, as [bins, frames].",
     .dtypes = kInexact,
     .lower = stft,
     .max_ulp = fourier::kMaxUlp},
    {.name = "istft",
     .signature = "input: Tensor, nFft: Int, *, hopLength?: Int, winLength?: Int, window?: Tensor, "
                  "center: Bool = true, normalized: Bool = false, onesided?: Bool, length?: Int, "
                  "returnComplex: Bool = false -> Tensor",
     .summary = "The inverse of stft.",
     .dtypes = kComplexes,
     .lower = istft,
     .max_ulp = fourier::kMaxUlp},
    {.name = "hannWindow",
     .signature = "windowLength: Int, *, periodic: Bool = true, dtype?: DType -> Tensor",
     .summary = "The Hann window, float32 by default.",
     .dtypes = kFloats,
     .lower = hann_window,
     .traits = kFunction,
     .max_ulp = 2,
     .rule = Rule::kOwn},
};

}  // namespace

OPLANE_FAMILY(signal, kOperators);

}  // namespace oplane::ops
