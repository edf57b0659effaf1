"""Views, and the operators that join, repeat, pad and mask."""

import itertools

import torch

from ..dtypes import ALL, COMPLEXES
from ..families.founding import COMPLEX_PARTS
from ..oracle import Call
from . import differences
from .ordering import extent_of


def on_input(arguments, lowest_rank=0):
    """Calls on one tensor. `arguments(draw, x)` gives the rest, as a Call."""

    def make_call(draw):
        x = draw.input(lowest_rank=lowest_rank)
        rest = arguments(draw, x)
        return Call(x, *rest.args, **rest.options)

    return make_call


def declare(catalog):
    def add(names, arguments, lowest_rank=0, **traits):
        catalog.add(names, on_input(arguments, lowest_rank), **traits)

    add("reshape", reshape)
    add("flatten", lambda d, x: Call(**d.some(start_dim=d.dim(x.ndim), end_dim=d.dim(x.ndim))))
    add("permute", lambda draw, x: Call(draw.dims(x.ndim, x.ndim)))
    add("transpose movedim", lambda draw, x: Call(draw.dim(x.ndim), draw.dim(x.ndim)))
    add("movedim", movedim)
    add("squeeze", lambda d, x: d.pick(Call(), Call(d.dim(x.ndim)), Call(d.dims(x.ndim))))
    add("unsqueeze", lambda draw, x: Call(draw.dim(x.ndim + 1)))
    add("expand broadcastTo", expand)
    add("flip", lambda draw, x: Call(draw.dims(x.ndim)))
    # Its result depends on the input's layout.
    add("asStrided", as_strided, skip=["layouts"])
    add("slice", slice_, 1, reference=sliced)
    add("select", select, 1)
    add("narrow", narrow, 1)
    add("unfold", unfold, reference=torch.Tensor.unfold)
    add("diagonal", diagonal, 2)
    add("index", index, reference=subscripted)
    add("split", split, 1)
    add(
        "tile",
        lambda d, x: Call([d.between(0, 2) for _ in range(d.random.randint(0, 3))]),
        ask=differences.counts_not_negative,
    )
    add("roll", roll, ask=differences.dims_must_exist)
    add("tril triu", lambda draw, x: Call(**draw.some(0.8, diagonal=draw.between(-6, 6))), 2)
    add("pad", pad, reference=differences.pad, ask=differences.scalar_must_fit, extends="W: 0")
    catalog.add("cat", cat, ask=differences.joined)
    catalog.add("stack", stack, ask=differences.promoted_parts)
    catalog.add("real imag viewAsReal", lambda draw: Call(draw.input(draw.pick(COMPLEXES, ALL))))
    catalog.add("viewAsComplex", pairs, ask=differences.no_bfloat16, extends="stride")


