"""Columns written as CSV, as a workbook or as Parquet, a piece at a time. No cell opens as a formula."""

import io
import math
import os
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from compression import gzip
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, BinaryIO
lazy from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.compute as pc
lazy import xlsxwriter
lazy from pyarrow import parquet
lazy from xlsxwriter.utility import xl_col_to_name

from workbench.core.base import SCORED_MARK, InputError, ending, replacing
from workbench.core.presentation import inert
from workbench.core.reading import as_text

type Columns = Sequence[pa.Array]
type Write = Callable[[Sequence[str], Columns], None]  # the header is written once, before the first rows
SHEET_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook", ".parquet": "Parquet", ".csv.gz": "Gzipped CSV"}
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_PLAIN_NUMBER = re.compile(r"-?[1-9]\d{0,10}|0|-?(0|[1-9]\d{0,6})\.\d{0,7}[1-9]", re.ASCII)  # Excel shows it unchanged
_MAY_BE_FORMULA = r"^ *(?:[=+@\t\r]|-[\d.,]*[^\d.,])"
_NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)")
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_SHEET = "xl/worksheets/sheet1.xml"
_MOVED = 1 << 20
_QUICK_PACKING = 1


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    decimal: str = "."


@contextmanager
def sheet_writer(path: Path, dialect: Dialect) -> Iterator[Write]:
    writer = {".xlsx": _workbook, ".parquet": _parquet, ".gz": _packed_text}.get(ending(path), _text)
    if ending(path) == ".tsv" or path.name.lower().endswith(".tsv.gz"):
        dialect = Dialect("\t", dialect.decimal)
    with replacing(path) as file, writer(file, dialect) as write:
        yield write


@contextmanager
def _parquet(file: BinaryIO, dialect: Dialect) -> Iterator[Write]:
    """Each column keeps its type. No spreadsheet runs a Parquet file's text, so that is left as it is."""
    writer = None

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal writer
        table = pa.table(list(columns), list(header), metadata={SCORED_MARK: "1"})
        writer = writer or opened.enter_context(parquet.ParquetWriter(file, table.schema))
        writer.write_table(table)

    with ExitStack() as opened:
        yield write


@contextmanager
def _packed_text(file: BinaryIO, dialect: Dialect) -> Iterator[Write]:
    with gzip.GzipFile("", "wb", _QUICK_PACKING, file, mtime=0) as packed:

        def write(header: Sequence[str], columns: Columns) -> None:
            packed.write(_lines(None if packed.tell() else header, columns, dialect))

        yield write


@contextmanager
def _text(file: BinaryIO, dialect: Dialect) -> Iterator[Write]:
    is_first, is_ascii = True, True

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal is_first, is_ascii
        text = _lines(header if is_first else None, columns, dialect)
        # A spreadsheet needs a byte order mark to read accents. Other programs are better off without one.
        if is_ascii and not text.isascii():
            is_ascii = False
            if is_first:
                file.write(BOM_UTF8)
            elif file.readable():
                _prepend(file, BOM_UTF8)
        file.write(text)
        is_first = False

    yield write


def _lines(header: Sequence[str] | None, columns: Columns, dialect: Dialect) -> bytes:
    """Arrow's own writer would put every text in quotation marks, and so every number that came as one."""
    *fields, last = (_fields(column, dialect) for column in columns)
    lines = pc.binary_join_element_wise(*fields, pc.binary_join_element_wise(last, "", "\r\n"), dialect.separator)
    if header is None:
        return _bytes(lines)
    names = _fields(pa.array(header), dialect).to_pylist()
    if names[0].startswith("ID"):  # or Excel takes it for a SYLK file
        names[0] = f'"{names[0]}"'
    return f"{dialect.separator.join(names)}\r\n".encode() + _bytes(lines)


