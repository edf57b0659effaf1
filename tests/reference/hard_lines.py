"""True reductions and scans of huge, tiny, mixed, infinite and long lines, from mpmath.

`python -m tests.reference.hard_lines` writes what tests/js/operators/hard-lines.test.js reads. A
line is a few runs, each a short pattern that repeats, so a million elements take a few bytes.
"""

import gzip
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf, nan
from pathlib import Path

import mpmath
import numpy as np
from mpmath import mp, mpc, mpf

FIXTURE = Path(__file__).resolve().parent.parent / "fixtures" / "hard-lines" / "lines.json.gz"
# Enough to add any two float64 values exactly. Powers and logarithms need far fewer.
EXACT_BITS, FUNCTION_BITS = 2400, 200
LONG = 100_003
# Longer lines are not multiplied, and get fewer norms.
SHORT = 5000
ORDERS = (1, 2, 3, 0.5, 0.25, 40, 1000.5, -1, -2.5, inf, -inf)

Number = mpf | mpc
Runs = list[tuple[list[complex], int]]
# Each distinct element, and how often it occurs.
Terms = list[tuple[Number, int]]


@dataclass(frozen=True)
class Format:
    real: type[np.floating]
    complex_name: str

    @property
    def info(self) -> np.finfo:
        return np.finfo(self.real)

    def rounded(self, value: float) -> float:
        with np.errstate(over="ignore"):
            return float(self.real(value))

    def ulp(self, size: mpf) -> mpf:
        exponent = max(mpmath.frexp(size)[1] - 1, self.info.minexp) if size else self.info.minexp
        return mpmath.ldexp(1, exponent - self.info.nmant)


@dataclass(frozen=True)
class Truth:
    """A result, and its bound from docs/accuracy.md: `ulps` of it or of `scale`, if that is more."""

    value: Number
    ulps: float = 4
    scale: mpf = mp.zero


