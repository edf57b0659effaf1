"""Convolutions, pools, normalisations, attention and sampling."""

import math
from collections.abc import Callable
from math import inf

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..dtypes import ALL, FLOATS, HALVES, cast
from ..oracle import Call, Refusal, snake_case
from ..scales import largest_input, magnitudes
from .catalog import Catalog, Unspecified
from .draw import Draw
from .precise import in_long_double
from .values import ANY, EVERYDAY, FINITE, HOLES, uniform

MakeCall = Callable[[Draw], Call]
UNIT = (uniform(-1, 1),)
POSITIVE = (uniform(0.1, 4),)
POOLED = (*FLOATS, torch.uint8, torch.int8, torch.int16, torch.int32)
LONGEST = {1: 70, 2: 20, 3: 7}


def real_dtype(draw: Draw) -> torch.dtype:
    return draw.pick(*FLOATS, torch.float32, torch.float32)


def batch(draw: Draw, may_lack: bool = True) -> list[int]:
    return [] if may_lack and draw.chance(0.25) else [draw.pick(0, *[1] * 14, 2, 2, 2, 3)]


def sizes(draw: Draw, rank: int, least: int = 1) -> list[int]:
    longest = draw.pick(5, LONGEST[rank])
    return [draw.random.randint(least, max(least, longest)) for _ in range(rank)]


def each(draw: Draw, rank: int, low: int, high: int) -> int | list[int]:
    """An option with a value for each dimension, or one for all."""
    values = [draw.between(low, high) for _ in range(rank)]
    return values if draw.chance() else values[0]


def conv(rank: int, transposed: bool) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        dtype, groups = real_dtype(draw), draw.pick(1, 1, 1, 2, 3)
        channels, filters = draw.pick(1, 1, 2, 3, 5), draw.pick(1, 1, 2, 3, 4, 17)
        taps = [draw.pick(1, 1, 2, 3, 3, 4) for _ in range(rank)]
        shape = [*batch(draw), groups * channels, *sizes(draw, rank, 1 if transposed else 3)]
        first = [groups * channels, filters] if transposed else [groups * filters, channels]
        options = draw.some(
            stride=each(draw, rank, 1, 4),
            padding=each(draw, rank, 0, 2),
            bias=draw.tensor(dtype, draw.same_shape([groups * filters]), FINITE),
        ) | draw.some(0.3, dilation=each(draw, rank, 1, 3))
        if transposed and draw.chance(0.4):
            options |= {"stride": each(draw, rank, 2, 4), "output_padding": each(draw, rank, 0, 1)}
        elif not transposed and draw.chance(0.3):
            options["padding"] = draw.pick("same", "same", "valid")
            if not draw.mistake():
                options.pop("stride", None)
        weight = draw.tensor(dtype, draw.same_shape([*first, *taps]), FINITE)
        return Call(draw.tensor(dtype, shape, FINITE), weight, groups=groups, **options)

    return make_call


def as_with_a_batch(function: Callable) -> Callable[[Call], Call]:
    """PyTorch skips some checks for an empty batch."""

    def ask(call: Call) -> Call:
        x, weight = call.args
        if x.numel() == 0:
            function(torch.zeros(1, *x.shape[1:], dtype=x.dtype), weight, **call.options)
        return call

    return ask


def pool(rank: int, is_max: bool) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        dtype = draw.pick(*POOLED) if is_max and rank > 1 and draw.chance(0.2) else real_dtype(draw)
        shape = [*batch(draw), draw.between(1, 3), *sizes(draw, rank, 2)]
        taps = each(draw, rank, 1, draw.pick(3, 3, 3, 5, 20 if rank == 1 else 2))
        half = min(taps if type(taps) is list else [taps]) // 2
        options = draw.some(stride=each(draw, rank, 1, 3), padding=each(draw, rank, 0, half))
        options |= draw.flags("ceil_mode", "return_indices" if is_max else "count_include_pad")
        if is_max:
            options |= draw.some(0.3, dilation=each(draw, rank, 1, 3))
        elif rank > 1:
            options |= draw.some(0.2, divisor_override=draw.between(1, 5))
        return Call(draw.tensor(dtype, shape, (*FINITE, HOLES)), taps, **options)

    return make_call


