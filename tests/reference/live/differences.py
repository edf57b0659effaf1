"""The differences from PyTorch that docs/api.md lists, and the ways round PyTorch's own gaps.

A function of a Call serves as `ask`: it gives the call that PyTorch answers as we should answer the
one drawn, or a Refusal.
"""

import functools
import math

import numpy as np
import torch

from ..dtypes import FLOATS, HALVES, INTEGERS, WIDE_UNSIGNED, cast, holds, promote, result_type
from ..families.extreme_values import spaced
from ..families.resizing import nearest
from ..inputs import as_tensor, tensor
from ..oracle import PROXIES, Call, Refusal, map_leaves, oversized_scalar, promoted, torch_function
from .catalog import Unspecified

REFUSED = Refusal(None)


def _fits(value, dtype):
    if type(value) is complex:
        return dtype not in INTEGERS + FLOATS
    if dtype not in INTEGERS or type(value) not in (int, float):
        return True
    return math.isfinite(value) and holds(dtype, int(value))


def _require_finite_if_complex(*tensors):
    if any(z.is_complex() and not z.to(torch.complex128).isfinite().all() for z in tensors):
        raise Unspecified


def scalar_must_fit(call):
    """An integer dtype must hold the value once truncated. PyTorch wraps some negative ones."""
    dtype = call.options.get("dtype") or getattr(call.args[0], "dtype", None)
    if not _fits(call.options.get("value", call.args[-1]), dtype):
        return REFUSED
    is_used = call.options.get("mode", "constant") == "constant"
    return call.map(float, int) if dtype in INTEGERS and is_used else call


def full_of_float32(call):
    if type(call.args[1]) is int and "dtype" not in call.options and abs(call.args[1]) < 2**53:
        return Call(*call.args, dtype=torch.float32)
    return scalar_must_fit(call)


def whole_factor(call):
    """PyTorch truncates or wraps `alpha` and `value`."""
    (factor,), dtype = call.options.values(), result_type(*call.args)
    _require_finite_if_complex(*promoted(call).args)
    is_fraction = dtype in INTEGERS and type(factor) is float
    return REFUSED if is_fraction or not _fits(factor, dtype) else call


def no_bfloat16(call):
    """There is no complex dtype of such parts, so float32 must not stand in."""
    return REFUSED if any(t.dtype == torch.bfloat16 for t in call.tensors()) else call


def _in_common_dtype(*operands):
    dtype = result_type(*operands)
    if not all(_fits(operand, dtype) for operand in operands):
        raise OverflowError("a scalar does not fit")
    return [cast(as_tensor(operand), dtype) for operand in operands]


def only(dtypes):
    """PyTorch takes any dtype where it has nothing to compute."""

    def ask(call):
        given = call.options.get("dtype") or getattr(call.args[0], "dtype", torch.float32)
        return call if given in dtypes else REFUSED

    return ask


def compared_in_float32(call):
    """For `isclose`, whose scalars must fit the common dtype."""
    if oversized_scalar(call):
        return REFUSED
    return promoted(call).retyped(
        dict.fromkeys(HALVES, torch.float32) | {torch.complex32: torch.complex64}
    )


def dims_must_exist(call):
    """PyTorch does not look at them if the tensor is empty."""
    rank = call.args[0].ndim
    return call if all(-rank <= dim < rank for dim in call.options.get("dims", [])) else REFUSED


def counts_not_negative(call):
    """PyTorch lets them pass for a dimension of size 0."""
    return call if min(call.args[1], default=0) >= 0 else REFUSED


def unread_if_empty(call):
    """An empty result runs no step, so the indices are not read."""
    x, dim, index = call.args
    is_empty = x.numel() == 0 and x.shape[dim] > 0
    return Call(x, dim, torch.zeros_like(index)) if is_empty else call


def as_factors(call):
    """The signs of a complex zero depend on the order of the factors."""
    call = converted_first(call)
    if call.args[0].is_complex() and (cast(call.args[0], torch.complex128) == 0).any():
        raise Unspecified
    return call


