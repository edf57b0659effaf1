"""Bitwise operators. bitwiseOr is among the founding ones."""

from ..dtypes import INTEGERS
from ..inputs import special
from ..suite import Call


def declare(suite):
    suite.op("bitwiseNot").unary(domain=(-100, 100))
    for name in ("bitwiseAnd", "bitwiseXor"):
        op = suite.op(name).binary(domain=(-100, 100), promotes=False)
        op.each_dtype(lambda d: Call(special(d), 85), INTEGERS)
    for name in ("bitwiseLeftShift", "bitwiseRightShift"):
        op = suite.op(name).binary(domain=(-100, 100), other=(-2, 66), promotes=False)
        for count in (0, 5, 15, 31, 63, 64):
            op.each_dtype(lambda d: Call(special(d), count), INTEGERS)
