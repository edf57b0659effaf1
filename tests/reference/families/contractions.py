"""Products, einsum and distances."""

from .. import drawn
from ..live import contractions
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, contractions)
