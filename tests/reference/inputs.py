"""Input tensors. Equal requests give equal tensors, which a fixture stores once."""

import itertools
import zlib
from math import inf, nan

import numpy as np
import torch

from .dtypes import COMPLEXES, FLOATS, UNSIGNED, cast, name_of


def generator(*key):
    """A random generator that depends on `key` alone. NumPy keeps RandomState's stream frozen."""
    return np.random.RandomState(zlib.crc32(repr(key).encode()))


def tensor(values, dtype):
    """Nested Python numbers as a tensor, rounded once."""
    if dtype in FLOATS + COMPLEXES:
        return cast(torch.tensor(values, dtype=torch.complex128), dtype)
    return torch.from_numpy(np.array(values, name_of(dtype)))


def as_tensor(operand):
    """A Python scalar as a rank-0 tensor that holds it exactly; a tensor as it is."""
    if torch.is_tensor(operand):
        return operand
    dtypes = {bool: torch.bool, float: torch.float64, complex: torch.complex128}
    dtype = dtypes.get(type(operand)) or (torch.int64 if operand < 2**63 else torch.uint64)
    return tensor(operand, dtype)


def sample(dtype, *shape, domain=(-6, 6), seed=0):
    """Random values within `domain`, ends included. Change `seed` for a second operand."""
    random = generator(shape, domain, seed)
    low, high = domain
    if dtype == torch.bool:
        return torch.from_numpy(np.asarray(random.uniform(size=shape) < 0.5))
    if dtype in FLOATS + COMPLEXES:
        real, imag = random.uniform(low, high, (2, *shape))
        return cast(torch.from_numpy(np.asarray(real + 1j * imag)), dtype)
    low = max(low, 0) if dtype in UNSIGNED else low
    integers = random.randint(int(np.ceil(low)), int(high) + 1, shape, np.int64)
    return cast(torch.from_numpy(np.asarray(integers)), dtype)


def special(dtype):
    """A vector of the values at which kernels go wrong."""
    if dtype == torch.bool:
        return tensor([False, True], dtype)
    if dtype in COMPLEXES:
        parts = [0.0, -0.0, 1.0, -2.5, inf, -inf, nan]
        return tensor([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    if dtype in FLOATS:
        info = torch.finfo(dtype)
        smallest = info.smallest_normal * info.eps
        magnitudes = [0.0, smallest, info.smallest_normal, 0.5, 1.0, 2.5, 3.0, info.max, inf]
        return tensor([nan, *magnitudes, *(-value for value in magnitudes)], dtype)
    info = torch.iinfo(dtype)
    values = {0, 1, 2, 7, info.bits, info.max // 2 + 1, info.max - 1, info.max}
    if info.min < 0:
        values |= {-1, -2, -7, info.min + 1, info.min}
    return tensor(sorted(values), dtype)
