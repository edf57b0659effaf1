"""Tensors of one value."""

from functools import partial

import torch

from ..dtypes import cast
from ..inputs import tensor
from ..suite import Call


def declare(suite):
    for function in (torch.zeros, torch.ones):
        op = suite.op(function.__name__, reference=partial(made, function))
        op.each_dtype(lambda d: Call([3, 7], dtype=d))
        for shape in ([], [0], [2, 0, 3], [70]):
            op.case(shape)
        op.refuses("INVALID_ARGUMENT", [2, -1])

    full = suite.op("full", reference=partial(made, torch.full))
    for value in (True, 7, 2.75):
        full.each_dtype(lambda d: Call([3, 7], value, dtype=d))
    full.case([2], True).case([2], 2.75).case([2], 1.5 - 2j)
    full.gives(tensor([2**53 + 1], torch.int64), [1], 2**53 + 1, dtype=torch.int64)
    full.refuses("INVALID_ARGUMENT", [2], 256, dtype=torch.uint8)
    full.refuses("UNSUPPORTED_DTYPE", [2], 1.5 - 2j, dtype=torch.float32)


def made(function, *args, dtype=None):
    result = function(*args)
    return cast(result, dtype or result.dtype)
