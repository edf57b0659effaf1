"""Statistics, binning, order and membership."""

import functools
import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
import torch
from torch import Tensor

from ..dtypes import (
    ALL,
    FLOATS,
    INEXACT,
    INTEGERS,
    INTEGRAL,
    REALS,
    cast,
    name_of,
    result_type,
    ulp,
)
from ..families.sorting import INTERPOLATIONS
from ..inputs import as_tensor
from ..oracle import Call, Refusal
from ..scales import largest_input, magnitudes
from . import precise, values
from .calculus import NUMBERS, OF_ANY_SIZE, ascending, long_double, numeric, rounded
from .catalog import Catalog, Unspecified
from .differences import REFUSED, converted_first, only
from .draw import Draw
from .ordering import FRACTIONS, extent_of
from .reductions import over, spread_ulps, typed
from .values import ANY, EVERYDAY, FINITE, MODERATE, TIES, uniform


@functools.cache
def not_a_number(dtype: torch.dtype) -> Tensor:
    return torch.tensor([math.nan if dtype in FLOATS else 0], dtype=dtype)


def far_from_zero(random: np.random.Generator, dtype: torch.dtype, count: int) -> Tensor:
    """Neighbouring values of the dtype, at any size."""
    if dtype not in FLOATS:
        return EVERYDAY(random, dtype, count)
    centre = values.magnitudes(math.inf)(random, dtype, 1).double().numpy() / 2
    return cast(torch.from_numpy(centre + ulp(centre, dtype) * random.integers(0, 9, count)), dtype)


HARD = (*OF_ANY_SIZE, far_from_zero, far_from_zero)
GAPPY = (
    *MODERATE,
    *(values.sprinkled(kind, not_a_number, share) for kind in HARD[1:] for share in (0.2, 0.8)),
)
REPEATS = (*ANY, TIES, TIES, uniform(0, 1, whole=True))


def declare(catalog: Catalog) -> None:
    declare_moments(catalog)
    declare_order(catalog)
    binned = {"ask": with_precision, "inexact": True, "scale": histogram_scales}
    catalog.add("histogram", values_to_bin, reference=histogram, **binned)
    catalog.add("histogramdd", points_to_bin, reference=histogramdd, **binned)


def declare_moments(catalog: Catalog) -> None:
    add = catalog.add
    means = over(INEXACT, GAPPY, options=typed)
    add("nanmean", means, reference=nanmean, ask=averaged, inexact=True, scale=magnitudes)
    spreads = over(ALL, GAPPY, options=freedom)
    add("nanstd", spreads, reference=nanstd, ask=exact_in_float64, inexact=True)
    for name, power in {"var": 1, "std": 0.5}.items():
        add(
            f"{name}Mean",
            over(INEXACT, MODERATE, options=lambda d: d.some(correction=d.pick(0, 1, 2, 0.5))),
            reference=functools.partial(with_mean, name, getattr(torch, name)),
            precise=functools.partial(with_mean, name, precise.variance(power)),
            inexact=True,
            ulps=spread_ulps,
            scale=lambda function, call: {"mean": magnitudes(function, call)["mean"]},
        )
    add("cov", weighted, reference=cov, ask=numeric, inexact=True, scale=deviations)
    add(
        "corrcoef",
        lambda draw: Call(variables(draw)),
        reference=corrcoef,
        ask=numeric,
        inexact=True,
        scale=lambda function, call: torch.ones(1),
    )
    add(
        "logcumsumexp",
        lambda draw: along(draw, FLOATS, ANY),
        precise=logcumsumexp,
        ask=only(FLOATS),
        inexact=True,
        scale=greatest_so_far,
    )


