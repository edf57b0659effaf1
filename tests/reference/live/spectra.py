"""Fourier transforms over several dimensions, and their bins."""

import math
from collections.abc import Callable

from ..dtypes import FLOATS, INEXACT, REALS
from ..families.fourier import single_or_double
from ..oracle import Call, torch_function
from ..scales import largest_result
from . import differences
from .catalog import Catalog
from .draw import Draw
from .signals import EMPTY, transform
from .values import FINITE

# Each radix, a length that one signal spreads over the lanes, and primes on both sides of 61.
LONG = (16, 30, 32, 49, 61, 64, 67, 134)


def declare(catalog: Catalog) -> None:
    def add(name: str, make_call: Callable) -> None:
        reference = single_or_double(resolved(torch_function(name)))
        spread = {"inexact": True, "scale": largest_result, "ulps": 16}
        catalog.add(name, make_call, reference=reference, extends=EMPTY, **spread)

    add("hfft", transform(INEXACT))
    add("ihfft", transform(REALS))
    for stem, likely in {"fft": INEXACT, "ifft": INEXACT, "rfft": REALS, "irfft": INEXACT}.items():
        add(f"{stem}2", over_several(likely, usual=2))
        add(f"{stem}n", over_several(likely))
    catalog.add("fftshift ifftshift", shift, ask=each_dim_once, extends="`shifts` required")
    catalog.add("fftfreq rfftfreq", bins, inexact=True, ask=differences.only(FLOATS))


def resolved(function: Callable) -> Callable:
    return lambda *args, **options: function(*args, **options).resolve_conj()


def over_several(likely: tuple, usual: int = 0) -> Callable:
    def make_call(draw: Draw) -> Call:
        shape = draw.shape(lowest_rank=usual)
        if draw.chance(0.3):
            shape = [draw.pick(1, 2), draw.pick(*LONG), draw.between(3, 19)][draw.pick(0, 1, 1) :]
        x = draw.tensor(draw.dtype(likely), shape, FINITE)
        options = draw.some(norm=draw.pick("backward", "forward", "ortho"))
        count = min(usual, x.ndim) or x.ndim
        if draw.chance(0.4):
            count = draw.random.randint(min(1, x.ndim), x.ndim)
            options["dim"] = draw.dims(x.ndim, count)
        elif not usual and draw.chance():
            count = draw.random.randint(0, x.ndim)
        if draw.chance(0.3):
            longest = math.ceil(40 ** (1 / max(count, 1)))
            options["s"] = draw.same_shape(
                [draw.pick(-1, *[draw.between(1, longest)] * 3) for _ in range(count)]
            )
        return Call(x, **options)

    return make_call


def shift(draw: Draw) -> Call:
    x = draw.input(lowest_rank=1)
    dims = draw.dims(x.ndim, draw.random.randint(min(1, x.ndim), x.ndim))
    return Call(x, **draw.some(dim=draw.pick(dims, draw.dim(x.ndim))))


def each_dim_once(call: Call) -> object:
    """PyTorch shifts a repeated dimension twice."""
    dims, rank = call.options.get("dim"), max(call.args[0].ndim, 1)
    repeats = type(dims) is list and len({dim % rank for dim in dims}) < len(dims)
    return differences.REFUSED if repeats else call


def bins(draw: Draw) -> Call:
    d = draw.pick(draw.real(), 1 / 44100, 2, 1e-30, 1e30)
    return Call(draw.between(1, draw.pick(4, 40, 150)), **draw.some(d=d, dtype=draw.dtype(FLOATS)))
