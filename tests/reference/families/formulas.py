"""Functions that are composed of others, and those on a number's factors and digits."""

import math
from collections.abc import Callable
from math import inf

import mpmath
import numpy as np
import torch

from ..dtypes import FLOATS, INTEGERS, REALS, cast, name_of
from ..inputs import sample, special, tensor
from ..oracle import Call, promoted
from ..suite import Suite

f32, f64 = torch.float32, torch.float64
# One of each width and kind, which keeps the pairs of dtypes few.
SOME = (torch.bool, torch.uint8, torch.int32, torch.int64, torch.uint64, *FLOATS)


def declare(suite: Suite) -> None:
    functions(suite)
    digamma(suite)
    choices(suite)
    digits(suite)
    addcdiv(suite)


def true_values(function: Callable, otherwise: Callable) -> Callable:
    """mpmath's `function` on a float64 tensor, but `otherwise` at 0, poles and infinities."""

    @mpmath.workprec(100)
    def precise(x: torch.Tensor) -> torch.Tensor:
        rough = otherwise(x)
        usual = rough.isfinite() & x.isfinite() & (x != 0)
        values = [float(function(mpmath.mpf(value))) for value in x[usual].tolist()]
        return rough.masked_scatter(usual, tensor(values, f64))

    return precise


def true_logit(x: mpmath.mpf) -> mpmath.mpf:
    return mpmath.log(x / (1 - x))


def logit(x: torch.Tensor, eps: float = -1) -> torch.Tensor:
    return true_values(true_logit, torch.logit)(x.clamp(eps, 1 - eps) if eps >= 0 else x)


def true_i0(x: mpmath.mpf) -> mpmath.mpf:
    return mpmath.besseli(0, x) if abs(x) < 800 else mpmath.inf


def i0(x: torch.Tensor) -> torch.Tensor:
    """PyTorch overflows early, and gives NaN at an infinity."""
    return true_values(true_i0, lambda x: torch.i0(x.clamp(-1, 1)))(x.clamp(-999, 999))


def functions(suite: Suite) -> None:
    sinc = true_values(mpmath.sincpi, lambda x: torch.sinc(x.clamp(-9, 9)) + 0 * x)
    op = suite.op("sinc", inexact=True, dtypes=REALS, precise=sinc, signed_zeros=False)
    op.unary().accuracy(mpmath.sincpi, near=[0.5, 1, -2, 1001])
    op.accuracy(mpmath.sincpi, (512, 8192))
    op = suite.op("logit", inexact=True, precise=logit).unary((-0.2, 1.2))
    op.unary((-0.2, 1.2), eps=2**-7).accuracy(true_logit, (0, 1), near=[0.25, 0.5, 1])
    op = suite.op("erfinv", inexact=True, precise=true_values(mpmath.erfinv, torch.erfinv))
    op.unary((-1.1, 1.1)).accuracy(mpmath.erfinv, (-1, 1), near=[-1, 0.5, 1])
    op = suite.op("i0", inexact=True, precise=i0).unary()
    op.accuracy(true_i0, (-720, 720), near=[12, 20, 91.9, 713.9])
    op.case(tensor([16.856258563233773], f64))  # The roundings of a plain series pile up here.
    op = suite.op("xlogy", inexact=True, dtypes=SOME).binary(other=(-1, 9), specials=FLOATS[2:])
    op.accuracy(lambda x, y: x * mpmath.log(y), (-inf, inf), (0, inf), near=[1])
    suite.op("deg2rad", inexact=True).unary().accuracy(mpmath.radians)
    suite.op("rad2deg", inexact=True).unary().accuracy(mpmath.degrees)


def true_digamma(x: mpmath.mpf) -> mpmath.mpf:
    """mpmath's own takes a step for each pole that it passes."""
    return mpmath.digamma(x) if x > 0 else mpmath.digamma(1 - x) - mpmath.pi * cotpi(x)


def cotpi(x: mpmath.mpf) -> mpmath.mpf:
    return mpmath.cospi(x) / mpmath.sinpi(x)


DIGAMMA = {"inexact": True, "precise": true_values(true_digamma, torch.digamma)}


def reflected_terms(_: Callable, call: Call) -> torch.Tensor:
    """The size of what cancels in `digamma` below zero."""
    x = call.args[0]
    return torch.where(x < 0, 4 + torch.log1p(-x), 0)


def digamma(suite: Suite) -> None:
    op = suite.op("digamma", **DIGAMMA).unary((0, 12), specials=REALS[:-1])
    op.accuracy(true_digamma, (0, inf), near=[1, 1.4616321449683623, 2**60])
    brackets = [(-n - 0.999, -n - 0.001) for n in range(30)]
    zeros = np.float32([mpmath.findroot(true_digamma, ends, "bisect") for ends in brackets])
    op.case(torch.from_numpy(np.stack([zeros + step * np.spacing(zeros) for step in (-1, 0, 1)])))
    op = suite.op("digamma", scale=reflected_terms, elementwise=True, **DIGAMMA)
    op.case(special(f64)).case(tensor(zeros, f64))
    op.case(sample(f64, 99, domain=(-4, 0))).case(sample(f64, 30, domain=(-1e12, 0)))


