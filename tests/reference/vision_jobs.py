"""PyTorch's results for the vision examples: python -m tests.reference.vision_jobs"""

import gzip
import json
from pathlib import Path

import torch
from torch.nn.functional import interpolate, pad
from torchvision.ops import batched_nms, box_convert
from torchvision.transforms.functional import normalize

RESULTS = Path(__file__).resolve().parent.parent / "examples" / "vision.json.gz"


def noise(*shape):
    """Integers below 65521, as tests/examples/vision.test.js makes them."""
    i = torch.arange(torch.Size(shape).numel())
    return ((i * i * 31 + i * 7919) % 65521).reshape(shape)


def image_job(shape, size, antialias):
    rgb = (noise(*shape) % 256).to(torch.uint8)[..., :3].permute(2, 0, 1)[None].contiguous()
    height, width = (round(n * size / max(shape[:2])) for n in shape[:2])
    resized = interpolate(rgb, (height, width), mode="bilinear", antialias=antialias)
    top, left = (size - height) // 2, (size - width) // 2
    padded = pad(resized, (left, size - width - left, top, size - height - top), value=114)
    result = normalize(padded / 255, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    values = [round(value, 6) for value in result.flatten().tolist()]
    return {"shape": shape, "size": size, "antialias": antialias, "values": values}


def detection_job():
    rows = noise(84, 8400) / 65536
    geometry = torch.cat([rows[:2] * 256, rows[2:4] * 64 + 64])
    scores, classes = (rows[4:] * 0.25 + (rows[4:] > 0.999) * rows[0] * 0.5).max(0)
    passed = scores > 0.25
    boxes = box_convert(geometry.T, "cxcywh", "xyxy")[passed]
    scores, classes = scores[passed], classes[passed]
    kept = batched_nms(boxes, scores, classes, 0.45)
    # Equal scores keep the anchors' order, which batched_nms does not promise.
    kept = kept.sort().values
    kept = kept[scores[kept].argsort(descending=True, stable=True)]
    print(f"{len(scores)} boxes pass, and {len(kept)} are kept")
    results = {"boxes": boxes, "scores": scores, "classes": classes}
    return {name: values[kept].tolist() for name, values in results.items()}


if __name__ == "__main__":
    images = [((90, 160, 4), 32, False), ((131, 77, 3), 24, True), ((9, 14, 4), 24, False)]
    jobs = {"images": [image_job(*image) for image in images], "detection": detection_job()}
    RESULTS.write_bytes(gzip.compress(json.dumps(jobs).encode(), mtime=0))
