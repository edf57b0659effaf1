"""Shapes and indexing that are composed of other operators."""

from .. import drawn
from ..live import conveniences
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, conveniences, most_elements=120)
