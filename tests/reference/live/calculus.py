"""Differences, integrals and interpolation."""

import functools
import itertools
import math
from collections.abc import Callable

import mpmath
import numpy as np
import torch
from torch import Tensor

from ..dtypes import ALL, FLOATS, INEXACT, INTEGERS, INTEGRAL, cast, promote, result_type
from ..inputs import as_tensor
from ..oracle import Call, Refusal
from .catalog import Catalog, Unspecified
from .differences import REFUSED
from .draw import Draw
from .ordering import extent_of
from .values import FINITE, FINITE_IF_COMPLEX, MODERATE, magnitudes, unless_complex

NUMBERS = INTEGERS + INEXACT
OF_ANY_SIZE = (*FINITE, magnitudes(12), unless_complex(magnitudes(math.inf)))
# Enough for the difference of any two float64.
EXACT_BITS = 2200


def declare(catalog: Catalog) -> None:
    add = catalog.add
    add("diff", differenced, reference=diff, signed_zeros=False)
    add("gradient", sloped, reference=gradient, ask=numeric, inexact=True, scale=steepest_chords)
    for name, total in {"trapezoid": np.sum, "cumulativeTrapezoid": np.cumsum}.items():
        reference = functools.partial(integral, total)
        add(name, sampled, reference=reference, ask=numeric, inexact=True, scale=areas)
    add("interp", broken_line, reference=interp, ask=numeric, inexact=True, scale=neighbours)


def long_double(x: Tensor) -> np.ndarray:
    if x.dtype in INTEGRAL:
        return x.numpy().astype(np.longdouble)
    if x.is_complex():
        return x.to(torch.complex128).numpy().astype(np.clongdouble)
    return x.double().numpy().astype(np.longdouble)


def rounded(values: np.ndarray, dtype: torch.dtype) -> Tensor:
    """In `dtype`, or in the default one for integers."""
    wide = np.array(values, complex if np.iscomplexobj(values) else float)
    return cast(torch.from_numpy(wide), torch.get_default_dtype() if dtype in INTEGRAL else dtype)


def numeric(call: Call) -> Call | Refusal:
    """Integers are converted to float64 first."""
    if result_type(*call.tensors()) == torch.bool:
        return REFUSED
    if any(t.dtype in INTEGERS and (t.double().abs() > 2**53).any() for t in call.tensors()):
        raise Unspecified
    return call


def differenced(draw: Draw) -> Call:
    x = draw.input(kinds=FINITE_IF_COMPLEX, lowest_rank=1)
    dim = draw.dim(x.ndim)

    def margin() -> Tensor:
        shape = list(x.shape)
        if -x.ndim <= dim < x.ndim:
            shape[dim] = draw.random.randint(0, 3)
        shape = draw.same_shape(shape) if draw.chance(0.8) else []
        return draw.tensor(draw.pick(x.dtype, x.dtype, draw.dtype()), shape, FINITE)

    options = draw.some(0.3, n=draw.between(0, 4), prepend=margin(), append=margin())
    return Call(x, dim=dim, **options)


def diff(x: Tensor, dim: int, n: int = 1, **margins: Tensor) -> Tensor:
    """A margin of rank 0 stands for a slice, as in NumPy."""
    dtype, shape = result_type(x, *margins.values()), list(x.shape)
    shape[dim] = 1
    for name, margin in margins.items():
        margins[name] = cast(margin if margin.ndim else margin.expand(shape), dtype)
    if dtype.is_complex and not widest(cast(x, dtype)).isfinite().all():
        raise Unspecified
    # Each pass rounds to a dtype that PyTorch has no kernel for.
    if dtype == torch.complex32 and n > 1:
        raise Unspecified
    if dtype in INTEGERS:
        wide = {name: cast(margin, torch.int64) for name, margin in margins.items()}
        result = cast(torch.diff(cast(x, torch.int64), n, dim, **wide), dtype)
    else:
        result = torch.diff(cast(x, dtype), n, dim, **margins)
    return x if n == 0 else result


def ascending(draw: Draw, dtype: torch.dtype, count: int) -> Tensor:
    """Distinct in any dtype, for up to 30 of them."""
    steps = draw.numpy.integers(1, 4, count).cumsum()
    if dtype in FLOATS:
        steps = (steps - 20) * draw.pick(0.1, 0.37, 8)
    return cast(torch.from_numpy(steps), dtype)


