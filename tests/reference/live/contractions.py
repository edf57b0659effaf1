"""Products, einsum and distances."""

from .catalog import Catalog


def declare(catalog: Catalog) -> None:
    pass
