"""Ranges, identity matrices, and tensors shaped like others."""

from math import inf, nan

import torch

from ..dtypes import INEXACT, INTEGERS
from ..inputs import sample, tensor
from ..scales import largest_result
from ..suite import Call

INVALID = "INVALID_ARGUMENT"


def eye(n, m=None, **options):
    return torch.eye(n, n if m is None else m, **options)


def declare(suite):
    for name, values in [("zerosLike", ()), ("onesLike", ()), ("fullLike", (3,))]:
        op = suite.op(name).each_dtype(lambda d: Call(sample(d, 2, 3), *values))
        op.case(sample(torch.int8), *values, dtype=torch.float64).case(sample(torch.int8, 0), *values)

    op = suite.op("eye", reference=eye)
    op.each_dtype(lambda d: Call(3, dtype=d)).case(0).case(1).case(2, m=5).case(5, m=2)
    op.case(3, m=0).refuses(INVALID, -1).refuses("OUT_OF_MEMORY", 2**40)

    arange = suite.op("arange", inexact=True).each_dtype(lambda d: Call(2, 70, 3, dtype=d))
    for arguments in [(0,), (37,), (3, 3), (-4, 5), (5, -6, -2), (2.5,), (1, 2, 0.1), (1, 0, -0.25)]:
        arange.case(*arguments)
    arange.case(2**62 + 1, 2**62 + 8, 3).case(-(2**31), 2**31, 2**30).case(0, -3, -1, dtype=torch.float64)
    arange.gives(tensor([2**64 - 3, 2**64 - 2], torch.uint64), 2**64 - 3, 2**64 - 1, dtype=torch.uint64)
    for arguments in [(-1,), (0, 5, 0), (0, 0, 0), (0, 1, -2), (inf,), (nan,), (2**40,), (1j,)]:
        arange.refuses(INVALID, *arguments)

    linspace = suite.op("linspace", inexact=True, scale=largest_result)
    linspace.each_dtype(lambda d: Call(1, 100, 12, dtype=d), (torch.bool, *INTEGERS, *INEXACT))
    for arguments in [(0, 1, 0), (2, 3, 1), (2, 3, 2), (0.1, -7.3, 37), (5, 5, 3), (1j, 2 - 3j, 6)]:
        linspace.case(*arguments)
    linspace.case(0, 10, 4, dtype=torch.int32).refuses(INVALID, 0, 1, -1)
    for steps in ([0], [0, 9]):
        linspace.gives(tensor(steps, torch.uint8), -3, 9, len(steps), dtype=torch.uint8)
    linspace.refuses("UNSUPPORTED_DTYPE", 1j, 2, 3, dtype=torch.float32)
