"""log1p, bitwiseOr, complex, maskedSelect and fill."""

import cmath
from math import inf

import mpmath
import torch

from ..dtypes import ALL, COMPLEXES, INTEGERS, cast
from ..inputs import as_tensor, sample, special, tensor
from ..suite import BROADCASTS, EVERYWHERE, Call

COMPLEX_PARTS = (torch.float16, torch.float32, torch.float64)


def declare(suite):
    log1p(suite)
    bitwise_or(suite)
    complex_(suite)
    masked_select(suite)
    fill(suite)


def log1p(suite):
    op = suite.op("log1p", inexact=True).unary(domain=(-1, 9))
    op.accuracy(mpmath.log1p, (-1, inf), near=[-1, -2, -0.29, 0.41], complex_domain=EVERYWHERE)
    for dtype in COMPLEXES:
        # Python's logarithm follows C99's Annex G. Adding 1 is exact for these values.
        values = cast(special(dtype), torch.complex128).tolist()
        values = [z for z in values if z != 0]
        logs = [cmath.log(complex(1 + z.real, z.imag)) for z in values]
        op.gives(tensor(logs, dtype), tensor(values, dtype))


def bitwise_or(suite):
    op = suite.op("bitwiseOr").binary(domain=(-100, 100))
    op.case(tensor([2**62], torch.int64), 1).case(tensor([1], torch.int64), 2**53 + 2)
    op.case(tensor([1], torch.uint64), 2**64 - 2)
    for dtype in INTEGERS:
        info = torch.iinfo(dtype)
        op.case(special(dtype), info.max).case(special(dtype), info.min)
        for beyond in (info.max + 1, info.min - 1):
            op.refuses("INVALID_ARGUMENT", special(dtype), beyond)


def make_complex(real, imag, dtype=None):
    natural = torch.complex(real, imag)
    return cast(natural, dtype or natural.dtype)


def complex_(suite):
    op = suite.op("complex", reference=make_complex, dtypes=COMPLEX_PARTS).binary(promotes=False)
    for part in COMPLEX_PARTS:
        for dtype in COMPLEXES:
            op.case(sample(part, 3, 7), sample(part, 7), dtype=dtype)
    for real in ALL:
        for imag in {real: None, torch.float32: None}:
            if real != imag or real not in COMPLEX_PARTS:
                op.refuses("UNSUPPORTED_DTYPE", sample(real, 3), sample(imag, 3))


def select_by_mask(x, mask):
    return torch.masked_select(x, mask.bool() if mask.dtype == torch.uint8 else mask)


def masked_select(suite):
    # Its `out` needs room for every element, not the result's shape.
    op = suite.op("maskedSelect", reference=select_by_mask, skip=["out"])
    op.each_dtype(lambda d: Call(sample(d, 5, 13), sample(torch.bool, 5, 13)))
    op.each_dtype(lambda d: Call(special(d), torch.tensor(True)))
    op.each_dtype(lambda d: Call(sample(d, 37), sample(torch.uint8, 37, domain=(0, 2)) * 127))
    for x, mask in BROADCASTS:
        op.case(sample(torch.float32, *x), sample(torch.bool, *mask, seed=2))
    for keep in (False, True):
        op.case(sample(torch.int16, 3, 23), torch.full((3, 23), keep))
    op.refuses("SHAPE_MISMATCH", sample(torch.float32, 2, 3), sample(torch.bool, 2))
    for dtype in (torch.int8, torch.int32, torch.float32):
        op.refuses("UNSUPPORTED_DTYPE", sample(torch.float32, 3), sample(dtype, 3))


def filled(target, value):
    return cast(as_tensor(value), target.dtype).reshape(()).expand(target.shape)


def fill(suite):
    op = suite.op("fill_", reference=filled)
    for value in (True, 0, 7, 2.75):
        op.each_dtype(lambda d: Call(sample(d, 3, 7), value))
    op.each_dtype(lambda d: Call(sample(d, 3, 7), 1.5 - 2j), COMPLEXES)
    for source in ALL:
        op.each_dtype(lambda d: Call(sample(d, 3), sample(source, seed=3)))
    for shape in [(), (0,), (2, 0), (70,)]:
        op.case(sample(torch.float32, *shape), tensor([-0.0], torch.float64))
    op.case(sample(torch.int64, 3), 2**53 + 1)
    op.refuses("INVALID_ARGUMENT", sample(torch.uint8, 3), 256)
    for shape in [(2,), (0,), (1, 1)]:
        op.refuses("SHAPE_MISMATCH", sample(torch.float32, 2), sample(torch.float32, *shape))
