"""Reading and writing at the positions that an index or a mask names."""

import torch

from ..dtypes import COMPLEXES, HALVES
from ..families.founding import select_by_mask
from ..oracle import Call
from ..scales import magnitudes
from .differences import scalar_must_fit, unread_if_empty
from .ordering import extent_of
from .values import ANY, FINITE


def declare(catalog):
    add = catalog.add
    add("indexSelect", index_select, ask=unread_if_empty)
    add("gather", lambda draw: Call(*indexed(draw, ANY)))
    add("scatter", lambda draw: scatter(draw, ANY), ask=scalar_must_fit)
    rounded = {"inexact": HALVES + COMPLEXES, "scale": magnitudes}
    add("scatter", lambda d: scatter(d, FINITE, reduce=d.pick("add", "multiply")), **rounded)
    add("scatterAdd", lambda draw: scatter(draw, FINITE), **rounded)
    add("maskedScatter", masked_scatter)
    # Their `out` is sized for every element.
    add("maskedSelect", lambda draw: Call(*masked(draw)), reference=select_by_mask, skip=["out"])
    add("nonzero", lambda draw: Call(draw.input(), **draw.flags("as_tuple")), skip=["out"])


def index_select(draw):
    x = draw.input()
    dim = draw.dim(x.ndim)
    return Call(x, dim, draw.indices(extent_of(x, dim), draw.shape(0, 1)))


def indexed(draw, kinds):
    x = draw.input(kinds=kinds)
    dim = draw.dim(x.ndim)
    shape = [draw.pick(extent, draw.random.randint(min(extent, 1), extent)) for extent in x.shape]
    if -x.ndim <= dim < x.ndim:
        shape[dim] = draw.random.randint(0, 9)
    return x, dim, draw.indices(extent_of(x, dim), draw.same_shape(shape))


def scatter(draw, kinds, **options):
    x, dim, index = indexed(draw, kinds)
    shape = draw.same_shape([extent + draw.chance(0.2) for extent in index.shape])
    src = draw.tensor(draw.same_dtype(x.dtype), shape, kinds)
    return Call(
        x, dim, index, draw.scalar() if kinds is ANY and draw.chance(0.2) else src, **options
    )


def masked(draw):
    shape = draw.shape()
    mask = draw.tensor(draw.same_dtype(torch.bool), draw.broadcastable(shape))
    return draw.tensor(draw.dtype(), draw.broadcastable(shape)), mask


def masked_scatter(draw):
    x, mask = masked(draw)
    shape = draw.pick([2, max(x.numel(), mask.numel())], [x.numel()], draw.shape())
    return Call(x, mask, draw.tensor(draw.same_dtype(x.dtype), shape))
