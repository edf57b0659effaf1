"""The dtypes, their promotion, and casts with oplane's deliberate differences from PyTorch."""

import functools

import numpy as np
import torch

BOOLS = (torch.bool,)
SIGNED = (torch.int8, torch.int16, torch.int32, torch.int64)
WIDE_UNSIGNED = (torch.uint16, torch.uint32, torch.uint64)
UNSIGNED = (torch.uint8, *WIDE_UNSIGNED)
INTEGERS = SIGNED + UNSIGNED
HALVES = (torch.float16, torch.bfloat16)
FLOATS = (*HALVES, torch.float32, torch.float64)
COMPLEXES = (torch.complex32, torch.complex64, torch.complex128)
INTEGRAL = BOOLS + INTEGERS
INEXACT = FLOATS + COMPLEXES
REALS = INTEGRAL + FLOATS
ALL = REALS + COMPLEXES


@functools.cache
def name_of(dtype):
    return str(dtype).removeprefix("torch.")


def holds(dtype, integer):
    return torch.iinfo(dtype).min <= integer <= torch.iinfo(dtype).max


@functools.cache
def promote(a, b):
    """PyTorch's promotion of two dtypes, and NumPy's for the integers where it has none."""
    if a in INTEGRAL and b in INTEGRAL:
        return getattr(torch, np.promote_types(name_of(a), name_of(b)).name)
    return torch.promote_types(*(torch.int64 if d in INTEGRAL else d for d in (a, b)))


@functools.cache
def _category(dtype):
    return next(i for i, kind in enumerate((BOOLS, INTEGERS, FLOATS, COMPLEXES)) if dtype in kind)


def result_type(*operands):
    """The common dtype: tensors outrank rank-0 tensors, which outrank scalars, within a category."""
    tiers = ([], [], [])
    for operand in operands:
        tier = int(operand.ndim == 0) if torch.is_tensor(operand) else 2
        tiers[tier].append(torch.as_tensor(1 if type(operand) is int else operand).dtype)

    def combine(low, high):
        if _category(low) <= _category(high):
            return high
        if low in COMPLEXES and high in FLOATS:
            return torch.complex64 if high == torch.bfloat16 else high.to_complex()
        return low

    return functools.reduce(combine, [functools.reduce(promote, t) for t in tiers[::-1] if t])


def ulp(values, dtype):
    """The spacing of a float dtype around each of the float64 `values`."""
    info = torch.finfo(dtype)
    _, exponent = np.frexp(np.maximum(np.abs(values), info.smallest_normal))
    return np.ldexp(info.eps, exponent - 1)


def _round_to_odd(integer):
    """A float64 that rounds to any narrower float as `integer` itself does."""
    excess = max(abs(integer).bit_length() - 53, 0)
    sticky = integer & ((1 << excess) - 1) != 0
    return float(((integer >> excess) | sticky) << excess)


def _to_float(tensor, dtype):
    if tensor.dtype in (torch.int64, torch.uint64) and dtype != torch.float64:
        values = np.array([_round_to_odd(value) for value in tensor.flatten().tolist()])
    else:
        values = tensor.double().flatten().numpy()
    spacing = ulp(values, dtype)
    rounded = np.where(np.isfinite(values), np.rint(values / spacing) * spacing, values)
    return torch.from_numpy(rounded).to(dtype).reshape(tensor.shape)


def _saturate(tensor, dtype):
    info = torch.iinfo(dtype)
    values = tensor.double().nan_to_num(0.0).flatten().tolist()
    clamped = [min(max(int(value), info.min), info.max) for value in values]
    return torch.from_numpy(np.array(clamped, name_of(dtype))).reshape(tensor.shape)


@functools.cache
def _converts_alike(source, dtype):
    """Whether PyTorch's own conversion wraps, is exact, or rounds once."""
    if dtype in INTEGERS:
        return source in INTEGRAL
    return dtype in FLOATS[2:] + COMPLEXES[1:] and source not in (torch.int64, torch.uint64)


def cast(tensor, dtype):
    """`tensor.to(dtype)`, but floats round once, and saturate on their way to an integer."""
    if tensor.dtype == dtype:
        return tensor
    if _converts_alike(tensor.dtype, dtype):
        return tensor.to(dtype)
    if tensor.dtype in COMPLEXES:
        real, imag = torch.view_as_real(tensor.resolve_conj()).unbind(-1)
    else:
        real, imag = tensor, torch.zeros(tensor.shape)
    if dtype in COMPLEXES:
        parts = [cast(part, dtype.to_real()) for part in (real, imag)]
        return torch.view_as_complex(torch.stack(parts, -1))
    if dtype == torch.bool:
        return real.bool() | imag.bool()
    if dtype in FLOATS:
        return _to_float(real, dtype)
    return _saturate(real, dtype)
