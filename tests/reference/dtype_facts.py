"""What PyTorch says of dtypes and shapes without a tensor.

python -m tests.reference.dtype_facts
"""

import itertools
import json
from pathlib import Path
from typing import Any

import torch

RESULTS = Path(__file__).parents[1] / "fixtures/dtype-facts/facts.json"

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
WIDE_UNSIGNED = ["uint16", "uint32", "uint64"]
FLOATS = ["float16", "bfloat16", "float32", "float64", "complex32", "complex64", "complex128"]
# PyTorch promotes no wide unsigned type.
PROMOTED = ["bool", *INTEGERS, *FLOATS]
SCALARS = {"true": True, "300": 300, "1.5": 1.5}


def name_of(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")


def float_info(name: str) -> dict[str, Any]:
    info = torch.finfo(getattr(torch, name))
    fields = {
        field: getattr(info, field)
        for field in ["eps", "max", "min", "tiny", "resolution", "dtype"]
    }
    return fields | {"smallestNormal": info.smallest_normal}


def integer_info(name: str) -> list[str]:
    info = torch.iinfo(getattr(torch, name))
    return [str(info.bits), str(info.min), str(info.max)]


def result_types(name: str) -> dict[str, str]:
    """Of a vector with each other vector, `dtype[]`, each tensor of rank 0, `dtype`, and each scalar."""
    others = {f"{other}[]": torch.ones(1, dtype=getattr(torch, other)) for other in PROMOTED}
    others |= {other: torch.ones((), dtype=getattr(torch, other)) for other in PROMOTED} | SCALARS
    vector = torch.ones(1, dtype=getattr(torch, name))
    return {key: name_of(torch.result_type(vector, other)) for key, other in others.items()}


if __name__ == "__main__":
    pairs = itertools.product(PROMOTED + WIDE_UNSIGNED, repeat=2)
    facts = {
        "finfo": {name: float_info(name) for name in FLOATS},
        "iinfo": {name: integer_info(name) for name in INTEGERS + WIDE_UNSIGNED},
        "resultType": {name: result_types(name) for name in PROMOTED},
        "cannotCast": [
            pair for pair in pairs if not torch.can_cast(*(getattr(torch, name) for name in pair))
        ],
    }
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(facts))
