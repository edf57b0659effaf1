"""Checks oplane/io against NumPy and the safetensors library, and records the verdict.

    npm run build && python tests/io/reference.py

fixtures/files.json.gz gets files that those libraries wrote, for oplane to read, and files that
oplane wrote and they read back equal, which oplane must go on writing byte for byte.
"""

import base64
import gzip
import io
import json
import subprocess
import tempfile
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import safetensors.torch
import torch

HERE = Path(__file__).resolve().parent
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
COMMON = ["bool", *INTEGERS, "float16", "float32", "float64", "complex64"]
SHAPES = [(), (0,), (5,), (3, 0, 2), (2, 3, 4), (1, 2, 1, 2, 1, 2, 1, 2), (0, 1234567890)]
NAMES = ["größe", "重み/層.0", "🙂", "__proto__", "constructor", "10", "2", 'a "b": {c}\\', ""]
METADATA = {"format": "pt", "ключ": "{значение}", "__proto__": "text"}

random = np.random.default_rng(0)


def sample(dtype, shape=(2, 3)):
    """Random bits, which show any byte that is out of place."""
    if dtype == "bool":
        return np.asarray(random.random(shape) < 0.5)
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.frombuffer(random.bytes(size), dtype).reshape(shape).copy()


def encode(data):
    return base64.b64encode(data).decode()


def describe(array):
    if isinstance(array, torch.Tensor):
        dtype = str(array.dtype).removeprefix("torch.")
        data = array.flatten().view(torch.uint8).numpy().tobytes() if array.numel() else b""
    else:
        dtype = array.dtype.name
        data = (array.byteswap() if array.dtype.byteorder == ">" else array).tobytes()
    return {"dtype": dtype, "shape": list(array.shape), "data": encode(data)}


def describe_all(arrays):
    return [[name, describe(array)] for name, array in sorted(arrays.items())]


def case(title, kind, arrays, file=b"", **options):
    arrays = describe_all(arrays)
    return {"title": title, "kind": kind, "arrays": arrays, "options": options, "file": encode(file)}


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


class Pipe(io.BytesIO):
    """Makes zipfile put each member's sizes after its data."""

    def seek(self, *_):
        raise OSError


def npz(arrays, save=np.savez, sink=io.BytesIO):
    file = sink()
    save(file, **arrays)
    return file.getvalue()