def declare_order(catalog: Catalog) -> None:
    add = functools.partial(catalog.add, signed_zeros=False)
    ordered = {"ask": only(REALS)}
    for name, function in {"nanmax": np.nanmax, "nanmin": np.nanmin}.items():
        reference = functools.partial(extreme_number, function)
        add(name, over(REALS, GAPPY + ANY), reference=reference, **ordered)
    for name in ("cummax", "cummin"):
        reference = by_rank(getattr(torch, name))
        add(name, lambda draw: along(draw, REALS, REPEATS), reference=reference, **ordered)
    add("nanmedian", over(REALS, GAPPY + ANY, several=False), reference=nanmedian, **ordered)
    add("nanquantile", fractions, reference=nanquantile, inexact=True, scale=largest_input)
    add("kthvalue", kth, reference=kthvalue, **ordered)
    add("mode", over(REALS, REPEATS, several=False), reference=mode, **ordered)
    add("isin", members, reference=isin)
    add("bucketize", buckets, reference=bucketize)
    # Their `out` is sized for the longest result that there could be.
    add("uniqueConsecutive", runs, reference=unique_consecutive, skip=["out"], **ordered)
    add("unique", distinct, reference=unique_with_index, skip=["out"], **ordered)


def exact_in_float64(call: Call) -> Call:
    return call if call.args[0].dtype == torch.bool else numeric(call)


def axes_of(x: Tensor, dim: int | list[int] | None) -> tuple[int, ...] | None:
    """Checked by PyTorch, to which no dimensions mean all."""
    torch.zeros(x.shape).sum(dim)
    return None if x.ndim == 0 or dim in (None, []) else tuple(np.ravel(dim))


def along(draw: Draw, likely: tuple, kinds: tuple) -> Call:
    x = draw.input(likely, kinds)
    return Call(x, draw.dim(x.ndim))


def averaged(call: Call) -> Call | Refusal:
    (x,), dtype = call.args, call.options.get("dtype", call.args[0].dtype)
    if x.dtype not in INEXACT or dtype not in INEXACT:
        return REFUSED
    if dtype.is_complex and cast(x, dtype).to(torch.complex128).isinf().any():
        raise Unspecified
    return Call(cast(x, dtype), **call.options) if dtype.is_complex else converted_first(call)


def nanmean(x: Tensor, dim: object = None, keepdim: bool = False, dtype: object = None) -> Tensor:
    means = np.nanmean(long_double(x), axes_of(x, dim), keepdims=keepdim)
    return rounded(means, x.dtype)


def freedom(draw: Draw) -> dict:
    return draw.pick({}, *({name: draw.pick(0, 1, 2, 0.5)} for name in ("ddof", "correction")))


def nanstd(x: Tensor, dim: object = None, keepdim: bool = False, **lost: float) -> Tensor:
    """Centring first makes equal values give exactly 0."""
    wide, axes = long_double(x), axes_of(x, dim)
    centred = wide - np.nanmean(wide, axes, keepdims=True)
    spread = np.nanstd(np.array(centred), axes, keepdims=keepdim, **lost)
    spread = np.where(np.isinf(wide).any(axes, keepdims=keepdim), math.nan, spread)
    return rounded(spread, x.dtype.to_real())


def with_mean(name: str, spread: Callable, x: Tensor, **options: object) -> dict:
    where = {key: value for key, value in options.items() if key != "correction"}
    return {name: spread(x, **options), "mean": x.mean(**where)}


def variables(draw: Draw) -> Tensor:
    shape = draw.shape(0, 2)
    if len(shape) == 2:
        shape[0] = min(shape[0], 9)
    return draw.tensor(draw.dtype(NUMBERS), shape, MODERATE + HARD)


def weighted(draw: Draw) -> Call:
    x = variables(draw)
    shape = draw.same_shape([x.shape[-1] if x.ndim else 1])
    counts = draw.tensor(draw.pick(*INTEGERS), shape, (uniform(0 - draw.mistake(), 4),))
    importance = draw.tensor(draw.pick(*FLOATS), shape, (uniform(0.5, 2),))
    if importance.dtype == torch.float64:
        importance = importance * draw.pick(1, 1e-200, 1e200)
    options = draw.some(0.3, correction=draw.pick(0, 1, 2), fweights=counts, aweights=importance)
    return Call(x, **options)