def adaptive(rank: int, *flags: str) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        shape = [*batch(draw), draw.pick(1, 2, 3), *sizes(draw, rank)]
        wanted = [draw.pick(1, 2, draw.random.randint(1, 12)) for _ in range(rank)]
        if rank == 2 and draw.chance(0.2):
            wanted[draw.pick(0, 1)] = None
        size = wanted if None in wanted or draw.chance() else wanted[0]
        x = draw.tensor(real_dtype(draw), shape, (*FINITE, HOLES))
        return Call(x, size, **draw.flags(*flags))

    return make_call


def only_with_elements(function: Callable) -> Callable[[Call], Call]:
    """PyTorch gives any index for a window that has only padding."""

    def ask(call: Call) -> Call:
        x, taps = call.args
        found = function(torch.ones(x.shape), taps, **(call.options | {"return_indices": False}))
        if found.isinf().any():
            raise Unspecified
        return call

    return ask


def with_fields(function: Callable) -> Callable:
    def reference(*args: object, **options: object) -> Tensor | dict[str, Tensor]:
        result = function(*args, **options)
        return dict(zip(("values", "indices"), result)) if type(result) is tuple else result

    return reference


def pooled_with_padding(function: Callable) -> Callable:
    """PyTorch's avg_pool3d alone refuses a window that only the padding makes room for."""

    def reference(x: Tensor, taps: int | list[int], **options: object) -> Tensor:
        try:
            return function(x, taps, **options)
        except RuntimeError as error:
            if "smaller than kernel size" in str(error):
                raise Unspecified from error
            raise

    return reference


def affine(draw: Draw, dtype: torch.dtype, shape: list[int], *names: str) -> dict[str, object]:
    given = {name: draw.tensor(dtype, draw.same_shape(shape), FINITE) for name in names}
    return draw.some(0.6, **given) | draw.some(0.3, eps=draw.pick(0.125, 0.001))


def images(draw: Draw, channels: int, ranks: tuple[int, ...]) -> Tensor:
    shape = [
        draw.pick(1, 2, 3),
        channels,
        *(draw.pick(2, 3, 5, 9) for _ in range(draw.pick(*ranks))),
    ]
    return draw.tensor(real_dtype(draw), shape, FINITE)


def running(draw: Draw, x: Tensor) -> list[Tensor]:
    return [
        draw.tensor(x.dtype, draw.same_shape([x.shape[1]]), kind) for kind in (FINITE, POSITIVE)
    ]


def batch_norm(draw: Draw) -> Call:
    x = images(draw, draw.pick(1, 2, 5), (0, 1, 2, 2, 3))
    return Call(x, *running(draw, x), **affine(draw, x.dtype, [x.shape[1]], "weight", "bias"))


def instance_norm(draw: Draw) -> Call:
    x = images(draw, draw.pick(1, 2, 5), (1, 2, 2, 3))
    options = affine(draw, x.dtype, [x.shape[1]], "weight", "bias")
    if draw.chance(0.3):
        mean, variance = running(draw, x)
        options |= {"running_mean": mean, "running_var": variance, "use_input_stats": False}
    return Call(x, **options)


def group_norm(draw: Draw) -> Call:
    groups = draw.pick(1, 2, 3)
    x = images(draw, groups * draw.pick(2, 3) + draw.mistake(), (0, 1, 2, 2, 3))
    return Call(x, groups, **affine(draw, x.dtype, [x.shape[1]], "weight", "bias"))


def over_last(*names: str) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        x = draw.tensor(real_dtype(draw), draw.shape(1, 4), FINITE)
        last = draw.same_shape(list(x.shape[-draw.pick(1, 1, 2) :]))
        return Call(x, last, **affine(draw, x.dtype, last, *names))

    return make_call


