"""Prints the polynomial coefficients of src/simd/math. Needs mpmath and NumPy.

    python scripts/fit_polynomials.py [name ...]

Each polynomial interpolates at Chebyshev nodes, which is within a fraction of a bit of minimax.
To add one, define its function under `@fit`.
"""

import sys

import mpmath as mp
import numpy as np

mp.mp.dps = 60
FITS = []


def fit(low, high, **terms):
    """Fits the function on [low, high], with as many terms as `float32=` and `float64=` give."""

    def register(function):
        interval = [mp.mpf(low), mp.mpf(high)]
        FITS.extend((function, interval, dtype, count) for dtype, count in terms.items())
        return function

    return register


@fit("-0.3467", "0.3467", float32=5, float64=11)
def exp_tail(r):
    """P in exp(r) = 1 + r + r^2 P(r)."""
    return mp.hyp1f1(1, 3, r) / 2


@fit("-0.5", "0.5", float64=7)
def short_exp2(r):
    """P in 2^r = 1 + r P(r)."""
    return mp.ln2 * mp.hyp1f1(1, 2, r * mp.ln2)


@fit(0, "0.04", float32=3, float64=8)
def log_tail(z):
    """P in log((1 + s) / (1 - s)) = 2 s + s^3 P(s^2)."""
    s = mp.sqrt(z)
    return (2 * mp.atanh(s) / s - 2) / z


@fit(0, "0.04", float64=9)
def long_log_tail(z):
    """P in log((1 + s) / (1 - s)) = 2 s + 2/3 s^3 + s^5 P(s^2)."""
    return (log_tail(z) - mp.mpf(2) / 3) / z


@fit(0, "0.04", float64=6)
def short_log2(z):
    """P in log2((1 + s) / (1 - s)) = s P(s^2)."""
    return (2 + z * log_tail(z)) / mp.ln2


@fit(0, "0.25", float32=6, float64=13)
def atan_tail(z):
    """P in atan(t) = t + t^3 P(t^2)."""
    t = mp.sqrt(z)
    return (mp.atan(t) / t - 1) / z


def main(names):
    for function, interval, dtype, count in FITS:
        if names and function.__name__ not in names:
            continue
        descending, error = mp.chebyfit(function, interval, count, error=True)
        suffix = "F" if dtype == "float32" else ""
        literals = (f"{getattr(np, dtype)(c)!s}{suffix}" for c in reversed(descending))
        print(f"{function.__name__} {dtype}, within {mp.nstr(error, 2)}: {', '.join(literals)}")


if __name__ == "__main__":
    main(sys.argv[1:])
