"""Conjugates, and views of a complex tensor's parts."""

import torch

from ..dtypes import ALL
from ..inputs import sample
from ..suite import Call


def declare(suite):
    suite.op("conj", reference=torch.conj_physical).unary(specials=ALL)
    for name in ("real", "imag", "viewAsReal"):
        op = suite.op(name).each_dtype(lambda d: Call(sample(d, 3, 5)))
        op.case(sample(torch.complex64)).case(sample(torch.complex64, 0, 3))
    suite.op("viewAsReal").refuses(None, sample(torch.complex64, *[1] * 8))

    parts = [dtype for dtype in ALL if dtype != torch.bfloat16]
    op = suite.op("viewAsComplex").each_dtype(lambda d: Call(sample(d, 3, 5, 2)), parts)
    op.case(sample(torch.float32, 2)).case(sample(torch.float32, 0, 2))
    op.refuses("UNSUPPORTED_DTYPE", sample(torch.bfloat16, 2))
    for shape in [(), (2, 3)]:
        op.refuses("SHAPE_MISMATCH", sample(torch.float32, *shape))
