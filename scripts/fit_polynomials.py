"""Prints the polynomial coefficients of src/simd/math. Needs mpmath and NumPy.

    python scripts/fit_polynomials.py [name ...]

Each polynomial interpolates at Chebyshev nodes, which is within a fraction of a bit of minimax.
To add one, define its function under `@fit`.
"""

import sys

import mpmath as mp
import numpy as np

mp.mp.dps = 100
FITS = []


def fit(low, high, weight=None, **terms):
    """Fits the function on [low, high], with as many terms as `float32=` and `float64=` give.

    With a `weight`, it is the error times that function which is kept small, by least squares.
    """

    def register(function):
        interval = [mp.mpf(low), mp.mpf(high)]
        FITS.extend((function, interval, weight, dtype, count) for dtype, count in terms.items())
        return function

    return register


@fit("-0.3467", "0.3467", float32=5, float64=11)
def exp_tail(r):
    """P in exp(r) = 1 + r + r^2 P(r)."""
    return mp.hyp1f1(1, 3, r) / 2


@fit("-0.5", "0.5", float64=6)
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


@fit(0, "0.04", float64=5)
def short_log2(z):
    """P in log2((1 + s) / (1 - s)) = s P(s^2)."""
    return (2 + z * log_tail(z)) / mp.ln2


@fit(0, "0.25", float32=6, float64=13)
def atan_tail(z):
    """P in atan(t) = t + t^3 P(t^2)."""
    t = mp.sqrt(z)
    return (mp.atan(t) / t - 1) / z


@fit(0, "2.4694", weight=lambda z: z / mp.sinc(mp.sqrt(z)), float64=8)
@fit(0, "2.4694", weight=lambda z: z**1.5, float32=4)
def sin_tail(z):
    """P in sin(r) = r + r^3 P(r^2). As rounded, it must reach 1 at pi / 2, or cos(0) will not."""
    return (mp.sinc(mp.sqrt(z)) - 1) / z


@fit(0, "0.25", weight=lambda z: z, float32=5, float64=12)
def asin_tail(z):
    """P in asin(s) = s + s^3 P(s^2)."""
    s = mp.sqrt(z)
    return (mp.asin(s) / s - 1) / z


@fit(0, 1, float32=7, float64=12)
def erf_tail(z):
    """P in erf(x) = x + x P(x^2)."""
    x = mp.sqrt(z)
    return mp.erf(x) / x - 1


@fit(0, 5, weight=lambda t: 4 * mp.erfc(1 + t) ** 0.75, float64=21)
@fit(0, 3, weight=lambda t: 4 * mp.erfc(1 + t) ** 0.75, float32=9)
def erfc_root(t):
    """P in erfc(1 + t) = P(t)^4, to an absolute error."""
    return mp.root(mp.erfc(1 + t), 4)


@fit(-1, "0.858", float64=27)
@fit(-1, "0.667", float32=12)
def normal_tail(t):
    """P in Phi(-a) = exp(P(t) - a^2 / 2) / (2 + 2 a), where t = (a - 3) / (a + 3)."""
    a = 3 * (1 + t) / (1 - t)
    return mp.log(mp.ncdf(-a) * (2 + 2 * a)) + a * a / 2


@fit("-0.6", "0.6", float32=18, float64=37)
def lgamma_divisor(t):
    """P in lgamma(x) = (x - 1) (x - 2) / (x / 2 + 5 / 4 + P(t)), where t = (x - 2) / (x + 2)."""
    x = 2 * (1 + t) / (1 - t) + mp.mpf("1e-40")  # Steps past 0 / 0 at 1 and 2.
    return (x - 1) * (x - 2) / mp.loggamma(x) - x / 2 - 1.25


@fit(0, "0.015625", float32=2, float64=6)
def stirling_tail(z):
    """P in lgamma(x) = (x - 1/2) log(x) - x + log(2 pi) / 2 + P(1 / x^2) / x."""
    if z == 0:
        return mp.mpf(1) / 12
    x = 1 / mp.sqrt(z)
    return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x


@fit("-0.5", "0.5", pairs=26)
def reciprocal_gamma(f):
    """P in 1 / gamma(1 + f) = 1 + f P(f), each coefficient as the sum of two float64."""
    return (mp.rgamma(1 + f) - 1) / f if abs(f) > 1e-40 else +mp.euler


def weighted_fit(function, interval, count, weight):
    low, high = interval
    angles = mp.linspace(0, 1, 8 * count + 1)[1::2]
    nodes = [low + (high - low) * (1 + mp.cospi(angle)) / 2 for angle in angles]
    powers = mp.matrix([[weight(x) * x**k for k in reversed(range(count))] for x in nodes])
    values = mp.matrix([weight(x) * function(x) for x in nodes])
    descending = mp.lu_solve(powers.T * powers, powers.T * values)
    return list(descending), mp.norm(powers * descending - values, mp.inf)


def literal(value, dtype):
    if dtype == "pairs":
        return f"{{{float(value)}, {float(value - float(value))}}}"
    return f"{getattr(np, dtype)(value)!s}{'F' if dtype == 'float32' else ''}"


def main(names):
    for function, interval, weight, dtype, count in FITS:
        if names and function.__name__ not in names:
            continue
        if weight:
            descending, error = weighted_fit(function, interval, count, weight)
        else:
            descending, error = mp.chebyfit(function, interval, count, error=True)
        literals = (literal(c, dtype) for c in reversed(descending))
        print(f"{function.__name__} {dtype}, within {mp.nstr(error, 2)}: {', '.join(literals)}")


if __name__ == "__main__":
    main(sys.argv[1:])
