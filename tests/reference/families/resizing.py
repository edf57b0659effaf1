"""interpolate."""

import itertools
from fractions import Fraction
from math import floor, inf, nan

import torch
from torch.nn.functional import interpolate

from ..dtypes import ALL, FLOATS
from ..inputs import sample, tensor
from ..scales import largest_input
from ..suite import Suite

SMOOTH = list(itertools.product(["bilinear", "bicubic"], [False, True], [False, True]))
SIZES = [(5, 4), (13, 18), (9, 3), (1, 2), (20, 11)]


def nearest(x: torch.Tensor, **options: object) -> torch.Tensor:
    """The nearest modes in exact arithmetic, for any dtype. PyTorch finds positions in float32."""
    shape = interpolate(torch.empty(x.shape), **options).shape
    is_centred = options.get("mode") == "nearest-exact"
    factors = None if options.get("recompute_scale_factor") else options.get("scale_factor")
    for dim, (old, new) in enumerate(zip(x.shape[2:], shape[2:])):
        factor = factors[dim] if isinstance(factors, (list, tuple)) else factors
        by_factor = factor is not None and (is_centred or old != new)
        step = 1 / Fraction(str(factor)) if by_factor else Fraction(old, new)
        sources = [min(floor((i + Fraction(is_centred, 2)) * step), old - 1) for i in range(new)]
        x = torch.stack([x.select(dim + 2, source) for source in sources], dim + 2)
    return x


def declare_nearest(suite: Suite) -> None:
    op = suite.op("interpolate")

    def case(x: torch.Tensor, **options: object) -> None:
        op.gives(nearest(x, **options), x, **options)

    for dtype in ALL:
        case(sample(dtype, 2, 2, 3, 5), size=(7, 2))
    case(tensor([[[7, 2**62 + 1]]], torch.int64), size=4)
    case(sample(torch.int16, 1, 2, 3, 2, 4), size=(5, 2, 3), mode="nearest-exact")
    case(sample(torch.bool, 0, 2, 3), size=5)
    for dtype, mode in itertools.product((torch.float32, torch.int32), ("nearest", "nearest-exact")):
        # At these sizes, float32 or float64 puts some result on the wrong side of an edge.
        for old, new in [(2, 41), (2, 82), (14, 46), (26, 22)]:
            case(torch.arange(old, dtype=dtype).view(1, 1, old), size=new, mode=mode)
        case(torch.arange(60, dtype=dtype).view(1, 1, 60), scale_factor=1.1, mode=mode)


def declare(suite):
    declare_nearest(suite)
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
    # PyTorch gives NaN where an infinity has a weight of 0.
    edge, stretched = (tensor([[row]], torch.float32) for row in ([1, inf, 2], [1, inf, inf, inf, 2]))
    op.gives(stretched, edge, size=5, mode="linear", align_corners=True)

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
    op.refuses("UNSUPPORTED_DTYPE", sample(torch.int32, 1, 1, 3), size=2, mode="linear")
