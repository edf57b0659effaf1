"""The comparisons of whole tensors, which give one boolean."""

from math import inf, nan

import torch

from ..inputs import sample, tensor


def declare(suite):
    x = sample(torch.float32, 5, 37)
    last_differs = x.clone()
    last_differs[-1, -1] += 1e-3
    odd = tensor([nan, inf, -0.0], torch.float32)
    for name in ("equal", "allclose"):
        op = suite.op(name)
        for dtype in (torch.bool, torch.uint8, torch.int64, torch.float16, torch.complex64):
            op.case(sample(dtype, 3, 7), sample(dtype, 3, 7))
            op.case(sample(dtype, 3, 7), sample(dtype, 3, 7, seed=1))
        op.case(x, x).case(x, last_differs).case(x[:0], x[:0]).case(x[0, 0], x[0, 0])
        op.case(odd, odd).case(odd[1:], odd[1:].abs())
    suite.op("equal").case(x, x[0]).case(x[:1], x[0])
    close = suite.op("allclose")
    close.case(x, last_differs, atol=2e-3).case(x, x * 1.01, rtol=0.02).case(x[:1], x[0])
    close.case(odd, odd, equal_nan=True)
