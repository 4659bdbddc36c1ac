"""The container: a zip of one JSON document and plain arrays. Nothing in it is ever run."""

import json
import math
import zipfile
from collections.abc import Hashable, Iterator
from compression import zstd
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.base import Progress, replacing
from workbench.core.storage.schema import Array, copied

DOCUMENT = "project.json"
FLOATS, INTS, BOOLS = "f", "iu", "b"  # NumPy's kinds
_MOST_GROWTH = 1_000_000_000  # bytes that a file may unpack to, beyond its own size
_SAMPLE = 1 << 13  # values that show whether an array is worth compressing


class Arrays:
    """The arrays of one file: those that were put here, and those of `archive`, which are loaded when asked for."""

    def __init__(self, progress: Progress, archive: zipfile.ZipFile | None = None) -> None:
        self.progress, self._archive = progress, archive
        self.held: dict[str, np.ndarray] = {}
        self._records: dict[Hashable, Array] = {}

    def put(self, array: np.ndarray, by_value: bool = False) -> Array:
        """An array is stored once. `by_value` also knows a copy of it, at the price of a digest."""
        key = (array.dtype.name, array.shape, sha256(array.tobytes()).digest()) if by_value else id(array)
        if key not in self._records:
            member = f"{'added' if self._archive else 'arrays'}/{len(self._records)}.npy"
            self.held[member], self._records[key] = array, _record(member, array.dtype, array.shape)
        return self._records[key]

    def get(self, record: Array, kinds: str, shape: tuple[int | None, ...] | None = None) -> np.ndarray:
        """In `shape`, None stands for any length."""
        if self.describe(record.member) != record:
            raise ValueError(f"{record.member} is not the array that was saved")
        if np.dtype(record.dtype).kind not in kinds:
            raise ValueError(f"{record.member} has the wrong type")
        if shape is not None and not _fits(record.shape, shape):
            raise ValueError(f"{record.member} has the wrong shape")
        return self.load(record.member)

    def places(self, record: Array, among: int, count: int | None = None, least: int = 0) -> np.ndarray:
        """Row numbers or codes, each of which must be below `among`."""
        values = self.get(record, INTS, (count,))
        if len(values) and not least <= int(values.min()) <= int(values.max()) < among:
            raise ValueError(f"{record.member} points outside its table")
        return values

    def describe(self, member: str) -> Array:
        if member in self.held:
            return _record(member, self.held[member].dtype, self.held[member].shape)
        assert self._archive
        with self._archive.open(member) as file:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if math.prod(shape) * dtype.itemsize > self._archive.getinfo(member).file_size:
            raise ValueError(f"{member} is cut short")
        return _record(member, dtype, shape)

    def load(self, member: str) -> np.ndarray:
        if member not in self.held:
            assert self._archive
            self.progress.check()
            with self._archive.open(member) as file:
                self.held[member] = np.lib.format.read_array(file, allow_pickle=False)
                file.read()  # the checksum is compared at the end
        return self.held[member]


def _record(member: str, dtype: np.dtype, shape: tuple[int, ...]) -> Array:
    return copied({"member": member, "dtype": dtype.name, "shape": shape}, Array)


def _fits(shape: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
    return len(shape) == len(wanted) and all(want in (None, size) for size, want in zip(shape, wanted, strict=True))


def write_archive(path: Path, document: dict[str, Any], arrays: Arrays, private: bool) -> None:
    text = json.dumps(document, separators=(",", ":"))  # unlike msgspec's, it keeps an infinite number
    growth = len(text)
    with replacing(path, private) as file, zipfile.ZipFile(file, "w") as archive:
        # Deflated, so that any version can read enough of it to say that it is newer.
        archive.writestr(DOCUMENT, text, zipfile.ZIP_DEFLATED, 1)
        for place, (name, array) in enumerate(arrays.held.items()):
            arrays.progress.report(place / len(arrays.held), "")
            member = zipfile.ZipInfo(name)
            if growth + array.nbytes < _MOST_GROWTH and _shrinks(array):
                member.compress_type, member.compress_level = zipfile.ZIP_ZSTANDARD, 1
            with archive.open(member, "w", force_zip64=array.nbytes > 2**30) as opened:
                np.lib.format.write_array(opened, array, allow_pickle=False)
            growth += member.file_size - member.compress_size


def _shrinks(array: np.ndarray) -> bool:
    sample = array.flat[:_SAMPLE].tobytes()
    return len(zstd.compress(sample, 1)) < len(sample) / 2


@contextmanager
def open_archive(path: Path, progress: Progress) -> Iterator[tuple[Any, Arrays]]:
    """The document as plain JSON values, and its arrays."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > path.stat().st_size + _MOST_GROWTH:
            raise ValueError("it unpacks to more than the limit")
        yield json.loads(archive.read(DOCUMENT)), Arrays(progress, archive)
