"""Writes files in which some members are of a kind that no tensor holds.

    python tests/io/odd_members.py

fixtures/odd-members.json.gz gets each file, and the members that it holds.
"""

import base64
import gzip
import io
import json
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import scipy.sparse
import torch

Record = dict[str, Any]

FIXTURE = Path(__file__).resolve().parent / "fixtures/odd-members.json.gz"
X = np.arange(6, dtype="float32").reshape(2, 3) / 4
Y = np.array([7, -300], "int64")

# Each array, and words that the refusal of it must have.
ODD_ARRAYS = {
    "strings": (np.array(["cat", "dog"]), "strings"),
    "bytes": (np.array(b"text"), "strings"),
    "dates": (np.array(["2020-01-01", "2021-02-03"], "datetime64[D]"), "dates"),
    "durations": (np.array([5], "timedelta64[ms]"), "durations"),
    "objects": (np.array([{}, None]), "Python objects"),
    "a dict": (np.array({"rate": 0.1}), "Python objects"),
    "structured": (np.zeros((2, 1), [("größe", "f4"), ("重み", "i2")]), "structured"),
    "nested fields": (np.zeros(3, [("a]'\"", [("[b", "u1", (2, 2))])]), "structured"),
    "void": (np.zeros(2, "V2"), "untyped bytes"),
    "long double": (np.zeros(2, np.longdouble), "long doubles"),
    "rank 9": (np.zeros((1,) * 9), "9 dimensions"),
}


def readable(name: str, array: np.ndarray | torch.Tensor) -> Record:
    dtype = str(array.dtype).removeprefix("torch.")
    return {"name": name, "dtype": dtype, "shape": list(array.shape), "values": array.tolist()}


def unreadable(name: str, problem: str, array: np.ndarray | torch.Tensor | None = None) -> Record:
    shape = {} if array is None else {"shape": list(array.shape)}
    return {"name": name, "problem": problem} | shape


def case(title: str, kind: str, file: bytes, members: list[Record]) -> Record:
    encoded = base64.b64encode(file).decode()
    return {"title": title, "kind": kind, "file": encoded, "members": members}


def saved(save: Callable[..., None], *args: Any, **arrays: np.ndarray) -> bytes:
    file = io.BytesIO()
    save(file, *args, **arrays)
    return file.getvalue()


def npz_case(title: str, file: bytes, problems: dict[str, str]) -> Record:
    members = [
        unreadable(name, problems[name], array) if name in problems else readable(name, array)
        for name, array in np.load(io.BytesIO(file), allow_pickle=True).items()
    ]
    return case(title, "npz", file, members)


def appended(title: str, name: str, data: bytes, method: int, problem: str) -> Record:
    """An .npz file to which an archiver added a member."""
    file = io.BytesIO(saved(np.savez, x=X))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr(zipfile.ZipInfo(name), data, method)
    members = [readable("x", X), unreadable(name.removesuffix(".npy"), problem)]
    return case(title, "npz", file.getvalue(), members)


def npz_cases() -> Iterator[Record]:
    for title, (array, problem) in ODD_ARRAYS.items():
        for save in (np.savez, np.savez_compressed):
            file = saved(save, x=X, odd=array, y=Y)
            yield npz_case(f"{title}, by {save.__name__}", file, {"odd": problem})
    for layout in ("csr", "csc", "coo", "bsr", "dia"):
        file = saved(scipy.sparse.save_npz, scipy.sparse.coo_array(X).asformat(layout))
        yield npz_case(f"scipy.sparse's {layout}", file, {"format": "strings"})
    yield appended("bzip2", "y.npy", saved(np.save, Y), zipfile.ZIP_BZIP2, "bzip2")
    yield appended("LZMA", "y.npy", saved(np.save, Y), zipfile.ZIP_LZMA, "LZMA")
    for title, text in {"a text file": b'{"rate": 0.1}', "an empty file": b""}.items():
        yield appended(title, "notes.json", text, zipfile.ZIP_DEFLATED, "not in the .npy format")


def safetensors_cases() -> Iterator[Record]:
    float8 = (torch.float8_e4m3fn, torch.float8_e5m2, torch.float8_e8m0fnu)
    odd = {str(dtype): (torch.ones(2, 2).to(dtype), "save it as BF16") for dtype in float8}
    odd["rank 9"] = (torch.zeros((1,) * 9), "9 dimensions")
    for title, (tensor, problem) in odd.items():
        mask = torch.tensor([True, False])
        file = safetensors.torch.save({"x": torch.from_numpy(X), "odd": tensor, "mask": mask})
        header = json.loads(file[8 : 8 + int.from_bytes(file[:8], "little")])
        tensors = {"x": X, "mask": mask}
        members = [
            unreadable(name, problem, tensor) if name == "odd" else readable(name, tensors[name])
            for name in header
        ]
        yield case(title, "safetensors", file, members)


def main() -> None:
    cases = [*npz_cases(), *safetensors_cases()]
    FIXTURE.write_bytes(gzip.compress(json.dumps(cases).encode(), mtime=0))
    versions = [f"{module.__name__} {module.__version__}" for module in (np, scipy, safetensors)]
    print(f"{', '.join(versions)} wrote {len(cases)} files")


if __name__ == "__main__":
    main()