def only_vectors(call: Call) -> Call | Refusal:
    """PyTorch counts only the elements of what it takes for each channel."""
    others = call.tensors()[1:]
    return Refusal("SHAPE_MISMATCH") if any(t.ndim != 1 for t in others) else call


def largest_term(function: Callable, call: Call) -> Tensor:
    """Of a normalisation: the size of a standardised element, with its weight and its bias."""
    plain = {k: v for k, v in call.options.items() if k not in ("weight", "bias")}
    standard = largest_input(function, Call(Call(*call.args, **plain).apply(function)))
    weight, bias = (call.options.get(k, torch.ones(1)) for k in ("weight", "bias"))
    return max(standard, 1) * largest_input(function, Call(weight)) + largest_input(
        function, Call(bias)
    )


def in_two_passes(function: Callable) -> Callable:
    """PyTorch's float64 loses digits to the mean, so it is given data near zero."""

    def precise(x: Tensor, *args: object, **options: object) -> Tensor:
        if function is functional.layer_norm:
            count = math.prod(args[0])
        else:
            count = math.prod(x.shape[1:]) // (args[0] if args else x.shape[1])
        if x.numel() and options.get("use_input_stats", True):
            rows = x.reshape(-1, count)
            x = (rows - rows.median(1, keepdim=True).values).reshape(x.shape)
        return function(x, *args, **options)

    return precise


def with_own_epsilon(call: Call) -> Call:
    """The default follows the dtype, which the true values are not computed in."""
    wide = torch.promote_types(call.args[0].dtype, torch.float32)
    return Call(*call.args, **({"eps": torch.finfo(wide).eps} | call.options))


def normalize(draw: Draw) -> Call:
    x = draw.tensor(real_dtype(draw), draw.shape(2), FINITE)
    options = draw.some(p=draw.pick(1, 2, 3, 1.5, inf), dim=draw.dim(x.ndim), eps=0.5)
    return Call(x, **options)


def cosine_similarity(draw: Draw) -> Call:
    dtype, shape = real_dtype(draw), draw.shape(2, 4)
    x, y = (draw.tensor(dtype, draw.broadcastable(shape), FINITE) for _ in range(2))
    return Call(x, y, **draw.some(0.7, dim=draw.dim(max(x.ndim, y.ndim))), **draw.some(eps=0.25))


@in_long_double
def precise_cosine(x: np.ndarray, y: np.ndarray, dim: int = 1, eps: float = 1e-8) -> np.ndarray:
    x, y = np.broadcast_arrays(x, y)
    axis = dim if x.ndim else None
    sizes = [np.maximum(np.sqrt((each * each).sum(axis)), eps) for each in (x, y)]
    return (x * y).sum(axis) / (sizes[0] * sizes[1])


def linear(draw: Draw) -> Call:
    dtype, inputs, outputs = real_dtype(draw), draw.pick(0, 1, 3, 5, 8, 33), draw.pick(1, 2, 7, 20)
    x = draw.tensor(dtype, [*draw.shape(0, 3), inputs], FINITE)
    if draw.chance(0.1):
        return Call(x, draw.tensor(dtype, [inputs], FINITE))
    weight = draw.tensor(dtype, [outputs, inputs + draw.mistake()], FINITE)
    bias = draw.tensor(dtype, draw.pick([outputs], [outputs], [1], []), FINITE)
    return Call(x, weight, **draw.some(0.7, bias=bias))


def embedding(draw: Draw) -> Call:
    rows, shrinks = draw.random.randint(1, 9), draw.chance(0.3)
    dtype = real_dtype(draw) if shrinks else draw.pick(*ALL)
    weight = draw.tensor(dtype, [rows, draw.pick(1, 3, 8)], FINITE if shrinks else ANY)
    options = draw.some(0.3, padding_idx=draw.between(-rows, rows - 1))
    if shrinks:
        options |= {"max_norm": 2.5, **draw.some(norm_type=draw.pick(1.0, 3.0))}
    return Call(draw.indices(rows, draw.shape(0, 3)), weight, **options)


def padding_in_range(call: Call) -> Call | Refusal:
    """PyTorch asserts it."""
    rows = len(call.args[1])
    return call if -rows <= call.options.get("padding_idx", 0) < rows else Refusal(None)


