"""Statistics, binning, order and membership."""

from .. import drawn
from ..live import statistics
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, statistics, most_elements=120)
