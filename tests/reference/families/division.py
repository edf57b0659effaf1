"""True division, whole quotients and remainders."""

import mpmath
import numpy as np
import torch

from ..dtypes import COMPLEXES, FLOATS, HALVES, INTEGERS, WIDE_UNSIGNED, cast, result_type
from ..inputs import as_tensor, generator, sample, tensor
from ..oracle import integer_division
from ..suite import EVERYWHERE, Call


def declare(suite):
    true_division(suite)
    for name, function, unsigned, options in WHOLE:
        whole(suite.op(name, reference=whole_reference(function, unsigned)), options)


def true_division(suite):
    op = suite.op("div", inexact=COMPLEXES).binary(other=(1, 6))
    op.each_dtype(lambda d: Call(sample(d, 37), 0.3), FLOATS)
    op.accuracy(mpmath.fdiv, EVERYWHERE, EVERYWHERE, complex_domain=EVERYWHERE)
    for dtype in COMPLEXES:
        op.case(tensor([1 - 2j, 3, 0], dtype), tensor([0], dtype))
        info = torch.finfo(dtype)
        ends = tensor([complex(x, x) for x in (info.max, info.smallest_normal * info.eps)], dtype)
        op.gives(tensor([1, 1], dtype), ends, ends)
    op.refuses("INVALID_ARGUMENT", sample(torch.float32, 3), 2, rounding_mode="ceil")


def fmod(a, b):
    """PyTorch's vector kernel gives NaN once a / b overflows; NumPy's is C's."""
    dtype = result_type(a, b)
    if dtype not in FLOATS:
        return torch.fmod(a, b)
    a, b = (cast(as_tensor(x), dtype).double().numpy() for x in (a, b))
    return cast(torch.from_numpy(np.asarray(np.fmod(a, b))), dtype)


def remainder(a, b):
    if result_type(a, b) not in FLOATS:
        return torch.remainder(a, b)
    rest = fmod(a, b)
    return torch.where((rest != 0) & ((rest < 0) != (b < 0)), rest + b, rest)


def spread(dtype, seed):
    """Values of every magnitude that an integer dtype has, or of 40 binades."""
    random = generator("spread", seed)
    if dtype in FLOATS:
        return tensor(random.choice([-1, 1], 96) * 2 ** random.uniform(-8, 32, 96), dtype)
    info = torch.iinfo(dtype)
    values = random.randint(info.min, info.max, 96, str(dtype).removeprefix("torch."))
    return torch.from_numpy(values >> random.randint(0, info.bits, 96).astype(values.dtype))


# The name, PyTorch's function, NumPy's for the wide unsigned types, and the options.
WHOLE = [
    ("floorDivide", torch.floor_divide, np.floor_divide, {}),
    ("div", torch.div, np.floor_divide, {"rounding_mode": "floor"}),
    ("div", torch.div, np.floor_divide, {"rounding_mode": "trunc"}),
    ("remainder", remainder, np.remainder, {}),
    ("fmod", fmod, np.fmod, {}),
]


def whole_reference(function, unsigned):
    def reference(a, b, **mode):
        dtype = result_type(a, b)
        if dtype in WIDE_UNSIGNED:
            arrays = (cast(as_tensor(x), dtype).numpy() for x in (a, b))
            return torch.from_numpy(np.asarray(unsigned(*arrays)))
        if dtype in HALVES and "trunc" in mode.values():
            # PyTorch leaves out this rounding of the quotient if `b` is a single value.
            return torch.div(a, b).trunc()
        if dtype in HALVES and unsigned is np.floor_divide:
            # PyTorch rounds each step to a half, which can miss the quotient by more than 1.
            a, b = (cast(x, dtype) if torch.is_tensor(x) else as_tensor(x) for x in (a, b))
            return cast(function(a.float(), b.float(), **mode), dtype)
        return integer_division(function)(a, b, **mode)

    return reference


def whole(op, options):
    op.binary(promotes=False, **options)
    op.each_dtype(lambda d: Call(spread(d, 0), spread(d, 1), **options), INTEGERS + FLOATS[2:])
    op.each_dtype(lambda d: Call(sample(d, 37), 3, **options), INTEGERS + FLOATS)
    op.case(sample(torch.int8, 9), sample(torch.uint8, 9, seed=1), **options)
    op.refuses("INVALID_ARGUMENT", sample(torch.int8, 9), 300, **options)