def reshape(draw, x):
    shape = []
    for extent in draw.random.sample(x.shape, x.ndim):
        if shape and draw.chance():
            shape[-1] *= extent
        else:
            shape += [2, extent // 2] if extent % 2 == 0 and len(shape) < 2 else [extent]
    shape = draw.same_shape(shape)
    if shape and draw.chance():
        shape[draw.random.randrange(len(shape))] = -1
    return Call(shape)


def movedim(draw, x):
    count = draw.random.randint(0, x.ndim)
    return Call(draw.dims(x.ndim, count), draw.dims(x.ndim, count))


def expand(draw, x):
    sizes = [draw.pick(-1, extent if extent != 1 else draw.between(0, 3)) for extent in x.shape]
    return Call(draw.same_shape([draw.between(0, 3)] * draw.chance() + sizes))


def as_strided(draw, x):
    rank = draw.random.randint(0, 3)
    shape, strides = ([draw.random.randint(0, 3) for _ in range(rank)] for _ in range(2))
    return Call(shape, strides, draw.between(0, x.numel() // 4))


def bounds(draw, extent):
    start, end = (draw.between(-extent - 2, extent + 2) for _ in range(2))
    return start, end, draw.pick(1, 1, 2, 3, -1, -2, draw.between(1, 9))


def slice_(draw, x):
    dim = draw.dim(x.ndim)
    return Call(dim, *bounds(draw, extent_of(x, dim))[: draw.pick(0, 1, 2, 3, 3, 3)])


def by_numpy(x, subscript):
    """PyTorch takes no negative steps."""
    positions = subscript(torch.arange(x.numel()).view(x.shape).numpy())
    return x.flatten()[torch.from_numpy(positions.flatten())].view(positions.shape)


def sliced(x, dim, start=None, end=None, step=1):
    leading = (slice(None),) * range(x.ndim)[dim]
    return by_numpy(x, lambda array: array[*leading, start:end:step])


def subscripted(x, text):
    return by_numpy(x, lambda array: eval(f"x[{text}]", {"x": array}))


def index(draw, x):
    def subscript(extent):
        if draw.chance(0.3):
            return str(draw.between(-extent, extent - 1))
        parts = [str(part) if draw.chance() else "" for part in bounds(draw, extent)]
        return ":".join(parts[: draw.pick(2, 3)])

    parts = [subscript(extent) for extent in draw.same_shape(list(x.shape))]
    start, end = sorted(draw.random.randint(0, len(parts)) for _ in range(2))
    if draw.chance() or not parts:
        parts[start:end] = ["..."]
    if draw.chance(0.2):
        parts.insert(start, "None")
    return Call(draw.pick(",", ", ").join(parts))


def select(draw, x):
    dim = draw.dim(x.ndim)
    return Call(dim, draw.between(-extent_of(x, dim), extent_of(x, dim) - 1))


def narrow(draw, x):
    dim = draw.dim(x.ndim)
    extent = extent_of(x, dim)
    start = draw.between(-extent, extent)
    return Call(dim, start, draw.between(0, -start if start < 0 else extent - start))


def unfold(draw, x):
    dim = draw.dim(x.ndim)
    return Call(dim, draw.between(0, min(extent_of(x, dim), 9)), draw.between(1, 4))


def diagonal(draw, x):
    dims = dict(zip(("dim1", "dim2"), draw.dims(x.ndim, min(x.ndim, 2))))
    return Call(**draw.some(offset=draw.between(-4, 4)), **(dims if draw.chance() else {}))


def split(draw, x):
    dim = draw.dim(x.ndim)
    extent = extent_of(x, dim)
    cuts = [0, *sorted(draw.between(0, extent) for _ in range(draw.pick(0, 1, 3))), extent]
    sections = [end - start for start, end in itertools.pairwise(cuts)]
    return Call(draw.pick(sections, draw.between(1 + extent // 8, extent + 1)), dim=dim)


def roll(draw, x):
    dims = draw.dims(x.ndim)
    shifts = [draw.between(-12, 12) for _ in dims]
    return draw.pick(Call(draw.between(-40, 40)), Call(shifts, dims=dims), Call(shifts, dims=dims))


def pad(draw, x):
    count = draw.random.randint(min(x.ndim, 1), min(x.ndim, 3))
    amounts = [draw.pick(0, 0, 0, 1, 1, 1, 2, 3, -1) for _ in range(2 * count + draw.mistake())]
    mode = draw.pick("constant", "constant", "reflect", "replicate", "circular")
    value = draw.some(0.6 if mode == "constant" else 0.02, value=draw.pick(1, 7, draw.real()))
    return Call(amounts, mode=mode, **value)


def parts_of(draw, shape_of_part):
    dtype = draw.dtype()
    dtypes = [dtype if draw.chance(0.8) else draw.dtype() for _ in range(draw.between(1, 4))]
    return [draw.tensor(each, draw.same_shape(shape_of_part())) for each in dtypes]


def cat(draw):
    shape = draw.shape(1)
    dim = draw.dim(len(shape))

    def shape_of_part():
        along = (dim, dim + len(shape))
        return [draw.random.randint(0, n + 1) if d in along else n for d, n in enumerate(shape)]

    return Call(parts_of(draw, shape_of_part), dim=dim)


def stack(draw):
    shape = draw.shape(0, 6)
    return Call(parts_of(draw, lambda: shape), **draw.some(0.8, dim=draw.dim(len(shape) + 1)))


def pairs(draw):
    return Call(draw.tensor(draw.dtype(COMPLEX_PARTS), draw.same_shape([*draw.shape(0, 6), 2])))