def truths(call):
    """PyTorch promotes first, which may round a tiny operand to 0."""
    return Call(*(cast(as_tensor(operand), torch.bool) for operand in call.args))


def promoted_value(call):
    """As a tensor, the value follows the input into its stand-in dtype."""
    x, mask, value = call.args
    if x.dtype in WIDE_UNSIGNED and type(value) is int and holds(x.dtype, value):
        return Call(x, mask, tensor(value, x.dtype))
    return scalar_must_fit(call)


def promoted_choices(call):
    return Call(call.args[0], *_in_common_dtype(*call.args[1:]))


def promoted_bounds(call):
    x, *bounds = _in_common_dtype(*call.args, *call.options.values())
    return REFUSED if x.dtype == torch.bool else Call(x, **dict(zip(call.options, bounds)))


def promoted_parts(call):
    dtype = functools.reduce(promote, [part.dtype for part in call.args[0]])
    return call.map(torch.Tensor, lambda part: cast(part, dtype))


def joined(call):
    """PyTorch does not check `dim` if every part is an empty vector."""
    if all(part.shape == (0,) for part in call.args[0]) and call.options["dim"] not in (0, -1):
        return REFUSED
    return promoted_parts(call)


def converted_first(call):
    """A `dtype` option converts the input, with our rounding and saturation."""
    x, *rest = call.args
    x = cast(x, call.options.get("dtype", x.dtype))
    _require_finite_if_complex(x)
    return Call(x, *rest, **call.options)


def ranked(call):
    """Ranks in place of values, so that NaN is above everything and equal to itself."""
    rows, x = call.args
    dtype = result_type(rows, x)
    if dtype.is_complex:
        return call
    rows, x = _in_common_dtype(rows, x)
    both = torch.cat([rows.flatten(), x.flatten()])
    _, ranks = np.unique((both.float() if dtype in HALVES else both).numpy(), return_inverse=True)
    first, second = torch.from_numpy(ranks).split([rows.numel(), x.numel()])
    return Call(first.view(rows.shape), second.view(x.shape), **call.options)


def with_wide_scalars(function):
    """Beside a half type, a single value keeps float32's precision on either side."""

    def reference(a, b, **options):
        dtype = result_type(a, b)
        operands = [as_tensor(operand) for operand in (a, b)]
        if dtype == torch.complex32 and any(x.ndim == 0 and x.dtype != dtype for x in operands):
            raise Unspecified
        if dtype not in HALVES:
            return function(a, b, **options)
        wide = [cast(x if x.ndim == 0 else cast(x, dtype), torch.float32) for x in operands]
        if options.get("rounding_mode") == "trunc":
            return cast(torch.div(*wide), dtype).trunc()
        return cast(function(*wide, **options), dtype)

    return reference


def by_parts(function):
    """PyTorch multiplies by a complex 1 or -1, which spoils infinities and the signs of zeros."""

    def reference(*args):
        result = function(*args)
        if not result.is_complex():
            return result
        parts = [torch.view_as_real(z) for z in promoted(Call(*args)).args]
        return torch.view_as_complex(function(*parts).contiguous())

    return reference


def in_order(name):
    """Extends an operator that only compares to bool, and to the whole range of uint64."""
    function = torch_function(name)

    def flip_sign(x):
        return x.view(torch.int64) ^ -(2**63)

    def reference(x, **options):
        if name == "median" and x.numel() == 0 and not x.is_floating_point() and not options:
            return REFUSED
        if x.dtype == torch.uint64:
            stand_in, restore = flip_sign(x), lambda values: flip_sign(values).view(x.dtype)
        elif x.dtype == torch.bool and name == "median":
            stand_in, restore = x.byte(), torch.Tensor.bool
        else:
            return function(x, **options)
        result = Call(stand_in, **options).apply(function)
        if name.startswith("arg"):
            return result
        if "dim" in options and name in ("max", "min", "median"):
            return result | {"values": restore(result["values"])}
        return map_leaves(result, torch.Tensor, restore)

    return reference


def _ramp(start, step, count):
    """In float64, rounding twice where PyTorch has a fused multiply-add."""
    return start + step * np.arange(count)


