"""Shapes and indexing that are composed of other operators."""

import math
from collections.abc import Callable
from fractions import Fraction

import mpmath
import torch
from torch import Tensor

from ..dtypes import COMPLEXES, FLOATS, HALVES, INEXACT, INTEGERS, INTEGRAL, REALS, cast
from ..oracle import Call, Refusal
from ..scales import magnitudes
from . import differences
from .catalog import Catalog, Unspecified
from .differences import REFUSED
from .draw import Draw
from .indexing import scatter
from .ordering import extent_of
from .shapes import on_input
from .values import ANY, FINITE, uniform


def declare(catalog: Catalog) -> None:
    declare_shapes(catalog)
    declare_indexing(catalog)


def declare_shapes(catalog: Catalog) -> None:
    def add(names: str, arguments: Callable, lowest_rank: int = 0, **traits: object) -> None:
        catalog.add(names, on_input(arguments, lowest_rank), **traits)

    add("chunk", lambda d, x: Call(d.between(1, 6), **d.some(dim=d.dim(x.ndim))), 1)
    add("unbind", lambda d, x: Call(**d.some(dim=d.dim(x.ndim))), 1)
    add("tensorSplit", cuts, 1)
    add("unflatten", factors, 1)
    add("repeat", repeats, ask=differences.counts_not_negative)
    add("rot90", lambda d, x: Call(**d.some(k=d.between(-5, 5), dims=plane(d, x.ndim))), 2)
    add("diagEmbed", embedding, 1)
    add("emptyLike", lambda d, x: Call(**d.some(dtype=d.dtype())), any_values=True)
    catalog.add("diag", diagonal)
    catalog.add("meshgrid", vectors, reference=meshgrid)
    catalog.add(
        "broadcastTensors", broadcastable, reference=lambda xs: torch.broadcast_tensors(*xs)
    )
    catalog.add("hstack columnStack", lambda draw: parts(draw, 1), ask=joined)
    catalog.add("vstack", lambda draw: parts(draw, 0), ask=joined)
    catalog.add(
        "logspace",
        logarithmic,
        reference=logspace,
        ask=differences.only(INTEGERS + FLOATS),
        inexact=True,
        ulps=logspace_ulps,
    )


def declare_indexing(catalog: Catalog) -> None:
    add = catalog.add
    rounded = {"inexact": HALVES + COMPLEXES, "scale": magnitudes}
    add("take", take, ask=long_indices)
    add("takeAlongDim", take_along, ask=within_either_end)
    add("indexCopy", lambda draw: slices(draw, ANY), ask=source_must_fit)
    add("indexAdd", lambda draw: slices(draw, FINITE), ask=source_must_fit, **rounded)
    add("indexAdd", scaled_slices, ask=source_must_fit, reference=scaled_index_add, **rounded)
    add("indexFill", fill, ask=fill_must_fit)
    add("scatterReduce", lambda d: reduction(d, FINITE, "sum", "prod"), **rounded)
    add("scatterReduce", lambda d: reduction(d, FINITE, "mean"), reference=scatter_mean, **rounded)
    add(
        "scatterReduce",
        lambda d: reduction(d, ANY, "amax", "amin"),
        reference=scatter_extreme,
        ask=differences.only(REALS),
        signed_zeros=False,
    )
    add("repeatInterleave", interleaved, ask=counted)


def cuts(draw: Draw, x: Tensor) -> Call:
    dim = draw.dim(x.ndim)
    reach = extent_of(x, dim) + 2
    listed = [draw.random.randint(-reach, reach) for _ in range(draw.random.randint(0, 3))]
    return Call(draw.pick(draw.between(1, 6), listed, sorted(map(abs, listed))), dim=dim)


