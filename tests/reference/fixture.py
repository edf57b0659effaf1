"""The fixture format, which tests/js/support/fixtures.js reads.

One line of JSON, `{tensors, cases}`, followed by the tensors' bytes. Equal tensors are stored once.
"""

import ctypes
import functools
import json
import re

import torch

from .dtypes import name_of
from .oracle import Refusal

MAX_SAFE_INTEGER = 2**53 - 1


@functools.cache
def _camel_case(name):
    return re.sub("_([a-z])", lambda match: match[1].upper(), name)


def _number(value):
    """A float as text that JavaScript's `Number` reads, since JSON lacks NaN and infinities."""
    return json.dumps(value)


class _Encoder:
    def __init__(self):
        self.indices = {}

    def tensor(self, tensor):
        dense = tensor.resolve_conj().resolve_neg().contiguous()
        data = ctypes.string_at(dense.data_ptr(), dense.nbytes)
        key = (name_of(tensor.dtype), tuple(tensor.shape), data)
        return self.indices.setdefault(key, len(self.indices))

    def value(self, value):
        match value:
            case str() | bool():
                return value
            case torch.Tensor():
                return {"$tensor": self.tensor(value)}
            case torch.dtype():
                return name_of(value)
            case Refusal(code):
                return {"$refusal": code}
            case int() if abs(value) > MAX_SAFE_INTEGER:
                return {"$bigint": str(value)}
            case float():
                return {"$float": _number(value)}
            case complex():
                return {"$complex": [_number(value.real), _number(value.imag)]}
            case list() | tuple():
                return [self.value(item) for item in value]
            case dict():
                return {_camel_case(key): self.value(item) for key, item in value.items()}
        return value


def encode(cases):
    encoder = _Encoder()
    encoded = encoder.value(cases)
    tensors = [[dtype, shape] for dtype, shape, _ in encoder.indices]
    header = json.dumps({"tensors": tensors, "cases": encoded}, separators=(",", ":"))
    payload = b"".join(data for _, _, data in encoder.indices)
    return header.encode() + b"\n" + payload
