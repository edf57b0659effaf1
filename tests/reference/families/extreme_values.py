"""Formulas of several steps, ranges and histograms where a step would leave the range or round.

The results come from exact arithmetic, since PyTorch shares many of these faults.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import torch

from ..inputs import tensor
from ..suite import Suite

F32, F64, I64 = torch.float32, torch.float64, torch.int64


def exactly(formula: Callable[..., Fraction], *operands: torch.Tensor) -> torch.Tensor:
    rows = zip(*(operand.tolist() for operand in operands))
    return tensor([float(formula(*map(Fraction, row))) for row in rows], operands[0].dtype)


def columns(rows: list[tuple[float, ...]], dtype: torch.dtype) -> list[torch.Tensor]:
    return [tensor(list(column), dtype) for column in zip(*rows)]


def formulas(suite: Suite, dtype: torch.dtype) -> None:
    top = torch.finfo(dtype).max
    large, small = top**0.6, top**-0.6

    lerp = suite.op("lerp", inexact=True)
    rows = [(-top, top, weight) for weight in (0, 0.25, 0.5, 0.875, 1)]
    operands = columns([*rows, (1, 3, 0.5), (-0.75 * top, -0.25 * top, 3)], dtype)
    between = exactly(lambda a, b, weight: a + weight * (b - a), *operands)
    lerp.gives(between, *operands)
    start, end, weight = operands
    twice = [torch.complex(x, 0 - x) for x in (between, start, end)]
    lerp.gives(*twice, torch.complex(weight, 0 * weight))
    inf = math.inf
    rows = [(inf, 1, inf, 0.75), (inf, inf, 1, 0.25), (1, 1, inf, 0), (1, -inf, 1, 1)]
    lerp.gives(*columns([*rows, (inf, inf, inf, 0.5), (math.nan, inf, -inf, 0.5)], dtype))

    rows = [(0, large, small), (0, small, large), (1, 0, large), (2, 3, 4)]
    for value in (large, small):
        factor = Fraction(tensor(value, dtype).item())
        operands = columns(rows, dtype)
        result = exactly(lambda term, a, b: term + factor * a * b, *operands)
        suite.op("addcmul", inexact=True).gives(result, *operands, value=float(factor))
    x, y = columns([(-top, 0.75 * top), (1, 2)], dtype)
    result = exactly(lambda a, b: a + 2 * b, x, y)
    suite.op("addcmul", inexact=True).gives(result, x, y, tensor([2, 2], dtype))
    suite.op("add", inexact=True).gives(result, x, y, alpha=2)
    suite.op("sub", inexact=True).gives(result, x, -y, alpha=2)

    close = suite.op("isclose")
    x, y = columns([(top, -top), (top, -top / 4), (math.inf, top)], dtype)
    close.gives(tensor([True, False, False], torch.bool), x, y, rtol=2.5)
    z = torch.complex(*columns([(top, top), (top, top / 2), (top, top * (1 - 1e-6))], dtype))
    close.gives(tensor([True, False, True], torch.bool), z, z[0])


def close_integers(suite: Suite) -> None:
    close = suite.op("isclose")
    for dtype, base in [(torch.int32, 2**30), (I64, -(2**62)), (torch.uint64, 2**64 - 9)]:
        x, y = tensor([base, base + 1, base + 3], dtype), tensor([base + 1] * 3, dtype)
        close.gives(tensor([False, True, False], torch.bool), x, y, rtol=0, atol=0)
        close.gives(tensor([True, True, False], torch.bool), x, y, rtol=0, atol=1)
    ends = tensor([2**63 - 1, -(2**63)], I64)
    close.gives(tensor([False, False], torch.bool), ends, ends.flip(0), atol=5)


def spaced(start: float, end: float, steps: int) -> list[Fraction]:
    step = (Fraction(end) - Fraction(start)) / max(steps - 1, 1)
    return [Fraction(start) + i * step for i in range(steps)]


def ranges(suite: Suite) -> None:
    linspace, arange = suite.op("linspace"), suite.op("arange")
    huge, least = 1.5 * 2.0**1023, 2.0**-1074
    for ends in [(-huge, huge, 2), (huge, -huge, 9), (0.0, 3 * least, 12), (-huge, huge, 1)]:
        values = tensor([float(x) for x in spaced(*ends)], F64)
        linspace.gives(values, *ends, dtype=F64)
    imag = tensor([-huge, 0, huge], F64)
    turned = torch.complex(torch.ones_like(imag), imag)
    linspace.gives(turned, complex(1, -huge), complex(1, huge), 3, dtype=torch.complex128)
    for dtype, *ends in [
        (torch.int32, 0, 2, 99),
        (torch.int8, -100, 27, 50),
        (torch.int8, 7, -5, 197),
        (torch.int16, -3, -40, 8),
        (I64, 2**62 + 1, 2**62 + 8, 5),
        (I64, 2**62 + 1, 0, 1),
        (I64, 2**63 - 1, -(2**63), 12),
        (torch.uint64, 2**64 - 1, 3, 7),
    ]:
        values = tensor([math.trunc(x) for x in spaced(*ends)], dtype)
        linspace.gives(values, *ends, dtype=dtype)

    values = tensor([float(x) for x in spaced(-huge, huge, 9)[:-1]], F64)
    arange.gives(values, -huge, huge, huge / 4, dtype=F64)
    arange.gives(tensor([0], F64), 0.0, 1e-300, 1e300, dtype=F64)
    arange.refuses("INVALID_ARGUMENT", 0.0, 1e-300, -1e300)
    for ends in [(0, 2**62 + 1, 2**61), (2**63 - 1, -(2**62) - 2, -(2**62))]:
        arange.gives(tensor(list(range(*ends)), I64), *ends)


def counted(x: torch.Tensor, bins: int, low: float, high: float) -> torch.Tensor:
    width = (Fraction(high) - Fraction(low)) / bins
    counts = [0] * bins
    for value in x.tolist():
        if low <= value <= high:
            counts[min((Fraction(value) - Fraction(low)) // width, bins - 1)] += 1
    return tensor(counts, x.dtype)


def histograms(suite: Suite) -> None:
    histc = suite.op("histc")
    histc.gives(tensor([1, 0, 0, 1], F32), tensor([3e38, -2e38], F32), bins=4)
    for dtype in (F32, F64):
        info = torch.finfo(dtype)
        least = info.smallest_normal * info.eps
        for values, bins in [
            ([-info.max, -1, -least, 0, 1, 0.6 * info.max, info.max], 4),
            ([0, 0.3 * info.max, 0.9 * info.max], 50),
            ([0, least, 2 * least, 7 * least], 5),
            ([1 / info.eps + i for i in range(40)], 13),
        ]:
            x = tensor(values, dtype)
            histc.gives(counted(x, bins, x.min().item(), x.max().item()), x, bins=bins)
        histc.gives(tensor([0, 0, 2, 0, 0], dtype), tensor([1e30, 1e30], dtype), bins=5)
    tenths = tensor([i / 10 for i in range(11)], F32)
    for bins, low, high in [(10, 0, 1), (4, -1e39, 1e39), (3, 0.5, 0.5 + 1e-12)]:
        histc.gives(counted(tenths, bins, low, high), tenths, bins=bins, min=low, max=high)
    histc.gives(tensor([2], F32), tenths, bins=1, min=0, max=0.1)

    weights = tensor([1] + [2.0**-54] * 400, F64)
    total = tensor([math.fsum(weights.tolist())], F64)
    bincount = suite.op("bincount", skip=("out",))
    bincount.gives(total, torch.zeros(401, dtype=I64), weights=weights)
    top = torch.finfo(F64).max
    weights = tensor([top, top, -top, top, top], F64)
    bincount.gives(tensor([top, math.inf], F64), tensor([0, 0, 0, 1, 1], I64), weights=weights)


def declare(suite: Suite) -> None:
    for dtype in (F32, F64):
        formulas(suite, dtype)
    close_integers(suite)
    ranges(suite)
    histograms(suite)
