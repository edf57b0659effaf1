"""interpolate."""

import itertools
from math import inf, nan

import torch
from torch.nn.functional import interpolate

from ..dtypes import FLOATS
from ..inputs import sample, tensor
from ..scales import largest_input

SMOOTH = list(itertools.product(["bilinear", "bicubic"], [False, True], [False, True]))
SIZES = [(5, 4), (13, 18), (9, 3), (1, 2), (20, 11)]


def declare(suite):
    op = suite.op(
        "interpolate", reference=interpolate, inexact=True, scale=largest_input, signed_zeros=False
    )
    photo = sample(torch.uint8, 1, 3, 9, 11, domain=(0, 255))
    for image in (photo, sample(torch.float32, 1, 2, 9, 11)):
        for mode, align_corners, antialias in SMOOTH:
            options = {"mode": mode, "align_corners": align_corners, "antialias": antialias}
            for size in SIZES if image is photo else SIZES[:3]:
                op.case(image, size=size, **options)
            op.case(image, scale_factor=(0.7, 1.3), **options)
        for mode in ("nearest", "nearest-exact"):
            for size in SIZES:
                op.case(image, size=size, mode=mode)
            op.case(image, scale_factor=1.7, mode=mode)
        # A factor too small to change a size.
        for mode in ("nearest-exact", "bilinear", "bicubic"):
            op.case(image, scale_factor=(1.1, 0.5), mode=mode)
    op.case(photo, scale_factor=0.7, mode="bilinear", recompute_scale_factor=True)
    op.case(sample(torch.uint8, 2, 5, 40, 3, domain=(0, 255)), size=(35, 2), mode="bicubic")
    op.case(sample(torch.uint8, 1, 1, 1, 1), size=3, mode="bicubic")
    for dtype in FLOATS:
        op.case(sample(dtype, 2, 3, 4, 5), size=(3, 7), mode="bilinear")
    op.case(sample(torch.float32, 1, 1, 4, 5), size=7, mode="bicubic")
    for mode in ("nearest", "area", "linear"):
        op.case(sample(torch.float32, 2, 3, 11), size=4, mode=mode)
    for mode in ("nearest", "area", "trilinear"):
        op.case(sample(torch.float32, 1, 2, 3, 5, 4), size=(4, 2, 5), mode=mode)
    op.case(sample(torch.float32, 0, 3, 2, 2), size=3)
    op.case(tensor([[[nan, 1, inf, 2]]], torch.float32), scale_factor=2.0)

    for options in [
        {},
        {"size": 2, "scale_factor": 2.0},
        {"size": (2, 0)},
        {"size": (2, 2, 2)},
        {"scale_factor": 0.01},
        {"scale_factor": nan},
        {"size": 2, "align_corners": True},
        {"size": 2, "antialias": True},
    ]:
        op.refuses("INVALID_ARGUMENT", photo, **options)
    op.refuses("SHAPE_MISMATCH", photo, size=2, mode="linear")
    for shape in [(3, 3), (1, 1, 0, 3)]:
        op.refuses("SHAPE_MISMATCH", sample(torch.float32, *shape), size=2)
    op.refuses("UNSUPPORTED_DTYPE", sample(torch.int32, 1, 1, 3), size=2)
