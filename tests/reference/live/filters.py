"""Windows, filters and resampling."""

import math
from collections.abc import Callable

import mpmath
import numpy as np
import torch
from torchaudio import functional

from ..dtypes import FLOATS, INTEGERS, cast, result_type
from ..oracle import Call, default_float64
from ..scales import largest_input, largest_result, magnitudes
from . import differences
from .catalog import Catalog, Unspecified
from .differences import REFUSED
from .draw import Draw
from .precise import in_long_double
from .values import FINITE, uniform

PI = np.arccos(np.longdouble(-1))
KAISER_BETA = 14.769656459379492
# How torchaudio fails on an empty batch or signal, and on operands of different ranks.
EXTENDED = r"MKL FFT error|cannot reshape|groups|existing size \(0\)|must be the same dimension"


def declare(catalog: Catalog) -> None:
    made = {"inexact": True, "ask": differences.only(FLOATS)}
    hamming = window(lambda draw: draw.some(0.4, alpha=draw.real(), beta=draw.real()))
    catalog.add(
        "hammingWindow",
        hamming,
        reference=hamming_window,
        precise=true_hamming,
        scale=both_weights,
        **made,
    )
    catalog.add("blackmanWindow", window(lambda _: {}), precise=true_blackman, scale=peak, **made)
    kaiser = window(lambda draw: draw.some(0.8, beta=draw.pick(0, 5, 8.6, -3, 40, draw.real())))
    catalog.add(
        "kaiserWindow",
        kaiser,
        reference=kaiser_window,
        precise=true_kaiser,
        ulps=kaiser_ulps,
        **made,
    )
    catalog.add(
        "melscaleFbanks",
        mel_bands,
        reference=melscale_fbanks,
        scale=peak_of_bands,
        ulps=mel_ulps,
        **made,
    )

    filters = {"inexact": True, "extends": EXTENDED}
    for name, scale in {"convolve": magnitudes, "fftconvolve": product_of_norms}.items():
        reference = getattr(functional, name)
        catalog.add(
            name,
            signals,
            reference=reference,
            precise=true_convolution,
            scale=scale,
            ask=as_floats,
            **filters,
        )
    catalog.add(
        "lfilter",
        recursive,
        reference=lfilter,
        precise=true_lfilter,
        scale=before_cancelling,
        ask=differences.only(FLOATS),
        **filters,
    )
    catalog.add(
        "resample",
        rates,
        reference=resample,
        precise=true_resample,
        ulps=resampling_ulps,
        scale=largest_input,
        ask=differences.only(FLOATS),
        **filters,
    )


def agreeing(theirs: Callable, true: Callable) -> Callable:
    """`true`, which is a definition in long double, once `theirs` has borne it out."""

    def precise(*args: object, **options: object) -> torch.Tensor:
        values = in_long_double(true)(*args, **options)
        assert torch.allclose(values, theirs(*args, **options), 1e-9, 1e-9, equal_nan=True)
        return values

    return precise


def window(options: Callable) -> Callable:
    def make_call(draw: Draw) -> Call:
        typed = draw.some(0.7, dtype=draw.dtype(FLOATS))
        return Call(
            draw.between(0, draw.pick(4, 40, 150)),
            **draw.flags("periodic"),
            **options(draw),
            **typed,
        )

    return make_call


def hamming_window(
    length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, **typed: object
) -> torch.Tensor:
    """PyTorch takes these only by position."""
    return torch.hamming_window(length, periodic, alpha, beta, **typed)


def cosines(length: int, periodic: bool, *weights: float) -> np.ndarray:
    if length <= 1:
        return np.ones(length)
    angles = 2 * PI * np.arange(length) / (length - (not periodic))
    return sum(weight * np.cos(k * angles) for k, weight in enumerate(weights))


def defined_hamming(
    length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, **_: object
) -> np.ndarray:
    return cosines(length, periodic, alpha, -beta)


def defined_blackman(length: int, periodic: bool = True, **_: object) -> np.ndarray:
    return cosines(length, periodic, 0.42, -0.5, 0.08)


true_hamming = agreeing(hamming_window, defined_hamming)
true_blackman = agreeing(torch.blackman_window, defined_blackman)


def both_weights(_: Callable, call: Call) -> torch.Tensor:
    return torch.tensor(abs(call.options.get("alpha", 0.54)) + abs(call.options.get("beta", 0.46)))


def peak(_: Callable, call: Call) -> torch.Tensor:
    return torch.tensor(1.0)


