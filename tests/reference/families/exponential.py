"""Exponentials, logarithms, hyperbolic functions and powers."""

from math import inf, isinf, isnan

import mpmath
import numpy as np
import torch

from ..dtypes import COMPLEXES, INEXACT, INTEGERS, INTEGRAL, REALS, SIGNED
from ..inputs import sample, special, tensor
from ..oracle import Refusal
from ..scales import largest_input
from ..suite import EVERYWHERE, Call

# Where the exponentials of float32 and float64 overflow, turn subnormal and vanish.
EXP_EDGES = [88.7, -87.3, -103.3, 709.8, -708.4, -744.4]
EXP_RANGE = (-800, 800)
LOG_EDGES = [1, 0.75, 1.5, -1]
POSITIVE = (0, inf)


def declare(suite):
    unary_functions(suite)
    logaddexp(suite)
    complex_special_values(suite)
    powers(suite)


def sigmoid(x):
    return 1 / (1 + mpmath.exp(-x))


def unary_functions(suite):
    # Name, true function, domain of the samples, real domain, hard points, complex domain.
    for name, function, everyday, domain, near, plane in [
        ("exp", mpmath.exp, (-6, 6), EXP_RANGE, EXP_EDGES, EXP_RANGE),
        ("exp2", lambda x: 2**x, (-6, 6), (-1100, 1100), [128, -149, 1024, -1074], EXP_RANGE),
        ("expm1", mpmath.expm1, (-6, 6), EXP_RANGE, [0.35, -0.35, 88.7, 709.8], EXP_RANGE),
        ("log", mpmath.log, (0, 9), POSITIVE, LOG_EDGES, EVERYWHERE),
        ("log2", lambda x: mpmath.log(x, 2), (0, 9), POSITIVE, LOG_EDGES, EVERYWHERE),
        ("log10", mpmath.log10, (0, 9), POSITIVE, LOG_EDGES, EVERYWHERE),
        ("sinh", mpmath.sinh, (-6, 6), EXP_RANGE, [0.35, 89.4, -710.4], EXP_RANGE),
        ("cosh", mpmath.cosh, (-6, 6), EXP_RANGE, [0.35, -89.4, 710.4], EXP_RANGE),
        ("tanh", mpmath.tanh, (-6, 6), EXP_RANGE, [0.17, 9, -19], EXP_RANGE),
        ("asinh", mpmath.asinh, (-6, 6), EVERYWHERE, [2.0**60], EVERYWHERE),
        ("acosh", mpmath.acosh, (1, 9), (1, inf), [1, -1, 2.0**60], EVERYWHERE),
        ("atanh", mpmath.atanh, (-1, 1), (-1, 1), [1, -1], EVERYWHERE),
        ("sigmoid", sigmoid, (-6, 6), EXP_RANGE, EXP_EDGES, EXP_RANGE),
        ("silu", lambda x: x * sigmoid(x), (-6, 6), EXP_RANGE, [-92, -108, -715, -751], EXP_RANGE),
    ]:
        op = suite.op(name, inexact=True).unary(domain=everyday)
        op.accuracy(function, domain, near=near, complex_domain=plane)


def logaddexp(suite):
    def true_value(a, b):
        return max(a, b) + mpmath.log1p(mpmath.exp(max(-abs(a - b), -2000)))

    # The result cancels where the two exponentials sum to about 1.
    suite.op("logaddexp", inexact=True, scale=largest_input).binary(promotes=False)
    op = suite.op("logaddexp", inexact=True)
    op.accuracy(true_value, POSITIVE, EVERYWHERE).accuracy(true_value, (0, 1e-30), (-800, 0))


def is_open(name, z):
    """Whether the standard allows either infinity, or its editions disagree."""
    return {
        "sinh": z.real == -inf,
        "asinh": isnan(z.real) and isinf(z.imag),
        "acosh": z.real == 0 and isnan(z.imag),
    }.get(name, False)


def complex_special_values(suite):
    """NumPy calls the C library, which follows C99's Annex G; PyTorch's vector code does not."""
    values = special(torch.complex128)
    # Annex G leaves the sign of a zero open where a part is undefined.
    open_signs = values.real.isnan() & (values.imag == 0) | ~values.imag.isfinite()
    for name in ["exp", "log", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"]:
        with np.errstate(all="ignore"):
            results = torch.from_numpy(getattr(np, name)(values.numpy()))
        compared = torch.tensor([not is_open(name, z) for z in values.tolist()])
        for kept, signed in [(~open_signs, True), (open_signs & compared, False)]:
            op = suite.op(name, inexact=True, signed_zeros=signed, elementwise=True)
            op.gives(results[kept], values[kept])


def powers(suite):
    suite.op("pow", inexact=True, dtypes=REALS, reference=power).binary((0, 3), other=(-2, 3))
    op = suite.op("pow", inexact=True, elementwise=True)
    for base, exponent in [(POSITIVE, (-2, 2)), ((0.5, 2), (-1100, 1100)), ((0, 40), (-30, 30))]:
        op.accuracy(mpmath.power, base, exponent, near=[1, 1.5])
    for exponent in (0, 1, 2, 3, 4, 0.5, -0.5, -1, -2, 1.5):
        op.each_dtype(lambda d: Call(sample(d, 19), exponent), INEXACT[:-1])
        op.gives(torch.pow(special(torch.float64), exponent), special(torch.float64), exponent)
    for dtype in INTEGERS:
        op.case(special(dtype), 2).case(special(dtype), 3).case(special(dtype), 13)
    for dtype in SIGNED:
        op.refuses("INVALID_ARGUMENT", sample(dtype, 3), -1)

    # The error of a complex power grows with |exponent log(input)|, in PyTorch too.
    op = suite.op("pow", inexact=True, ulps=16, elementwise=True)
    op.each_dtype(lambda d: Call(sample(d, 19), sample(d, 19, domain=(-2, 2))), COMPLEXES)
    for exponent in (0, 2, 0.5, -1, 1.5 - 2j):
        op.case(sample(torch.complex128, 19), exponent)
    op.case(sample(torch.float32, 5), 1.5 - 2j).case(2, sample(torch.complex64, 5))
    zero = tensor([0], torch.complex64)
    op = suite.op("pow", inexact=True, signed_zeros=False, elementwise=True)
    op.case(zero, tensor([2, 1 - 1j], torch.complex64)).gives(zero + 1, zero, zero)


def power(base, exponent):
    """torch.pow, except that two bools are refused even when one of them is a scalar."""
    if type(exponent) is int and exponent < 0 and base.dtype in INTEGRAL:
        return Refusal("INVALID_ARGUMENT")
    result = torch.pow(base, exponent)
    if result.dtype == torch.bool:
        raise TypeError
    return result
