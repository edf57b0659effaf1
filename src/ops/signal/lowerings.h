// The lowerings that the records in operators.cpp name.
#pragma once

#include "lowering/family.h"

namespace oplane::ops {

// fourier.cpp
Lowering fft, ifft, rfft, irfft;

// short_time.cpp
Lowering stft, istft, hann_window;

}  // namespace oplane::ops