def real_lines(form: Format) -> dict[str, Runs]:
    top, least, eps = map(float, (form.info.max, form.info.smallest_subnormal, form.info.eps))
    large, small = top**0.6, top**-0.6
    dice = random.Random(1)
    noise = [dice.uniform(-1, 1) for _ in range(37)]
    spread = [dice.choice([-1, 1]) * top ** dice.uniform(-1, 0.99) for _ in range(23)]
    return {
        "squares overflow": [([3 * large, 4 * large], 1)],
        "squares underflow": [([3 * small, 4 * small], 1)],
        "the sum of squares overflows": [([x * top**0.5 for x in noise], 9)],
        "squares are subnormal": [([x * (50 * least) ** 0.5 for x in noise], 9)],
        "three near the top": [([0.9 * top, 0.8 * top, -0.95 * top], 1)],
        "many near the top": [([0.9 * top, 0.7 * top], 150)],
        "up past the top and back": [([0.6 * top], 20), ([-0.6 * top], 19)],
        "both ends of the range": [([top], 1), ([-top], 4)],
        "equal and huge": [([0.3 * top], 11)],
        "subnormal": [([least, 3 * least, -2 * least, 7 * least], 100)],
        "zeros": [([0], 19)],
        "every size": [(spread, 3)],
        "large and small in turn": [([large, small], 41)],
        "large, then small": [([large], 9), ([small], 9)],
        "small, then large": [([small * 1.1], 9), ([large], 9)],
        "a product that dips": [([1.3 * least**0.5, 1.7 * least**0.5, top**0.9], 1)],
        "zero after overflow": [([large], 5), ([0, 2], 1)],
        "overflow beside an infinity": [([top], 17), ([-inf, 1], 1)],
        "an infinity": [(noise, 1), ([inf], 1)],
        "both infinities": [([1, inf, -inf, 2], 5)],
        "NaN": [([large, 1], 9), ([nan, 1], 1)],
        "half ulps after a one": [([1], 1), ([0.49 * eps], 14)],
        "many half ulps after a one": [([1], 1), ([0.49 * eps], 1500)],
        "eighths of an ulp after a one": [([1], 1), ([0.12 * eps], 4000)],
        "an outlier first": [([1000.1], 1), ([0.1], 700)],
        "one ulp apart": [([1.9], 300), ([1.9 + eps], 1), ([1.9], 6)],
        "far from zero": [([1 / eps**0.5 + x for x in noise], 30)],
        "one likely class": [([0], 1), ([-11.9], 1000)],
        "a million tenths": [([0.1], 10**6)],
        "long noise": [(noise, LONG // 10)],
        "long, after an outlier": [([1], 1), ([0.3 * eps], 2 * LONG)],
        "long and huge": [([0.7 * top, 0.1 * top], LONG)],
        "long and tiny": [([small, -3 * small], LONG)],
    }


def complex_lines(form: Format) -> dict[str, Runs]:
    top, least, eps = map(float, (form.info.max, form.info.smallest_subnormal, form.info.eps))
    large, small = top**0.6, top**-0.6
    return {
        "squares overflow": [([(3 + 4j) * large, 12j * large], 1)],
        "squares underflow": [([(3 + 4j) * small, 12 * small], 1)],
        "parts far apart": [([complex(large, small), complex(-2 * large, 3 * small)], 10)],
        "moduli overflow": [([(0.9 + 0.8j) * top], 3), ([(-0.9 - 0.85j) * top], 2)],
        "subnormal": [([(1 + 1j) * least, (2 - 1j) * least], 400)],
        "large, then small": [([(1 + 2j) * large], 9), ([(0.4 - 0.3j) * small], 9)],
        "half ulps after a one": [([1 - 1j], 1), ([(0.49 - 0.49j) * eps], 1500)],
        "long": [([0.1 + 0.7j, 0.3 - 0.1j], LONG)],
    }


def terms_of(runs: Runs, length: int) -> Terms:
    """Of the first `length` elements."""
    counts: Counter[complex] = Counter()
    for pattern, repeats in runs:
        taken = min(length, len(pattern) * repeats)
        for i, value in enumerate(pattern):
            counts[value] += len(range(i, taken, len(pattern)))
        length -= taken
    return [(mpmath.mpmathify(value), count) for value, count in counts.items() if count]


def total(terms: Terms, function: Callable[[Number], Number] = lambda x: x) -> Number:
    return sum((function(x) * count for x, count in terms), mp.zero)


def size(terms: Terms) -> int:
    return sum(count for _, count in terms)


def summed(terms: Terms, divisor: int = 1) -> Truth:
    return Truth(total(terms) / divisor, scale=total(terms, abs) / divisor)


def multiplied(terms: Terms) -> Truth:
    return Truth(mpmath.fprod(x**count for x, count in terms), ulps=size(terms))


def variance(terms: Terms) -> mpf:
    mean = total(terms) / size(terms)
    return total(terms, lambda x: abs(x - mean) ** 2) / (size(terms) - 1)


def norm(terms: Terms, p: float) -> mpf:
    sizes = [abs(x) for x, _ in terms]
    if any(map(mpmath.isnan, sizes)):
        return mp.nan
    if abs(p) == inf or (p < 0 and min(sizes) == 0):
        return max(sizes) if p > 0 else min(sizes)
    with mpmath.workprec(FUNCTION_BITS):
        return total(terms, lambda x: abs(x) ** p) ** (1 / mpf(p))


def exponentials(terms: Terms, ends: dict[int, mpf]) -> Iterator[tuple[str, int | None, Truth]]:
    greatest, largest = max(x for x, _ in terms), max(abs(x) for x, _ in terms)
    with mpmath.workprec(FUNCTION_BITS):
        log_sum = mpmath.log(total(terms, lambda x: mpmath.exp(max(x - greatest, -10_000))))
    yield "logsumexp", None, Truth(greatest + log_sum, scale=largest)
    for position, x in ends.items():
        yield "logSoftmax", position, Truth(x - greatest - log_sum, scale=largest)
        if greatest - x <= 12:
            yield "softmax", position, Truth(mpmath.exp(x - greatest - log_sum), ulps=12)


def checks(runs: Runs, form: Format) -> Iterator[tuple[str, dict, int | None, Truth]]:
    """An operator, its options, the position in its result if that is a line, and what is there."""
    length = sum(len(pattern) * repeats for pattern, repeats in runs)
    terms = terms_of(runs, length)
    is_wide, is_real = form.real is np.float64, isinstance(terms[0][0], mpf)

    yield "sum", {}, None, summed(terms)
    yield "mean", {}, None, summed(terms, length)
    yield "var", {}, None, Truth(variance(terms), 16 if is_wide else 4)
    yield "std", {}, None, Truth(mpmath.sqrt(variance(terms)), 16 if is_wide else 4)
    for p in ORDERS if length <= SHORT else ORDERS[: 3 if length < 3 * LONG else 2]:
        ulps = 4 / min(abs(p), 1) if is_wide else 4
        yield "norm", {"p": str(p).replace("inf", "Infinity")}, None, Truth(norm(terms, p), ulps)
    for end in sorted({1, 2, length // 3 + 1, length // 2, length - 1, length}):
        yield "cumsum", {}, end - 1, summed(terms_of(runs, end))
        if length <= SHORT:
            yield "cumprod", {}, end - 1, multiplied(terms_of(runs, end))
    if length <= SHORT:
        yield "prod", {}, None, multiplied(terms)
    if is_real and length <= SHORT:
        yield "nansum", {}, None, summed([term for term in terms if not mpmath.isnan(term[0])])
    if is_real and all(mpmath.isfinite(x) for x, _ in terms):
        ends = {0: mpf(runs[0][0][0]), length - 1: mpf(runs[-1][0][-1])}
        for name, position, truth in exponentials(terms, ends):
            yield name, {}, position, truth


def text(value: float) -> str:
    """As JavaScript's `Number` reads it, since JSON lacks NaN and the infinities."""
    return json.dumps(value)


def parts_of(value: complex | Number) -> list:
    return [value.real, value.imag] if isinstance(value, complex | mpc) else [value]


def encoded(truth: Truth, form: Format) -> dict | None:
    """Each part's nearest value and what that leaves over, and the error allowed, in ULP."""
    parts = parts_of(truth.value)
    nearest = [form.rounded(float(part)) for part in parts]
    if not np.isfinite(nearest).all():
        # Once one part of a complex number overflows, no standard defines the other.
        return {"nearest": [text(nearest[0])]} if len(parts) == 1 else None
    ulp = form.ulp(max(abs(truth.value), truth.scale))
    return {
        "nearest": list(map(text, nearest)),
        "residual": [round(float((part - x) / ulp), 2) for part, x in zip(parts, nearest)],
        "ulp": float(ulp),
        "ulps": truth.ulps,
    }


def described(name: str, runs: Runs, form: Format, is_complex: bool) -> dict:
    def element(x: complex) -> complex:
        real, imag = form.rounded(x.real), form.rounded(x.imag)
        return complex(real, imag) if is_complex else real

    runs = [(list(map(element, pattern)), repeats) for pattern, repeats in runs]
    calls: dict[str, dict] = {}
    for operator, options, position, truth in checks(runs, form):
        if expected := encoded(truth, form):
            call = {"operator": operator, **options, "expected": []}
            call = calls.setdefault(f"{operator}{options}", call)
            call["expected"].append(expected if position is None else expected | {"at": position})
    return {
        "name": name,
        "dtype": form.complex_name if is_complex else form.real.__name__,
        "runs": [([text(p) for x in pattern for p in parts_of(x)], n) for pattern, n in runs],
        "calls": list(calls.values()),
    }


def main() -> None:
    mp.prec = EXACT_BITS
    lines = [
        described(name, runs, form, make is complex_lines)
        for form in (Format(np.float32, "complex64"), Format(np.float64, "complex128"))
        for make in (real_lines, complex_lines)
        for name, runs in make(form).items()
    ]
    FIXTURE.parent.mkdir(exist_ok=True)
    FIXTURE.write_bytes(gzip.compress(json.dumps(lines, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    main()
