"""PyTorch's results for whole networks with seeded weights: python -m tests.reference.networks"""

import gzip
import json
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torchvision.models import MobileNet_V2_Weights, MobileNetV2

RESULTS = Path(__file__).resolve().parent.parent / "fixtures" / "networks" / "results.json.gz"
# About this many of a result's values are kept, evenly spaced.
KEPT = 1000


def noise(shape: list[int], seed: int, centre: float, spread: float) -> Tensor:
    """Uniform values, as bench/networks/reference.js makes them."""
    x = (np.arange(math.prod(shape), dtype=np.uint32) + np.uint32(seed << 22)) * np.uint32(
        0x9E3779B1
    )
    x = (x ^ x >> 15) * np.uint32(0x2C1B3C6D)
    x = (x ^ x >> 12) * np.uint32(0x297A2D39)
    return torch.from_numpy(centre + spread * ((x >> 8) / 2**23 - 1)).float().reshape(shape)


def distribution(name: str, shape: list[int]) -> tuple[float, float]:
    """The centre and the spread that keep a signal alive through many layers."""
    if len(shape) > 1:
        return 0, round(math.sqrt(4.5 / math.prod(shape[1:])), 4)
    return (1, 0.25) if name.endswith(("weight", "running_var")) else (0, 0.125)


def run(model: nn.Module, spec: list, prepare: Callable[[Tensor], Tensor] = lambda x: x) -> dict:
    """`spec` is the input's shape, centre and spread."""
    tensors = {"input": spec}
    for name, value in model.state_dict().items():
        if value.is_floating_point():
            tensors[name] = [list(value.shape), *distribution(name, value.shape)]
    made = {name: noise(s, seed, *rest) for seed, (name, (s, *rest)) in enumerate(tensors.items())}
    x = prepare(made.pop("input"))
    model.load_state_dict(made, strict=False)
    with torch.no_grad():
        result = model.eval().double()(x.double()).flatten()
    step = -(-len(result) // KEPT) | 1
    return {
        "tensors": tensors,
        "step": step,
        "values": [round(v, 7) for v in result[::step].tolist()],
    }


def encoder() -> nn.Module:
    layer = nn.TransformerEncoderLayer(384, 12, 1536, activation="gelu", batch_first=True)
    return nn.TransformerEncoder(layer, 6, enable_nested_tensor=False)


def photo(pixels: Tensor) -> Tensor:
    prepare = MobileNet_V2_Weights.IMAGENET1K_V1.transforms()
    return prepare(pixels.to(torch.uint8).permute(2, 0, 1) / 255)[None]


if __name__ == "__main__":
    networks = {
        "mobileNet": run(MobileNetV2(), [[1, 3, 224, 224], 0, 2]),
        "encoder": run(encoder(), [[1, 128, 384], 0, 2]),
        "smallClassifier": run(MobileNetV2(10, 0.1), [[301, 420, 3], 128, 127], photo),
    }
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_bytes(gzip.compress(json.dumps(networks).encode(), mtime=0))
