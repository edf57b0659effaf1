"""Operators that work on each element of their broadcast operands."""

from functools import partial

import numpy as np
import torch

from ..dtypes import ALL, COMPLEXES, FLOATS, INEXACT, INTEGERS, INTEGRAL, REALS, cast, result_type
from ..families import division, exponential, formulas
from ..families.arithmetic import nan_to_num
from ..families.founding import COMPLEX_PARTS, make_complex
from ..families.trigonometric import polar_in_float64
from ..inputs import as_tensor
from ..oracle import Call, torch_function
from . import differences, precise
from .catalog import Catalog, Unspecified
from .precise import if_complex, in_long_double
from .values import ANY, FINITE, FINITE_IF_COMPLEX, MODERATE


def operands(count, likely=ALL, kinds=ANY, options=lambda draw: {}):
    """Calls on tensors and scalars that broadcast and promote."""

    def make_call(draw):
        dtype, shape = draw.dtype(likely), draw.shape()

        def other():
            if draw.chance(0.2):
                return draw.pick(draw.scalar(extreme=kinds in (ANY, FINITE_IF_COMPLEX)), 3.0)
            own = dtype if draw.chance(0.6) else draw.dtype(likely)
            return draw.tensor(own, draw.broadcastable(shape), kinds)

        first = draw.tensor(dtype, draw.broadcastable(shape) if count > 1 else shape, kinds)
        args = [first, *(other() for _ in range(count - 1))]
        return Call(*(args[::-1] if draw.chance(0.2) else args), **options(draw))

    return make_call


def declare(catalog):
    add = partial(catalog.add, elementwise=True)
    exact(add)
    arithmetic(add)
    quotients(add)
    functions(add)
    choices(catalog)
    complex_numbers(catalog)
    composed(catalog)


def exact(add):
    add("neg", operands(1), reference=differences.by_parts(torch.neg))
    add("isnan isinf isfinite logicalNot", operands(1))
    add("conj", operands(1), reference=torch.conj_physical)
    add("sign signbit floor ceil trunc round", operands(1, REALS))
    add("relu", operands(1, REALS), numpy=lambda x: x)
    add("frac", operands(1, FLOATS))
    decimal = operands(1, FLOATS, MODERATE, lambda draw: {"decimals": draw.between(-2, 4)})
    add("round", decimal, extends="not implemented for '(Byte|Char|Short|Int|Long)'")
    add("bitwiseNot", operands(1, INTEGRAL))
    add("bitwiseAnd bitwiseOr bitwiseXor", operands(2, INTEGRAL))
    add("bitwiseLeftShift bitwiseRightShift", operands(2, INTEGERS))
    add("eq ne", operands(2))
    add("logicalAnd logicalOr logicalXor", operands(2), ask=differences.truths)
    add("lt le gt ge copysign", operands(2, REALS))
    add("maximum minimum", operands(2, REALS), signed_zeros=False)

    def replacements(draw):
        return draw.some(nan=draw.real(), posinf=draw.real(), neginf=-7)

    add("nanToNum", operands(1, options=replacements), reference=nan_to_num)

    def tolerances(draw):
        return draw.some(rtol=draw.pick(0, 0.25, 0.5), atol=draw.pick(0, 1, 2.5), equal_nan=True)

    add(
        "isclose allclose",
        operands(2, ALL, MODERATE, tolerances),
        ask=differences.compared_in_float32,
    )


def largest_term(terms):
    def scale(_, call):
        sizes = [term.abs() for term in terms(*call.args, **call.options)]
        return torch.stack(torch.broadcast_tensors(*sizes)).amax(0)

    return scale


