"""Opens whatever holds a table, and gives it as delimited UTF-8 text."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from compression import gzip, zlib, zstd
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
lazy import chardet

from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.data import limits
from workbench.core.data.options import MergedCell, ReadOptions
lazy from workbench.core.data.workbooks import parquet_source, workbook_source

PIECE = 1 << 19
LARGE_BYTES = 40_000_000  # from here on, importing pandas repays its time, and no subtotals are looked for
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp932")
NOT_A_TABLE = "This file is not a table. Open a CSV or other delimited text file, an Excel workbook or a Parquet file."
_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {b"\x1f\x8b": gzip.open, b"\x28\xb5\x2f\xfd": zstd.open}
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, zstd.ZstdError, EOFError, RuntimeError, UnicodeDecodeError)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
_ABOUT = re.compile(r"(read.?me|licen[cs]e|codebook|dictionary|description|notes)[^/]*$", re.I)
_TELLING_BYTES = 100_000
_OTHER_FORMATS = re.compile(rb"%PDF|\x89PNG|\xff\xd8\xff|GIF8|\{\\rtf|\s*(<[?!]|<html|<table|\[\s*[{\[]|\{\s*\")", re.I)


@dataclass(frozen=True)
class Source:
    pieces: Callable[[], Iterator[bytes]]
    size: int  # roughly, in bytes
    lines: int
    encoding: str | None = None  # None for cells that were never text: they come with commas and decimal points
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    has_names: bool = False  # the first row is known to be the header
    path: Path | None = None  # where the text is a plain file
    filled_from: Callable[[int], Source] | None = None  # the sheet with its merged cells filled down, from a line on
    merged: tuple[MergedCell, ...] = ()  # those that have been
    breaks: Callable[[], Iterator[str]] | None = None  # how each line of a text ended


def require_file(path: Path) -> None:
    if not path.is_file():
        problem = "is a folder, not a file" if path.is_dir() else "does not exist"
        raise InputError(f"“{path}” {problem}. Check the name, and choose a table such as a CSV file.")


def count_character(data: bytes, character: str) -> int:
    """Several times quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def open_source(path: Path, options: ReadOptions, progress: Progress, max_bytes: float) -> Source:
    require_file(path)
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        return parquet_source(path, max_bytes)
    for signature, unpack in _COMPRESSIONS.items():
        if magic.startswith(signature):
            return _text_source(partial(unpack, path), options, progress, max_bytes)
    if magic.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _archive_source(path, options, progress, max_bytes)
    if magic == b"\xd0\xcf\x11\xe0":
        return _workbook_source(path, path.stat().st_size, True, options, progress)
    limits.check_bytes(path.stat().st_size, max_bytes)
    return replace(_text_source(lambda: path.open("rb"), options, progress, max_bytes), path=path)


def pasted_source(text: str, progress: Progress) -> Source:
    data = text.encode(errors="replace")
    return _text_source(lambda: io.BytesIO(data), ReadOptions(encoding="utf-8"), progress, limits.MAX_BYTES)


def choose_sheet(asked: str, sheets: tuple[str, ...]) -> str:
    if asked not in sheets:
        raise InputError(f"There is no sheet or file named “{asked}”. Choose one of: {', '.join(sheets)} (--sheet).")
    return asked


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            "The file is damaged, cut short or locked with a password. Unpack it or save it again, and open that."
        ) from error


def _workbook_source(path: Path, size: int, has_merges: bool, options: ReadOptions, progress: Progress) -> Source:
    limits.check_bytes(size, limits.MAX_WORKBOOK_BYTES)
    return workbook_source(path, options.sheet, has_merges, progress)


def _archive_source(path: Path, options: ReadOptions, progress: Progress, max_bytes: float) -> Source:
    with _unpacking(), zipfile.ZipFile(path) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    if sizes.keys() & _WORKBOOK_PARTS:
        return _workbook_source(path, sum(sizes.values()), "content.xml" not in sizes, options, progress)
    tables = tuple(name for name in sizes if name.lower().endswith(_TABLE_SUFFIXES) and "__MACOSX" not in name)
    if not tables:
        raise InputError("This archive holds no CSV or text table. Unpack it, and open the table itself.")
    chosen = choose_sheet(options.sheet or max(tables, key=lambda name: (not _ABOUT.search(name), sizes[name])), tables)
    limits.check_bytes(sizes[chosen], max_bytes)

    def member() -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:
            return archive.open(chosen)

    text = _text_source(member, options, progress, max_bytes)
    return replace(text, sheet=chosen, sheets=tables)


def _text_source(opener: Callable[[], IO[bytes]], options: ReadOptions, progress: Progress, max_bytes: float) -> Source:
    size, lines, telling = 0, 0, b""
    with _unpacking(), opener() as file:
        while piece := file.read(PIECE):
            progress.check()
            if not size and _OTHER_FORMATS.match(piece):
                raise InputError(NOT_A_TABLE)
            if len(telling) < _TELLING_BYTES:
                telling += _telling_part(piece)
            size, lines = size + len(piece), lines + count_character(piece, "\n")
            limits.check_bytes(size, max_bytes)
    encoding = options.encoding or _detect_encoding(telling)

    def pieces() -> Iterator[bytes]:
        with _unpacking(), opener() as file:
            yield from _decode(file, encoding)

    def breaks() -> Iterator[str]:
        with _unpacking(), opener() as file, io.TextIOWrapper(file, encoding, "replace", newline="") as text:
            yield from (line[len(line.rstrip("\r\n")) :] for line in text)

    return Source(pieces, size, lines, encoding, breaks=breaks)


def _telling_part(piece: bytes) -> bytes:
    """Only lines that are not plain ASCII say anything of the encoding, and the first may be far down the file."""
    if b"\0" in piece:
        return piece[:_TELLING_BYTES]
    if piece.isascii():
        return b""
    first, *others = piece.splitlines(keepends=True)
    return b"".join([first, *(line for line in others if not line.isascii())])


def _as_prose(telling: bytes) -> bytes:
    """Each word once: the detector knows languages, and is misled by a column's repeats and figures."""
    words = dict.fromkeys(re.split(rb'[,;".\s\d]', telling))
    return telling if b"\0" in telling else b" ".join(word for word in words if word.isalpha() or not word.isascii())


def _detect_encoding(telling: bytes) -> str:
    if not telling:
        return "utf-8"
    encoding = chardet.detect(_as_prose(telling), include_encodings=ENCODINGS)["encoding"]
    if not encoding:
        raise InputError(NOT_A_TABLE)
    return encoding.lower()


def _decode(file: IO[bytes], encoding: str) -> Iterator[bytes]:
    try:
        with io.TextIOWrapper(file, encoding) as text:
            piece = text.read(PIECE).removeprefix("\ufeff")
            while piece:
                if "\0" in (piece := piece.rstrip("\0\x1a")):
                    raise InputError(f"{NOT_A_TABLE} If it is one, remove the NUL characters in it.")
                yield piece.encode()
                piece = text.read(PIECE)
    except LookupError:
        raise InputError(f"“{encoding}” is not an encoding. Try utf-8 or cp1252 (--encoding).") from None
    except UnicodeError:
        raise InputError(
            f"The file is not {encoding} text throughout. Choose its encoding (--encoding), or save it as UTF-8."
        ) from None
