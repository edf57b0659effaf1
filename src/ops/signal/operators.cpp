// Fourier transforms, windows and filters.
#include "ops/signal/lowerings.h"
#include "ops/signal/rows.h"

namespace oplane::ops {
namespace {

constexpr const char* kTransform =
    "input: Tensor, *, n?: Int, dim: Int = -1, norm: 'backward'|'forward'|'ortho' = 'backward' "
    "-> Tensor";

constexpr const char* kOverTwo =
    "input: Tensor, *, s?: Ints, dim: Ints = [-2, -1], norm: 'backward'|'forward'|'ortho' = "
    "'backward' -> Tensor";
constexpr const char* kOverMany =
    "input: Tensor, *, s?: Ints, dim?: Ints, norm: 'backward'|'forward'|'ortho' = 'backward' -> "
    "Tensor";
constexpr const char* kOfBins = "n: Int, *, d: Float = 1, dtype?: DType -> Tensor";
constexpr const char* kOverDims = "input: Tensor, *, dim?: Ints -> Tensor";
constexpr const char* kOfPair =
    "x: Tensor, y: Tensor+Floats, *, mode: 'full'|'valid'|'same' = 'full' -> Tensor";
constexpr Composite kOfAny = {.max_ulp = fourier::kMaxUlp};
constexpr Composite kOfReals = {.dtypes = kReals, .max_ulp = fourier::kMaxUlp};
constexpr Composite kMade = {.dtypes = kFloats, .rule = Rule::kOwn, .max_ulp = 4};
constexpr DTypeSet kSamples = kIntegers | kFloats;
// The others are converted one at a time, in a step of their own.
constexpr DTypeSet kConvolvedInVectors = kSamples - DTypeSet{DType::kInt64, DType::kUInt64};

constexpr Composite filtering(bool (*on_ai_core)(DType) = nullptr) {
  return {kSamples, Rule::kAtLeastFloat, 4, kFunction | kErrorGrows, on_ai_core};
}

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
    composite("hfft", kTransform, hfft,
              "The Fourier transform of a Hermitian signal, given its first half.", kOfAny),
    composite("ihfft", kTransform, ihfft, "The inverse of hfft.", kOfReals),
    composite("fft2", kOverTwo, fftn, "fft over two dimensions.", kOfAny),
    composite("ifft2", kOverTwo, ifftn, "The inverse of fft2.", kOfAny),
    composite("rfft2", kOverTwo, rfftn, "rfft over two dimensions.", kOfReals),
    composite("irfft2", kOverTwo, irfftn, "The inverse of rfft2.", kOfAny),
    composite("fftn", kOverMany, fftn, "fft over any dimensions.", kOfAny),
    composite("ifftn", kOverMany, ifftn, "The inverse of fftn.", kOfAny),
    composite("rfftn", kOverMany, rfftn, "rfft over any dimensions.", kOfReals),
    composite("irfftn", kOverMany, irfftn, "The inverse of rfftn.", kOfAny),
    composite("fftfreq", kOfBins, fftfreq, "The frequency of each bin of fft, for samples d apart.",
              kMade),
    composite("rfftfreq", kOfBins, rfftfreq,
              "The frequency of each bin of rfft, for samples d apart.", kMade),
    composite("fftshift", kOverDims, fftshift, "The bins with frequency 0 in the middle."),
    composite("ifftshift", kOverDims, ifftshift, "The inverse of fftshift."),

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
    composite("hammingWindow",
              "windowLength: Int, *, periodic: Bool = true, alpha: Float = 0.54, beta: Float = "
              "0.46, dtype?: DType -> Tensor",
              hamming_window, "The Hamming window, float32 by default.", kMade),
    composite("blackmanWindow",
              "windowLength: Int, *, periodic: Bool = true, dtype?: DType -> Tensor",
              blackman_window, "The Blackman window, float32 by default.", kMade),
    composite(
        "kaiserWindow",
        "windowLength: Int, *, periodic: Bool = true, beta: Float = 12, dtype?: DType -> Tensor",
        kaiser_window, "The Kaiser window, float32 by default.",
        {.dtypes = kFloats,
         .rule = Rule::kOwn,
         .max_ulp = 4,
         .traits = kFunction | kErrorGrows,
         .on_ai_core = never_on_ai_core}),
    composite(
        "melscaleFbanks",
        "nFreqs: Int, fMin: Float, fMax: Float, nMels: Int, sampleRate: Int, *, norm?: 'slaney', "
        "melScale: 'htk'|'slaney' = 'htk', dtype?: DType -> Tensor",
        melscale_fbanks, "Triangular mel filters, as [nFreqs, nMels].",
        {.dtypes = kFloats, .rule = Rule::kOwn, .max_ulp = 4, .traits = kFunction | kErrorGrows}),

    composite("convolve", kOfPair, lower_convolve,
              "The convolution of two signals along the last dimension.",
              filtering(on_ai_core_for<kConvolvedInVectors>)),
    composite("fftconvolve", kOfPair, fftconvolve,
              "convolve by Fourier transforms, which is quicker if both are long.", filtering()),
    composite("lfilter",
              "waveform: Tensor, aCoeffs: Tensor+Floats, bCoeffs: Tensor+Floats, *, clamp: Bool = "
              "true, batching: Bool = true -> Tensor",
              lfilter,
              "A recursive filter along the last dimension, by default clamped from -1 to 1.",
              {.dtypes = kFloats,
               .rule = Rule::kPromote,
               .max_ulp = 4,
               .traits = kFunction | kErrorGrows,
               .on_ai_core = never_on_ai_core}),
    composite("resample",
              "waveform: Tensor, origFreq: Int, newFreq: Int, *, lowpassFilterWidth: Int = 6, "
              "rolloff: Float = 0.99, resamplingMethod: 'sinc_interp_hann'|'sinc_interp_kaiser' = "
              "'sinc_interp_hann', beta?: Float -> Tensor",
              resample, "The signal at another sample rate, by band-limited interpolation.",
              {.dtypes = kFloats,
               .rule = Rule::kPromote,
               .max_ulp = 4,
               .traits = kFunction | kErrorGrows}),
};

}  // namespace

OPLANE_FAMILY(signal, kOperators);

}  // namespace oplane::ops
