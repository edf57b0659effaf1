"""The kinds of values that tensors are filled with. Each is `(random, dtype, count)` to a vector."""

import functools
from math import inf, nan

import numpy as np
import torch

from ..dtypes import COMPLEXES, FLOATS, INEXACT, UNSIGNED, cast, name_of
from ..inputs import special


def by_parts(kind):
    """Extends a kind of real values to booleans and complex numbers."""

    def values(random, dtype, count):
        if dtype == torch.bool:
            return torch.from_numpy(random.random(count) < random.choice([0.05, 0.5, 0.5, 0.95]))
        if dtype in COMPLEXES:
            return kind(random, dtype.to_real(), 2 * count).view(dtype)
        return kind(random, dtype, count)

    return values


def uniform(low, high, whole=False):
    @by_parts
    def values(random, dtype, count):
        if dtype in FLOATS and not whole:
            return cast(torch.from_numpy(random.uniform(low, high, count)), dtype)
        least = max(low, 0) if dtype in UNSIGNED else low
        return torch.from_numpy(random.integers(round(least), round(high) + 1, count)).to(dtype)

    return values


def magnitudes(binades):
    """Integers of every width, and floats within so many binades of 1, or of any size."""

    @by_parts
    def values(random, dtype, count):
        if dtype in FLOATS:
            info = torch.finfo(dtype)
            least, most = np.log2([info.smallest_normal * info.eps, info.max])
            sizes = 2 ** random.uniform(max(least, -binades), min(most, binades), count)
            return cast(torch.from_numpy(np.copysign(sizes, random.random(count) - 0.5)), dtype)
        info = torch.iinfo(dtype)
        bits = random.integers(info.min, info.max, count, name_of(dtype), endpoint=True)
        return torch.from_numpy(bits >> random.integers(0, info.bits, count, name_of(dtype)))

    return values


def sprinkled(kind, oddities, share):
    """`kind`, with about that share replaced by elements of `oddities(dtype)`."""

    @by_parts
    def values(random, dtype, count):
        both = torch.cat([kind(random, dtype, count), oddities(dtype)])
        odd = random.integers(count, len(both), count)
        return both[torch.from_numpy(np.where(random.random(count) < share, odd, np.arange(count)))]

    return values


@functools.cache
def undefined(dtype):
    return torch.tensor([0.0, -0.0, inf, -inf, nan] if dtype in FLOATS else [0], dtype=dtype)


def unless_complex(kind, otherwise=None):
    def values(random, dtype, count):
        return (otherwise or EVERYDAY if dtype in COMPLEXES else kind)(random, dtype, count)

    return values


def near_one(random, dtype, count):
    """Thousands of them neither overflow nor vanish when multiplied."""
    if dtype not in INEXACT:
        return uniform(1, 3)(random, dtype, count)
    logarithms = random.uniform(-0.4, 0.4, count) + 1j * random.uniform(-0.1, 0.1, count)
    return cast(torch.from_numpy(np.exp(logarithms)), dtype)


EVERYDAY = uniform(-6, 6)
TIES = uniform(-2, 2, whole=True)
EDGES = sprinkled(EVERYDAY, functools.cache(special), 0.5)
HOLES = sprinkled(EVERYDAY, undefined, 0.05)

# A tensor takes one kind out of such a mix.
ANY = (EVERYDAY, TIES, HOLES, EDGES, magnitudes(12), magnitudes(inf))
# For formulas of several steps, whose intermediates would overflow in one dtype and not in another.
MODERATE = (EVERYDAY, EVERYDAY, TIES, magnitudes(4), unless_complex(HOLES))
FINITE = (EVERYDAY, EVERYDAY, TIES)
FACTORS = (near_one, unless_complex(sprinkled(near_one, undefined, 0.02), near_one))
# PyTorch has no consistent rules for complex infinities. The fixtures hold C99's.
FINITE_IF_COMPLEX = (EVERYDAY, TIES, magnitudes(4), *map(unless_complex, ANY[2:]))
