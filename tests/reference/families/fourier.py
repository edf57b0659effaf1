"""Fourier transforms, whole and short-time."""

import itertools

import mpmath
import torch

from ..inputs import sample
from ..oracle import Call
from ..scales import largest_result

f32, f64, c64, c128 = torch.float32, torch.float64, torch.complex64, torch.complex128

# Each radix, lengths that spread over the lanes and that do not, and primes on both sides of 61.
LENGTHS = (1, 2, 3, 7, 16, 30, 61, 64, 67, 72, 134)
INPUTS = {"fft": (c64, c128), "ifft": (c64, c128), "rfft": (f32, f64), "irfft": (c64, c128)}


def single_or_double(function):
    """PyTorch's CPU transforms take no halves; its CUDA ones turn float16 into complex32."""

    def reference(x, *args, **options):
        if x.dtype not in (torch.float16, torch.bfloat16, torch.complex32):
            return function(x, *args, **options)
        result = function(x.to(c64 if x.is_complex() else f32), *args, **options)
        if x.dtype == torch.bfloat16:
            return result
        return result.to(torch.complex32 if result.is_complex() else torch.float16)

    return reference


def stft(x, n_fft, return_complex=True, **options):
    return torch.stft(x, n_fft, return_complex=return_complex, **options)


@mpmath.workdps(40)
def hann_window(window_length, periodic=True, dtype=f32):
    """From mpmath, since PyTorch's 1 - cos cancels near the ends."""
    if window_length <= 1:
        return torch.hann_window(window_length, periodic, dtype=dtype)
    period = window_length if periodic else window_length - 1
    values = [float(mpmath.sinpi(mpmath.mpf(k) / period) ** 2) for k in range(window_length)]
    window = torch.tensor(values, dtype=f64)
    assert torch.allclose(window, torch.hann_window(window_length, periodic, dtype=f64))
    return window.to(dtype)


def transform(suite, name, function):
    reference = single_or_double(function)
    return suite.op(name, reference=reference, inexact=True, scale=largest_result, signed_zeros=False)


def declare_whole(suite):
    for name, (single, double) in INPUTS.items():
        op = transform(suite, name, getattr(torch.fft, name))
        op.each_dtype(lambda d: Call(sample(d, 3, 6)))
        for n in LENGTHS:
            size = n // 2 + 1 if name == "irfft" else n
            op.case(sample(single, *((5, size) if n < 30 else (size,))), n=n)
        for n in (5, 64, 67):
            op.case(sample(double, 1 if n > 5 else 3, 40), n=n)
        for dim, norm in [(0, "forward"), (1, "ortho"), (-1, "backward")]:
            op.case(sample(single, 3, 4, 5), dim=dim, norm=norm)
        op.case(sample(single, 2, 9), n=4).case(sample(single, 4, 2), n=9, dim=0, norm="ortho")
        op.refuses("INVALID_ARGUMENT", sample(single, 4), n=0)
        op.refuses("INVALID_ARGUMENT", sample(single, 2, 0))
        op.refuses("INVALID_ARGUMENT", sample(single, 4), norm="none")
        op.refuses("SHAPE_MISMATCH", sample(single))


def declare_short_time(suite):
    x, z = sample(f32, 41), sample(c64, 29)
    hann = torch.hann_window

    op = transform(suite, "stft", stft)
    op.each_dtype(lambda d: Call(sample(d, 12), 4, hop_length=3))
    op.case(sample(f64, 2, 30), 8, window=hann(8, dtype=f64)).case(x, 8, window=hann(8, dtype=f64))
    op.case(sample(f32, 150), 64, hop_length=50, window=hann(64))
    for mode in ("constant", "reflect", "replicate", "circular"):
        op.case(x, 9, hop_length=7, pad_mode=mode, window=hann(9))
    op.case(x, 8, hop_length=11, center=False, normalized=True)
    op.case(x, 8, hop_length=5, win_length=5).case(x, 8, win_length=3, window=hann(3))
    op.case(x, 8, hop_length=5, onesided=False).case(x, 8, hop_length=5, return_complex=False)
    op.case(z, 6, hop_length=4, window=hann(6)).case(x, 6, hop_length=9, window=sample(c64, 6))
    for align in (False, True):
        op.case(x, 8, hop_length=3, win_length=4, center=False, align_to_window=align)
    op.refuses("INVALID_ARGUMENT", z, 8, onesided=True).refuses("INVALID_ARGUMENT", x, 3)
    op.refuses("INVALID_ARGUMENT", x, 8, win_length=9)
    op.refuses("INVALID_ARGUMENT", x, 8, align_to_window=True)
    op.refuses("SHAPE_MISMATCH", x, 8, window=hann(7)).refuses("SHAPE_MISMATCH", x, 64, center=False)
    op.refuses("SHAPE_MISMATCH", sample(f32, 2, 2, 9), 4).refuses(None, x, 128)

    half, whole = sample(c64, 5, 7), sample(c64, 8, 6)
    op = transform(suite, "istft", torch.istft)
    op.each_dtype(lambda d: Call(sample(d, 3, 5), 4))
    op.case(sample(c128, 2, 5, 6), 8, window=hann(8, dtype=f64))
    op.case(sample(c64, 33, 4), 64, window=hann(64)).case(half, 9, hop_length=4, window=hann(9))
    op.case(half, 8, hop_length=8, center=False, normalized=True)
    op.case(half, 8, win_length=5, window=hann(5)).case(half, 8, win_length=6)
    for length, center in itertools.product((5, 15, 30), (False, True)):
        op.case(half, 8, length=length, center=center)
    op.case(whole, 8).case(whole, 8, window=hann(8), onesided=False, return_complex=True)
    # PyTorch refuses this, because no window reaches the first sample.
    signal = sample(f64, 20)
    options = {"window": hann(8, dtype=f64), "center": False}
    op.gives(torch.cat([torch.zeros(1), signal[1:]]), stft(signal, 8, **options), 8, **options)
    op.refuses("INVALID_ARGUMENT", half, 8, hop_length=9)
    op.refuses("INVALID_ARGUMENT", half, 8, return_complex=True)
    op.refuses("SHAPE_MISMATCH", half, 12).refuses("SHAPE_MISMATCH", sample(c64, 5, 0), 8)

    op = suite.op("hannWindow", reference=hann_window, inexact=True)
    for length, periodic in itertools.product((0, 1, 2, 7, 40), (True, False)):
        op.case(length, periodic=periodic)
    for dtype in (torch.float16, torch.bfloat16, f64):
        op.gives(hann_window(400, dtype=dtype), 400, dtype=dtype)
    op.refuses("INVALID_ARGUMENT", -1).refuses("UNSUPPORTED_DTYPE", 4, dtype=torch.int32)


def declare(suite):
    declare_whole(suite)
    declare_short_time(suite)
