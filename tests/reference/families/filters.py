"""Windows, filters and resampling."""

from .. import drawn
from ..live import filters
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, filters)