def one_hot(is_counted: bool) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        classes = draw.random.randint(1, 9)
        options = {"num_classes": classes} if is_counted else {}
        return Call(draw.indices(classes, draw.shape(0, 3)), **options)

    return make_call


def one_hot_of_any_index(x: Tensor, **options: int) -> Tensor:
    return functional.one_hot(x.long() if x.dtype == torch.int32 else x, **options)


def attention(draw: Draw) -> Call:
    dtype, longest = real_dtype(draw), draw.pick(4, 4, 9, 40, 150)
    queries, keys = (draw.random.randint(1, longest) for _ in range(2))
    depth, features = draw.pick(1, 2, 4, 9), draw.pick(1, 3, 4, 18)
    outer = draw.pick([], [2], [1, 2], [2, 1], [1, 4])
    options = draw.some(0.3, scale=draw.pick(0.5, -0.25, 1.0))
    shared = [draw.pick(1, size) for size in outer] if draw.chance(0.2) else list(outer)
    if outer and draw.chance(0.3):
        shared[-1], options["enable_gqa"] = max(outer[-1] // 2, 1), True
    if draw.chance():
        kind = draw.pick(torch.bool, dtype)
        shape = [draw.pick(1, size, size) for size in [*draw.pick([], outer), queries, keys]]
        mask = draw.tensor(kind, shape, UNIT)
        options["attn_mask"] = mask if kind == torch.bool else mask.masked_fill(mask < -0.5, -inf)
    else:
        options |= draw.flags("is_causal")
    return Call(
        draw.tensor(dtype, [*outer, queries, depth], UNIT),
        draw.tensor(dtype, [*shared, keys, depth + draw.mistake()], UNIT),
        draw.tensor(dtype, [*shared, keys, features], (EVERYDAY,)),
        **options,
    )


def plain_attention(*args: Tensor, **options: object) -> Tensor:
    """PyTorch's blocked kernel gives NaN for a causal mask with a negative scale."""
    with sdpa_kernel(SDPBackend.MATH):
        return functional.scaled_dot_product_attention(*args, **options)


def prelu(draw: Draw) -> Call:
    x = draw.tensor(real_dtype(draw), draw.shape(0, 4), ANY)
    slopes = draw.pick([], [1], list(x.shape[1:2]), list(x.shape[1:2]))
    return Call(x, draw.tensor(x.dtype, draw.same_shape(slopes), FINITE))


def glu(draw: Draw) -> Call:
    shape = draw.shape(1, 4) or [2]
    dim = draw.random.randrange(-len(shape), len(shape))
    shape[dim] = 2 * shape[dim] + draw.mistake()
    options = {"dim": dim} if dim != -1 else {}
    return Call(draw.tensor(real_dtype(draw), shape, FINITE), **options)


def grid_sample(draw: Draw) -> Call:
    dtype, rank, count = real_dtype(draw), draw.pick(2, 2, 3), draw.pick(1, 1, 2)
    x = draw.tensor(dtype, [count, draw.pick(1, 2, 3), *sizes(draw, rank)], FINITE)
    shape = [count, *(draw.pick(1, 2, 3, 9) for _ in range(rank)), rank + draw.mistake()]
    # Few digits, so that every dtype finds the same ties.
    reach = draw.pick(32, 40, 120)
    grid = cast(torch.from_numpy(draw.numpy.integers(-reach, reach + 1, shape) / 32), dtype)
    modes = ("bilinear", "nearest", "bicubic" if rank == 2 or draw.mistake() else "bilinear")
    options = draw.some(
        0.8, mode=draw.pick(*modes), padding_mode=draw.pick("zeros", "border", "reflection")
    )
    return Call(x, grid, align_corners=draw.chance(), **options)


def affine_grid(draw: Draw) -> Call:
    rank, count = draw.pick(2, 3), draw.pick(1, 2)
    theta = draw.tensor(real_dtype(draw), draw.same_shape([count, rank, rank + 1]), FINITE)
    size = [count, 3, *(draw.between(1, 5) for _ in range(rank))]
    return Call(theta, size, align_corners=draw.chance())


def pixels(is_shuffled: bool) -> MakeCall:
    def make_call(draw: Draw) -> Call:
        factor, channels, height, width = (draw.pick(1, 2, 2, 3) for _ in range(4))
        last = [channels, height * factor + draw.mistake(), width * factor]
        if is_shuffled:
            last = [channels * factor**2 + draw.mistake(), height, width]
        return Call(draw.tensor(draw.pick(*ALL), [*draw.pick([], [2], [1, 2]), *last]), factor)

    return make_call


def in_single(function: Callable) -> Callable:
    """PyTorch's kernels for half types are slow or missing, and only the dtype is taken from this."""

    def reference(*args: object, **options: object) -> Tensor:
        call = Call(*args, **options)
        result = call.retyped(dict.fromkeys(HALVES, torch.float32)).apply(function)
        return result.to(args[0].dtype)

    return reference


def declare(catalog: Catalog) -> None:
    def add(name: str, make_call: MakeCall, **traits: object) -> None:
        function = getattr(functional, snake_case(name))
        catalog.add(name, make_call, **({"reference": function} | traits))

    def add_sum(name: str, make_call: MakeCall, **traits: object) -> None:
        function = traits.pop("reference", getattr(functional, snake_case(name)))
        usual = {"reference": in_single(function), "inexact": True, "scale": magnitudes}
        add(name, make_call, **(usual | traits))

    def add_conv(name: str, make_call: MakeCall) -> None:
        add_sum(
            name, make_call, ask=as_with_a_batch(in_single(getattr(functional, snake_case(name))))
        )

    def add_max(name: str, make_call: MakeCall) -> None:
        function = getattr(functional, snake_case(name))
        traits = {"ask": only_with_elements(function), "signed_zeros": False}
        add(name, make_call, reference=with_fields(function), **traits)

    for rank in (1, 2, 3):
        add_conv(f"conv{rank}d", conv(rank, transposed=False))
        add_max(f"maxPool{rank}d", pool(rank, is_max=True))
        average = pooled_with_padding(getattr(functional, f"avg_pool{rank}d"))
        add_sum(f"avgPool{rank}d", pool(rank, is_max=False), reference=average)
    for rank in (1, 2):
        add_conv(f"convTranspose{rank}d", conv(rank, transposed=True))
        add_sum(f"adaptiveAvgPool{rank}d", adaptive(rank))
    add_max("adaptiveMaxPool2d", adaptive(2, "return_indices"))

    normalised = {"scale": largest_term, "ask": only_vectors}
    add_sum("batchNorm", batch_norm, **normalised)
    for name, make_call in {"instanceNorm": instance_norm, "groupNorm": group_norm}.items():
        precise = in_two_passes(getattr(functional, snake_case(name)))
        add_sum(name, make_call, precise=precise, **normalised)
    precise = in_two_passes(functional.layer_norm)
    add_sum("layerNorm", over_last("weight", "bias"), precise=precise, scale=largest_term)
    add_sum("rmsNorm", over_last("weight"), ask=with_own_epsilon, scale=None)
    add_sum("normalize", normalize, scale=None)
    add_sum("cosineSimilarity", cosine_similarity, precise=precise_cosine)

    add_sum("linear", linear)
    add("embedding", embedding, ask=padding_in_range, inexact=FLOATS)
    add("oneHot", one_hot(is_counted=True), reference=one_hot_of_any_index)
    add("oneHot", one_hot(is_counted=False), reference=one_hot_of_any_index, skip=("plan",))
    add_sum("scaledDotProductAttention", attention, reference=plain_attention, scale=largest_input)
    add("prelu", prelu)
    add_sum("glu", glu, scale=None)
    add_sum("gridSample", grid_sample, scale=largest_input)
    add_sum("affineGrid", affine_grid, scale=largest_input)
    add("pixelShuffle", pixels(is_shuffled=True))
    add("pixelUnshuffle", pixels(is_shuffled=False))