def _fields(column: pa.Array, dialect: Dialect) -> pa.StringArray:
    """Most columns need nothing done, which one search over the whole can tell."""
    texts = as_text(column)
    if pa.types.is_floating(column.type) and dialect.decimal != ".":
        texts = pc.replace_substring(texts, ".", dialect.decimal)
    whole = _bytes(texts)
    if any(sign in whole for sign in b"=+-@\t\r"):
        suspect = pc.match_substring_regex(texts, _MAY_BE_FORMULA)
        if suspect.true_count:
            texts = pc.replace_with_mask(texts, suspect, pa.array(map(inert, texts.filter(suspect).to_pylist())))
    special = rf'["\r\n\x{ord(dialect.separator):02x}]' + ("|^$" if dialect.separator == " " else "")
    if dialect.separator == " " or any(sign in whole for sign in b'"\r\n' + dialect.separator.encode()):
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
        texts = pc.if_else(pc.match_substring_regex(texts, special), quoted, texts)
    return texts


def _bytes(texts: pa.StringArray) -> bytes:
    """The texts, one after another."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "").cast(pa.binary())[0].as_py()


def _prepend(file: BinaryIO, mark: bytes) -> None:
    for start in reversed(range(0, file.tell(), _MOVED)):
        file.seek(start)
        piece = file.read(_MOVED)[:_MOVED]
        file.seek(start + len(mark))
        file.write(piece)
    file.seek(0)
    file.write(mark)
    file.seek(0, os.SEEK_END)


@contextmanager
def _workbook(file: BinaryIO, dialect: Dialect) -> Iterator[Write]:
    """The rows go straight into the archive. XlsxWriter would hold them in memory, or in files that a kill leaves."""
    written, sheet = 1, None

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal written, sheet
        cells = (each if pa.types.is_floating(each.type) else as_text(each) for each in columns)
        rows = list(zip(*(each.to_pylist() for each in cells), strict=True))
        if written + len(rows) > _EXCEL_ROWS or len(header) > _EXCEL_COLUMNS:
            limit = f"{_EXCEL_ROWS - 1:,} rows and {_EXCEL_COLUMNS:,} columns"
            raise InputError(f"A workbook holds at most {limit}. Save as CSV instead.")
        sheet = sheet or opened.enter_context(_under_header(file, header))
        letters = list(map(xl_col_to_name, range(len(header))))
        for line, row in enumerate(rows, written + 1):
            cells = (_cell(f"{at}{line}", cell, dialect.decimal) for at, cell in zip(letters, row, strict=True))
            sheet.write(f'<row r="{line}">{"".join(cells)}</row>'.encode())
        written += len(rows)

    with ExitStack() as opened:
        yield write


@contextmanager
def _under_header(file: BinaryIO, header: Sequence[str]) -> Iterator[IO[bytes]]:
    """A workbook with only its names, open where the sheet's rows go."""
    with xlsxwriter.Workbook(empty := io.BytesIO(), {"in_memory": True}) as book:
        page, bold = book.add_worksheet("Scored"), book.add_format({"bold": True})
        page.freeze_panes(1, 0)
        for place, name in enumerate(header):
            page.write_string(0, place, name, bold)
            page.set_column(place, place, min(max(len(name) + 3, 12), 40))
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in parts.namelist():
            if name != _SHEET:
                archive.writestr(name, parts.read(name))
        start, *end = re.sub(rb"<dimension [^>]*>", b"", parts.read(_SHEET)).partition(b"</sheetData>")
        with archive.open(_SHEET, "w") as sheet:
            sheet.write(start)
            try:
                yield sheet
                sheet.write(b"".join(end))
                sheet.close()
            except RuntimeError as error:
                if "too large" not in str(error):
                    raise
                raise InputError("The rows are too much for a workbook. Save as CSV instead.") from error


def _cell(place: str, cell: Any, decimal: str) -> str:
    if cell is None or cell == "" or (isinstance(cell, float) and not math.isfinite(cell)):
        return ""
    if not isinstance(cell, str):
        return f'<c r="{place}"><v>{cell}</v></c>'
    if _PLAIN_NUMBER.fullmatch(number := cell if decimal == "." else cell.translate(_SWAPPED_MARKS)):
        return f'<c r="{place}"><v>{number}</v></c>'
    if len(cell) > _EXCEL_CHARACTERS:
        raise InputError(f"A workbook’s cell holds at most {_EXCEL_CHARACTERS:,} characters. Save as CSV.")
    text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell, {"\r": "&#13;"}))
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
