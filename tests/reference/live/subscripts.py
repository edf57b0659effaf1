"""Reading and writing by subscripts of every kind, and `view`."""

import torch

from ..families import subscripts
from ..families.views import numbered
from ..oracle import Call
from .shapes import on_input, reshape


def read(draw):
    x = draw.tensor(draw.dtype(), draw.shape(0, 5))
    return Call(x, *subscripts.random_subscripts(draw.random, x.shape))


def write(draw):
    x = (numbered(*draw.shape(0, 5)) % 7).to(draw.dtype())
    return subscripts.random_write(draw.random, x)


def declare(catalog):
    catalog.add("index", read, reference=subscripts.read)
    catalog.add("indexPut", write, reference=subscripts.written)
    catalog.add("view", on_input(reshape), reference=torch.Tensor.view, skip=["layouts"])