def rows_of(x: Tensor) -> np.ndarray:
    if x.ndim > 2 or x.dtype == torch.bool:
        raise ValueError("no matrix of numbers")
    return np.atleast_2d(long_double(x))


def wide_cov(x: Tensor, correction: int = 1, **given: Tensor) -> np.ndarray:
    """NumPy's, from one of the observations, so that equal ones give exactly 0."""
    rows, weights = rows_of(x), {name: long_double(each) for name, each in given.items()}
    weights = {name: np.atleast_1d(each) for name, each in weights.items()}
    if any(each.shape != rows.shape[1:] or (each < 0).any() for each in weights.values()):
        if rows.size == 0:
            raise Unspecified
        raise ValueError("bad weights")
    if rows.size == 0 and (x.is_complex() or weights):
        raise Unspecified
    if rows.size == 0:
        return np.full([len(rows)] * 2, math.nan)
    both = math.prod(weights.values(), start=np.ones(rows.shape[1], np.longdouble))
    if both.sum() == 0:
        raise ValueError("no weight")
    count = both.sum() ** 2 / (both * weights.get("aweights", 1)).sum()
    # The divisor then cancels, or complex numbers are divided by 0.
    if count < 2 * correction and "aweights" in weights or count <= correction and x.is_complex():
        raise Unspecified
    if "aweights" in weights:
        weights["aweights"] /= 2.0 ** np.frexp(weights["aweights"].max())[1]
    origin = np.nan_to_num(rows[:, [both.argmax()]], posinf=0, neginf=0)
    narrow = {name: each.astype(float) for name, each in weights.items()}
    return np.atleast_2d(np.cov(rows - origin, ddof=correction, **narrow))


def cov(x: Tensor, **options: object) -> Tensor:
    return rounded(wide_cov(x, **options).squeeze(), x.dtype)


def deviations(_: Callable, call: Call) -> Tensor:
    roots = np.sqrt(np.abs(np.diag(call.apply(wide_cov))))
    return rounded(np.minimum(np.outer(roots, roots), np.finfo(float).max), torch.float64)


def corrcoef(x: Tensor) -> Tensor:
    covariance = wide_cov(x, correction=0)
    roots = np.sqrt(np.diag(covariance).real)
    return rounded((covariance / np.outer(roots, roots)).squeeze(), x.dtype)


def logcumsumexp(x: Tensor, dim: int) -> Tensor:
    sums = np.logaddexp.accumulate(np.atleast_1d(long_double(x)), dim)
    return rounded(sums.reshape(x.shape), x.dtype)


def greatest_so_far(_: Callable, call: Call) -> Tensor:
    return torch.cummax(*call.args).values


def comparable(x: Tensor) -> np.ndarray:
    return (x.double() if x.dtype in FLOATS else x).numpy()


def like(x: Tensor, found: np.ndarray) -> Tensor:
    return torch.from_numpy(np.array(found)).to(x.dtype)


def extreme_number(
    function: Callable, x: Tensor, dim: object = None, keepdim: bool = False
) -> Tensor:
    return like(x, function(comparable(x), axes_of(x, dim), keepdims=keepdim))


def ranked(x: Tensor) -> tuple[np.ndarray, Tensor]:
    """The distinct values, with NaN last, and each element's place among them."""
    distinct, ranks = np.unique(comparable(x), return_inverse=True)
    return distinct, torch.from_numpy(np.array(ranks)).view(x.shape)


def by_rank(function: Callable) -> Callable:
    """Extends a running extreme to the dtypes that PyTorch has no kernel for."""

    def reference(x: Tensor, dim: int) -> dict:
        torch.zeros(x.shape).sum(dim)
        if x.dtype not in INTEGERS:
            return function(x, dim)
        distinct, ranks = ranked(x)
        found = function(ranks, dim)
        return {"values": like(x, distinct[found.values.numpy()]), "indices": found.indices}

    return reference