def sloped(draw: Draw) -> Call:
    order = draw.between(1, 2)
    shape = [min(max(n, 3 - draw.mistake()), 30) for n in draw.shape(1, 3)]
    dims = draw.dims(len(shape), draw.random.randint(min(len(shape), 1), len(shape)))
    options = {"edge_order": order} | draw.some(dim=draw.pick(dims, *dims[:1]))
    dims = np.ravel(options.get("dim", range(len(shape)))).tolist()
    x = draw.tensor(draw.dtype(NUMBERS), shape, draw.pick(MODERATE, OF_ANY_SIZE))
    own = draw.pick(x.dtype if x.dtype in FLOATS else torch.float32, *INTEGERS[:4], *FLOATS)
    sizes = draw.same_shape([extent_of(x, dim) for dim in dims])
    spacing = draw.pick(
        draw.real(), [draw.real() for _ in sizes], [ascending(draw, own, n) for n in sizes] or 2
    )
    return Call(x, **options, **draw.some(0.8, spacing=spacing))


def parabola_slope(xs: list, ys: list, at: mpmath.mpf) -> mpmath.mpf:
    """Of Lagrange's polynomial through three points."""
    return sum(
        ys[i] * (2 * at - xs[i - 1] - xs[i - 2]) / ((xs[i] - xs[i - 1]) * (xs[i] - xs[i - 2]))
        for i in range(3)
    )


def slopes(xs: list, ys: list, order: int, is_even: bool) -> list:
    def slope(i: int) -> mpmath.mpf:
        low, high = max(i - 1, 0), min(i + 1, len(xs) - 1)
        if (is_even and high - low == 2) or (order == 1 and high - low == 1):
            return (ys[high] - ys[low]) / (xs[high] - xs[low])
        first = min(low, len(xs) - 3)
        return parabola_slope(xs[first : first + 3], ys[first : first + 3], xs[i])

    return [slope(i) for i in range(len(xs))]


def steepest(xs: list, ys: list, order: int, is_even: bool) -> list:
    chords = [abs((ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i])) for i in range(len(xs) - 1)]
    if (order == 2 or not is_even) and max(chords) > np.finfo(float).max:
        raise Unspecified
    inner = [0 if is_even else max(pair) for pair in itertools.pairwise(chords)]
    return [max(chords[:2]) * (order - 1), *inner, max(chords[-2:]) * (order - 1)]


def along_lines(
    formula: Callable, x: Tensor, spacing: object = 1, edge_order: int = 1, **where: object
) -> list[Tensor]:
    """PyTorch checks the arguments, and mpmath computes."""
    coordinates = Call(spacing).tensors()
    dims = np.ravel(where.get("dim", range(x.ndim))).tolist()
    checked = Call(x, spacing=spacing, edge_order=edge_order, **where)
    checked.map(Tensor, lambda t: torch.zeros(t.shape)).apply(torch.gradient)
    if x.ndim == 0 or (edge_order == 2 or coordinates) and widest(x).isinf().any():
        raise Unspecified
    number = complex if x.is_complex() else float

    def along(dim: int, gap: object) -> Tensor:
        given = gap.tolist() if coordinates else range(x.shape[dim])
        xs = [mpmath.mpf(each) * (1 if coordinates else gap) for each in given]

        def line(ys: np.ndarray) -> list:
            ys = [mpmath.mpmathify(number(y)) for y in ys]
            return [number(each) for each in formula(xs, ys, edge_order, not coordinates)]

        values = np.apply_along_axis(line, dim, long_double(x))
        return rounded(values, functools.reduce(promote, [t.dtype for t in [x, *coordinates]]))

    with mpmath.workprec(EXACT_BITS):
        return list(map(along, dims, spacing if type(spacing) is list else [spacing] * len(dims)))


gradient = functools.partial(along_lines, slopes)


def steepest_chords(_: Callable, call: Call) -> list[Tensor]:
    return call.apply(functools.partial(along_lines, steepest))


