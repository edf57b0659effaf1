"""Dense linear algebra, on matrices so well conditioned that the results are unique.

Vectors with an arbitrary phase or order are compared by shape alone, and held to their residuals in
tests/js/operators/factorisations.test.js.
"""

from collections.abc import Callable
from math import inf

import torch
from torch import Tensor, linalg

from ..dtypes import COMPLEXES, FLOATS, INEXACT, INTEGERS, cast
from ..oracle import Call, Refusal, snake_case
from ..scales import largest_input, largest_result, magnitudes
from . import precise
from .catalog import Catalog, Unspecified
from .draw import Draw
from .values import EVERYDAY, FINITE, TIES

FACTORISED = (*FLOATS[2:], *COMPLEXES[1:])
MakeCall = Callable[[Draw], Call]
# Both sides round about n times, and the condition number is at most 4.
ULPS = 64


def size(draw: Draw) -> int:
    return draw.pick(0, *[1, 2, 2, 3, 3, 3, 4, 4, 5, 6] * 2, draw.random.randint(7, 40))


def batch(draw: Draw) -> list[int]:
    return draw.pick([], [], [], [], [2], [3], [1], [2, 1], [2, 2], draw.pick([0], [1, 2]))


def noise(draw: Draw, dtype: torch.dtype, shape: list[int]) -> Tensor:
    wide = torch.complex128 if dtype in COMPLEXES else torch.float64
    return draw.tensor(wide, shape, (EVERYDAY,)) + torch.from_numpy(draw.numpy.random(shape))


def general(draw: Draw, rows: int, columns: int, rank: int | None = None) -> Tensor:
    """Its singular values are from 0.5 to 2, and 0 beyond `rank`."""
    dtype = draw.pick(torch.int32, torch.float16) if draw.mistake() else draw.pick(*FACTORISED)
    u, values, vh = linalg.svd(noise(draw, dtype, [*batch(draw), rows, columns]), False)
    values = torch.from_numpy(draw.numpy.uniform(0.5, 2, values.shape))
    values[..., rows if rank is None else rank :] = 0
    return cast(u * values[..., None, :] @ vh, dtype)


def oblong(draw: Draw) -> Tensor:
    return general(draw, size(draw), size(draw))


def square(draw: Draw) -> Tensor:
    n = size(draw)
    return general(draw, n, n + draw.mistake())


def definite(draw: Draw) -> Tensor:
    a = square(draw)
    if a.dtype not in FACTORISED or a.shape[-1] != a.shape[-2]:
        return a
    return (a @ a.mH + torch.eye(a.shape[-1])) * (-1 if draw.mistake() else 1)


def sides(draw: Draw, a: Tensor, left: bool = True, vectors: bool = False) -> Tensor:
    n, count = a.shape[-2] + draw.mistake(), draw.pick(1, 2, 3, 7)
    if vectors and left and draw.chance(0.3):
        return cast(noise(draw, a.dtype, [*draw.pick([], a.shape[:-2]), n]), a.dtype)
    stack = [1 if draw.chance(0.2) else extent for extent in draw.pick([], *[a.shape[:-2]] * 2)]
    return cast(noise(draw, a.dtype, [*stack, *((n, count) if left else (count, n))]), a.dtype)


def of(make: Callable[[Draw], Tensor], *flags: str, **choices: tuple) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        chosen = {name: draw.pick(*values) for name, values in choices.items()}
        return Call(make(draw), **draw.flags(*flags), **draw.some(0.8, **chosen))

    return make_call


def solve(draw: Draw) -> Call:
    a, options = square(draw), draw.flags("left")
    left = options.get("left", True)
    other = sides(draw, a, left, vectors=True)
    # PyTorch would take these for vectors, which only the left side may have.
    is_ambiguous = not left and other.shape == a.shape[:-1]
    return Call(a, other[None] if is_ambiguous else other, **options)


def solve_triangular(draw: Draw) -> Call:
    a, options = square(draw), draw.flags("left", "unitriangular")
    a = cast(a / 4 + 2 * torch.eye(*a.shape[-2:]), a.dtype)
    return Call(a, sides(draw, a, options.get("left", True)), upper=draw.chance(), **options)


def cholesky_solve(draw: Draw) -> Call:
    a, options = definite(draw), draw.flags("upper")
    if a.dtype in FACTORISED and a.shape[-1] == a.shape[-2]:
        a = linalg.cholesky(a @ a.mH, **options).resolve_conj().contiguous()
    return Call(sides(draw, a), a, **options)


def lu_solve(draw: Draw) -> Call:
    a, options = square(draw), draw.flags("left", "adjoint")
    # A dtype drawn by mistake is for the call to refuse, and may have made the matrix singular.
    factors, pivots, _ = linalg.lu_factor_ex(a if a.dtype in FACTORISED else a.float())
    factors = cast(factors, a.dtype).contiguous()
    return Call(factors, pivots, sides(draw, factors, options.get("left", True)), **options)


