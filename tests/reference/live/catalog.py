"""For each operator, the ways to draw a call and the model that answers it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import torch

from ..model import Model
from ..oracle import TORCH_ERRORS, Refusal

WRONG_DTYPE = re.compile(
    "not implemented for|Expected dtype|Expected self.dtype|same dtype|expected scalar type"
)


class Unspecified(Exception):
    """This call has no one right answer, so another is drawn."""


@dataclass(kw_only=True)
class Way(Model):
    """README.md describes the fields."""

    make_call: Callable
    ask: Callable = lambda call: call
    extends: str = None

    def draw_case(self, draw):
        call = self.make_call(draw)
        try:
            asked = self.ask(call)
            expected = {"result": asked} if isinstance(asked, Refusal) else self._answer(asked)
        except TORCH_ERRORS as error:
            if self.extends and re.search(self.extends, str(error)):
                raise Unspecified from error
            expected = {"result": Refusal(None), "reason": str(error)[:100]}
        return self.entry(call, brief=True, **expected)

    def _answer(self, call):
        # PyTorch often returns early for an empty tensor, before it has looked at the dtype.
        if not all(tensor.numel() for tensor in call.tensors()):
            try:
                self.expect(call.map(torch.Tensor, _not_empty))
            except TORCH_ERRORS as error:
                if WRONG_DTYPE.search(str(error)):
                    raise
        return self.expect(call)


def _not_empty(tensor):
    return torch.zeros([max(extent, 1) for extent in tensor.shape], dtype=tensor.dtype)


class Catalog:
    def __init__(self):
        self.operators = {}

    def add(self, names, make_call, **traits):
        """`make_call(draw)` serves each of these operators. `traits` are those of a Way."""
        for name in names.split():
            ways = self.operators.setdefault(name.removesuffix("_"), [])
            ways.append(Way(name, make_call=make_call, **traits))

    def cases(self, name, draw):
        while True:
            try:
                yield draw.pick(*self.operators[name]).draw_case(draw)
            except Unspecified:
                continue
