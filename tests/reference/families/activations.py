"""Activation functions, whose true values come from mpmath: PyTorch's cancel or overflow in the tails."""

import math
from collections.abc import Callable

import mpmath
import torch
from torch import Tensor
from torch.nn import functional

from ..dtypes import FLOATS, INTEGERS, SIGNED
from ..inputs import sample, tensor
from ..suite import Suite

Number = mpmath.mpf


def exponential_unit(x: Number, alpha: float = 1, width: float = 1) -> Number:
    return x if x > 0 else alpha * mpmath.expm1(x / width)


def selu(x: Number) -> Number:
    scale, alpha = Number("1.0507009873554804934193"), Number("1.6732632423543772848170")
    return scale * exponential_unit(x, alpha)


def softplus(x: Number, beta: float = 1, threshold: float = 20) -> Number:
    return x if x * beta > threshold else mpmath.log1p(mpmath.exp(x * beta)) / beta


def hardsigmoid(x: Number) -> Number:
    return min(max(x + 3, 0), 6) / Number(6)


# The function, its options to try, and its limit at -infinity where the formula gives none.
CURVES: dict[str, tuple[Callable, list[dict[str, float]], float | None]] = {
    "leakyRelu": (
        lambda x, negative_slope=0.01: x if x > 0 else x * negative_slope,
        [{"negative_slope": 0.2}],
        None,
    ),
    "hardsigmoid": (hardsigmoid, [], None),
    "hardswish": (lambda x: x * hardsigmoid(x), [], -0.0),
    "elu": (exponential_unit, [{"alpha": 0.3}], None),
    "selu": (selu, [], None),
    "celu": (lambda x, alpha=1: exponential_unit(x, alpha, alpha), [{"alpha": 0.3}], None),
    "softplus": (softplus, [{"beta": 2.0, "threshold": 5.0}], None),
    "logsigmoid": (lambda x: -softplus(-x, threshold=1e4), [], None),
    "mish": (lambda x: x * mpmath.tanh(softplus(x, threshold=1e4)), [], -0.0),
}


def true_values(curve: Callable, limit: float | None) -> Callable:
    def value_at(x: float, options: dict[str, float]) -> float:
        if math.isnan(x) or (x == -math.inf and limit is not None):
            return x if math.isnan(x) else limit
        return float(curve(Number(x), **options))

    def precise(x: Tensor, **options: float) -> Tensor:
        with mpmath.workprec(120):
            values = [value_at(each, options) for each in x.flatten().tolist()]
        return tensor(values, x.dtype).reshape(x.shape)

    return precise


def softsign(x: Number) -> Number:
    return mpmath.sign(x) if mpmath.isinf(x) else x / (1 + abs(x))


def declare(suite: Suite) -> None:
    traits = {"inexact": True, "signed_zeros": False}
    for name, (curve, choices, limit) in CURVES.items():
        op = suite.op(name, precise=true_values(curve, limit), dtypes=FLOATS, **traits)
        for options in [{}, *choices]:
            op.unary(**options)
            op.accuracy(lambda x, f=curve, o=options: f(x, **o), near=[-3, 3, -90, -710], **options)
            # Where nothing cancels, PyTorch agrees.
            suite.op(name, **traits).case(sample(torch.float32, 40, domain=(-2, 8)), **options)
        op.refuses("UNSUPPORTED_DTYPE", sample(torch.int32, 3))

    precise = true_values(softsign, None)
    suite.op("softsign", precise=precise, dtypes=FLOATS, **traits).unary().accuracy(softsign)
    suite.op("softsign", **traits).case(sample(torch.int32, 9))
    suite.op(
        "relu6",
        reference=lambda x: x.clamp(0, 6),
        numpy=lambda x: x.clip(0, 6),
        dtypes=FLOATS + INTEGERS,
    ).unary((-9, 9))
    hardtanh = suite.op("hardtanh", reference=functional.hardtanh, dtypes=FLOATS + SIGNED)
    hardtanh.unary().unary(min_val=-2, max_val=3)
    x = sample(torch.float32, 9)
    hardtanh.case(x, min_val=-0.3, max_val=0.1).refuses("INVALID_ARGUMENT", x, min_val=2)
    suite.op("celu").refuses("INVALID_ARGUMENT", x, alpha=0)
    suite.op("softplus", precise=true_values(softplus, None), **traits).case(x * 15, beta=0.7)
