"""Asks PyTorch for a call's result, through a stand-in dtype where it has no kernel."""

import contextlib
import re
from dataclasses import dataclass

import numpy as np
import torch

from .dtypes import (
    COMPLEXES,
    FLOATS,
    HALVES,
    INEXACT,
    INTEGERS,
    INTEGRAL,
    WIDE_UNSIGNED,
    cast,
    holds,
    result_type,
)
from .inputs import as_tensor

TORCH_ERRORS = (RuntimeError, TypeError, ValueError, OverflowError, IndexError)

# For each dtype that PyTorch supports in part: the dtype to ask for a result's dtype in its place.
PROXIES = {
    **dict.fromkeys(WIDE_UNSIGNED, torch.int32),
    **dict.fromkeys(HALVES, torch.float32),
    torch.complex32: torch.complex64,
}
# The dtype to compute values in, which must hold them all.
STAND_INS = {**PROXIES, **dict.fromkeys(WIDE_UNSIGNED, torch.int64)}
WIDEST = {**dict.fromkeys(FLOATS, torch.float64), **dict.fromkeys(COMPLEXES, torch.complex128)}

NUMPY_NAMES = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "bitwiseLeftShift": "left_shift",
    "bitwiseRightShift": "right_shift",
}


@dataclass(frozen=True)
class Refusal:
    code: str


class Call:
    """Positional arguments and options, as PyTorch spells them."""

    def __init__(self, *args, **options):
        self.args = args
        self.options = options

    def tensors(self):
        return tensors_in((self.args, self.options))

    def map(self, kinds, function):
        args, options = map_leaves((self.args, self.options), kinds, function)
        return Call(*args, **options)

    def retyped(self, table):
        """The same call with tensors and dtype arguments replaced according to `table`."""

        def convert(x):
            return cast(x, convert(x.dtype)) if torch.is_tensor(x) else table.get(x, x)

        return self.map((torch.Tensor, torch.dtype), convert)

    def apply(self, function):
        # Inputs are shared between cases, and in-place functions would change them.
        copy = self.map(torch.Tensor, torch.clone)
        result = function(*copy.args, **copy.options)
        if isinstance(result, Refusal):
            return result
        if fields := getattr(type(result), "__match_args__", None):
            return dict(zip(fields, result))
        return list(result) if isinstance(result, tuple) else result


def map_leaves(structure, kinds, function):
    """Applies `function` to what is of those kinds. PyTorch's own pytree is slow."""
    if type(structure) in (list, tuple):
        return type(structure)([map_leaves(item, kinds, function) for item in structure])
    if type(structure) is dict:
        return {key: map_leaves(item, kinds, function) for key, item in structure.items()}
    return function(structure) if isinstance(structure, kinds) else structure


def tensors_in(structure):
    found = []
    map_leaves(structure, torch.Tensor, found.append)
    return found


def snake_case(name):
    return re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)


def torch_function(name):
    for namespace in (torch, torch.fft, torch.nn.functional, torch.Tensor):
        if callable(function := getattr(namespace, snake_case(name), None)):
            return function
    raise LookupError(f"PyTorch has no {snake_case(name)}; pass reference=")


def numpy_function(name):
    """NumPy's elementwise function of that name, if it has one."""
    function = getattr(np, NUMPY_NAMES.get(name, snake_case(name)), None)
    return function if isinstance(function, np.ufunc) else None


@contextlib.contextmanager
def default_float64():
    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def in_float64(function, call):
    with default_float64():
        return call.retyped(WIDEST).apply(function)


def rounded_like(model, values):
    models = iter(tensors_in(model))
    return map_leaves(values, torch.Tensor, lambda value: cast(value, next(models).dtype))


def promoted(call, at_least_float=False):
    """An elementwise call with its positional operands as tensors of their common dtype."""
    dtype = result_type(*call.args)
    if at_least_float and dtype in INTEGRAL:
        dtype = torch.float32
    return Call(*(cast(as_tensor(operand), dtype) for operand in call.args), **call.options)


def _exceeds_int64(tensor):
    return tensor.dtype == torch.uint64 and bool((tensor.view(torch.int64) < 0).any())


def _restore(proxy_result, dtype):
    """The result dtype for an input of `dtype`, given the one that its proxy gave."""
    if proxy_result == PROXIES[dtype]:
        return dtype
    if dtype in (torch.float16, torch.complex32):
        halved = {torch.float32: torch.float16, torch.complex64: torch.complex32}
        return halved.get(proxy_result, proxy_result)
    return proxy_result


def through_stand_in(function, call, numpy):
    """The result for a dtype that PyTorch has no kernel for."""
    model = call.retyped(PROXIES).apply(function)
    past_int64 = any(map(_exceeds_int64, call.tensors()))
    if past_int64 and any(t.dtype in INEXACT for t in tensors_in(model)):
        values = call.retyped({torch.uint64: torch.float32}).apply(function)
    elif past_int64 and numpy:
        arrays = call.map(torch.Tensor, torch.Tensor.numpy)
        values = torch.from_numpy(np.array(numpy(*arrays.args, **arrays.options)))
    else:
        # Past int64 this is still right for an operator that wraps or only moves data.
        values = call.retyped(STAND_INS).apply(function)
    dtype = lacking_dtype(call)
    model = map_leaves(model, torch.Tensor, lambda t: t.to(_restore(t.dtype, dtype)))
    return rounded_like(model, values)


def lacking_dtype(call):
    """The call's first dtype that PyTorch supports in part, a `dtype` option before any tensor's."""
    dtypes = [call.options.get("dtype"), *(tensor.dtype for tensor in call.tensors())]
    return next((dtype for dtype in dtypes if dtype in PROXIES), None)


def oversized_scalar(call):
    """Whether an elementwise call has an integer that its common dtype cannot hold."""
    dtype = result_type(*call.args)
    return dtype in INTEGERS and any(type(a) is int and not holds(dtype, a) for a in call.args)


def integer_division(function):
    """Wraps a division or remainder: by 0 it gives 0, and by -1 it wraps, where PyTorch raises."""

    def divide(a, b, **options):
        dtype = result_type(a, b)
        if dtype not in INTEGERS or dtype in WIDE_UNSIGNED:
            return function(a, b, **options)
        a, b = (cast(as_tensor(operand), dtype) for operand in (a, b))
        by_zero, by_minus_one = b == 0, b.long() == -1
        safe = torch.where(by_minus_one, -a, a), b.masked_fill(by_zero | by_minus_one, 1)
        return function(*safe, **options).masked_fill(by_zero, 0)

    return divide
