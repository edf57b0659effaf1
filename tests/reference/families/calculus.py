"""Differences, integrals and interpolation."""

from .. import drawn
from ..live import calculus
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, calculus, most_elements=120)
