"""Arithmetic, signs, extremes and rounding."""

import cmath
from math import inf, nan

import mpmath
import torch

from ..dtypes import COMPLEXES, FLOATS, INEXACT, INTEGERS, REALS, cast
from ..inputs import sample, special, tensor
from ..scales import largest_input, magnitudes
from ..suite import EVERYWHERE, Call

# Products of two numbers from here cannot overflow in float32.
MODERATE = (-1e18, 1e18)


def declare(suite):
    sums(suite)
    products(suite)
    roots(suite)
    signs(suite)
    extremes(suite)
    replacements(suite)
    rounding(suite)


def triple(dtype):
    return [sample(dtype, *shape, seed=i) for i, shape in enumerate([(3, 7), (7,), (3, 1)])]


def sums(suite):
    floats, integers = sample(torch.float32, 5), sample(torch.int32, 5)
    for name in ("add", "sub"):
        suite.op(name).binary(promotes=name == "add")
        op = suite.op(name, inexact=True, scale=lambda f, call: 3 * largest_input(f, call))
        op.each_dtype(lambda d: Call(*triple(d)[:2], alpha=3))
        op.case(floats, 2.5, alpha=-0.3).case(integers, floats, alpha=0.5)
        op.case(sample(torch.complex64, 5), floats, alpha=1 - 2j)
        op.refuses("UNSUPPORTED_DTYPE", integers, integers, alpha=0.5)
        op.refuses("UNSUPPORTED_DTYPE", floats, floats, alpha=1j)
        suite.op(name).each_dtype(lambda d: Call(sample(d, 37), 1.5 - 2j), COMPLEXES)

    op = suite.op("lerp", inexact=True, scale=largest_input, elementwise=True)
    op.each_dtype(lambda d: Call(*triple(d)[:2], sample(d, 3, 7, domain=(-1, 1), seed=2)))
    op.each_dtype(lambda d: Call(*triple(d)[:2], 0.75), INEXACT)
    ends = tensor([1e20, 1, -3], torch.float32), tensor([1, 1e20, 0.1], torch.float32)
    suite.op("lerp").gives(ends[0], *ends, 0).gives(ends[1], *ends, 1)


def products(suite):
    op = suite.op("mul", inexact=COMPLEXES).binary()
    op.each_dtype(lambda d: Call(sample(d, 37), 0.1), FLOATS)
    op.accuracy(mpmath.fmul, MODERATE, MODERATE, complex_domain=MODERATE)
    op = suite.op("square", inexact=COMPLEXES).unary()
    op.accuracy(lambda z: z * z, MODERATE, complex_domain=MODERATE)
    op = suite.op("addcmul", inexact=True, scale=magnitudes, elementwise=True)
    op.each_dtype(lambda d: Call(*triple(d))).each_dtype(lambda d: Call(*triple(d), value=3))
    op = suite.op("reciprocal", inexact=COMPLEXES).unary()
    op.accuracy(lambda z: 1 / z, complex_domain=EVERYWHERE)


def roots(suite):
    op = suite.op("sqrt", inexact=True).unary(domain=(-1, 9))
    op.accuracy(mpmath.sqrt, (0, inf), complex_domain=EVERYWHERE)
    for dtype in COMPLEXES:
        # Python's root follows C99's Annex G.
        info = torch.finfo(dtype)
        limits = [info.max, -info.max, info.smallest_normal * info.eps]
        values = cast(special(dtype), torch.complex128).tolist()
        values += [complex(re, im) for re in limits for im in limits]
        op.gives(tensor([cmath.sqrt(z) for z in values], dtype), tensor(values, dtype))
    op = suite.op("rsqrt", inexact=True).unary(domain=(-1, 9))
    op.accuracy(lambda z: 1 / mpmath.sqrt(z), (0, inf), complex_domain=EVERYWHERE)


def signs(suite):
    suite.op("neg").unary()
    suite.op("sign").unary()
    suite.op("copysign").binary(promotes=False).case(sample(torch.int32, 9), -0.0)
    op = suite.op("abs", inexact=True, reference=torch.abs).unary(specials=REALS + COMPLEXES)
    op.accuracy(abs, complex_domain=EVERYWHERE)


def extremes(suite):
    zeros = tensor([0.0, -0.0], torch.float32)
    for name, zero in [("maximum", 0.0), ("minimum", -0.0)]:
        # Which zero PyTorch gives depends on the position.
        suite.op(name, signed_zeros=False).binary(promotes=False)
        suite.op(name).gives(tensor([zero] * 2, torch.float32), zeros, zeros.flip(0))
    suite.op("relu", numpy=lambda x: x).unary()

    op = suite.op("clamp", signed_zeros=False)
    op.each_dtype(lambda d: Call(triple(d)[0], min=triple(d)[1], max=triple(d)[2]))
    for bounds in [{"min": 1}, {"max": 2}, {"min": 1, "max": 2.5}, {"min": 3, "max": 1}]:
        op.each_dtype(lambda d: Call(special(d), **bounds), FLOATS + INTEGERS[:5])
    x = sample(torch.float32, 19)
    op.case(x, min=nan).case(x, min=0, max=nan).case(x, min=nan, max=0)
    op.refuses("INVALID_ARGUMENT", x)


def nan_to_num(x, **options):
    if x.dtype not in COMPLEXES:
        return torch.nan_to_num(x, **options)
    return torch.view_as_complex(torch.nan_to_num(torch.view_as_real(x), **options))


def replacements(suite):
    op = suite.op("nanToNum", reference=nan_to_num).unary(specials=REALS + COMPLEXES)
    op.each_dtype(lambda d: Call(special(d), nan=0.1, posinf=-inf, neginf=7.0), INEXACT)


def rounding(suite):
    for name in ("floor", "ceil", "trunc", "round", "frac"):
        suite.op(name).unary()
    op = suite.op("round")
    for decimals in (1, 3, -1, -2):
        op.each_dtype(lambda d: Call(sample(d, 37, domain=(-300, 300)), decimals=decimals), FLOATS)
    huge, integers = tensor([3e38, -inf, 1.5], torch.float32), sample(torch.int32, 5)
    op.gives(huge, huge, decimals=2).gives(huge, huge, decimals=50)
    op.gives(integers, integers, decimals=2).refuses("UNSUPPORTED_DTYPE", integers, decimals=-1)
    op.refuses("INVALID_ARGUMENT", huge, decimals=400)
