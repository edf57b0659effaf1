"""PyTorch's results for the search and viewer examples: python -m tests.reference.sorting_jobs"""

import gzip
import json
from pathlib import Path

import torch
from torch.nn.functional import normalize

from .vision_jobs import noise

RESULTS = Path(__file__).resolve().parent.parent / "examples" / "sorting.json.gz"


def search_job():
    rows = noise(150, 384) / 65536 - 0.5
    index, tokens = normalize(rows[:138], dim=-1), rows[138:]
    mask = (torch.arange(12) < 9).float()
    mean = (tokens * mask[:, None]).sum(0) / mask.sum()
    values, indices = (index @ normalize(mean, dim=-1)).topk(10)
    return {"values": values.tolist(), "indices": indices.tolist()}


def viewer_job(position):
    values = noise(3, 40, 50)
    volume = (values / 256) ** 2 - 100
    volume[values % 37 == 0], volume[values % 41 == 0] = torch.nan, -torch.inf
    x = volume[position]
    low, high = x[x.isfinite()].quantile(torch.tensor([0.01, 0.99]))
    brightness = (x.clamp(low, high) - low).log1p() / (high - low).log1p()
    level = (brightness * 256).clamp(max=255).nan_to_num().long()
    colours = (torch.arange(256)[:, None] * 3 - torch.tensor([0, 255, 510, -255])).clamp(0, 255)
    return (colours[level] * x.isfinite()[..., None]).flatten().tolist()


if __name__ == "__main__":
    results = {"search": search_job(), "slices": [viewer_job(i) for i in range(3)]}
    RESULTS.write_bytes(gzip.compress(json.dumps(results).encode(), mtime=0))
