"""Random arguments. Now and then one is wrong, so that refusals are compared too."""

import math
import random
from math import inf, nan

import numpy as np
import torch

from ..dtypes import ALL
from .values import ANY

MISTAKES = 0.02
EXTENTS = (1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9)
# Values are made in bulk, and each is used once.
STOCK = 1024


class Draw:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numpy = np.random.default_rng(self.random.getrandbits(64))
        self.stocks = {}

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def mistake(self):
        return self.chance(MISTAKES)

    def pick(self, *items):
        return items[int(self.random.random() * len(items))]

    def between(self, low, high):
        """An integer, ends included. A mistake lies just outside."""
        if self.mistake() or high < low:
            return self.pick(low - 1, high + 1)
        return self.random.randint(low, high)

    def some(self, probability=0.5, **options):
        return {key: value for key, value in options.items() if self.chance(probability)}

    def flags(self, *names):
        return {name: self.chance(0.7) for name in names if self.chance()}

    def dtype(self, likely=ALL):
        return self.pick(*(ALL if self.chance(0.1) else likely))

    def same_dtype(self, dtype):
        """A mistake is a dtype that stands in for no other."""
        return self.pick(torch.int8, torch.float64) if self.mistake() else dtype

    def shape(self, lowest_rank=0, highest_rank=7):
        """Mostly small. Some are empty, some pass the vectors' width, and a few a block's."""
        rank = self.pick(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, self.random.randint(4, 7))
        if not self.mistake():
            rank = min(max(rank, lowest_rank), highest_rank)
        shape = [self.pick(*EXTENTS) for _ in range(rank)]
        while math.prod(shape) > 48:
            shape[self.random.randrange(rank)] = self.pick(1, 2)
        if rank and self.chance(0.3):
            dim = self.random.randrange(rank)
            size = 5000 if self.chance(0.01) else self.pick(40, 80, 160)
            shape[dim] = self.random.randint(1, size * shape[dim] // math.prod(shape) + 1)
        if rank and self.chance(0.05):
            shape[self.random.randrange(rank)] = 0
        return shape

    def same_shape(self, shape):
        if not self.mistake():
            return list(shape)
        return self.pick([*shape, 2], shape[1:], [extent + self.chance() for extent in shape])

    def broadcastable(self, shape):
        if self.chance():
            return self.same_shape(shape)
        kept = shape[self.random.randint(0, len(shape)) :] if self.chance() else shape
        return [1 if self.chance(0.3) else extent for extent in kept]

    def dim(self, rank):
        return self.between(-max(rank, 1), max(rank, 1) - 1)

    def dims(self, rank, count=None):
        count = self.random.randint(0, rank) if count is None else count
        dims = [dim - rank * self.chance() for dim in self.random.sample(range(rank), count)]
        return [*dims, self.dim(rank)] if self.mistake() else dims

    def tensor(self, dtype, shape, kinds=ANY):
        """Some repeat along a dimension, and the replay makes those expanded views."""
        if shape and self.chance(0.1):
            distinct = [min(extent, 1) if self.chance() else extent for extent in shape]
            return self._values(dtype, distinct, kinds).expand(shape).contiguous()
        return self._values(dtype, shape, kinds)

    def input(self, likely=ALL, kinds=ANY, lowest_rank=0):
        return self.tensor(self.dtype(likely), self.shape(lowest_rank), kinds)

    def indices(self, bound, shape):
        values = np.asarray(self.numpy.integers(0, max(bound, 1), shape))
        if values.size and self.mistake():
            values.flat[self.random.randrange(values.size)] = self.pick(-1, bound)
        return torch.from_numpy(values).to(self.same_dtype(self.pick(torch.int32, torch.int64)))

    def real(self):
        """A number that is not whole, since JavaScript would take that for an integer."""
        return self.pick(0.5, -1.5, 0.1, self.random.uniform(-6, 6), self.random.uniform(0, 1))

    def short_real(self):
        """The same, with few enough digits for every float dtype."""
        return self.random.randrange(-191, 192, 2) / 32

    def scalar(self, extreme=True):
        real = self.real if extreme else self.short_real
        if self.chance(0.08):
            return complex(real(), real())
        if extreme and self.chance(0.25):
            return self.pick(-0.0, inf, -inf, nan, 1e-30, 1e30, 127, 255, -129, 70000, 2**40, 2**62)
        return self.pick(self.chance(), self.random.randint(-3, 7), 2, real(), real())

    def _values(self, dtype, shape, kinds):
        kind, count = self.pick(*kinds), math.prod(shape)
        stock, used = self.stocks.get((kind, dtype), (None, inf))
        if used + count > STOCK:
            stock, used = kind(self.numpy, dtype, max(count, STOCK)), 0
        self.stocks[kind, dtype] = stock, used + count
        return stock[used : used + count].view(shape)
