"""Points over a function's whole domain, with its true values from mpmath."""

import mpmath
import numpy as np
import torch

from .dtypes import COMPLEXES, cast, ulp
from .inputs import generator, tensor

# Complex formulas cancel across the whole exponent range of float64.
REAL_BITS, COMPLEX_BITS = 300, 2400
REAL_POINTS, COMPLEX_POINTS = 384, 192


def _candidates(random, dtype, domain, near, count):
    """Equal shares of every binade, of everyday sizes and of the approach to each `near` point."""
    info = torch.finfo(dtype)
    low, high = max(domain[0], -info.max), min(domain[1], info.max)
    signs = random.choice([-1.0, 1.0], (3, count))
    lowest = np.log2(info.smallest_normal * info.eps)
    binades = signs[0] * 2 ** random.uniform(lowest, np.log2(max(-low, high)), count)
    moderate = signs[1] * 2 ** random.uniform(-12, 10, count)
    everyday = random.uniform(max(low, -8), min(high, max(low, 0) + 8), count)
    centres = random.choice([0.0, *near], count)
    distances = 2 ** random.uniform(np.log2(info.eps), 0, count) * np.maximum(abs(centres), 1)
    values = np.stack([binades, moderate, everyday, centres + signs[2] * distances], 1).ravel()
    return values[(low <= values) & (values <= high)][:count]


def _operand(dtype, domain, near, seed):
    random = generator("accuracy", seed)
    if dtype not in COMPLEXES:
        return tensor(_candidates(random, dtype, domain, near, REAL_POINTS), dtype)
    real, imag = (
        _candidates(random, dtype.to_real(), domain, centres, COMPLEX_POINTS)
        for centres in (near, ())
    )
    return tensor(real + 1j * random.permutation(imag), dtype)


def _true_value(function, point):
    """None at a pole, outside the real domain, and where a zero's sign would pick the branch."""
    if any(isinstance(x, complex) and 0 in (x.real, x.imag) or x == 0 for x in point):
        return None
    try:
        value = function(*map(mpmath.mpmathify, point))
    except (ValueError, ZeroDivisionError):
        return None
    if isinstance(point[0], complex):
        return value
    return value.real if value.imag == 0 else None


def _residuals(values, rounded):
    """True value minus rounded value, in ULP of the rounded value's magnitude."""
    wide = cast(rounded, torch.complex128).numpy()
    spacings = ulp(np.abs(wide), rounded.dtype.to_real()).tolist()
    return [
        complex((value - mpmath.mpc(nearest)) / spacing) if np.isfinite(nearest) else 0j
        for value, nearest, spacing in zip(values, wide.tolist(), spacings)
    ]


def measure(function, dtype, domains, near):
    """Returns the operands, the rounded true values, and what the rounding left over."""
    operands = [_operand(dtype, domain, near, seed) for seed, domain in enumerate(domains)]
    with mpmath.workprec(COMPLEX_BITS if dtype in COMPLEXES else REAL_BITS):
        points = list(zip(*(operand.tolist() for operand in operands)))
        values = [_true_value(function, point) for point in points]
        # Once one part of a complex number overflows, no standard defines the other.
        limit = torch.finfo(dtype).max if dtype in COMPLEXES else mpmath.inf
        kept = [i for i, value in enumerate(values) if value is not None and abs(value) <= limit]
        values = [values[i] for i in kept]
        is_complex = any(isinstance(value, mpmath.mpc) for value in values)
        rounded = tensor([complex(v) for v in values], dtype if is_complex else dtype.to_real())
        residuals = np.round(np.array(_residuals(values, rounded)) * 64) / 64
    residual = tensor(residuals, torch.complex32 if is_complex else torch.float16)
    return [operand[kept] for operand in operands], rounded, residual