def choices(suite: Suite) -> None:
    for name in ("fmax", "fmin"):
        suite.op(name, dtypes=SOME, signed_zeros=False).binary(specials=(torch.uint64, f32, f64))
    op = suite.op("heaviside", dtypes=SOME, numpy=lambda x, y: np.where(x == 0, y, x > 0))
    op.binary(specials=(torch.int32, f32))
    for name in ("isposinf", "isneginf"):
        suite.op(name).unary()
    for name in ("fmax", "fmin", "heaviside", "xlogy", "gcd", "lcm", "nextafter", "ldexp"):
        suite.op(name).refuses("UNSUPPORTED_DTYPE", *[sample(torch.complex64, 3)] * 2)


def in_integers(function: Callable) -> Callable:
    """Python's `function`, wrapped. PyTorch takes the magnitude only after a result has wrapped."""

    def reference(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        a, b = torch.broadcast_tensors(*promoted(Call(a, b)).args)
        if a.dtype not in INTEGERS:
            return torch.gcd(a, b)
        values = [
            function(*pair) % 2**64 for pair in zip(a.flatten().tolist(), b.flatten().tolist())
        ]
        return torch.from_numpy(np.array(values, np.uint64).astype(name_of(a.dtype))).view(a.shape)

    return reference


def ldexp(x: torch.Tensor, exponent: torch.Tensor) -> torch.Tensor:
    """In long double, since PyTorch's power overflows on its own."""
    power = np.exp2(exponent.clamp(-9000, 9000).numpy().astype(np.longdouble))
    return torch.from_numpy(np.asarray(x.numpy() * power, float))


def like_a_quotient(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """The dtype and shape of `ldexp`, which in PyTorch vary with the kind of exponent."""
    return torch.div(a, b)


def digits(suite: Suite) -> None:
    for name in ("gcd", "lcm"):
        reference = in_integers(getattr(math, name))
        dtypes = (torch.int8, torch.uint16, torch.int32, torch.uint32, torch.int64, torch.uint64)
        op = suite.op(name, reference=reference, dtypes=dtypes)
        op.binary((-120, 120), specials=(torch.int8, torch.int32, torch.int64, torch.uint64))
        suite.op(name).case(*(sample(torch.int32, 40, domain=(-999, 999), seed=s) for s in (0, 1)))
    suite.op("nextafter", dtypes=FLOATS).binary(specials=(torch.float16, torch.bfloat16, f64))

    op = suite.op("ldexp", reference=like_a_quotient, precise=ldexp, inexact=True, dtypes=SOME)
    op.binary(specials=(f32,)).accuracy(
        lambda x, y: x * 2**y, (-inf, inf), (-2200, 2200), near=[126]
    )
    for dtype, reach in {torch.bfloat16: 270, f32: 290, f64: 2110}.items():
        x = torch.cat([special(dtype), sample(dtype, 9)])[:, None]
        powers = tensor(np.linspace(-reach, reach, 24).round(), torch.int32)
        suite.op("ldexp").gives(cast(ldexp(x.double(), powers.double()), dtype), x, powers)
    suite.op("ldexp", inexact=True).case(sample(f32, 20), sample(f32, 20, seed=1))

    op = suite.op("frexp").each_dtype(lambda dtype: Call(sample(dtype, 3, 7)))
    op.each_dtype(lambda dtype: Call(special(dtype)), FLOATS).case(sample(f32)).case(sample(f32, 0))


def largest_addend(_: Callable, call: Call) -> torch.Tensor:
    x, a, b = call.args
    return torch.maximum(x.abs(), (call.options.get("value", 1) * a / b).abs())


def addcdiv(suite: Suite) -> None:
    def operands(dtype: torch.dtype) -> list[torch.Tensor]:
        return [sample(dtype, 3, 7), sample(dtype, 7, seed=1), sample(dtype, 3, 1, domain=(1, 6))]

    op = suite.op("addcdiv", inexact=True, elementwise=True, scale=largest_addend)
    op.each_dtype(lambda dtype: Call(*operands(dtype)))
    op.each_dtype(lambda dtype: Call(*operands(dtype), value=-0.375))
    # The ratio overflows or underflows, or its product with the value does, but the result fits.
    op.case(*(tensor(row, f32) for row in ([0, 1], [1e30, -3e38], [1e-10, 0.01])), value=2**-20)
    op.case(*(tensor(row, f32) for row in ([0, 0], [1e-30, 1e30], [1e20, 1e20])), value=2.0**70)
    op.case(*(tensor(row, f32) for row in ([-3e38], [2e38], [1])), value=2.5)
