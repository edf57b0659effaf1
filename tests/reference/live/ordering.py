"""Sorting, searching, counting and non-maximum suppression."""

import torch
from torchvision.ops import batched_nms, nms

from ..dtypes import FLOATS, INTEGERS, REALS
from ..families.sorting import INTERPOLATIONS, stable_sort, stable_topk, unique
from ..oracle import Call
from ..scales import largest_input, magnitudes
from . import differences
from .catalog import Unspecified
from .reductions import over
from .values import EVERYDAY, FINITE, MODERATE, TIES, uniform

FRACTIONS = (uniform(0, 1),)
COUNTS = (uniform(0, 3), uniform(0, 100))
CORNERS, SIDES = (uniform(0, 20), uniform(0, 4, whole=True)), (uniform(0, 30), uniform(-1, 4, True))


def declare(catalog):
    add = catalog.add
    add("sort", sort, reference=stable_sort)
    add("argsort", sort, reference=lambda x, **options: stable_sort(x, **options).indices)
    add("topk", topk, reference=stable_topk)
    add("quantile", quantile, reference=differences.quantile, inexact=True, scale=largest_input)
    add("searchsorted", searchsorted, ask=differences.ranked)
    # The `out` of the rest is sized for the longest result that there could be.
    add("unique", distinct, reference=unique, signed_zeros=False, skip=["out"])
    add("histc", histc, reference=differences.histc)
    add(
        "bincount",
        bincount,
        reference=differences.bincount,
        inexact=True,
        scale=magnitudes,
        skip=["out"],
    )
    boxes = {"skip": ["out"], "extends": "same type as scores"}
    add("nms", lambda draw: Call(*scene(draw), threshold(draw)), reference=nms, **boxes)
    add("batchedNms", categorised, reference=batched_nms, **boxes)


def sort(draw):
    x = draw.input(REALS)
    return Call(x, **draw.some(dim=draw.dim(x.ndim)), **draw.flags("descending", "stable"))


def topk(draw):
    x = draw.input(REALS)
    dim = draw.dim(x.ndim)
    k = draw.between(0, extent_of(x, dim))
    return Call(x, k, dim=dim, **draw.flags("largest"))


def extent_of(x, dim):
    return x.shape[dim] if -x.ndim <= dim < x.ndim else 1


def quantile(draw):
    def options(draw):
        return draw.some(interpolation=draw.pick(*INTERPOLATIONS))

    call = over(FLOATS, MODERATE, several=False, options=options)(draw)
    x = call.args[0]
    q = draw.pick(0, 1, 0.5, draw.real(), draw.tensor(x.dtype, draw.shape(0, 1)[:1], FRACTIONS))
    return Call(x, q, **call.options)


def searchsorted(draw):
    rows = draw.input(REALS, lowest_rank=1)
    shape = draw.shape() if rows.ndim < 2 else [*rows.shape[:-1], draw.between(1, 8)]
    x = draw.tensor(draw.pick(rows.dtype, rows.dtype, draw.dtype(REALS)), draw.same_shape(shape))
    options = draw.flags("right", "out_int32") | draw.some(0.2, side=draw.pick("left", "right"))
    values = draw.scalar() if draw.chance(0.1) else x
    if rows.is_complex():
        return Call(rows, values, **options)
    ordered, sorter = stable_sort(rows)
    if draw.chance(0.2):
        return Call(rows, values, sorter=sorter, **options)
    return Call(ordered, values, **options)


def distinct(draw):
    x = draw.input(REALS)
    options = draw.flags("return_inverse", "return_counts")
    options |= draw.some(0.3 if x.ndim else 0, dim=draw.dim(x.ndim))
    # PyTorch numbers NaNs in no set order, and cannot sort slices that hold one.
    if ("dim" in options or options.get("return_inverse")) and x.isnan().any():
        raise Unspecified
    return Call(x, **options)


def histc(draw):
    low = draw.pick(-2, 0, draw.real())
    limits = {"min": low, "max": low + draw.pick(0, 1, 4, draw.real())} if draw.chance() else {}
    return Call(draw.input(FLOATS, MODERATE), **draw.some(0.9, bins=draw.between(1, 20)), **limits)


def bincount(draw):
    shape = draw.shape(1, 1)
    x = draw.tensor(draw.dtype(INTEGERS), shape, (EVERYDAY,) if draw.mistake() else COUNTS)
    weights = draw.tensor(draw.pick(*REALS), draw.same_shape(shape), FINITE)
    return Call(x, **draw.some(weights=weights, minlength=draw.between(0, 20)))


def scene(draw):
    dtype, count = draw.dtype(FLOATS), draw.random.randint(0, 40)
    # torchvision checks nothing about no boxes.
    if count == 0:
        return torch.zeros(0, 4), torch.zeros(0)
    corners = draw.tensor(torch.float32, [count, 2], CORNERS)
    boxes = torch.cat([corners, corners + draw.tensor(torch.float32, [count, 2], SIDES)], 1)
    return boxes.to(dtype), draw.tensor(draw.same_dtype(dtype), draw.same_shape([count]))


def threshold(draw):
    return draw.pick(0.0, 0.25, 0.5, 1.0, draw.random.random())


def categorised(draw):
    boxes, scores = scene(draw)
    return Call(
        boxes, scores, draw.tensor(draw.pick(*INTEGERS[:5]), [len(boxes)], (TIES,)), threshold(draw)
    )
