"""matmul and dot."""

from math import inf, nan

import torch

from ..inputs import sample, special, tensor
from ..scales import magnitudes
from ..suite import Call

# One for each way of multiplying: tiles, dot products, streamed rows, and the last two transposed.
METHODS = [((5, 7), (7, 13)), ((3, 19), (19,)), ((5,), (5, 19))]
SHAPES = [
    ((5,), (5,)),
    ((2, 37), (37, 3)),
    ((19, 2), (2,)),
    ((2, 3, 4), (4,)),
    ((4,), (2, 4, 3)),
    ((2, 3, 4), (4, 5)),
    ((3, 4), (2, 4, 5)),
    ((2, 1, 3, 4), (3, 4, 2)),
    ((1, 2, 1, 2, 1, 1, 2, 3), (2, 1, 2, 1, 2, 1, 3, 2)),
    ((3, 1), (1, 9)),
    ((3, 0), (0, 2)),
    ((0, 3), (3, 2)),
    ((0, 2, 3), (3, 2)),
    ((0,), (0,)),
]


def declare(suite):
    def pair(dtype, left, right):
        return sample(dtype, *left), sample(dtype, *right, seed=1)

    options = {"inexact": True, "scale": magnitudes, "signed_zeros": False}
    op = suite.op("matmul", **options)
    for shapes in METHODS:
        op.each_dtype(lambda d: Call(*pair(d, *shapes)))
    for shapes in SHAPES:
        op.case(*pair(torch.float32, *shapes))
    for dtype in (torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64):
        op.case(special(dtype).expand(2, -1), special(dtype)[:, None].expand(-1, 9))
    op.case(tensor([[inf, 1], [nan, 1], [2, 1]], torch.float32), torch.eye(2).repeat(1, 5))
    for shapes in [((2, 3), (2, 3)), ((), (3,)), ((3,), (2,)), ((2, 2, 3), (3, 3, 2))]:
        op.refuses("SHAPE_MISMATCH", *pair(torch.float32, *shapes))
    op.refuses("UNSUPPORTED_DTYPE", sample(torch.float32, 2), sample(torch.float64, 2))

    op = suite.op("dot", **options).each_dtype(lambda d: Call(*pair(d, (37,), (37,))))
    # float16 itself could not count past 2048.
    op.case(*[torch.ones(3000, dtype=torch.float16)] * 2)
    for shapes in [((2, 2), (2, 2)), ((3,), (4,))]:
        op.refuses("SHAPE_MISMATCH", *pair(torch.float32, *shapes))
