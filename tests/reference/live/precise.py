"""Wider values, mostly from NumPy's long double, where PyTorch's float64 errs past our bound."""

import mpmath
import numpy as np
import torch

from ..oracle import map_leaves


def in_long_double(function):
    """`function` of arrays, as one of float64 or complex128 tensors."""

    def widen(tensor):
        return tensor.numpy().astype(np.clongdouble if tensor.is_complex() else np.longdouble)

    def precise(*args, **options):
        result = np.asarray(function(*map_leaves(args, torch.Tensor, widen), **options))
        return torch.from_numpy(result.astype(complex if np.iscomplexobj(result) else float))

    return precise


def if_complex(function, otherwise):
    precise = in_long_double(function)
    return lambda *args: (precise if args[0].is_complex() else otherwise)(*args)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def log1p(z):
    """NumPy's complex log1p adds the 1 first."""
    x, y = z.real, z.imag
    result = np.array(np.log(1 + z))
    result.real = np.where(abs(z) < 0.5, np.log1p(x * (2 + x) + y * y) / 2, result.real)
    result.imag = np.arctan2(y, 1 + x)
    return result


def complex_logaddexp(a, b):
    """On PyTorch's branch: that of the operand with the greater real part."""
    greater, lesser = np.where(a.real < b.real, b, a), np.where(a.real < b.real, a, b)
    return greater + log1p(np.exp(lesser - greater))


def complex_power(a, b):
    return np.where(b == 0, 1, np.exp(b * np.log(a)))


@in_long_double
def hann_window(length, periodic=True, dtype=None):
    period, k = length if periodic else length - 1, np.arange(length)
    half_turn = np.arccos(np.longdouble(-1))
    return np.sin(half_turn * np.minimum(k, period - k) / period) ** 2 if length > 1 else k + 1


def _axes(x, dim):
    return None if x.ndim == 0 or dim in (None, []) else tuple(np.ravel(dim))


def variance(power):
    """Counting from one of the values makes equal ones give exactly 0."""

    @in_long_double
    def precise(x, dim=None, keepdim=False, correction=1):
        axes = _axes(x, dim)
        x = x - x.max(axes, keepdims=True) if x.size else x
        parts = (x.real, x.imag) if np.iscomplexobj(x) else (x,)
        return sum(np.var(p, axes, ddof=correction, keepdims=keepdim) for p in parts) ** power

    return precise


@in_long_double
def norm(x, p="fro", dim=None, keepdim=False):
    order = 2 if p == "fro" else np.longdouble(p)
    return np.linalg.vector_norm(x, ord=order, axis=_axes(x, dim), keepdims=keepdim)


def vector_norm(x: np.ndarray, **options: object) -> np.ndarray:
    return norm(x, options.pop("ord", 2), **options)


def lgamma(x):
    """Only mpmath is accurate near the negative zeros."""
    result = torch.lgamma(x)
    near = (x < -2) & (result.abs() < 1)
    with mpmath.workprec(120):
        values = [float(mpmath.log(abs(mpmath.gamma(each)))) for each in x[near].tolist()]
    return result.masked_scatter(near, torch.tensor(values, dtype=x.dtype))


def gelu(x, approximate="none"):
    one = np.longdouble(1)
    pi = np.arccos(-one)
    if approximate == "tanh":
        share = sigmoid(np.sqrt(8 / pi) * (x + np.longdouble("0.044715") * x**3))
    else:
        t = -np.clip(x, -99, 99) / np.sqrt(2 * one)
        rounded = torch.from_numpy(np.asarray(t, float))
        slope = 2 / np.sqrt(pi) * np.exp(-t * t)
        central = torch.erfc(rounded).numpy() - slope * (t - rounded.numpy())
        share = np.where(t < 26, central, torch.special.erfcx(rounded).numpy() * np.exp(-t * t)) / 2
    return np.where(x == -np.inf, -0.0, x * share)
