"""Making, filling, copying and converting tensors."""

from ..dtypes import FLOATS, cast
from ..families.casts import copied
from ..families.creation import eye
from ..families.founding import filled
from ..oracle import Call
from . import differences
from .differences import full_of_float32, scalar_must_fit
from .precise import hann_window


def typed(draw):
    return draw.some(0.7, dtype=draw.dtype())


def declare(catalog):
    add = catalog.add
    add("empty", lambda draw: Call(draw.shape(), **typed(draw)), any_values=True)
    add("zeros ones", lambda draw: Call(draw.shape(), **typed(draw)))
    add("full", lambda draw: Call(draw.shape(), draw.scalar(), **typed(draw)), ask=full_of_float32)
    add("zerosLike onesLike", lambda draw: Call(draw.input(), **typed(draw)))
    add(
        "fullLike",
        lambda d: Call(d.input(), d.scalar(), **typed(d)),
        ask=scalar_must_fit,
        extends="Half without overflow",
    )
    add("fill fill_", lambda d: Call(d.input(), d.scalar()), ask=scalar_must_fit)
    add("fill fill_", fill_from_tensor, reference=filled)
    add("copy_", copy, reference=copied)
    add("cast to", lambda draw: Call(draw.input(), draw.dtype()), reference=cast)
    add("clone contiguous", lambda draw: Call(draw.input()))
    add("eye", identity, reference=eye)
    add("arange", arange, reference=differences.arange)
    add("linspace", linspace, reference=differences.linspace, signed_zeros=False)
    add("hannWindow", window, inexact=True, precise=hann_window, ask=differences.only(FLOATS))


def fill_from_tensor(draw):
    return Call(draw.input(), draw.tensor(draw.dtype(), draw.pick([], [1])))


def copy(draw):
    x = draw.input()
    return Call(x, draw.tensor(draw.dtype(), draw.broadcastable(list(x.shape))))


def identity(draw):
    return Call(draw.between(0, 12), **draw.some(m=draw.between(0, 12)), **typed(draw))


def number(draw):
    return draw.real() if draw.chance(0.3) else draw.random.randint(-9, 40)


def arange(draw):
    start, end = number(draw), number(draw)
    step = draw.pick(1, 3, 0.25, 0.1, 1.7) * (-1 if (end < start) != draw.mistake() else 1)
    return Call(*draw.pick([end], sorted([start, end]), [start, end, step]), **typed(draw))


def linspace(draw):
    end = complex(draw.real(), 1) if draw.chance(0.1) else number(draw)
    return Call(number(draw), end, draw.between(0, 40), **typed(draw))


def window(draw):
    options = draw.flags("periodic") | draw.some(dtype=draw.dtype(FLOATS))
    return Call(draw.between(0, draw.pick(9, 99)), **options)
