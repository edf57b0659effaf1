"""Casts between every pair of dtypes, and the copies."""

import torch

from ..dtypes import ALL, COMPLEXES, FLOATS, INTEGERS, cast, holds
from ..inputs import sample, special, tensor
from ..suite import Call

PRECISIONS = (8, 11, 24, 53)


def hard_floats():
    """Ties of each narrower float and their neighbours, and the edges of each integer type."""
    nudges = (1 - 2**-40, 1, 1 + 2**-40, 1 - 2**-23, 1 + 2**-23)
    ties = [1 + odd * 2.0**-bits for bits in PRECISIONS[:3] for odd in (1, 3)]
    underflows = [2.0**-25, 3 * 2.0**-25, 2.0**-134, 2.0**-150]
    overflows = [65520.0, (2 - 2**-8) * 2.0**127, (2 - 2**-24) * 2.0**127]
    edges = [2.0**bits + step for bits in (7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, -0.5, 0)]
    values = [value * nudge for value in ties + underflows + overflows for nudge in nudges] + edges
    return values + [-value for value in values]


def hard_integers():
    """Integers just around a tie of each float, where rounding twice shows."""
    ties = [
        2**top + 2 ** (top - bits) for top in (14, 30, 62, 63) for bits in PRECISIONS if bits <= top
    ]
    values = [value + step for value in [*ties, 65520] for step in (-1, 0, 1)]
    return values + [-value for value in values]


def hard(dtype):
    if dtype in FLOATS:
        return tensor(hard_floats(), dtype)
    if dtype in COMPLEXES:
        values = hard_floats()[::3]
        return tensor([complex(*pair) for pair in zip(values, reversed(values))], dtype)
    return tensor([value for value in hard_integers() if holds(dtype, value)], dtype)


def copied(target, source):
    return cast(source, target.dtype).expand(target.shape)


def declare(suite):
    to = suite.op("to", reference=cast)
    for target in ALL:
        to.each_dtype(lambda d: Call(sample(d, 3, 7), target))
        to.each_dtype(lambda d: Call(special(d), target))
        to.each_dtype(
            lambda d: Call(hard(d), target), INTEGERS[1:4] + INTEGERS[5:] + FLOATS + COMPLEXES
        )
    for shape in [(), (0,), (2, 0, 3)]:
        to.case(sample(torch.float32, *shape), torch.int16)

    function = suite.op("cast", reference=cast)
    for target in (torch.bool, torch.int16, torch.float32, torch.complex64):
        function.each_dtype(lambda d: Call(sample(d, 3, 7), target))

    for name in ("contiguous", "clone"):
        suite.op(name).each_dtype(lambda d: Call(sample(d, 2, 3, 5))).case(torch.tensor(1.5))

    copy = suite.op("copy_", reference=copied)
    for source in ALL:
        copy.each_dtype(lambda d: Call(sample(d, 2, 3), sample(source, 2, 3, seed=1)))
    for shape in [(), (5,), (3, 1)]:
        copy.case(sample(torch.float32, 3, 5), sample(torch.int16, *shape))
    copy.refuses("SHAPE_MISMATCH", sample(torch.float32, 3), sample(torch.float32, 2, 3))
