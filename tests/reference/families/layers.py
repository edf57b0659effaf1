"""The layers of neural networks, but for the activations."""

from .. import drawn
from ..live import layers
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, layers, count=20, most_elements=400)
