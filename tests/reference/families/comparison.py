"""Comparisons, logic and choosing by a mask."""

from math import inf, nan

import torch

from ..dtypes import ALL, COMPLEXES, FLOATS, INEXACT, INTEGERS
from ..inputs import sample, special, tensor
from ..suite import Call


def declare(suite):
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        op = suite.op(name).binary(domain=(-2, 2), promotes=name in ("eq", "gt"))
        op.case(special(torch.uint8), -1).case(special(torch.int8), 300)
        if name in ("eq", "ne"):
            op.case(special(torch.complex64)[:, None], special(torch.complex64))
    for name in ("isnan", "isinf", "isfinite", "signbit", "logicalNot"):
        suite.op(name).unary(specials=ALL)
    for name in ("logicalAnd", "logicalOr", "logicalXor"):
        op = suite.op(name).binary(domain=(-1, 1), promotes=False)
        op.case(special(torch.float32)[:, None], special(torch.int64))
    closeness(suite)
    choices(suite)


def closeness(suite):
    op = suite.op("isclose").binary(specials=FLOATS, promotes=False)
    op.each_dtype(lambda d: Call(sample(d, 37), sample(d, 37, seed=1), rtol=0.5, atol=1.25))
    for dtype in (torch.float32, torch.complex64):
        op.case(special(dtype)[:, None], special(dtype), equal_nan=True)
    near = tensor([1 + 9e-6, 1 + 2e-5, 9e-9, 2e-8], torch.float64)
    op.case(near, tensor([1, 1, 0, 0], torch.float64))
    for bad in ({"rtol": -1.0}, {"atol": nan}):
        op.refuses("INVALID_ARGUMENT", near, near, **bad)


def choices(suite):
    mask, x = sample(torch.bool, 5, 7), sample(torch.float32, 7)
    op = suite.op("where", receiver=1)
    op.each_dtype(lambda d: Call(mask, sample(d, 5, 7), sample(d, 7, seed=1)))
    op.each_dtype(lambda d: Call(sample(torch.bool, 2, 1), special(d), 1), INTEGERS + INEXACT)
    op.case(mask, sample(torch.int64, 7), x).case(mask, 1, 0).case(mask, 2.5, sample(torch.int8, 7))
    op.case(sample(torch.bool), x[0], x[1]).case(sample(torch.bool, 0, 1), x, x)
    op.refuses("UNSUPPORTED_DTYPE", x, x, x).refuses("SHAPE_MISMATCH", mask, x[:2], x)

    op = suite.op("maskedFill")
    for value in (3, sample(torch.int64, domain=(1, 5))):
        op.each_dtype(lambda d: Call(sample(d, 5, 7), mask[0], value))
    op.each_dtype(lambda d: Call(sample(d, 5, 7), mask, 1 - 2j), COMPLEXES)
    op.case(x, mask, -inf).case(sample(torch.int32, 7), mask, 2.5)
    op.refuses("UNSUPPORTED_DTYPE", x, x, 0).refuses("UNSUPPORTED_DTYPE", x, mask, 1j)
    op.refuses("SHAPE_MISMATCH", x, mask, x)
    op.refuses("INVALID_ARGUMENT", sample(torch.uint8, 7), mask, 256)