def sampled(draw: Draw) -> Call:
    y = draw.input(NUMBERS, draw.pick(MODERATE, OF_ANY_SIZE), lowest_rank=1)
    dim = draw.dim(y.ndim)
    shape = [n if i == dim % y.ndim or draw.chance() else 1 for i, n in enumerate(y.shape)]
    shape = draw.same_shape(draw.pick(shape, [extent_of(y, dim)]))
    x = draw.tensor(draw.pick(y.dtype, draw.dtype(INTEGERS + FLOATS)), shape, FINITE)
    return Call(y, dim=dim, **draw.pick({}, {"x": x}, {"x": x}, {"dx": draw.real()}))


def integral(
    total: Callable,
    y: Tensor,
    dim: int,
    x: Tensor | None = None,
    dx: float = 1,
    size: Callable = np.positive,
) -> Tensor:
    dtype, heights = y.dtype, np.moveaxis(size(long_double(y)), dim, -1)
    if x is not None:
        dtype, positions = result_type(y, x), long_double(x)
        if x.ndim > 1:
            positions = np.moveaxis(positions[(None,) * (y.ndim - x.ndim)], dim, -1)
        if x.ndim == 0 or (dtype.is_complex and not np.isfinite(heights).all()):
            raise Unspecified
        if x.ndim > y.ndim or positions.shape[-1] != heights.shape[-1]:
            raise ValueError("no position for each sample")
        dx = np.diff(positions)
    terms = size(dx) * (heights[..., 1:] + heights[..., :-1]) / 2
    sizes = np.abs(terms[np.isfinite(terms) & (terms != 0)])
    # An area is rounded to float64's range.
    if ((sizes > np.finfo(float).max) | (sizes < np.finfo(float).tiny)).any():
        raise Unspecified
    result = total(terms, -1)
    return rounded(np.moveaxis(result, -1, dim) if total is np.cumsum else result, dtype)


def areas(function: Callable, call: Call) -> Tensor:
    return call.apply(functools.partial(function, size=np.abs))


def broken_line(draw: Draw) -> Call:
    dtype, count = draw.dtype(INTEGERS[:4] + FLOATS * 2), draw.between(1, 20)
    if dtype not in INTEGERS + FLOATS:
        raise Unspecified
    xp = ascending(draw, dtype, count)
    if count and draw.chance(0.2):
        xp = xp[torch.from_numpy(np.sort(draw.numpy.integers(0, count, count)))]
    fp = draw.tensor(draw.pick(dtype, draw.dtype(ALL)), draw.same_shape([count]), MODERATE)
    x = draw.tensor(dtype, draw.shape(), MODERATE)
    x = draw.pick(x, x, x, xp, draw.short_real())
    options = draw.some(0.3, left=draw.real(), right=draw.real())
    return Call(x, xp, fp, **options, **draw.some(0.2, period=draw.pick(7, 2.5, -12, 360)))


def widest(x: Tensor) -> Tensor:
    return cast(x, torch.complex128 if x.is_complex() else torch.float64)


def interp(x: Tensor | float, xp: Tensor, fp: Tensor, **options: float) -> Tensor:
    dtype = result_type(x, xp, fp)
    x, xp, fp = (widest(as_tensor(operand)) for operand in (x, xp, fp))
    if len(xp) == 0 or xp.shape != fp.shape:
        raise ValueError("no line")
    if "period" in options:
        wrapped = xp % abs(options["period"])
        # NumPy's sort is not stable.
        if len(wrapped.unique()) < len(xp):
            raise Unspecified
        x = torch.where(x.isinf(), math.nan, x)
    values = np.interp(x.numpy(), xp.numpy(), fp.numpy(), **options)
    return rounded(np.where(x.isnan().numpy(), math.nan, values), dtype)


def neighbours(function: Callable, call: Call) -> Tensor:
    """The larger of the two values that each result lies between."""
    x, xp, fp = (long_double(as_tensor(t)) for t in call.args)
    sizes = np.nan_to_num(np.abs(fp), posinf=0)
    if period := abs(call.options.get("period", 0)):
        x, order = x % period, np.argsort(xp % period)
        xp, sizes = (xp % period)[order], sizes[order]
    after = np.searchsorted(xp, x, "right")
    ends = np.take(sizes, [after - 1, after], mode="wrap" if period else "clip")
    return rounded(ends.max(0), torch.float64)
