"""Prints the coefficients in src/simd/math/log1p.h and phase.h. Needs mpmath and NumPy.

Each polynomial interpolates at Chebyshev nodes, which is within a fraction of a bit of minimax.
"""

import mpmath as mp
import numpy as np

mp.mp.dps = 60


def log_tail(z):
    """P in log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2)."""
    s = mp.sqrt(z)
    return (2 * mp.atanh(s) / s - 2) / z


def atan_tail(z):
    """P in atan(t) = t + t^3 P(t^2)."""
    t = mp.sqrt(z)
    return (mp.atan(t) / t - 1) / z


for function, largest, dtype, terms in [
    (log_tail, "0.04", np.float32, 3),
    (log_tail, "0.04", np.float64, 8),
    (atan_tail, "0.25", np.float32, 6),
    (atan_tail, "0.25", np.float64, 13),
]:
    ascending = reversed(mp.chebyfit(function, [0, mp.mpf(largest)], terms))
    suffix = "F" if dtype is np.float32 else ""
    print(function.__name__, ", ".join(f"{dtype(c)!s}{suffix}" for c in ascending))