def chosen(x: Tensor, dim: int, keepdim: bool, place_in: Callable) -> dict:
    """The element at `place_in(row)` of each stably sorted row."""
    shape = torch.zeros(x.shape).sum(dim, keepdim).shape
    rows = np.moveaxis(np.atleast_1d(comparable(x)), dim, -1)
    if rows.shape[-1] == 0:
        if math.prod(shape) == 0:
            raise Unspecified
        raise ValueError("no elements")
    rows = rows.reshape(-1, rows.shape[-1])
    orders = np.argsort(rows, kind="stable")
    indices = np.array([order[place_in(row[order])] for row, order in zip(rows, orders)], int)
    found = like(x, rows[np.arange(len(rows)), indices])
    return {"values": found.view(shape), "indices": torch.from_numpy(indices).view(shape)}


def nanmedian(x: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor | dict:
    def middle(row: np.ndarray) -> int:
        return max(np.count_nonzero(~np.isnan(row)) - 1, 0) // 2

    if dim is None and x.dtype in FLOATS:
        return torch.nanmedian(x)
    if dim is None:
        return chosen(x.flatten(), 0, False, middle)["values"]
    found = chosen(x, dim, keepdim, middle)
    return (
        found | {"values": torch.nanmedian(x, dim, keepdim).values} if x.dtype in FLOATS else found
    )


def fractions(draw: Draw) -> Call:
    form = over(FLOATS, (*MODERATE, *GAPPY[5:9]), several=False)(draw)
    (x,) = form.args
    q = draw.pick(
        0, 1, 0.5, draw.real(), draw.tensor(torch.float64, draw.shape(0, 1)[:1], FRACTIONS)
    )
    return Call(x, q, **form.options, **draw.some(interpolation=draw.pick(*INTERPOLATIONS)))


def nanquantile(x: Tensor, q: Tensor | float, **options: object) -> Tensor:
    """As `differences.quantile`."""
    computes = options.get("interpolation", "linear") in ("linear", "midpoint")
    if x.numel() == 0 or not (x.is_floating_point() or computes):
        raise Unspecified
    wide = x.double() if x.is_floating_point() else x
    low, high = (
        torch.nanquantile(wide, q, **(options | {"interpolation": end}))
        for end in ("lower", "higher")
    )
    result = torch.nanquantile(wide, q, **options)
    if options.get("interpolation", "linear") == "linear":
        # PyTorch rounds the position, which moves the result by that share of a gap.
        last = (~x.isnan()).sum(options.get("dim"), options.get("keepdim", False)) - 1
        shares = long_double(as_tensor(q))
        error = np.multiply.outer(shares, last.numpy()) - np.multiply.outer(
            shares.astype(float), last.numpy()
        )
        result = result + rounded(error, torch.float64).view(result.shape) * (high - low)
    if computes:
        result = torch.where(low.isinf() | high.isinf(), low + high, result)
    return cast(torch.where(low == high, low, result), x.dtype)


def kth(draw: Draw) -> Call:
    x = draw.input(REALS, REPEATS)
    dim = draw.dim(x.ndim)
    return Call(x, draw.between(1, extent_of(x, dim)), dim=dim, **draw.flags("keepdim"))


def kthvalue(x: Tensor, k: int, dim: int, keepdim: bool = False) -> dict:
    torch.kthvalue(torch.zeros(x.shape), k, dim)
    return chosen(x, dim, keepdim, lambda row: k - 1)


def mode(x: Tensor, dim: int = -1, keepdim: bool = False) -> dict:
    def last_of_commonest(row: np.ndarray) -> int:
        ranks = ranked(torch.from_numpy(row))[1]
        return int(torch.searchsorted(ranks, ranks.mode().values, right=True)) - 1

    return chosen(x, dim, keepdim, last_of_commonest)


def members(draw: Draw) -> Call:
    x = draw.input(REALS, REPEATS)
    test = draw.tensor(draw.pick(x.dtype, x.dtype, draw.dtype(REALS)), draw.shape(), REPEATS)
    operands = draw.pick((x, test), (x, test), (x, test), (x, draw.pick(1, 0.5)), (2, test))
    return Call(*operands, **draw.flags("invert"))


def in_common_dtype(*operands: Tensor | float) -> list[np.ndarray]:
    dtype = result_type(*operands)
    if dtype.is_complex:
        raise TypeError("complex numbers have no order")
    return [comparable(cast(torch.as_tensor(each), dtype)) for each in operands]


def isin(elements: Tensor | int, test: Tensor | float, invert: bool = False) -> Tensor:
    return torch.from_numpy(np.array(np.isin(*in_common_dtype(elements, test), invert=invert)))


def buckets(draw: Draw) -> Call:
    boundaries = draw.tensor(draw.dtype(REALS), draw.shape(1, 1))
    x = draw.tensor(draw.pick(boundaries.dtype, draw.dtype(REALS)), draw.shape())
    if not boundaries.is_complex():
        boundaries = like(boundaries, np.sort(comparable(boundaries), None)).view(boundaries.shape)
    return Call(x, boundaries, **draw.flags("right", "out_int32"))


def bucketize(
    x: Tensor, boundaries: Tensor, right: bool = False, out_int32: bool = False
) -> Tensor:
    """NumPy puts NaN above everything."""
    if boundaries.ndim != 1:
        raise ValueError("not a vector")
    places = np.searchsorted(*in_common_dtype(boundaries, x), "right" if right else "left")
    return torch.tensor(places, dtype=torch.int32 if out_int32 else torch.int64)


def runs(draw: Draw) -> Call:
    x = draw.input(REALS, REPEATS)
    options = draw.flags("return_inverse", "return_counts")
    return Call(x, **options, **draw.some(0.4 if x.ndim else 0, dim=draw.dim(x.ndim)))


def asked_for(found: Tensor, options: dict, **others: Tensor) -> Tensor | dict:
    flags = {
        "inverse_indices": "return_inverse",
        "counts": "return_counts",
        "indices": "return_index",
    }
    fields = {name: each for name, each in others.items() if options.get(flags[name])}
    return {"values": found} | fields if fields else found


def unique_consecutive(x: Tensor, dim: int | None = None, **options: bool) -> Tensor | dict:
    if dim is not None and x.numel() == 0:
        raise Unspecified
    keys = x.double() if x.dtype in FLOATS else cast(x, torch.int64)
    found, inverse, counts = torch.unique_consecutive(keys, True, True, dim)
    return asked_for(cast(found, x.dtype), options, inverse_indices=inverse, counts=counts)


def distinct(draw: Draw) -> Call:
    call = runs(draw)
    return Call(*call.args, **call.options, return_index=True)


def unique_with_index(x: Tensor, dim: int | None = None, **options: bool) -> dict:
    if dim is not None and (x.numel() == 0 or x.isnan().any()):
        raise Unspecified
    found, *tables = np.unique(comparable(x), True, True, True, dim, equal_nan=False)
    indices, inverse, counts = (torch.from_numpy(np.array(table)) for table in tables)
    if dim is not None:
        inverse = inverse.flatten()
    return asked_for(
        like(x, found), options, inverse_indices=inverse, counts=counts, indices=indices
    )


def binning(draw: Draw, dtype: torch.dtype, shape: list[int], rank: int) -> tuple[list, dict]:
    options = draw.flags("density")
    options |= draw.some(0.3, weight=draw.tensor(dtype, draw.same_shape(shape), (uniform(0, 4),)))
    most = 20 if rank == 1 else 4
    if draw.chance(0.3):
        own = dtype if dtype in FLOATS else torch.float32
        return [ascending(draw, own, draw.between(2, most)) for _ in range(rank)], options
    lows = [draw.pick(-2, 0, draw.real()) for _ in range(rank)]
    ends = [end for low in lows for end in (low, low + draw.pick(0, 1, 4, 4, 10, draw.real()))]
    return [draw.between(1, most) for _ in range(rank)], options | draw.some(range=ends)


def values_to_bin(draw: Draw) -> Call:
    x = draw.input(INTEGERS + FLOATS * 3, MODERATE + OF_ANY_SIZE)
    (bins,), options = binning(draw, x.dtype, list(x.shape), 1)
    return Call(x, bins, **options)


def points_to_bin(draw: Draw) -> Call:
    shape, rank = draw.shape(1, 2), draw.random.randint(1, 3)
    x = draw.tensor(draw.dtype(INTEGERS + FLOATS * 3), [*shape, rank], (*FINITE, *MODERATE))
    bins, options = binning(draw, x.dtype, shape, rank)
    if type(bins[0]) is int and draw.chance(0.3):
        return Call(x, bins[0], **options)
    return Call(x, bins + bins[:1] * draw.mistake(), **options)


def with_precision(call: Call) -> Call | Refusal:
    """The elements and edges are compared in the result's dtype, whichever the answer is in."""
    x = call.args[0]
    if x.dtype not in INTEGERS + FLOATS:
        return REFUSED
    dtype = torch.float64 if x.dtype in INTEGRAL else torch.promote_types(x.dtype, torch.float32)
    return Call(cast(x, dtype), *call.args[1:], **call.options, precision=name_of(dtype))


def edges_for(x: np.ndarray, bins: Tensor | int, ends: list, dtype: torch.dtype) -> np.ndarray:
    if torch.is_tensor(bins):
        if len(bins) < 2:
            raise ValueError("no bin")
        return comparable(cast(bins, dtype))
    low, high = ends or ((x.min(), x.max()) if x.size else (0, 1))
    if bins < 1 or not -math.inf < low <= high < math.inf:
        raise ValueError("no range")
    if low == high:
        low, high = low - 0.5, high + 0.5
    exact = [Fraction(low) + (Fraction(high) - Fraction(low)) * i / bins for i in range(bins + 1)]
    edges = comparable(rounded(np.array([float(edge) for edge in exact]), dtype))
    # An edge is within its bound, and so on either side of an element this near.
    error = 4 * ulp(float(max(abs(low), abs(high))), torch.float64)
    is_whole = all(edge.denominator == 1 for edge in exact) and error < 1e-9
    for edge in [] if is_whole else exact[1:-1]:
        either = comparable(rounded(np.array([edge - error, edge + error]), dtype))
        if either[0] < either[1] and ((either[0] <= x) & (x <= either[1])).any():
            raise Unspecified
    return edges


def histogramdd(x: Tensor, bins: list | int, precision: str, **options: object) -> dict:
    rank, weight, ends = x.shape[-1], options.get("weight"), options.get("range", [])
    bins = [bins] * rank if type(bins) is int else bins
    if x.ndim < 2 or len(bins) != rank or weight is not None and weight.shape != x.shape[:-1]:
        raise ValueError("shapes differ")
    points, dtype = comparable(x).reshape(-1, rank), getattr(torch, precision)
    edges = [edges_for(points[:, i], bins[i], ends[2 * i : 2 * i + 2], dtype) for i in range(rank)]
    weights = None if weight is None else comparable(weight).ravel().astype(float)
    counts = np.histogramdd(points, edges, weights=weights)[0]
    if options.get("density"):
        # The widths magnify the rounding of float64 edges.
        is_given = torch.is_tensor(bins[0])
        if dtype == torch.float64 and not is_given and any((each % 0.5).any() for each in edges):
            raise Unspecified
        widths = [np.diff(each.astype(np.longdouble)) for each in edges]
        counts = counts / counts.sum() / functools.reduce(np.multiply.outer, widths)
    return {"hist": rounded(counts, x.dtype), "bin_edges": [rounded(e, x.dtype) for e in edges]}


def histogram(x: Tensor, bins: Tensor | int, **options: object) -> dict:
    if "weight" in options:
        options["weight"] = options["weight"][None]
    found = histogramdd(x[None, ..., None], [bins], **options)
    return found | {"bin_edges": found["bin_edges"][0]}


def histogram_scales(function: Callable, call: Call) -> dict:
    edges = Call(call.apply(function)["bin_edges"])
    return {"bin_edges": edges.map(Tensor, lambda each: each.abs().max()).args[0]}
