"""The circular functions, their inverses and polar coordinates."""

import cmath
import math
from fractions import Fraction

import mpmath
import torch

from ..dtypes import cast
from ..inputs import sample, special, tensor
from ..suite import EVERYWHERE

WIDE_FLOATS = (torch.float32, torch.float64)
# Zeros and poles, and the sizes at which the reduction of an angle changes method.
HARD_ANGLES = [math.pi / 2, -math.pi, 29 * math.pi / 2, 2.0**13, -(2.0**22)]
# Of each dtype, the value that lies closest to a multiple of pi / 2.
CLOSEST = {torch.float32: 16367173 * 2.0**72, torch.float64: 6381956970095103 * 2.0**797}


def declare(suite):
    circular(suite)
    inverse(suite)
    suite.op("atan2", inexact=True).binary().accuracy(mpmath.atan2, EVERYWHERE, EVERYWHERE)
    hypot = suite.op("hypot", inexact=True).binary(promotes=False)
    for domain in (EVERYWHERE, (-1e-38, 1e-38)):
        hypot.accuracy(mpmath.hypot, domain, domain)
    angle(suite)
    polar(suite)


@mpmath.workprec(1300)
def hardest_angles(dtype: torch.dtype, step: int) -> list[float]:
    """In every `step`th binade past 2^13, a value that is very close to a multiple of pi / 2."""
    digits = 1 - round(math.log2(torch.finfo(dtype).eps))
    highest = math.frexp(torch.finfo(dtype).max)[1] - digits
    angles = []
    for exponent in range(highest, 13 - digits, -step):
        quarters = Fraction(int(mpmath.ldexp(2 / mpmath.pi, exponent + 200)), 2**200)
        angles.append(math.ldexp(quarters.limit_denominator(2**digits - 1).denominator, exponent))
    return angles


def circular(suite):
    for name in ("sin", "cos", "tan"):
        function = getattr(mpmath, name)
        op = suite.op(name, inexact=True).unary()
        op.accuracy(function, near=HARD_ANGLES, complex_domain=(-800, 800))
        for dtype, closest in CLOSEST.items():
            multiples = [math.pi / 2 * 3**k for k in range(30)]
            hardest = hardest_angles(dtype, 1 if dtype == torch.float32 else 5)
            x = tensor([closest, -2 * closest, *multiples, *hardest], dtype)
            op.gives(tensor([float(function(value)) for value in x.tolist()], dtype), x)

    # Peaks are exactly 1.
    for dtype in WIDE_FLOATS:
        peaks = tensor([1, -1], dtype)
        suite.op("cos").gives(peaks, tensor([0, math.pi], dtype))
        suite.op("sin").gives(peaks, tensor([math.pi / 2, -math.pi / 2], dtype))


def inverse(suite):
    for name, everyday, domain in [
        ("asin", (-1, 1), (-1, 1)),
        ("acos", (-1, 1), (-1, 1)),
        ("atan", (-6, 6), EVERYWHERE),
    ]:
        op = suite.op(name, inexact=True).unary(domain=everyday)
        op.accuracy(getattr(mpmath, name), domain, near=[0.5, 1, -1, -2], complex_domain=EVERYWHERE)
        # The sign of a zero picks the side of a branch cut, as in Python and C99.
        cuts = [(x, zero) for x in (2.0, -2.0, 0.5) for zero in (0.0, -0.0)]
        points = [complex(*pair) for x, zero in cuts for pair in ((x, zero), (zero, x))]
        values = [getattr(cmath, name)(z) for z in points]
        op.gives(tensor(values, torch.complex128), tensor(points, torch.complex128))


def angle(suite):
    op = suite.op("angle", inexact=True).unary().accuracy(mpmath.arg, complex_domain=EVERYWHERE)
    for dtype in (torch.complex64, torch.complex128):
        z = special(dtype)
        phases = [math.atan2(value.imag, value.real) for value in z.tolist()]
        op.gives(tensor(phases, dtype.to_real()), z)


def polar_in_float64(radius, phase):
    z = torch.polar(radius.double(), phase.double())
    return cast(z, torch.complex(radius, phase).dtype)


def polar(suite):
    parts = (torch.float16, *WIDE_FLOATS)
    op = suite.op("polar", reference=polar_in_float64, inexact=True, dtypes=parts)
    op.binary(specials=(), promotes=False)
    for dtype in WIDE_FLOATS:
        op.case(sample(dtype, 64), sample(dtype, 64, domain=(-1e7, 1e7), seed=1))
    op.refuses("UNSUPPORTED_DTYPE", sample(torch.float32, 3), sample(torch.float64, 3))
    for dtype in (torch.int32, torch.bfloat16, torch.complex64):
        op.refuses("UNSUPPORTED_DTYPE", sample(dtype, 3), sample(dtype, 3))
