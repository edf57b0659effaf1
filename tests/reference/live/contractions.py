"""Products, einsum and distances."""

from collections.abc import Callable

import numpy as np
import torch

from ..dtypes import ALL, COMPLEXES, FLOATS, INEXACT, INTEGERS, cast, holds, result_type
from ..oracle import Call, map_leaves
from ..scales import magnitudes
from .catalog import Catalog, Unspecified
from .differences import REFUSED
from .draw import Draw
from .precise import in_long_double
from .values import ANY, EVERYDAY, FINITE, FINITE_IF_COMPLEX, MODERATE, uniform

NUMBERS = INTEGERS + INEXACT
# Close together and far from zero, where a distance by way of products would cancel.
CLUSTERED = uniform(100, 100.01)


def declare(catalog: Catalog) -> None:
    summed = {"inexact": True, "scale": magnitudes}
    numbers = in_common_dtype(NUMBERS)
    catalog.add("einsum", einsum, reference=wrapping_einsum, ask=numbers, **summed)
    catalog.add("tensordot", tensordot, ask=numbers, **summed)
    catalog.add("inner", inner, ask=numbers, **summed)
    catalog.add("vecdot", vecdot, reference=conjugated_sum, ask=numbers, **summed)
    catalog.add("bmm", matrices("bij", "bjk"), ask=of_one_dtype, **summed)
    catalog.add("mv", matrices("ij", "j"), ask=of_one_dtype, **summed)
    catalog.add("addmm", addmm, ask=of_one_dtype, inexact=True, scale=both_terms)
    catalog.add(
        "cross", cross, reference=torch.linalg.cross, ask=numbers, inexact=True, scale=crossed
    )
    catalog.add("outer", pair(1, 1), ask=in_common_dtype(ALL), inexact=COMPLEXES)
    catalog.add("kron", pair(0, 7), reference=kron, ask=in_common_dtype(ALL), inexact=COMPLEXES)
    catalog.add("cdist", cdist, ask=in_common_dtype(FLOATS), inexact=True, precise=distances)


def in_common_dtype(accepted: tuple) -> Callable:
    """The operands promote, where PyTorch mostly wants one dtype."""

    def ask(call: Call) -> object:
        dtype = result_type(*call.tensors())
        if dtype not in accepted:
            return REFUSED
        call = call.map(torch.Tensor, lambda x: cast(x, dtype))
        if dtype.is_complex and not all(
            x.to(torch.complex128).isfinite().all() for x in call.tensors()
        ):
            raise Unspecified
        return call

    return ask


def of_one_dtype(call: Call) -> object:
    """PyTorch truncates or wraps a factor that an integer dtype cannot hold."""
    dtype, *others = {x.dtype for x in call.tensors()}
    if others or dtype not in NUMBERS:
        return REFUSED
    for factor in call.options.values():
        if type(factor) is complex and dtype not in COMPLEXES:
            return REFUSED
        if dtype in INTEGERS and type(factor) is float:
            return REFUSED
        if dtype in INTEGERS and not holds(dtype, factor):
            raise Unspecified
    return call


def size(draw: Draw) -> int:
    return draw.pick(0, 17, 40) if draw.chance(0.08) else draw.pick(1, 2, 2, 3, 3, 4, 5)


def tensors(draw: Draw, shapes: list, likely: tuple = NUMBERS, kinds: tuple = FINITE) -> list:
    dtype = draw.dtype(likely)
    return [
        draw.tensor(
            draw.dtype(likely) if draw.chance(0.1) else dtype, draw.same_shape(shape), kinds
        )
        for shape in shapes
    ]


def einsum(draw: Draw) -> Call:
    sizes = {label: min(size(draw), draw.pick(3, 4, 17)) for label in "abcdZ"}
    batch = [draw.pick(1, 2, 3) for _ in range(draw.pick(0, 0, 1, 2))]
    terms, shapes = [], []
    for _ in range(draw.pick(1, 1, 2, 2, 2, 2, 3, 3, 4, 8)):
        labels = [draw.pick(*sizes) for _ in range(draw.pick(0, 1, 2, 2, 3))]
        own = {label: 1 if draw.chance(0.05) else extent for label, extent in sizes.items()}
        shape = [own[label] for label in labels]
        if draw.chance(0.6 if batch else 0.05):
            at = draw.random.randint(0, len(labels))
            labels.insert(at, "...")
            shape[at:at] = draw.broadcastable(batch)
        terms.append(labels)
        shapes.append(shape)
    equation = draw.pick(",", " , ").join("".join(term) for term in terms)
    if draw.chance(0.7):
        seen = sorted({label for term in terms for label in term})
        output = draw.random.sample(seen, draw.random.randint(0, len(seen)))
        equation += "->" + "".join(output)
    if draw.mistake():
        equation += draw.pick("q", "aa", ".", "1", ",", "->", "......")
    kinds = FINITE if len(terms) < 5 else (uniform(-2, 2, whole=True),)
    return Call(equation, tensors(draw, shapes, kinds=kinds))


def wrapping_einsum(equation: str, operands: list) -> torch.Tensor:
    """Integers keep their dtype, as in NumPy. PyTorch's do only where no label is summed alone."""
    dtype = operands[0].dtype
    return torch.einsum(equation, [x.long() if dtype in INTEGERS else x for x in operands]).to(
        dtype
    )