def factors(draw: Draw, x: Tensor) -> Call:
    dim = draw.dim(x.ndim)
    size = extent_of(x, dim)
    first = draw.pick(*(n for n in range(1, 10) if size % n == 0))
    sizes = draw.same_shape(draw.pick([size], [first, size // first], [size // first, first]))
    if x.ndim + len(sizes) > 9:
        raise Unspecified
    if sizes and draw.chance():
        sizes[draw.random.randrange(len(sizes))] = -1
    return Call(dim, sizes)


def repeats(draw: Draw, x: Tensor) -> Call:
    count = draw.between(x.ndim, min(x.ndim + 1, 7))
    return Call([draw.between(0, 3) if draw.chance(0.4) else 1 for _ in range(count)])


def plane(draw: Draw, rank: int) -> list[int]:
    return draw.dims(rank, min(rank, 2))


def embedding(draw: Draw, x: Tensor) -> Call:
    if x.ndim and x.shape[-1] > 20:
        raise Unspecified
    dims = dict(zip(("dim1", "dim2"), plane(draw, x.ndim + 1))) if draw.chance() else {}
    return Call(**draw.some(offset=draw.between(-3, 3)), **dims)


def diagonal(draw: Draw) -> Call:
    x = draw.tensor(draw.dtype(), [min(extent, 20) for extent in draw.shape(1, 2)])
    return Call(x, **draw.some(0.7, diagonal=draw.between(-5, 5)))


def vectors(draw: Draw) -> Call:
    shapes = [[min(n, 5) for n in draw.shape(0, 1)] for _ in range(draw.between(1, 4))]
    tensors = [draw.tensor(draw.dtype(), shape) for shape in shapes]
    return Call(tensors, **draw.some(indexing=draw.pick("ij", "xy")))


def meshgrid(tensors: list[Tensor], indexing: str = "ij") -> list[Tensor]:
    """Each grid keeps its own dtype, where PyTorch asks for one."""
    places = [torch.arange(x.numel()).view(x.shape) for x in tensors]
    return [
        x.flatten()[grid] for x, grid in zip(tensors, torch.meshgrid(places, indexing=indexing))
    ]


def broadcastable(draw: Draw) -> Call:
    shape, count = draw.shape(), draw.random.randint(1, 4)
    return Call([draw.tensor(draw.dtype(), draw.broadcastable(shape)) for _ in range(count)])


def parts(draw: Draw, dim: int) -> Call:
    shape, dtype = draw.shape(), draw.dtype()

    def part() -> Tensor:
        own = draw.same_shape(shape)
        if len(own) > 1:
            own[dim] = draw.random.randint(0, 3)
        if len(own) == 2 and draw.chance(0.2):
            del own[dim]
        return draw.tensor(draw.pick(dtype, dtype, draw.dtype()), own)

    return Call([part() for _ in range(draw.random.randint(1, 4))])


def joined(call: Call) -> Call:
    """PyTorch lets an empty vector go with any shape."""
    shapes = {part.shape for part in call.args[0]}
    if (0,) in shapes and any(len(shape) > 1 for shape in shapes):
        raise Unspecified
    return differences.promoted_parts(call)


def logarithmic(draw: Draw) -> Call:
    start, end = (draw.pick(draw.real(), draw.random.randint(-9, 9)) for _ in range(2))
    options = draw.some(base=draw.pick(2, 10, 0.5, math.e, 1), dtype=draw.dtype(FLOATS))
    return Call(start, end, draw.between(0, 30), **options)


def logspace(
    start: float, end: float, steps: int, base: float = 10, dtype: torch.dtype | None = None
) -> Tensor:
    shape = torch.logspace(start, end, steps).shape
    step = (Fraction(end) - Fraction(start)) / max(steps - 1, 1)
    with mpmath.workprec(120):
        exponents = (mpmath.mpmathify(Fraction(start) + i * step) for i in range(steps))
        powers = [float(mpmath.power(base, exponent)) for exponent in exponents]
    values = torch.tensor(powers, dtype=torch.float64).view(shape)
    return cast(values, dtype or torch.get_default_dtype())


def logspace_ulps(call: Call) -> int:
    """The power magnifies the exponent's rounding, which shows where nothing wider holds it."""
    if call.options.get("dtype") != torch.float64:
        return 4
    reach = max(abs(end) for end in call.args[:2])
    return 4 + math.ceil(4 * reach * abs(math.log(call.options.get("base", 10))))


def from_either_end(draw: Draw, size: int, shape: list[int]) -> Tensor:
    index = draw.indices(2 * size, shape)
    return index - size if draw.chance() or size == 0 else index // 2


def long_indices(call: Call) -> Call:
    """PyTorch takes no int32 here."""
    x, *rest = call.args
    rest = Call(*rest).retyped({torch.int32: torch.int64}).args
    return Call(x, *rest, **call.options)


def take(draw: Draw) -> Call:
    x = draw.input()
    return Call(x, from_either_end(draw, x.numel(), draw.shape()))


def take_along(draw: Draw) -> Call:
    if draw.chance(0.2):
        return take(draw)
    shape = draw.shape(1)
    dim = draw.dim(len(shape))
    own, other = ([1 if draw.chance(0.2) else extent for extent in shape] for _ in range(2))
    x = draw.tensor(draw.dtype(), own)
    if -x.ndim <= dim < x.ndim:
        other[dim] = draw.random.randint(0, 6)
    return Call(x, from_either_end(draw, extent_of(x, dim), draw.same_shape(other)), dim=dim)


def within_either_end(call: Call) -> Call | Refusal:
    """PyTorch wraps any index around, but none without `dim`."""
    x, index = long_indices(call).args
    size = extent_of(x, call.options["dim"]) if call.options else x.numel()
    if ((index < -size) | (index >= size)).any():
        # An empty result reads no indices.
        if x.numel() == 0 and size > 0:
            raise Unspecified
        return REFUSED
    return Call(x, torch.where(index < 0, index + size, index), **call.options)


def slices(draw: Draw, kinds: tuple, likely: tuple = INTEGRAL + INEXACT) -> Call:
    x = draw.input(likely, kinds)
    dim = draw.dim(x.ndim)
    index = draw.indices(extent_of(x, dim), [min(n, 9 if x.ndim else 1) for n in draw.shape(0, 1)])
    shape = list(x.shape)
    if -x.ndim <= dim < x.ndim:
        shape[dim] = index.numel()
    return Call(x, dim, index, draw.tensor(draw.same_dtype(x.dtype), draw.same_shape(shape), kinds))


def source_must_fit(call: Call) -> Call | Refusal:
    """PyTorch checks less where a tensor is empty or of rank 0."""
    x, dim, index, source = call.args
    if x.ndim != source.ndim or (x.numel() == 0 and index.numel() > 0):
        raise Unspecified
    if source.dtype != x.dtype or (x.ndim == 0 and index.numel() != 1):
        return REFUSED
    if x.dtype in INTEGRAL and type(call.options.get("alpha")) is float:
        return REFUSED
    return Call(*long_indices(Call(x, dim, index)).args, source, **call.options)


def scaled_slices(draw: Draw) -> Call:
    call = slices(draw, FINITE, INTEGERS + INEXACT)
    is_whole = call.args[0].dtype in INTEGRAL and not draw.mistake()
    return Call(*call.args, alpha=draw.pick(0, 2, 3) if is_whole else abs(draw.short_real()))


def scaled_index_add(x: Tensor, dim: int, index: Tensor, source: Tensor, alpha: float) -> Tensor:
    """The product is rounded, where PyTorch may fuse it with the sum."""
    return torch.index_add(x, dim, index, (source * alpha).to(source.dtype))


def fill(draw: Draw) -> Call:
    x = draw.input()
    dim = draw.dim(x.ndim)
    index = from_either_end(draw, extent_of(x, dim), [min(n, 9) for n in draw.shape(0, 1)])
    value = draw.tensor(x.dtype, [1] if draw.mistake() else [], FINITE)
    return Call(x, dim, index, value if draw.chance(0.3) else draw.scalar(extreme=False))


def fill_must_fit(call: Call) -> Call | Refusal:
    x, dim, index, value = call.args
    if x.numel() == 0 and index.numel() > 0:
        raise Unspecified
    return differences.scalar_must_fit(Call(*long_indices(Call(x, dim, index)).args, value))


def reduction(draw: Draw, kinds: tuple, *names: str) -> Call:
    call = scatter(draw, kinds)
    # PyTorch takes no scalar here.
    if not torch.is_tensor(call.args[3]):
        raise Unspecified
    return Call(*call.args, draw.pick(*names), **draw.flags("include_self"))


def scatter_mean(x: Tensor, *args: object, **options: bool) -> Tensor:
    if x.dtype == torch.bool:
        raise TypeError("bools have no mean")
    return torch.scatter_reduce(x, *args, **options)


def scatter_extreme(
    x: Tensor, dim: int, index: Tensor, src: Tensor, name: str, **options: bool
) -> Tensor:
    """Flipping the sign bit puts all of uint64 in the order of int64."""
    if x.dtype != torch.uint64 or src.dtype != x.dtype:
        return torch.scatter_reduce(x, dim, index, src, name, **options)
    x, src = (each.view(torch.int64) ^ -(2**63) for each in (x, src))
    return (torch.scatter_reduce(x, dim, index, src, name, **options) ^ -(2**63)).view(torch.uint64)


def interleaved(draw: Draw) -> Call:
    x = draw.input()
    options = draw.some(0.7 if x.ndim else 0, dim=draw.dim(x.ndim))
    if draw.chance(0.4):
        return Call(x, draw.between(0, 3), **options)
    size = extent_of(x, options["dim"]) if options else x.numel()
    shape = draw.pick([], [1], *[draw.same_shape([size])] * 4)
    counts = draw.tensor(draw.pick(torch.int32, torch.int64), shape, (uniform(0, 3),))
    total = int(counts.sum()) * (size if counts.numel() == 1 else 1)
    return Call(x, counts, output_size=total + draw.mistake(), **options)


def counted(call: Call) -> Call | Refusal:
    """PyTorch does not check the size of nothing."""
    x, counts = call.args
    if torch.is_tensor(counts) and (x.numel() == 0 or call.options["output_size"] == 0):
        plain = torch.repeat_interleave(torch.zeros(x.shape), counts, call.options.get("dim"))
        if plain.shape[call.options.get("dim", 0)] != call.options["output_size"]:
            raise Unspecified
    return call
