"""What an operator must give for a call, and how closely."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from . import oracle
from .dtypes import INEXACT, cast
from .oracle import TORCH_ERRORS, Call, Refusal, map_leaves


@dataclass
class Model:
    """README.md describes the fields."""

    name: str
    reference: Callable = None
    precise: Callable = None
    numpy: Callable = None
    inexact: bool | tuple = False
    scale: Callable = None
    ulps: int | Callable = None
    signed_zeros: bool = True
    any_values: bool = False
    elementwise: bool = False
    receiver: int = 0
    skip: tuple = ()

    def __post_init__(self):
        self.reference = self.reference or oracle.torch_function(self.name)
        if self.numpy is None:
            self.numpy = oracle.numpy_function(self.name)
        self.inexact = INEXACT if self.inexact is True else self.inexact or ()

    def entry(self, call, **expected):
        """A case, as the replay reads it."""
        ulps = self.ulps if expected.get("inexact") else None
        traits = {
            "options": call.options,
            "ulps": ulps(call) if callable(ulps) else ulps,
            "any_zero": not self.signed_zeros,
            "any_values": self.any_values,
            "elementwise": self.elementwise,
            "receiver": self.receiver,
            "skip": self.skip,
        }
        present = {k: v for k, v in (traits | expected).items() if torch.is_tensor(v) or v}
        return {"name": self.name, "args": call.args, **present, "result": expected["result"]}

    def _native(self, call):
        """PyTorch's result in the operator's own dtypes."""
        # Promoting by hand serves the pairs that PyTorch cannot promote, and the many functions
        # that take no scalar operand there.
        attempts = [call, oracle.promoted(call)] if self.elementwise else [call]
        for attempt in attempts:
            try:
                return attempt.apply(self.reference)
            except TORCH_ERRORS:
                if attempt is attempts[-1] and oracle.lacking_dtype(attempt) is None:
                    raise
        return oracle.through_stand_in(self.reference, attempts[-1], self.numpy)

    def expect(self, call):
        if self.elementwise and oracle.oversized_scalar(call):
            return self._expect_oversized(call)
        result = self._native(call)
        if not any(t.dtype in self.inexact for t in oracle.tensors_in(result)):
            return {"result": result}

        if self.elementwise:
            call = oracle.promoted(call, at_least_float=True)
        wide = oracle.in_float64(self.precise or self.reference, call)
        expected = {"result": oracle.rounded_like(result, wide), "inexact": True}
        if self.scale:
            with oracle.default_float64():
                scale = self.scale(self.reference, call.retyped(oracle.WIDEST))
            expected["scale"] = map_leaves(scale, torch.Tensor, _coarse)
        return expected

    def _expect_oversized(self, call):
        """Such an integer is refused for an integer result, and taken at its value otherwise."""
        harmless = Call(*(1 if type(a) is int else a for a in call.args), **call.options)
        dtype = self._native(harmless).dtype
        if dtype == torch.bool:
            return {
                "result": self._native(call.map(torch.Tensor, lambda t: cast(t, torch.float64)))
            }
        if dtype in INEXACT:
            return self.expect(call.map(torch.Tensor, lambda t: cast(t, dtype)))
        return {"result": Refusal("INVALID_ARGUMENT")}


def _coarse(scale):
    """Only a scale's binade matters, and powers of two compress well."""
    size = cast(scale, torch.complex128).abs().nan_to_num(0.0, 0.0)
    return torch.exp2(size.log2().floor())