def kaiser_window(
    length: int, periodic: bool = True, beta: float = 12, **typed: object
) -> torch.Tensor:
    return torch.kaiser_window(length, periodic, beta, **typed)


@np.vectorize(otypes=[np.longdouble])
@mpmath.workprec(80)
def i0(x: np.longdouble) -> np.longdouble:
    return np.longdouble(str(mpmath.besseli(0, mpmath.mpf(str(x)))))


def kaiser_shape(x: np.ndarray, beta: float) -> np.ndarray:
    return i0(beta * np.sqrt(1 - x * x)) / i0(np.longdouble(beta))


def defined_kaiser(length: int, periodic: bool = True, beta: float = 12, **_: object) -> np.ndarray:
    steps = np.arange(length, dtype=np.longdouble)
    return (
        kaiser_shape(2 * steps / (length - (not periodic)) - 1, beta) if length > 1 else steps + 1
    )


true_kaiser = agreeing(kaiser_window, defined_kaiser)


def kaiser_ulps(call: Call) -> float:
    """In float64, i0 magnifies the rounding of its argument."""
    is_double = call.options.get("dtype") == torch.float64
    return 4 + 2 * abs(call.options.get("beta", 12)) * is_double


def mel_bands(draw: Draw) -> Call:
    rate = draw.pick(8000, 16000, 22050, 44101)
    low, high = draw.pick(0, 20, 300.5, 1200), draw.pick(rate // 2, 3400.5, rate)
    options = draw.some(
        norm="slaney", mel_scale=draw.pick("htk", "slaney"), dtype=draw.dtype(FLOATS)
    )
    return Call(draw.pick(1, 2, 9, 17, 65), low, high, draw.pick(1, 2, 5, 8, 23), rate, **options)


def melscale_fbanks(*args: float, dtype: torch.dtype | None = None, **options: str) -> torch.Tensor:
    """torchaudio's has the default dtype."""
    dtype = dtype or torch.get_default_dtype()
    previous = torch.get_default_dtype()
    with default_float64():
        bands = functional.melscale_fbanks(*args, **options)
    torch.set_default_dtype(previous)
    return cast(bands, dtype)


def peak_of_bands(function: Callable, call: Call) -> torch.Tensor:
    """No triangle is higher than the first."""
    if "norm" not in call.options:
        return torch.tensor(1.0)
    return largest_result(function, Call(4097, *call.args[1:], **call.options))


def mel_ulps(call: Call) -> float:
    """In float64 a band magnifies the rounding of its edges, in torchaudio too."""
    _, low, high, bands, _ = call.args
    is_double = call.options.get("dtype") == torch.float64
    return 4 + 16 * (bands + 1) * high / (high - low) * is_double


def batch(draw: Draw) -> list[int]:
    return [0] if draw.chance(0.02) else draw.pick([], [], [1], [3], [2, 3])


def signals(draw: Draw) -> Call:
    dtype, shape = draw.dtype(FLOATS), batch(draw)

    def signal() -> torch.Tensor:
        own = [1 if draw.chance(0.3) else extent for extent in shape]
        length = draw.between(1, draw.pick(3, 9, 9, 40, 40, 600))
        return draw.tensor(draw.same_dtype(dtype), draw.same_shape([*own, length]), FINITE)

    return Call(signal(), signal(), **draw.some(0.8, mode=draw.pick("full", "valid", "same")))


def as_floats(call: Call) -> object:
    """The operands promote, and integers give floats."""
    dtype = result_type(*call.args)
    if dtype not in INTEGERS + FLOATS or not all(x.ndim and x.shape[-1] for x in call.args):
        return REFUSED
    return call.map(torch.Tensor, lambda x: cast(x, dtype if dtype in FLOATS else torch.float32))


def defined_convolution(x: np.ndarray, y: np.ndarray, mode: str = "full") -> np.ndarray:
    full = np.vectorize(np.convolve, [np.longdouble], signature="(n),(m)->(k)")(x, y)
    n, m = x.shape[-1], y.shape[-1]
    count = {"full": n + m - 1, "valid": abs(n - m) + 1, "same": n}[mode]
    return full[..., (n + m - 1 - count) // 2 :][..., :count]


true_convolution = agreeing(functional.convolve, defined_convolution)


def product_of_norms(_: Callable, call: Call) -> torch.Tensor:
    x, y = call.args
    return (x.norm(dim=-1) * y.norm(dim=-1)).max()


def recursive(draw: Draw) -> Call:
    """The feedback's magnitudes add up to less than a half, so it does not magnify errors."""
    dtype, order = draw.dtype(FLOATS), draw.between(1, draw.pick(3, 6))
    filters = draw.pick([], [], [1], [3])
    x = draw.tensor(
        dtype,
        draw.same_shape([*batch(draw)[:1], *filters, draw.between(1, draw.pick(4, 30, 150))]),
        FINITE,
    )
    real = dtype if dtype in FLOATS else torch.float32
    poles = draw.tensor(real, [*filters, order], (uniform(-0.1, 0.1),)).clone()
    poles[..., :1] = draw.pick(1, 1, -1.5, 3)
    zeros = draw.tensor(real, draw.same_shape([*filters, order]), (uniform(-0.5, 0.5),))
    return Call(x, poles, zeros, **draw.some(clamp=draw.chance(0.2), batching=draw.chance()))


def lfilter(x: torch.Tensor, *args: torch.Tensor, **options: bool) -> torch.Tensor:
    if not x.ndim or not args[0].ndim or not args[0].numel():
        return REFUSED
    if not x.numel():
        raise Unspecified
    return functional.lfilter(x, *args, **options)


def defined_lfilter(
    x: np.ndarray, a: np.ndarray, b: np.ndarray, clamp: bool = True, batching: bool = True
) -> np.ndarray:
    x = x[..., None, :] if a.ndim == 2 and not batching else x
    y = np.zeros(np.broadcast_shapes(x.shape, a[..., :1].shape), np.longdouble)
    for i in range(x.shape[-1]):
        terms = (
            b[..., k] * x[..., i - k] - a[..., k] * y[..., i - k]
            for k in range(min(a.shape[-1], i + 1))
        )
        y[..., i] = sum(terms) / a[..., 0]
    return y.clip(-1, 1) if clamp else y


true_lfilter = agreeing(functional.lfilter, defined_lfilter)


def before_cancelling(function: Callable, call: Call) -> torch.Tensor:
    """The same filter on magnitudes, with feedback that only adds."""
    x, a, b = (each.abs() for each in call.args)
    a[..., 1:] *= -1
    return function(x, a, b, **(call.options | {"clamp": False}))


def rates(draw: Draw) -> Call:
    x = draw.tensor(
        draw.dtype(FLOATS), [*batch(draw), draw.between(1, draw.pick(4, 30, 150))], FINITE
    )
    old, new = draw.pick(
        (44100, 16000), (16000, 48000), *[(draw.between(1, 9), draw.between(1, 9))] * 6
    )
    options = draw.some(
        0.3, lowpass_filter_width=draw.between(1, 16), rolloff=draw.pick(0.5, 0.85, 1)
    )
    if draw.chance(0.2):
        options |= {"resampling_method": "sinc_interp_kaiser"} | draw.some(beta=6.5)
    return Call(x, old, new, **options)


def resample(x: torch.Tensor, *args: int, **options: object) -> torch.Tensor:
    """torchaudio does not look at its options if the rates are equal."""
    if options.get("lowpass_filter_width", 1) < 1:
        raise ValueError("the filter has no width")
    return functional.resample(x, *args, **options)


def resampling_ulps(call: Call) -> float:
    """A Kaiser window brings its own error."""
    beta = call.options.get("beta", KAISER_BETA) if "resampling_method" in call.options else 0
    return kaiser_ulps(Call(beta=beta, dtype=call.args[0].dtype))


def defined_resample(
    x: np.ndarray,
    old: int,
    new: int,
    lowpass_filter_width: int = 6,
    rolloff: float = 0.99,
    resampling_method: str = "sinc_interp_hann",
    beta: float = KAISER_BETA,
) -> np.ndarray:
    if old == new:
        return x
    places = np.arange(math.ceil(x.shape[-1] * new / old))
    cutoff = np.longdouble(rolloff) * min(old, new) / old
    times = (np.arange(x.shape[-1])[:, None] * new - places * old) * cutoff / new
    inside = abs(times) < lowpass_filter_width
    t, where = np.unique(times[inside], return_inverse=True)
    shares = t / lowpass_filter_width
    is_hann = resampling_method == "sinc_interp_hann"
    window = np.cos(shares * PI / 2) ** 2 if is_hann else kaiser_shape(shares, beta)
    weights = np.zeros_like(times)
    weights[inside] = (np.where(t == 0, 1, np.sin(PI * t) / (PI * t)) * window * cutoff)[where]
    return x @ weights


true_resample = agreeing(functional.resample, defined_resample)
