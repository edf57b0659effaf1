"""One call of each function of the Python Array API, with its results from array-api-strict.

python -m tests.reference.array_api
"""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import array_api_strict as xp
import numpy as np

RESULTS = Path(__file__).parents[1] / "fixtures/array-api/calls.json"
Array = type(xp.asarray(0))

X = xp.asarray([[0.5, -0.25, 0.75], [0.125, 0.875, -0.625]])
Y = xp.asarray([[1.5, 2.0, 1.25], [3.0, 1.75, 2.5]])
WHOLE = xp.asarray([[6, 1, 3], [1, 2, 6]])
MASK = xp.asarray([[True, False, True], [False, False, True]])
VECTOR = xp.asarray([1.0, 2.5, 4.0, 7.0])
COMPLEX = xp.asarray([1 + 2j, 3 - 1j, 0.5j])
SYMMETRIC = xp.asarray([[4.0, 1.0], [1.0, 3.0]])

# Any other function gets X, or X and Y.
ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "acosh log log2 log10 sqrt": (Y,),
    "pow": (Y, X),
    "bitwise_invert unique_all unique_counts unique_inverse unique_values": (WHOLE,),
    "bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift": (WHOLE, WHOLE + 1),
    "all any count_nonzero logical_not nonzero": (MASK,),
    "logical_and logical_or logical_xor": (MASK, xp.flip(MASK)),
    "conj real imag fft.fft fft.ifft fft.irfft fft.irfftn fft.hfft": (COMPLEX,),
    "cumulative_sum cumulative_prod fft.fftshift fft.ifftshift": (VECTOR,),
    "fft.fftn fft.ifftn": (xp.astype(X, xp.complex128),),
    "asarray": ([1.5, 2.5],),
    "arange": (1, 9, 3),
    "linspace": (0, 1, 5),
    "eye fft.fftfreq fft.rfftfreq": (3,),
    "empty ones zeros": ((2, 3),),
    "full": ((2, 3), 1.5),
    "full_like": (X, 1.5),
    "meshgrid": (VECTOR, VECTOR[:2]),
    "astype": (Y, xp.int32),
    "broadcast_arrays": (X, VECTOR[:3]),
    "broadcast_shapes": ((2, 1), (3,)),
    "broadcast_to": (X, (2, 2, 3)),
    "can_cast result_type": (xp.int8, xp.int32),
    "finfo": (xp.float32,),
    "iinfo": (xp.int16,),
    "isdtype": (xp.float32, "real floating"),
    "clip": (X, 0, 0.5),
    "take": (VECTOR, xp.asarray([3, 0])),
    "take_along_axis": (X, WHOLE % 3),
    "matmul linalg.matmul": (X, Y.mT),
    "concat stack": ((X, Y),),
    "expand_dims roll": (X, 1),
    "repeat": (X, 2),
    "moveaxis": (X, 0, 1),
    "permute_dims": (X, (1, 0)),
    "reshape": (X, (3, 2)),
    "squeeze": (X[:1, :], 0),
    "tile": (X, (1, 2)),
    "searchsorted": (VECTOR, Y),
    "where": (MASK, X, Y),
    "isin": (WHOLE, xp.asarray([1, 3])),
    "linalg.outer": (VECTOR, VECTOR[:2]),
    "linalg.matrix_power": (SYMMETRIC, 3),
    "linalg.solve": (SYMMETRIC, X),
}
SQUARE = "cholesky det eig eigh eigvals eigvalsh inv qr slogdet svd trace"
ARGUMENTS[" ".join(f"linalg.{name}" for name in SQUARE.split())] = (SYMMETRIC,)


def functions() -> dict[str, Callable[..., Any]]:
    names = [name for name in xp.__all__ if name[0] != "_" and "strict" not in name]
    found = {name: getattr(xp, name) for name in names if inspect.isfunction(getattr(xp, name))}
    for module in (xp.linalg, xp.fft):
        prefix = module.__name__.split("_")[-1]
        own = [
            name
            for name, member in vars(module).items()
            if name[0] != "_" and is_own(member, module)
        ]
        found |= {f"{prefix}.{name}": getattr(module, name) for name in own}
    return found


def is_own(member: Any, module: Any) -> bool:
    return inspect.isfunction(member) and member.__module__ == module.__name__


def arguments_of(name: str, function: Callable[..., Any]) -> tuple[Any, ...]:
    listed = [arguments for names, arguments in ARGUMENTS.items() if name in names.split()]
    return (
        listed[-1] if listed else (X, Y) if "x2" in inspect.signature(function).parameters else (X,)
    )


def plain(value: Any) -> Any:
    """As JSON. An array's `data` has the two parts of each complex element in turn."""
    if isinstance(value, Array):
        array = np.from_dlpack(value)
        flat = array.flatten()
        data = flat.view(flat.real.dtype) if np.iscomplexobj(flat) else flat
        return {"dtype": str(array.dtype), "shape": array.shape, "data": data.tolist()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, type(xp.bool)):
        return str(value).split(".")[-1]
    if hasattr(value, "bits"):
        return [value.bits, value.min, value.max]
    return value


def call(name: str, function: Callable[..., Any]) -> dict[str, Any]:
    arguments = arguments_of(name, function)
    result = function(*arguments)
    # An empty array holds anything, and the fixture must not change from run to run.
    return {
        "args": plain(arguments),
        "result": plain(xp.zeros_like(result) if "empty" in name else result),
    }


if __name__ == "__main__":
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(
        json.dumps({name: call(name, function) for name, function in functions().items()})
    )
