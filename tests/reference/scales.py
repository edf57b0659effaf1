"""The sizes at which errors are counted where a result cancels. Each takes `(function, call)`."""

import torch

from .dtypes import cast
from .oracle import tensors_in


def magnitudes(function, call):
    """A scale for sums and products: the same call on the inputs' absolute values."""
    return call.map(torch.Tensor, lambda t: t.abs() if t.dtype.is_signed else t).apply(function)


def largest_input(function, call):
    """A scale for results that cancel among their inputs, such as lerp and logsumexp."""
    return _largest(call.tensors())


def largest_result(function, call):
    """A scale for transforms whose error is spread over the whole result, such as the FFT."""
    return _largest(tensors_in(call.apply(function)))


def _largest(tensors):
    sizes = torch.cat(
        [cast(t, torch.complex128).abs().flatten() for t in tensors] + [torch.zeros(1)]
    )
    return sizes[sizes.isfinite()].max()