def arithmetic(add):
    def factor(name):
        return lambda draw: {name: draw.scalar(extreme=False)}

    scaled = {"inexact": True, "ask": differences.whole_factor, "extends": "Boolean alpha"}
    for name in ("add", "sub"):
        add(name, operands(2), reference=differences.by_parts(torch_function(name)))
    add(
        "add sub",
        operands(2, ALL, MODERATE, factor("alpha")),
        numpy=False,
        scale=largest_term(lambda a, b, alpha: (a, alpha * b)),
        **scaled,
    )
    add(
        "addcmul",
        operands(3, ALL, MODERATE, factor("value")),
        scale=largest_term(lambda a, b, c, value: (a, value * b * c)),
        **scaled,
    )
    add(
        "lerp",
        operands(3, INEXACT, FINITE),
        inexact=True,
        scale=largest_term(lambda a, b, weight: (a, b, weight * (b - a))),
    )
    for name in ("mul", "div"):
        reference = differences.with_wide_scalars(torch_function(name))
        add(name, operands(2, ALL, FINITE_IF_COMPLEX), reference=reference, inexact=COMPLEXES)
    add("square reciprocal", operands(1, ALL, FINITE_IF_COMPLEX), inexact=COMPLEXES)
    add("abs angle", operands(1), inexact=True)


def quotients(add):
    for name, function, unsigned, options in division.WHOLE:
        reference = division.whole_reference(function, unsigned)
        if name in ("div", "floorDivide"):
            reference = differences.with_wide_scalars(reference)
        add(name, operands(2, REALS, options=lambda _, o=options: o), reference=reference)


def functions(add):
    unary = operands(1, ALL, FINITE_IF_COMPLEX)
    for name, function in {
        **{
            name: getattr(np, name)
            for name in ["exp", "exp2", "expm1", "log", "log2", "log10", "sqrt"]
        },
        **{name: getattr(np, name) for name in ["sin", "cos", "tan", "asin", "acos", "atan"]},
        **{name: getattr(np, name) for name in ["tanh", "asinh", "acosh", "atanh"]},
        "log1p": precise.log1p,
        "rsqrt": lambda z: 1 / np.sqrt(z),
    }.items():
        add(name, unary, inexact=True, precise=if_complex(function, torch_function(name)))
    # PyTorch overflows or underflows early in these, for real numbers too.
    for name, function in {
        "sinh": np.sinh,
        "cosh": np.cosh,
        "sigmoid": precise.sigmoid,
        "silu": lambda x: x * precise.sigmoid(x),
    }.items():
        form = operands(1, INEXACT, FINITE_IF_COMPLEX) if name == "silu" else unary
        add(name, form, inexact=True, precise=in_long_double(function))

    add("erf erfc", operands(1, REALS), inexact=True)
    add("lgamma", operands(1, REALS), inexact=True, precise=precise.lgamma)
    form = operands(1, FLOATS, options=lambda draw: draw.some(approximate="tanh"))
    add("gelu", form, inexact=True, precise=in_long_double(precise.gelu))
    add("atan2", operands(2, REALS), inexact=True)
    add("hypot", operands(2, FLOATS), inexact=True)
    powers(partial(add, inexact=True))


def only_if_complex(wanted):
    def ask(call):
        if result_type(*call.args).is_complex != wanted:
            raise Unspecified
        return call

    return ask


def root(draw):
    """A scalar exponent of ±0.5 makes a square root, which differs from `pow` at -0 and -inf."""
    return Call(draw.tensor(draw.pick(*FLOATS), draw.shape()), draw.pick(0.5, -0.5))


def no_root(call):
    if type(call.args[1]) is float and abs(call.args[1]) == 0.5:
        raise Unspecified
    return call


