"""Fourier transforms and resizing."""

import torch

from ..dtypes import COMPLEXES, FLOATS, INEXACT, REALS
from ..families.fourier import single_or_double, stft
from ..oracle import Call, torch_function
from ..scales import largest_input, largest_result
from . import differences
from .values import EVERYDAY, FINITE, uniform

WINDOWS = (uniform(0.5, 1),)
PIXELS = (EVERYDAY, uniform(0, 255))
# How PyTorch fails on an empty batch or result, and on a sample that no window reaches.
EMPTY = "MKL FFT error|Expected reduction dim|window overlap add min"
# How it fails on some calls with uint8, and on a list of one size.
OF_BYTES, ONE_SIZE = (
    "not implemented for 'Byte'|^mean|INTERNAL ASSERT",
    r"(size|factor) of (shape )?\[[\d.]+\]",
)
SMOOTH = {1: ["linear"], 2: ["bilinear", "bicubic"] * 2, 3: ["trilinear"]}


def declare(catalog):
    def add(name, make_call, function, scale=largest_result):
        reference = single_or_double(function)
        spread = {"inexact": True, "scale": scale, "ulps": 16}
        catalog.add(name, make_call, reference=reference, extends=EMPTY, **spread)

    for name, likely in {"fft": INEXACT, "ifft": INEXACT, "rfft": REALS, "irfft": INEXACT}.items():
        add(name, transform(likely), torch_function(name))
    add("stft", short_time, stft)
    add("istft", inverse_short_time, torch.istft, largest_in_frames)
    catalog.add(
        "interpolate",
        interpolate,
        reference=differences.interpolate,
        ask=blends_only_pixels,
        inexact=True,
        scale=largest_input,
        ulps=resizing_ulps,
        extends=f"{OF_BYTES}|{ONE_SIZE}",
    )


def largest_in_frames(function, call):
    """The largest sample may lie in a part of a frame that is cropped away."""
    x, n_fft = call.args
    inverse = torch.fft.ifft if x.shape[-2] == n_fft else torch.fft.irfft
    frames = Call(x, n_fft, -2, "ortho" if call.options.get("normalized") else "backward")
    return max(largest_result(function, call), largest_result(inverse, frames))


def blends_only_pixels(call: Call) -> object:
    only_copies = call.options["mode"].startswith("nearest")
    return call if only_copies else differences.only((torch.uint8, *FLOATS))(call)


def resizing_ulps(call):
    """In float64, the rounding of PyTorch's source positions shows."""
    x = call.args[0]
    return 4 + 2 * sum(x.shape[2:]) if x.dtype == torch.float64 else 4


def transform(likely):
    def make_call(draw):
        x = draw.input(likely, FINITE, lowest_rank=1)
        n = draw.between(1, draw.pick(8, 32, 1 + 600 // max(x.numel(), 1)))
        norm = draw.pick("backward", "forward", "ortho")
        return Call(x, **draw.some(n=n, dim=draw.dim(x.ndim), norm=norm))

    return make_call


def framing(draw, n_fft, dtype):
    length = draw.between(max(n_fft // 2, 1), n_fft) if draw.chance(0.3) else n_fft
    real = dtype.to_real() if dtype in INEXACT else torch.float32
    window = draw.tensor(real, draw.same_shape([length]), WINDOWS)
    return {
        **({} if length == n_fft else {"win_length": length}),
        **draw.some(0.8, hop_length=draw.between(1 + n_fft // 8, max(length, 1)), window=window),
        **draw.flags("center", "normalized"),
    }


def batch(draw):
    return draw.same_shape(draw.pick([], [], [1], [3]))


def short_time(draw):
    n_fft, dtype = draw.between(1, draw.pick(8, 16, 70)), draw.dtype(INEXACT)
    x = draw.tensor(dtype, [*batch(draw), draw.random.randint(n_fft // 2, 3 * n_fft)], FINITE)
    mode = draw.pick("constant", "reflect", "replicate", "circular")
    options = draw.some(0.3, pad_mode=mode, onesided=draw.chance(), return_complex=draw.chance())
    return Call(x, n_fft, **framing(draw, n_fft, dtype), **options)


def inverse_short_time(draw):
    n_fft, dtype = draw.between(1, draw.pick(8, 16, 70)), draw.dtype(COMPLEXES)
    bins = draw.pick(n_fft // 2 + 1, n_fft // 2 + 1, n_fft)
    x = draw.tensor(dtype, [*batch(draw), bins, draw.between(1, 6)], FINITE)
    options = draw.some(
        0.2, length=draw.between(1, 40), onesided=bins != n_fft, return_complex=True
    )
    return Call(x, n_fft, **framing(draw, n_fft, dtype), **options)


def interpolate(draw):
    rank = draw.pick(1, 2, 2, 2, 3)
    longest = {1: 40, 2: 12, 3: 5}[rank]

    def extents():
        return [draw.between(1, longest) for _ in range(rank)]

    shape = draw.same_shape([draw.pick(0, *[1] * 12, 2, 2), draw.pick(1, 1, 2, 3, 4), *extents()])
    x = draw.tensor(draw.dtype((torch.uint8, torch.uint8, *FLOATS)), shape, PIXELS)
    mode = draw.pick("nearest", "nearest-exact", "area", *SMOOTH[rank])
    options = {}
    if mode in SMOOTH[rank] or draw.mistake():
        options = draw.some(align_corners=True) | draw.some(
            0.5 if rank == 2 else 0.02, antialias=True
        )
    if draw.chance(0.6):
        return Call(x, size=draw.pick(extents(), extents(), extents()[0]), mode=mode, **options)
    factors = [draw.pick(0.5, 1.0, 2.0, draw.random.uniform(0.3, 2.5)) for _ in range(rank)]
    options |= draw.flags("recompute_scale_factor")
    return Call(x, scale_factor=draw.pick(factors, factors[0]), mode=mode, **options)
