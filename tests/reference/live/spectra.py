"""Fourier transforms over several dimensions, and their frequencies."""

from .catalog import Catalog


def declare(catalog: Catalog) -> None:
    pass
