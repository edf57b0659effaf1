"""Factorisations, and what is derived from them."""

from .. import drawn
from ..live import dense
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, dense)
