"""The error functions, lgamma and GELU."""

import math

import mpmath
import numpy as np
import torch

from ..inputs import sample, tensor


def declare(suite):
    suite.op("erf", inexact=True).unary().accuracy(mpmath.erf, near=[1, -1, 4, 6])
    # The results turn subnormal and vanish near these points.
    suite.op("erfc", inexact=True).unary().accuracy(mpmath.erfc, (-30, 30), near=[9.2, 10, 27])
    lgamma(suite)
    gelu(suite)


def log_gamma(x):
    return mpmath.loggamma(x).real


def negative_zeros():
    """lgamma has a zero on each side of every minimum left of -2."""
    for n in range(2, 12):
        for pole in (-n, -n - 1):
            positive, negative = mpmath.mpf(pole), mpmath.mpf(-n) - 0.6
            for _ in range(70):
                middle = (positive + negative) / 2
                positive, negative = (
                    (middle, negative) if log_gamma(middle) > 0 else (positive, middle)
                )
            yield float(positive)


def lgamma(suite):
    # PyTorch's float64 results are not accurate near the negative zeros.
    op = suite.op("lgamma", inexact=True).unary(domain=(0, 12))
    op.accuracy(log_gamma, near=[0.5, 1, 2, 8]).accuracy(log_gamma, (-200, 0), near=[-1, -3, -64])
    with mpmath.workprec(300):
        for dtype in (np.float32, np.float64):
            zeros = np.array(list(negative_zeros()), dtype)
            x = np.concatenate([zeros + step * np.spacing(zeros) for step in (-1, 0, 1)])
            x = torch.from_numpy(x[x != np.round(x)])
            op.gives(tensor([float(log_gamma(value)) for value in x.tolist()], x.dtype), x)


def exact_gelu(x):
    return x * mpmath.ncdf(x)


def tanh_gelu(x):
    w = mpmath.sqrt(8 / mpmath.pi) * (x + mpmath.mpf("0.044715") * x**3)
    return x / (1 + mpmath.exp(-w))


def gelu(suite):
    def reference(x, approximate="none"):
        """PyTorch's dtypes, with true values: its own cancel in the negative tail."""
        like = torch.nn.functional.gelu(x)
        function = tanh_gelu if approximate == "tanh" else exact_gelu

        def true_value(value):
            if value == 0 or not abs(value) < 100:
                return -0.0 if value < 0 else value
            return math.copysign(function(mpmath.mpf(value)), value)

        with mpmath.workprec(300):
            values = [true_value(value) for value in x.flatten().tolist()]
        return tensor(values, like.dtype).reshape(x.shape)

    op = suite.op("gelu", reference=reference, inexact=True).unary().unary(approximate="tanh")
    op.accuracy(exact_gelu, (-40, 40), near=[-13, -14.2, -37.6, -38.5])
    op.accuracy(tanh_gelu, (-40, 40), near=[-10, -10.7, -21.2, -21.5], approximate="tanh")
    op.refuses("INVALID_ARGUMENT", sample(torch.float32, 3), approximate="sigmoid")
    # Where it does not cancel, PyTorch agrees.
    for approximate in ("none", "tanh"):
        suite.op("gelu", inexact=True).case(
            sample(torch.float32, 40, domain=(-3, 6)), approximate=approximate
        )