def powers(add):
    real, complex_ = only_if_complex(False), only_if_complex(True)
    add("logaddexp", operands(2, FLOATS), ask=real, scale=largest_term(lambda a, b: (a, b)))
    add(
        "pow", operands(2, REALS), ask=lambda call: real(no_root(call)), reference=exponential.power
    )
    add("pow", root, elementwise=False)

    # Their complex forms magnify a rounding by these factors.
    def near_singularities(a, b):
        return a, b, torch.maximum(a.real, b.real).exp() / (a.exp() + b.exp())

    def with_the_exponent(a, b):
        return [a**b * b * a.log()]

    form = operands(2, INEXACT, FINITE)
    add(
        "logaddexp",
        form,
        ask=complex_,
        precise=in_long_double(precise.complex_logaddexp),
        scale=largest_term(near_singularities),
    )
    add(
        "pow",
        form,
        ask=complex_,
        precise=in_long_double(precise.complex_power),
        scale=largest_term(with_the_exponent),
    )


def choices(catalog):
    def mask(draw, shape):
        return draw.tensor(draw.same_dtype(torch.bool), draw.broadcastable(list(shape)))

    def where(draw):
        call = operands(2)(draw)
        return Call(mask(draw, call.tensors()[0].shape), *call.args)

    def masked_fill(draw):
        x = draw.input()
        value = draw.scalar() if draw.chance(0.7) else draw.tensor(x.dtype, draw.same_shape([]))
        return Call(x, mask(draw, x.shape), value)

    def clamp(draw):
        x = draw.input(REALS)

        def bound():
            if draw.chance():
                return draw.scalar(extreme=x.is_floating_point())
            return draw.tensor(draw.pick(x.dtype, draw.dtype()), draw.broadcastable(list(x.shape)))

        return Call(x, **draw.some(0.7, min=bound(), max=bound()))

    def equal(draw):
        x = draw.input()
        return Call(x, x if draw.chance() else draw.tensor(x.dtype, draw.same_shape(list(x.shape))))

    catalog.add("where", where, receiver=1, ask=differences.promoted_choices)
    catalog.add("maskedFill", masked_fill, ask=differences.promoted_value)
    catalog.add("clamp", clamp, numpy=np.clip, signed_zeros=False, ask=differences.promoted_bounds)
    catalog.add("equal allclose", equal)


def complex_numbers(catalog):
    def pair(kinds, options=lambda draw: {}):
        def make_call(draw):
            x = draw.input(COMPLEX_PARTS, kinds)
            y = draw.tensor(draw.same_dtype(x.dtype), draw.broadcastable(list(x.shape)), kinds)
            return Call(x, y, **options(draw))

        return make_call

    typed = pair(ANY, lambda draw: draw.some(0.3, dtype=draw.pick(*COMPLEXES)))
    catalog.add("complex", typed, reference=make_complex, ask=differences.no_bfloat16)
    catalog.add(
        "polar", pair(ANY), reference=polar_in_float64, inexact=True, ask=differences.no_bfloat16
    )


def composed(catalog: Catalog) -> None:
    """What the declarations of `families/formulas.py` do not draw."""
    add = partial(catalog.add, elementwise=True)
    narrow = [dtype for dtype in REALS if dtype != torch.float64]
    add("digamma", lambda draw: Call(draw.tensor(draw.pick(*narrow), draw.shape())), **formulas.DIGAMMA)
    add(
        "digamma",
        lambda draw: Call(draw.tensor(torch.float64, draw.shape())),
        scale=formulas.reflected_terms,
        **formulas.DIGAMMA,
    )
    add(
        "addcdiv",
        operands(3, INEXACT, MODERATE, lambda draw: draw.some(value=draw.scalar(extreme=False))),
        inexact=True,
        scale=formulas.largest_addend,
        ask=divides_finitely,
    )
    catalog.add("frexp", lambda draw: Call(draw.input(FLOATS)))


def divides_finitely(call: Call) -> object:
    """PyTorch has no consistent rules for complex infinities."""
    dtype = result_type(*call.args)
    if dtype not in INEXACT:
        return differences.REFUSED
    if dtype.is_complex and not cast(as_tensor(call.args[2]), torch.bool).all():
        raise Unspecified
    return differences.whole_factor(Call(*call.args, value=call.options.get("value", 1)))