def _dtype_of(function, *args, dtype=None):
    made = function(*args, dtype=PROXIES.get(dtype, dtype))
    return dtype or made.dtype


def arange(*args, **options):
    start, end, step = (0, *args, 1) if len(args) == 1 else (*args, 1)[:3]
    count = len(torch.arange(start, end, step, dtype=torch.float64))
    dtype = _dtype_of(torch.arange, *(type(arg)(1) for arg in args), **options)
    start = float(start) if type(end) is float else start
    return cast(torch.from_numpy(_ramp(start, step, count)), dtype)


def linspace(start, end, steps, **options):
    """Each half counts from its own end, as in PyTorch."""
    dtype = _dtype_of(torch.linspace, 0 * start, 0 * end, 2 if steps >= 0 else steps, **options)
    if dtype in INTEGERS and all(
        type(x) is int and torch.iinfo(dtype).min <= x <= torch.iinfo(dtype).max
        for x in (start, end)
    ):
        return torch.tensor([math.trunc(x) for x in spaced(start, end, steps)], dtype=dtype)
    step, half = (end - start) / max(steps - 1, 1), steps // 2 or steps
    halves = _ramp(start, step, half), _ramp(end, -step, steps - half)[::-1]
    return cast(torch.from_numpy(np.concatenate(halves)), dtype)


def quantile(x, q, **options):
    """Beside an infinity PyTorch may give NaN, and it takes no empty input. It finds positions in
    the input's dtype, and refuses integers even where nothing is interpolated."""
    if x.numel() == 0:
        raise Unspecified
    interpolation = options.get("interpolation", "linear")
    if not x.is_floating_point() and interpolation not in ("linear", "midpoint"):
        raise Unspecified
    if x.dtype == torch.float32 and not torch.is_tensor(q):
        return quantile(x.double(), q, **options).float()
    low, high = (
        torch.quantile(x, q, **(options | {"interpolation": end})) for end in ("lower", "higher")
    )
    result = torch.quantile(x, q, **options)
    if interpolation in ("linear", "midpoint"):
        result = torch.where(low.isinf() | high.isinf(), low + high, result)
    return torch.where(low == high, low, result)


def bincount(x, **options):
    """PyTorch has no kernel for wide unsigned types, and forgets the weights' dtype if empty."""
    if "weights" in options and x.numel() == 0:
        raise Unspecified
    return torch.bincount(x.long() if x.dtype in INTEGERS else x, **options)


def interpolate(x, **options):
    if options["mode"].startswith("nearest"):
        return nearest(x, **options)
    result = torch.nn.functional.interpolate(x, **options)
    # With these, PyTorch repeats the first row.
    if options.get("antialias") and result.shape[-1] == 1 and x.is_floating_point():
        raise Unspecified
    # PyTorch refuses a size of 0 in every mode but `area`.
    return result if all(result.shape[2:] + x.shape[2:]) else REFUSED


def histc(x, **options):
    """PyTorch finds the bins in the input's own precision."""
    if x.dtype != torch.float64:
        x32 = x.float() if x.dtype in HALVES else x
        torch.histc(x32, **options)
        ends = {end: float(np.float32(options[end])) for end in ("min", "max") if end in options}
        return cast(torch.histc(x32.double(), **(options | ends)), x.dtype)
    return torch.histc(x, **options)


def pad(x, amounts, mode, **options):
    """Any dimension, where PyTorch takes the last few of a batch."""
    if mode == "constant" or len(amounts) % 2 or len(amounts) > 2 * x.ndim or options:
        return torch.nn.functional.pad(x, amounts, mode, **options)
    for back, pair in enumerate(zip(amounts[::2], amounts[1::2]), 1):
        # PyTorch would wrap what it has cropped away.
        if mode == "circular" and max(pair) > x.shape[-back] + min(*pair, 0):
            return REFUSED
        if pair != (0, 0):
            positions = torch.arange(x.shape[-back])[None]
            x = x.index_select(-back, torch.nn.functional.pad(positions, pair, mode)[0])
    return x