def rezipped(arrays):
    """As a person's archiver would leave it."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = b"a comment"
        for name in ("folder/", "__MACOSX/._x.npy", ".DS_Store"):
            archive.writestr(zipfile.ZipInfo(name), b"")
        for name, array in arrays.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), npy(array), zipfile.ZIP_DEFLATED, 0)
    return file.getvalue()


BY_DTYPE = {dtype: sample(dtype) for dtype in [*COMMON, "complex128"]}
BY_SHAPE = {str(shape): sample("float32", shape) for shape in SHAPES}
BY_NAME = {name: sample("int16") for name in NAMES}
PLAIN = BY_DTYPE | BY_SHAPE
EVERYTHING = PLAIN | BY_NAME
TENSORS = {name: torch.from_numpy(a) for name, a in EVERYTHING.items() if name != "complex128"}
TENSORS["bfloat16"] = torch.from_numpy(sample("int16")).view(torch.bfloat16)


def their_files():
    swapped = {f"big-endian {k}": a.view(a.dtype.newbyteorder(">")) for k, a in BY_DTYPE.items()}
    fortran = {f"Fortran {k}": a.T for k, a in (BY_SHAPE | swapped).items()}
    for title, array in (PLAIN | swapped | fortran).items():
        yield case(title, "npy", {"": array}, npy(array))
    for version in (2, 3):
        array = BY_DTYPE["float64"]
        yield case(f"version {version}", "npy", {"": array}, npy(array, (version, 0)))

    mixed = EVERYTHING | swapped | fortran
    few = BY_NAME | {"x": BY_DTYPE["float32"]}
    long = {"ramp": np.arange(400_000, dtype="uint8"), "noise": sample("uint8", (3000,))}
    yield case("stored", "npz", mixed, npz(mixed))
    yield case("deflated", "npz", mixed, npz(mixed, np.savez_compressed))
    yield case("long", "npz", long, npz(long, np.savez_compressed))
    yield case("piped", "npz", few, npz(few, np.savez_compressed, Pipe))
    yield case("rezipped", "npz", few, rezipped(few))
    yield case("no arrays", "npz", {}, npz({}))
    # The records of an archive past 4 GiB, without the gigabytes.
    with mock.patch("zipfile.ZIP64_LIMIT", 0):
        yield case("zip64", "npz", few, npz(few, np.savez_compressed))

    save = safetensors.torch.save
    yield case("everything", "safetensors", TENSORS, save(TENSORS))
    yield case("metadata", "safetensors", {}, save({}, METADATA), metadata=METADATA)


def their_foreign_files():
    arrays = {
        "objects": np.array([{}, None]),
        "unicode": np.array(["a", "bc"]),
        "bytes": np.array([b"a"]),
        "structured": np.zeros(2, [("größe", "f4"), ("重み", "i2")]),
        "dates": np.array(["2020-01-01"], "datetime64[D]"),
        "void": np.zeros(2, "V2"),
        "long double": np.zeros(2, np.longdouble),
        "rank 9": np.zeros((1,) * 9),
    }
    files = {title: npy(array) for title, array in arrays.items()}
    files["labelled"] = npz({"x": np.arange(3, dtype="int8"), "labels": arrays["unicode"]})
    fp8 = {"x": torch.arange(3, dtype=torch.int8), "w": torch.zeros(2, dtype=torch.float8_e4m3fn)}
    files["float8"] = safetensors.torch.save(fp8)
    return {title: encode(file) for title, file in files.items()}


def our_files():
    cases = [case(title, "npy", {"": array}) for title, array in PLAIN.items()] + [
        case("stored", "npz", EVERYTHING),
        case("deflated", "npz", EVERYTHING, compress=True),
        case("no arrays", "npz", {}),
        case("everything", "safetensors", TENSORS),
        case("metadata", "safetensors", TENSORS, metadata=METADATA),
        case("no arrays", "safetensors", {}),
    ]
    node = ["node", HERE / "write-cases.js"]
    files = json.loads(subprocess.check_output(node, input=json.dumps(cases).encode()))
    return [ours | {"file": file} for ours, file in zip(cases, files, strict=True)]


def check(ours):
    file = base64.b64decode(ours["file"])
    if ours["kind"] == "npy":
        arrays = {"": np.load(io.BytesIO(file))}
        assert file == npy(arrays[""]), ours["title"]
    elif ours["kind"] == "npz":
        arrays = dict(np.load(io.BytesIO(file)))
    else:
        arrays = safetensors.torch.load(file)
        if not ours["options"]:
            assert file == safetensors.torch.save(arrays), ours["title"]
        with tempfile.NamedTemporaryFile() as copy:
            Path(copy.name).write_bytes(file)
            metadata = safetensors.safe_open(copy.name, "pt").metadata()
        assert metadata == ours["options"].get("metadata"), ours["title"]
    assert describe_all(arrays) == ours["arrays"], ours["title"]


def main():
    accepted = our_files()
    for ours in accepted:
        check(ours)
    files = {"theirs": list(their_files()), "foreign": their_foreign_files(), "accepted": accepted}
    (HERE / "fixtures/files.json.gz").write_bytes(gzip.compress(json.dumps(files).encode(), mtime=0))
    versions = f"NumPy {np.__version__} and safetensors {safetensors.__version__}"
    print(f"{versions} read {len(accepted)} files back equal, and wrote {len(files['theirs'])}")


main()
