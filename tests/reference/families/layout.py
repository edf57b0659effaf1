"""Joining, cutting, padding, repeating and masking."""

import itertools

import numpy as np
import torch

from ..inputs import sample, special
from ..suite import Call
from .views import numbered

MISMATCH, INVALID, OUT_OF_RANGE = "SHAPE_MISMATCH", "INVALID_ARGUMENT", "INDEX_OUT_OF_RANGE"


def declare(suite):
    x = numbered(2, 3, 4)
    declare_joins(suite, x)
    declare_pad(suite, x)

    split = suite.op("split", reference=lambda *a, **k: list(torch.split(*a, **k)))
    split.case(x, 1).case(x, 3, dim=-1).case(x, 9).case(x, [3], dim=1).case(x, [1, 0, 3], dim=2)
    split.case(numbered(0, 2), 0).case(numbered(0), 3).case(numbered(10), [1] * 10)
    split.refuses(INVALID, x, 0).refuses(MISMATCH, numbered(), 1)
    split.refuses(MISMATCH, x, [1]).refuses(MISMATCH, x, [3, -1]).refuses(MISMATCH, x, [2, 1])

    tile = suite.op("tile").each_dtype(lambda d: Call(sample(d, 2, 3), [2, 2]))
    for dims in ([], [2], [2, 1, 1], [2, 1, 2, 1], [0, 2]):
        tile.case(x, dims)
    tile.case(numbered(), [3]).case(numbered(), []).case(numbered(0, 2), [2, 2])
    tile.case(numbered(2, 1, 1, 2, 1, 1, 1, 2), [2, 1, 2, 1, 1, 1, 2, 2])
    tile.case(numbered(2, 1, 2, 1, 2), [2] * 5)
    tile.refuses(INVALID, x, [-1]).refuses("OUT_OF_MEMORY", x, [2**31, 2**31])

    roll = suite.op("roll").each_dtype(lambda d: Call(sample(d, 2, 3), [1], dims=[1]))
    roll.case(x, 5).case(x, -29).case(x, 4, dims=2).case(numbered(), 1).case(numbered(0, 2), 1)
    roll.case(x, [1, -1, 7], dims=[0, 1, -1]).case(x, [1, 2], dims=[2, 2])
    roll.refuses(INVALID, x, [1, 2]).refuses(INVALID, x, 1, dims=[0, 1])
    roll.refuses(OUT_OF_RANGE, x, 1, dims=3)

    for name in ("tril", "triu"):
        op = suite.op(name).each_dtype(lambda d: Call(sample(d, 2, 3, 3)))
        for shape, diagonal in itertools.product([(3, 5), (2, 9, 2)], (-9, -4, -1, 0, 1, 4, 5)):
            op.case(numbered(*shape) + 1, diagonal=diagonal)
        op.case(special(torch.float32).expand(4, -1)).case(numbered(0, 3)).case(numbered(1, 1) + 1)
        op.case(x, diagonal=2**53).case(x, diagonal=-(2**53)).refuses(MISMATCH, numbered(3))


def declare_joins(suite, x):
    cat = suite.op("cat").each_dtype(lambda d: Call([sample(d, 2, 3), sample(d, 2, 2)], dim=1))
    cat.case([x]).case([x, x[:1]]).case([x, x[:, :0], x[:, 1:]], dim=-2)
    cat.case([numbered(0).double(), x, numbered(0)], dim=2).case([numbered(0), numbered(0)])
    cat.case([sample(torch.uint8, 3), sample(torch.int8, 2), sample(torch.bool, 2)])
    cat.refuses(MISMATCH, [x, x[0]]).refuses(MISMATCH, [x, x[:, :2]])
    cat.refuses(MISMATCH, [numbered()]).refuses(INVALID, []).refuses(OUT_OF_RANGE, [x], dim=3)

    stack = suite.op("stack").each_dtype(lambda d: Call([sample(d, 3), sample(d, 3, seed=1)], dim=1))
    for dim in (0, 2, -1):
        stack.case([x, x + 50, x.float()], dim=dim)
    stack.case([numbered(), numbered() + 1]).case([numbered(0)] * 2)
    stack.refuses(MISMATCH, [x, x[:1]]).refuses(OUT_OF_RANGE, [x], dim=4)


def declare_pad(suite, x):
    pad = suite.op("pad").each_dtype(lambda d: Call(sample(d, 2, 3), [1, 2], value=1))
    pad.case(x, []).case(x, [1, 0, 0, 2, 1, 1], value=-7).case(x, [-1, 2, 1, -2]).case(x, [-4, 1])
    pad.case(numbered(0, 2), [1, 0, 1, 1], value=3).case(numbered(), [])
    pad.case(numbered(1, 1, 1, 1, 2), [1, 0] * 5)
    for mode, name in [("reflect", "reflect"), ("replicate", "edge"), ("circular", "wrap")]:
        pad.each_dtype(lambda d: Call(sample(d, 1, 3), [2, 1], mode=mode), WIDTHS)
        for amounts in ([3, 3], [0, 2, 2, 1], [-1, 2], [2, -1, -1, 0], [-1, -1]):
            pad.case(x[None] if len(amounts) == 4 else x, amounts, mode=mode)
        pad.case(x[None, None], [1, 2, 2, 0, 1, 1], mode=mode)
        # PyTorch asks for a batch dimension in these modes.
        pad.gives(torch.from_numpy(np.pad(x[0, 0], (3, 2), name)), x[0, 0], [3, 2], mode=mode)
        pad.refuses(INVALID, x, [1, 1], mode=mode, value=1)
        pad.refuses(INVALID, numbered(2, 0), [1, 0], mode=mode)
    pad.case(x, [9, 0], mode="replicate").case(x, [4, 4], mode="circular")
    pad.case(x, [-3, 3], mode="reflect").case(x, [-5, 3], mode="replicate")
    pad.refuses(INVALID, x, [4, 0], mode="reflect").refuses(INVALID, x, [0, 5], mode="circular")
    pad.refuses(INVALID, x, [1]).refuses(INVALID, x, [0] * 8).refuses(INVALID, x, [-3, -2])
    pad.refuses(INVALID, x, [2**53, 2**53]).refuses(INVALID, x, [1, 1], mode="edge")


WIDTHS = (torch.uint8, torch.int16, torch.float32, torch.float64, torch.complex128)
