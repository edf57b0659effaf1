"""Fourier transforms over several dimensions, and their bins."""

from .. import drawn
from ..live import spectra
from ..suite import Suite


def declare(suite: Suite) -> None:
    drawn.declare(suite, spectra)
