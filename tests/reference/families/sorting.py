"""Sorting, selection, searching and counting."""

from math import inf, nan

import torch

from ..dtypes import FLOATS, INTEGERS, REALS
from ..inputs import sample, special, tensor
from ..oracle import Call
from ..scales import largest_input
from .extreme_values import counted

F32, F64, I64 = torch.float32, torch.float64, torch.int64
# The stand-in for uint64 would order its upper half as negative.
ORDERED = [d for d in REALS if d != torch.uint64]
INTERPOLATIONS = ("linear", "lower", "higher", "midpoint", "nearest")


def stable_sort(x, **options):
    return torch.sort(x, **(options | {"stable": True}))


def stable_topk(x, k, dim=-1, largest=True):
    """torch.topk leaves the order of ties open."""
    values, indices = stable_sort(x, dim=dim, descending=largest)
    if x.ndim == 0 and k in (0, 1):
        return {"values": values, "indices": indices}
    return {"values": values.narrow(dim, 0, k), "indices": indices.narrow(dim, 0, k)}


def unique(x, **options):
    result = torch.unique(x, **options)
    if torch.is_tensor(result):
        return result
    fields = {"return_inverse": "inverse_indices", "return_counts": "counts"}
    return dict(zip(["values", *(f for o, f in fields.items() if options.get(o))], result))


def declare_sorts(suite):
    sort = suite.op("sort", reference=stable_sort, dtypes=REALS).reduction((None, 0, 1), False)
    argsort = suite.op("argsort", reference=lambda x, **o: stable_sort(x, **o).indices)
    topk = suite.op("topk", reference=stable_topk)
    for dtype in ORDERED:
        values = special(dtype).repeat(2)
        sort.case(values).case(values, descending=True)
        argsort.case(sample(dtype, 70, 2), dim=0, descending=True)
        topk.case(sample(dtype, 2, 150), 3).case(values, 2, largest=False)
    topk.case(sample(F32, 5, 3), 5, dim=0).case(sample(F32, 2, 5), 0)
    topk.refuses("INVALID_ARGUMENT", sample(F32, 5), 6)
    argsort.gives(tensor([1, 2, 0], I64), tensor([2**64 - 1, 1, 2**63], torch.uint64))
    sort.refuses("UNSUPPORTED_DTYPE", sample(torch.complex64, 3))


def declare_statistics(suite):
    median = suite.op("median", dtypes=[d for d in REALS if d != torch.bool])
    median.reduction((None, 0, -1))
    x = sample(F32, 3, 11, 4)
    quantile = suite.op("quantile", inexact=True, scale=largest_input)
    for interpolation in INTERPOLATIONS:
        for dtype in (F32, F64):
            q = tensor([0.9, 0, 0.1, 0.25, 0.35, 1], dtype)
            # Only interpolated results are compared with float64's, whose ranks round differently.
            exact = interpolation != "linear" and dtype == F32
            values = sample(dtype, 2, 11, domain=(-60, 60)).round()
            (suite.op("quantile") if exact else quantile).case(
                values, q, dim=1, interpolation=interpolation
            )
    for options in ({}, {"keepdim": True}, {"dim": 1}, {"dim": 0, "keepdim": True}):
        quantile.case(x, 0.25, **options).case(x, tensor([0.5, 0.125], F32), **options)
    quantile.case(tensor(2, F32), 0.5).case(tensor([[1, nan, 2], [1, 4, 2]], F32), 0.25, dim=1)
    quantile.gives(tensor(inf, F32), tensor([1, inf, inf], F32), 0.75)
    quantile.refuses("INVALID_ARGUMENT", x, 1.5).refuses("SHAPE_MISMATCH", x, x)
    quantile.refuses("UNSUPPORTED_DTYPE", sample(I64, 3), 0.5)


def declare_searches(suite):
    search = suite.op("searchsorted", skip=("method",))
    for options in ({}, {"right": True}, {"side": "right"}):
        search.each_dtype(
            lambda d, o=options: Call(sample(d, 9).double().sort().values.to(d), sample(d, 3, 7), **o),
            [d for d in REALS if d != torch.bool],
        )
    rows, x = sample(F32, 3, 9), sample(F32, 3, 5, seed=1)
    search.case(rows.sort().values, x).case(rows, x, sorter=rows.argsort())
    search.case(rows.sort().values, x, out_int32=True)
    search.case(tensor([1, 3], I64), 2.5).case(sample(F32, 0), x)
    search.case(tensor([-inf, 0, inf], F32), special(F32), right=True)
    search.refuses("SHAPE_MISMATCH", rows, x[:2])
    search.refuses("INDEX_OUT_OF_RANGE", rows, x, sorter=rows.argsort() + 1)
    search.refuses("INVALID_ARGUMENT", rows, x, side="left", right=True)

    both = {"return_inverse": True, "return_counts": True}
    distinct = suite.op("unique", reference=unique, skip=("out",))
    distinct.each_dtype(lambda d: Call(sample(d, 4, 9), **both), REALS)
    bits = sample(I64, 30, 2, 2, domain=(0, 1))
    distinct.case(bits).case(bits, return_counts=True).case(bits, return_inverse=True)
    for dim in range(3):
        distinct.case(bits, dim=dim, **both)
    distinct.case(tensor([nan, 1, nan, 1], F32), return_counts=True)
    distinct.case(sample(F32, 0), **both).case(tensor(2, F32), **both)


def declare_counts(suite):
    histc = suite.op("histc")
    for dtype in FLOATS[-2:]:
        x = sample(dtype, 5, 40)
        histc.case(x).case(x, bins=7, min=-2, max=3.5).case(x.round(), bins=12)
    histc.case(tensor([2, 2], F32), bins=3).case(sample(F32, 0), bins=3)
    # PyTorch rounds the values just below 0 into the bin above.
    histc.gives(counted(special(F32), 4, -1, 3), special(F32), bins=4, min=-1, max=3)
    histc.refuses("INVALID_ARGUMENT", special(F32)).refuses("INVALID_ARGUMENT", x, min=2, max=1)

    bincount = suite.op("bincount", skip=("out",))
    bincount.each_dtype(lambda d: Call(sample(d, 40, domain=(0, 9))), INTEGERS)
    x = sample(I64, 40, domain=(0, 9))
    bincount.case(x, minlength=20).case(x[:0]).case(x[:0], minlength=2)
    for dtype in (F32, F64, I64):
        bincount.case(x, weights=sample(I64, 40).to(dtype))
    bincount.refuses("INDEX_OUT_OF_RANGE", x - 1).refuses("INDEX_OUT_OF_RANGE", x, capacity=4)
    bincount.refuses("SHAPE_MISMATCH", x, weights=x[:3])


def declare(suite):
    declare_sorts(suite)
    declare_statistics(suite)
    declare_searches(suite)
    declare_counts(suite)
