"""Reductions, softmax and scans."""

from collections.abc import Callable
from math import inf, nan

import torch

from ..inputs import sample, special, tensor
from ..oracle import Call
from ..scales import largest_input, largest_result, magnitudes

F32, F64, I32 = torch.float32, torch.float64, torch.int32
ONE_DIM = (None, 0, -1, 1)
ALONG = (0, -1, 1)


def over_all_by_default(function):
    """For functions to which PyTorch makes `dim` mandatory."""

    def reference(x, dim=None, **options):
        return function(x, tuple(range(x.ndim)) or 0 if dim in (None, []) else dim, **options)

    return reference


def prod(x, dim=None, **options):
    """torch.prod takes one dimension at a time."""
    if isinstance(dim, int):
        return torch.prod(x, dim, **options)
    shape = torch.zeros(x.shape).sum(dim, options.pop("keepdim", False)).shape
    for each in dim or range(x.ndim):
        x = torch.prod(x, each, keepdim=True, **options)
    return (x if x.ndim else torch.prod(x, **options)).reshape(shape)


def bools_as_bytes(name: str) -> Callable[..., torch.Tensor]:
    """PyTorch refuses to find the index of the first true or false."""

    def reference(x: torch.Tensor, **options: object) -> torch.Tensor:
        return getattr(torch, name)(x.byte() if x.dtype == torch.bool else x, **options)

    return reference


def declare(suite):
    sums(suite)
    extremes(suite)
    truths(suite)
    exponentials(suite)


def sums(suite):
    x = sample(F32, 3, 19)
    for name in ("sum", "nansum", "mean"):
        op = suite.op(name, inexact=True, scale=magnitudes).reduction()
        op.case(x, dim=1, dtype=F64).case(sample(I32, 3, 19), dtype=F32).case(x, dim=())
        op.case(tensor([-0.0, -0.0], F32)).case(sample(F32, 2, 3, 2, 5), dim=(3, 1), keepdim=True)
        op.refuses("INVALID_ARGUMENT", x, dim=(1, -1)).refuses("INDEX_OUT_OF_RANGE", x, dim=2)
    suite.op("mean").case(sample(torch.complex64, 2, 0), dim=1)
    total = suite.op("sum")
    total.case(x, dtype=I32).case(tensor([2**31 - 1] * 40, I32)).case(special(torch.int64))
    total.case(tensor([1, -1], I32), dtype=torch.bool).case(torch.ones(3000, dtype=torch.float16))

    near_one = (0.5, 1.6)
    # Every factor rounds once, and the errors do not average out as they do in a sum.
    product = suite.op("prod", reference=prod, inexact=True, ulps=32)
    product.reduction(domain=near_one).case(sample(I32, 2, 40, domain=(2, 6)), dim=1)

    for name in ("var", "std"):
        # Float64 has no wider type to keep its squares in.
        op = suite.op(name, inexact=True, ulps=16).reduction()
        op.case(x, dim=1, correction=0).case(x, correction=2.5).case(x, dim=0, correction=4)
        op.case(torch.full((3, 50), 0.1), dim=1).case(sample(F32, 2, 300) + 1e6, dim=1)
        op.case(tensor([inf], F32), correction=0)
        op.case(x, unbiased=False).case(x, dim=1, unbiased=True)
        op.refuses("INVALID_ARGUMENT", x, correction=0, unbiased=True)

    norm = suite.op("norm", inexact=True, scale=largest_result).reduction()
    for p in (0, 1, 2, 3, 0.5, -1, inf, -inf, "fro"):
        norm.case(x, p=p, dim=1).case(sample(torch.complex64, 7), p=p)
        norm.case(tensor([[0, 1, 2], [nan, 1, 2], [inf, 1, 2]], F32), p=p, dim=1)
    norm.case(x, dtype=F64).refuses("UNSUPPORTED_DTYPE", x, dtype=torch.float16)
    norm.refuses("INVALID_ARGUMENT", x, p="nuc")

    running_sum = suite.op("cumsum", inexact=True, scale=magnitudes)
    running_sum.reduction(dims=ALONG, keepdim=False).case(x, 1, dtype=I32).case(x, 0, dtype=F64)
    running_product = suite.op("cumprod", inexact=True, scale=magnitudes)
    running_product.reduction(dims=ALONG, keepdim=False, domain=near_one)


def extremes(suite):
    ties = tensor([[1, 7, 7, -3, -3] * 8, [nan, 7, nan, -3, nan] * 8, [-inf] * 40], F32)
    for name in ("amax", "amin", "aminmax", "max", "min", "argmax", "argmin"):
        reference = {"reference": bools_as_bytes(name)} if name.startswith("arg") else {}
        op = suite.op(name, signed_zeros=False, **reference)
        op.reduction(**({} if name in ("amax", "amin") else {"dims": ONE_DIM}))
        op.case(ties, dim=1).case(ties.T, dim=0).case(ties)
        dtypes = (torch.int8, I32, torch.int64, torch.uint8, torch.uint32, F64)
        op.each_dtype(lambda d: Call(special(d).repeat(3), dim=0), dtypes)
    huge = tensor([5, 2**63 + 1, 2**64 - 1, 3], torch.uint64)
    suite.op("amax").gives(tensor(2**64 - 1, torch.uint64), huge)
    suite.op("argmin").gives(tensor(3, torch.int64), huge)


def truths(suite):
    for name in ("all", "any"):
        op = suite.op(name).reduction(domain=(0, 9) if name == "all" else (0, 1))
        op.case(torch.eye(20), dim=0).case(1 - torch.eye(20)[1:], dim=0).case(torch.eye(2), dim=())
    suite.op("countNonzero").reduction(keepdim=False, domain=(0, 2)).case(special(F32))


def exponentials(suite):
    masked = tensor([[-inf] * 20, [-inf] * 19 + [3], [1e4] * 20, [-100, 0] * 10], F32)
    reference = over_all_by_default(torch.logsumexp)
    total = suite.op("logsumexp", reference=reference, inexact=True, scale=largest_input)
    total.reduction().case(masked, dim=1)

    # Rounding x - max, up to 12 here, is an error of up to 8 ULP in its exponential.
    softmax = suite.op("softmax", inexact=True, ulps=12)
    log_softmax = suite.op("logSoftmax", inexact=True, scale=largest_input)
    for op in (softmax, log_softmax):
        op.reduction(dims=ALONG, keepdim=False).case(masked, 1).case(masked.T, 0)
        op.case(sample(F32, 3), 0).case(sample(I32, 2, 17), 1, dtype=F64)