def tensordot(draw: Draw) -> Call:
    shared = [min(size(draw), 17) for _ in range(draw.pick(0, 1, 1, 2, 2))]
    a, b = ([draw.pick(1, 2, 3, 5) for _ in range(draw.pick(0, 1, 1, 2))] for _ in range(2))
    if draw.chance():
        options = {} if len(shared) == 2 else {"dims": draw.between(len(shared), len(shared))}
        return Call(*tensors(draw, [a + shared, shared + b]), **options)
    dims = []
    for shape in (a, b):
        rank = len(shape) + len(shared)
        dims.append(draw.dims(rank, len(shared)))
        for dim, extent in sorted(zip([dim % max(rank, 1) for dim in dims[-1]], shared)):
            shape.insert(dim, extent)
    return Call(*tensors(draw, [a, b]), dims=dims)


def inner(draw: Draw) -> Call:
    length = size(draw)
    shapes = [
        [*(draw.pick(1, 2, 5) for _ in range(2)), length][draw.pick(0, 1, 1, 2, 2, 3) :]
        for _ in range(2)
    ]
    return Call(*tensors(draw, shapes))


def vecdot(draw: Draw) -> Call:
    shape = draw.shape()
    shapes = [shape, draw.broadcastable(shape)][:: draw.pick(1, -1)]
    return Call(*tensors(draw, shapes, kinds=MODERATE), **draw.some(dim=draw.dim(len(shape))))


def conjugated_sum(x: torch.Tensor, y: torch.Tensor, dim: int = -1) -> torch.Tensor:
    """The Array API's `vecdot` takes integers and broadcasts two vectors, and PyTorch's does not."""
    total = (x * y).sum(dim).to(x.dtype)
    if x.dtype not in INEXACT:
        return total
    return torch.linalg.vecdot(*torch.broadcast_tensors(x, y), dim=dim)


def matrices(*terms: str) -> Callable:
    def make_call(draw: Draw) -> Call:
        sizes = {label: size(draw) for label in "ijk"} | {"b": draw.pick(0, 1, 1, 2, 2, 3, 3, 3)}
        dtype = draw.dtype(NUMBERS)
        shapes = [draw.same_shape([sizes[label] for label in term]) for term in terms]
        return Call(*(draw.tensor(draw.same_dtype(dtype), shape, MODERATE) for shape in shapes))

    return make_call


def addmm(draw: Draw) -> Call:
    a, b = matrices("ij", "jk")(draw).args
    x = draw.tensor(a.dtype, draw.broadcastable([*a.shape[:1], *b.shape[1:]]), MODERATE)
    # With an `alpha` of 0, whether a NaN in the product counts is up to the BLAS.
    alpha = draw.scalar(extreme=False) or 1
    return Call(
        x, a, b, **draw.some(0.4, alpha=alpha, beta=draw.pick(0, draw.scalar(extreme=False)))
    )


def both_terms(function: Callable, call: Call) -> torch.Tensor:
    return magnitudes(
        function, Call(*call.args, **map_leaves(call.options, (int, float, complex), abs))
    )


def cross(draw: Draw) -> Call:
    shape = draw.shape(highest_rank=3)
    dim = draw.random.randint(0, len(shape))
    shapes = [[1 if draw.chance(0.2) else extent for extent in shape] for _ in range(2)]
    for each in shapes:
        each.insert(dim, 3)
    options = {} if dim == len(shape) else {"dim": draw.pick(dim, dim - len(shape) - 1)}
    return Call(*tensors(draw, shapes, kinds=MODERATE), **options)


def crossed(_: Callable, call: Call) -> torch.Tensor:
    x, y, dim = call.args[0].abs(), call.args[1].abs(), call.options.get("dim", -1)
    return x.roll(1, dim) * y.roll(2, dim) + x.roll(2, dim) * y.roll(1, dim)


def pair(lowest_rank: int, highest_rank: int) -> Callable:
    def make_call(draw: Draw) -> Call:
        def shape() -> list[int]:
            rank = draw.random.randint(lowest_rank, highest_rank)
            return [
                size(draw) if rank < 2 else draw.pick(1, 2, 6 // rank or 1) for _ in range(rank)
            ]

        return Call(*tensors(draw, [shape(), shape()], ALL, FINITE_IF_COMPLEX))

    return make_call


def kron(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
    """PyTorch's takes only some strides."""
    return torch.kron(a.contiguous(), b.contiguous())


def cdist(draw: Draw) -> Call:
    batch, length = [draw.pick(1, 2, 3) for _ in range(draw.pick(0, 0, 1, 2))], size(draw)
    shapes = [[*draw.broadcastable(batch), min(size(draw), 17), length] for _ in range(2)]
    kinds = draw.pick((CLUSTERED,), (EVERYDAY,), ANY)
    p = draw.pick(0, 1, 1, 2, 3, 1.5, 7, np.inf, -1 if draw.mistake() else 2)
    options = draw.some(0.7, p=p) | draw.some(0.1, compute_mode="use_mm_for_euclid_dist")
    return Call(*tensors(draw, shapes, FLOATS, kinds), **options)


@in_long_double
def distances(a: np.ndarray, b: np.ndarray, p: float = 2, compute_mode: str = "") -> np.ndarray:
    """PyTorch's overflow early, and may go by way of products."""
    gaps = a[..., None, :] - b[..., None, :, :]
    return (
        np.linalg.vector_norm(gaps, ord=np.longdouble(p), axis=-1) if a.shape[-1] else gaps.sum(-1)
    )
