"""nms and batchedNms."""

from math import inf, nan

import torch
from torchvision.ops import batched_nms, nms

from ..dtypes import FLOATS
from ..inputs import sample, tensor


def scene(count, dtype=torch.float32):
    corners = sample(torch.float32, count, 2, domain=(0, 40))
    sizes = sample(torch.float32, count, 2, domain=(8, 30))
    boxes = torch.cat([corners, corners + sizes], 1)
    return boxes.to(dtype), sample(dtype, count, domain=(0, 1))


def in_double(boxes, scores, threshold):
    return nms(boxes.double(), scores.double(), threshold)


def declare(suite):
    # Their `out` needs room for every box, not the result's shape.
    op = suite.op("nms", reference=nms, skip=["out"])
    for dtype in FLOATS:
        op.gives(in_double(*scene(60, dtype), 0.3), *scene(60, dtype), 0.3)
    for count in (0, 1, 5):
        op.case(*scene(count), 0.5)
    for threshold in (-1.0, 0.0, 0.6, 1.0):
        op.case(*scene(90), threshold)
    boxes, scores = scene(12)
    op.case(boxes, torch.ones(12), 0.2)
    # The ratio is a third rounded up to float32, which exceeds a third in float64.
    for threshold in (1 / 3, torch.tensor(1 / 3).item()):
        op.case(tensor([[0, 0, 2, 1], [1, 0, 3, 1]], torch.float32), scores[:2], threshold)
    odd = [[0, 0, 0, 0], [0, 0, 0, 0], [5, 5, 1, 1], [0, 0, inf, 9], [nan, 0, 9, 9], [0, 0, 9, 9]]
    op.case(tensor(odd, torch.float32), tensor([1, 2, nan, -inf, 3, 0], torch.float32), 0.1)
    op.refuses("SHAPE_MISMATCH", boxes[:, :3], scores, 0.5)
    op.refuses("SHAPE_MISMATCH", boxes, scores[:5], 0.5)
    op.refuses("SHAPE_MISMATCH", boxes, scores[:, None], 0.5)
    op.refuses("UNSUPPORTED_DTYPE", boxes.int(), scores, 0.5)

    op = suite.op("batchedNms", reference=batched_nms, skip=["out"])
    for dtype in (torch.int64, torch.int32):
        op.case(*scene(90), sample(dtype, 90, domain=(0, 3)), 0.3)
    op.refuses("SHAPE_MISMATCH", boxes, scores, sample(torch.int64, 5), 0.5)
    op.refuses("UNSUPPORTED_DTYPE", boxes, scores, scores, 0.5)
