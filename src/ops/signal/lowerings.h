// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// fourier.cpp
Lowering fft, ifft, rfft, irfft, hfft, ihfft, fftn, ifftn, rfftn, irfftn, fftfreq, rfftfreq,
    fftshift, ifftshift;

// windows.cpp
Lowering hamming_window, blackman_window, kaiser_window, melscale_fbanks;

// filters.cpp
Lowering lower_convolve, fftconvolve, lfilter, resample;

// short_time.cpp
Lowering stft, istft, hann_window;

}  // namespace oplane::ops
