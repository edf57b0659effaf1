"""Reductions, scans, softmax and matrix products."""

import math
from math import inf

import torch

from ..dtypes import ALL, FLOATS, INEXACT, REALS
from ..families.reductions import over_all_by_default, prod
from ..oracle import Call
from ..scales import largest_input, magnitudes
from . import precise
from .differences import as_factors, converted_first, in_order
from .values import ANY, EVERYDAY, FACTORS, HOLES, MODERATE, TIES, unless_complex


def over(likely=ALL, kinds=ANY, several=True, keepdim=True, options=lambda draw: {}):
    def make_call(draw):
        x = draw.input(likely, kinds)
        dim = draw.dims(x.ndim) if several and draw.chance() else draw.dim(x.ndim)
        where = {"dim": dim, **(draw.flags("keepdim") if keepdim else {})}
        return Call(x, **(where if draw.chance(0.8) else {}), **options(draw))

    return make_call


def along(likely, kinds):
    def make_call(draw):
        x = draw.input(likely, kinds)
        return Call(x, draw.dim(x.ndim), **typed(draw))

    return make_call


def typed(draw):
    return draw.some(0.15, dtype=draw.dtype(INEXACT))


def declare(catalog):
    add = catalog.add
    for name in ["amax", "amin", "aminmax", "max", "min", "argmax", "argmin", "median"]:
        form = over(REALS, several=name in ("amax", "amin"))
        add(name, form, reference=in_order(name), signed_zeros=False, extends="^median.*non-zero|^argm.*bool")
    add("all any", over())
    add("countNonzero", over(keepdim=False))

    summed = {"inexact": True, "scale": magnitudes}
    add("sum", over(ALL, MODERATE, options=typed), ask=converted_first, **summed)
    add("nansum", over(REALS, MODERATE), **summed)
    add("mean", over(INEXACT, MODERATE, options=typed), ask=converted_first, **summed)
    add("cumsum", along(ALL, MODERATE), ask=converted_first, extends="'Bool'", **summed)
    add("matmul", matmul, **summed)
    add("dot", dot, **summed)

    multiplied = {
        "inexact": True,
        "ask": as_factors,
        "ulps": factor_count,
        "extends": "'Bool'",
    }
    add("prod", over(ALL, FACTORS, options=typed), reference=prod, **multiplied)
    add("cumprod", along(ALL, FACTORS), **multiplied)

    def corrected(draw):
        return draw.some(correction=draw.pick(0, 1, 2, 0.5))

    for name, power in {"var": 1, "std": 0.5}.items():
        form = over(INEXACT, MODERATE, options=corrected)
        add(name, form, precise=precise.variance(power), inexact=True, ulps=spread_ulps)

    def order(draw):
        return draw.some(0.8, p=draw.pick(0, 1, 2, 3, 0.5, -1, inf, -inf, "fro"))

    form = over(INEXACT, MODERATE, options=order)
    accuracy = {"precise": precise.norm, "inexact": True, "ulps": norm_ulps}
    add("norm", form, reference=norm, extends="the -1 norm", **accuracy)

    shifted = {"inexact": True, "scale": largest_input}
    logits = (EVERYDAY, TIES, unless_complex(HOLES))
    add("softmax", along(FLOATS, logits), ask=converted_first, inexact=True, ulps=12)
    add("logSoftmax", along(FLOATS, MODERATE), ask=converted_first, **shifted)
    reference = over_all_by_default(torch.logsumexp)
    add("logsumexp", over(REALS, MODERATE), reference=reference, **shifted)


def factor_count(call):
    x, dim = call.args[0], call.args[1] if len(call.args) > 1 else call.options.get("dim", [])
    dims = [dim] if isinstance(dim, int) else dim or range(x.ndim)
    return max(math.prod(x.shape[each] for each in dims) if x.ndim else 1, 1)


def spread_ulps(call):
    return 16 if call.args[0].dtype in (torch.float64, torch.complex128) else 4


def norm(x, p="fro", **options):
    return torch.linalg.vector_norm(x, 2 if p == "fro" else p, **options)


def norm_ulps(call):
    """The root magnifies the sum's error by 1 / p, which shows where nothing wider holds the sum."""
    wide = (torch.float64, torch.complex128)
    is_wide = call.args[0].dtype in wide or call.options.get("dtype") in wide
    return 8 if is_wide and call.options.get("p") == 0.5 else 4


def matmul(draw):
    dtype, batch = draw.dtype(), draw.pick([], [], draw.shape(0, 3))
    longest = 20 if math.prod(batch) < 4 else 3
    rows, inner, columns = (draw.random.randint(0, draw.pick(4, longest)) for _ in range(3))
    if not batch and draw.chance(0.03):
        inner = draw.random.randint(20, 600)
    left = [inner] if draw.chance(0.2) else [*draw.broadcastable(batch), rows, inner]
    right = [inner] if draw.chance(0.2) else [*draw.broadcastable(batch), inner, columns]
    other = draw.tensor(draw.same_dtype(dtype), draw.same_shape(right), MODERATE)
    return Call(draw.tensor(dtype, left, MODERATE), other)


def dot(draw):
    dtype, shape = draw.dtype(), draw.shape(1, 1)
    other = draw.tensor(draw.same_dtype(dtype), draw.same_shape(shape), MODERATE)
    return Call(draw.tensor(dtype, shape, MODERATE), other)