def lstsq(draw: Draw) -> Call:
    a = oblong(draw)
    other = cast(noise(draw, a.dtype, [*a.shape[:-1], *draw.pick([], [1], [3])]), a.dtype)
    return Call(a, other, **draw.some(driver=draw.pick("gelsy", "gelsd", "gelss")))


def least_squares(a: Tensor, other: Tensor, **options: str) -> dict[str, Tensor]:
    x, residuals, rank, values = linalg.lstsq(a, other, **options)
    return {"solution": x, "residuals": residuals, "rank": rank, "singularValues": values}


def deficient(draw: Draw) -> Call:
    if draw.chance(0.3):
        return Call(definite(draw), hermitian=True)
    rows, columns = size(draw), size(draw)
    a = general(draw, rows, columns, draw.random.randint(0, rows))
    return Call(a, **draw.pick({"atol": 0.25}, {"rtol": 0.125, "atol": 0.0625}))


def matrix_power(draw: Draw) -> Call:
    if draw.chance(0.2):
        n = size(draw)
        return Call(draw.tensor(draw.pick(*INTEGERS), [n, n], (TIES,)), draw.random.randint(0, 3))
    a = square(draw)
    return Call(a if a.dtype in FACTORISED else a.double(), draw.random.randint(-3, 5))


def vector_norm(draw: Draw) -> Call:
    x = draw.input(INEXACT, FINITE)
    order = draw.pick(0, 1, 2, 3, 1.5, inf, -inf)
    return Call(x, **draw.some(ord=order, dim=draw.dims(x.ndim)), **draw.flags("keepdim"))


def trace(x: Tensor, offset: int = 0) -> Tensor:
    return x.diagonal(offset, -2, -1).sum(-1)


def largest_of_both(function: Callable, call: Call) -> Tensor:
    return max(largest_input(function, call), largest_result(function, call))


def only_factorised(call: Call) -> Call | Refusal:
    return call if call.args[0].dtype in FACTORISED else Refusal("UNSUPPORTED_DTYPE")


def only_square_if_needed(call: Call) -> Call | Refusal:
    """PyTorch does not look at the shape of an empty tensor."""
    a = call.args[0]
    is_needed = call.options.get("hermitian") or call.options.get("p", 2) not in (2, -2)
    if is_needed and a.dtype in FACTORISED and a.shape[-2] != a.shape[-1]:
        return Refusal("SHAPE_MISMATCH")
    return only_factorised(call)


def only_definite(call: Call) -> Call | Refusal:
    """The factor of any other matrix is left half done."""
    if call.args[0].dtype in FACTORISED and linalg.cholesky_ex(call.args[0]).info.any():
        raise Unspecified
    return only_factorised(call)


def declare(catalog: Catalog) -> None:
    def add(names: str, make_call: MakeCall, **traits: object) -> None:
        for name in names.split():
            function = getattr(linalg, snake_case(name), None)
            usual = {"reference": function, "ask": only_factorised, "scale": largest_of_both}
            catalog.add(name, make_call, inexact=True, **({"ulps": ULPS} | usual | traits))

    orders = ("fro", "nuc", 1, -1, 2, -2, inf, -inf)
    add("cholesky", of(definite, "upper"))
    add("choleskyEx", of(definite, "upper"), ask=only_definite)
    add("lu luFactor svdvals", of(oblong))
    add("qr", of(oblong, mode=("reduced", "complete", "r")))
    add("svd", of(oblong, "full_matrices"), any_values=True)
    add("eigh", of(square, UPLO="LU"), any_values=True)
    add("eigvalsh", of(square, UPLO="LU"))
    add("eig eigvals", of(square), any_values=True)
    add("solve solveEx", solve)
    add("solveTriangular", solve_triangular)
    add("choleskySolve", cholesky_solve, reference=torch.cholesky_solve)
    add("luSolve", lu_solve)
    add("lstsq", lstsq, reference=least_squares)
    add("inv invEx det slogdet matrixExp", of(square))
    add("pinv", of(oblong))
    add("pinv matrixRank", deficient, ask=only_square_if_needed)
    add("cond", of(square, p=orders), ask=only_square_if_needed)
    add("matrixNorm", of(oblong, "keepdim", ord=orders, dim=([-1, -2], [0, -1])))
    add("matrixPower", matrix_power, ask=lambda call: call)
    add(
        "vectorNorm",
        vector_norm,
        ask=lambda call: call,
        precise=precise.vector_norm,
        scale=None,
        ulps=4,
    )
    with_offset = of(lambda draw: draw.input(kinds=FINITE, lowest_rank=2), offset=(-1, 0, 2))
    catalog.add("trace", with_offset, reference=trace, inexact=True, scale=magnitudes)
