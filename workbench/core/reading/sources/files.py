"""Opens a file by what it holds, whatever its name ends in."""

import io
import re
import zipfile
from collections.abc import Callable
from compression import bz2, gzip, lzma, zstd
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any

from workbench.core.base import InputError, Progress
from workbench.core.reading.sources.arff import arff_source, is_arff
from workbench.core.reading.sources.formats import refuse_other_archives
from workbench.core.reading.sources.source import Source, choose_sheet
from workbench.core.reading.sources.text import Opener, text_source, unpacking
from workbench.core.table import ReadOptions, limits
lazy from workbench.core.reading.sources.parquet import feather_source, parquet_source
lazy from workbench.core.reading.sources.sqlite import sqlite_source
lazy from workbench.core.reading.sources.statistical import statistical_source
lazy from workbench.core.reading.sources.workbooks import workbook_source

_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
}
_STATISTICAL = {
    rb"\$FL[23]": "sav",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0": "dta",
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xport",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff")
_ABOUT = re.compile(r"(read.?me|licen[cs]e|codebook|dictionary|description|notes)[^/]*$", re.I)


def require_file(path: Path) -> None:
    if not path.is_file():
        problem = "is a folder, not a file" if path.is_dir() else "does not exist"
        raise InputError(f"“{path}” {problem}. Check the name, and choose a table such as a CSV file.")


def open_source(path: Path, options: ReadOptions, progress: Progress, max_bytes: float) -> Source:
    require_file(path)
    with path.open("rb") as file:
        start = file.read(32)
    for signature, unpack in _COMPRESSIONS.items():
        if re.match(signature, start):
            return _text_or_arff(partial(unpack, path), options.encoding, progress, max_bytes)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _archive_source(path, options, progress, max_bytes)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        limits.check_bytes(path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
        return workbook_source(path, options.sheet, True, progress)
    if start.startswith(b"SQLite format 3\0"):
        return sqlite_source(path, options.sheet)
    if re.match(rb"PAR1[^\w,;\t]", start):
        return parquet_source(path, max_bytes)
    limits.check_bytes(path.stat().st_size, max_bytes)
    if start.startswith(b"ARROW1\0"):
        return feather_source(path)
    for signature, kind in _STATISTICAL.items():
        if re.match(signature, start):
            return statistical_source(path, kind, options.encoding)
    return _text_or_arff(lambda: path.open("rb"), options.encoding, progress, max_bytes)


def pasted_source(text: str, progress: Progress) -> Source:
    data = text.encode(errors="replace")
    return _text_or_arff(lambda: io.BytesIO(data), "utf-8", progress, limits.MAX_BYTES)


def _text_or_arff(opener: Opener, encoding: str | None, progress: Progress, max_bytes: float) -> Source:
    text = text_source(opener, encoding, progress, max_bytes)
    return arff_source(text, progress) if is_arff(text) else text


def _archive_source(path: Path, options: ReadOptions, progress: Progress, max_bytes: float) -> Source:
    with unpacking(), zipfile.ZipFile(path) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    if sizes.keys() & _WORKBOOK_PARTS:
        limits.check_bytes(sum(sizes.values()), limits.MAX_WORKBOOK_BYTES)
        return workbook_source(path, options.sheet, "content.xml" not in sizes, progress)
    tables = tuple(name for name in sizes if name.lower().endswith(_TABLE_SUFFIXES) and "__MACOSX" not in name)
    if not tables:
        refuse_other_archives(sizes)
        raise InputError("This archive holds no CSV or text table. Unpack it, and open the table itself.")
    chosen = choose_sheet(options.sheet or max(tables, key=lambda name: (not _ABOUT.search(name), sizes[name])), tables)
    limits.check_bytes(sizes[chosen], max_bytes)

    def member() -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:
            return archive.open(chosen)

    return replace(_text_or_arff(member, options.encoding, progress, max_bytes), sheet=chosen, sheets=tables)
