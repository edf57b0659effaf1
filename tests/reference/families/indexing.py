"""Reading and writing at the positions that an index or a mask names."""

import torch

from ..dtypes import COMPLEXES, HALVES
from ..inputs import sample, special, tensor
from ..scales import largest_result
from ..suite import Call
from .views import numbered

MISMATCH, OUT_OF_RANGE, UNSUPPORTED = "SHAPE_MISMATCH", "INDEX_OUT_OF_RANGE", "UNSUPPORTED_DTYPE"
STRAYS = [(-1, torch.int32), (3, torch.int32), (-(2**32), torch.int64), (2**32, torch.int64)]


def indices(bound, *shape, dtype=torch.int64):
    return sample(dtype, *shape, domain=(0, bound - 1))


def declare(suite):
    x = numbered(2, 3, 4)
    declare_reads(suite, x)
    declare_writes(suite, x)

    # Its `out` is sized for every element, which indexing.test.js covers.
    nonzero = suite.op("nonzero", skip=("out",))
    nonzero.each_dtype(lambda d: Call(sample(d, 3, 7, domain=(-1, 1))))
    for dtype in (torch.float16, torch.float32, torch.int8, torch.int64, torch.complex64):
        nonzero.case(special(dtype))
    for shape in [(), (0,), (2, 0), (40,), (2, 1, 3, 5), (5, 1)]:
        mask = sample(torch.bool, *shape)
        nonzero.case(mask).case(mask, as_tuple=True)
    nonzero.case(numbered()).case(numbered() + 1).case(x % 3, as_tuple=False)

    mask = sample(torch.bool, 3, 4)
    put = suite.op("maskedScatter")
    put.each_dtype(lambda d: Call(sample(d, 3, 4), mask, sample(d, 4, 3, seed=1)))
    put.case(x, mask, -x).case(x[0, 0], mask, -x).case(x[0], mask, numbered(int(mask.sum())))
    put.case(numbered(), tensor(True, torch.bool), -x[1]).case(x, mask & False, numbered(0))
    put.case(numbered(0, 4), mask[0], x).refuses(MISMATCH, x[0], mask, numbered(int(mask.sum()) - 1))
    put.refuses(UNSUPPORTED, x, mask, x.float()).refuses(UNSUPPORTED, x, mask.int(), x)
    put.refuses(MISMATCH, x, mask.T, x)


def declare_reads(suite, x):
    select = suite.op("indexSelect").each_dtype(lambda d: Call(sample(d, 5, 3), 0, indices(5, 4)))
    gather = suite.op("gather").each_dtype(lambda d: Call(sample(d, 3, 5), 1, indices(5, 2, 7)))
    for dim, dtype in [(0, torch.int32), (1, torch.int64), (-1, torch.int32)]:
        select.case(x, dim, indices(x.shape[dim], 19, dtype=dtype))
        gather.case(x, dim, indices(x.shape[dim], 2, 2, 3, dtype=dtype))
    select.case(x, 1, indices(3)).case(x, 1, indices(3, 0)).case(numbered(0, 3), 1, indices(3, 2))
    select.case(numbered(), 0, indices(1, 1)).case(numbered(0), 0, indices(1, 0))
    gather.case(numbered(), 0, indices(1)).case(numbered(), 0, indices(1, 3))
    gather.case(numbered(3), 0, indices(3)).case(x, 0, indices(1, 0))
    for value, dtype in STRAYS:
        select.refuses(OUT_OF_RANGE, x, 1, tensor([0, value], dtype))
        gather.refuses(OUT_OF_RANGE, x, 1, tensor([[[0, value]]], dtype))
    select.refuses(OUT_OF_RANGE, numbered(0, 0), 0, indices(1, 1))
    select.refuses(MISMATCH, x, 0, indices(2, 1, 1)).refuses(UNSUPPORTED, x, 0, numbered(1).float())
    gather.refuses(MISMATCH, x, 0, indices(2, 1)).refuses(MISMATCH, x, 0, indices(2, 1, 4, 1))
    gather.refuses(OUT_OF_RANGE, x, 3, indices(1, 1, 1, 1))


def declare_writes(suite, x):
    def each(dtype, **options):
        src = sample(dtype, 3, 7, seed=1)
        return Call(sample(dtype, 3, 4), 1, indices(4, 2, 6), src, **options)

    rounded = {"inexact": HALVES + COMPLEXES, "scale": largest_result}
    scatter = suite.op("scatter").each_dtype(each)
    add = suite.op("scatterAdd", **rounded).each_dtype(each)
    reducing = suite.op("scatter", **rounded).each_dtype(lambda d: each(d, reduce="multiply"))
    reducing.each_dtype(lambda d: each(d, reduce="add"), [torch.uint8, torch.float32])
    scatter.case(x, 1, indices(3, 2, 2, 2), -5).case(x, 1, indices(3, 2, 5, 2), 3, reduce="add")
    for op in (scatter, add):
        for dim, dtype in [(0, torch.int32), (1, torch.int64), (-1, torch.int32)]:
            op.case(x, dim, indices(x.shape[dim], 2, 2, 3, dtype=dtype), -x)
        op.case(numbered(), 0, indices(1), numbered() + 5).case(x, 0, indices(1, 0), x)
        for value, dtype in STRAYS:
            op.refuses(OUT_OF_RANGE, x, 1, tensor([[[0, value]]], dtype), x)
        op.refuses(OUT_OF_RANGE, numbered(0), 0, indices(1, 1), numbered(1))
        op.refuses(MISMATCH, x, 0, indices(2, 3, 1, 1), x).refuses(MISMATCH, x, 0, indices(2, 1), x)
        op.refuses(UNSUPPORTED, x, 0, indices(2, 1, 1, 1), x.float())
