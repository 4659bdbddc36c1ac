"""Columns written as CSV or as a workbook, a piece at a time. No cell opens as a formula."""

import csv
import io
import os
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO
lazy from xml.sax.saxutils import escape

lazy import xlsxwriter
lazy from xlsxwriter.utility import xl_col_to_name

from workbench.core.base.errors import InputError
from workbench.core.base.files import replacing
from workbench.core.destinations import ending
from workbench.core.presentation.spreadsheet import inert

type Columns = Sequence[Sequence[Any]]
type Write = Callable[[Sequence[str], Columns], None]  # the header is written once, before the first rows
SHEET_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook"}
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_PLAIN_NUMBER = re.compile(r"-?[1-9]\d{0,10}|0|-?(0|[1-9]\d{0,6})\.\d{0,7}[1-9]", re.ASCII)  # Excel shows it unchanged
_MAY_BE_FORMULA = re.compile(r"\0 *+(?:[=+@\t\r]|-(?![\d.,]*+(?:\0|\Z)))")
_NOT_XML = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\dA-Fa-f]{4}_)")
_SWAPPED_MARKS = str.maketrans(".,", ",.")
_SHEET = "xl/worksheets/sheet1.xml"
_MOVED = 1 << 20


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    decimal: str = "."


@contextmanager
def sheet_writer(path: Path, dialect: Dialect) -> Iterator[Write]:
    writer = _workbook if ending(path) == ".xlsx" else _text
    dialect = Dialect("\t", dialect.decimal) if ending(path) == ".tsv" else dialect
    with replacing(path) as file, writer(file, dialect) as write:
        yield write


@contextmanager
def _text(file: BinaryIO, dialect: Dialect) -> Iterator[Write]:
    is_first, is_ascii = True, True

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal is_first, is_ascii
        lines = io.StringIO()
        writer = csv.writer(lines, delimiter=dialect.separator, skipinitialspace=dialect.separator == " ")
        rows = zip(*(_written(column, dialect.decimal) for column in columns), strict=True)
        for row in chain([list(map(inert, header))], rows) if is_first else rows:
            writer.writerow(row)  # one call for all rows would keep the window's thread waiting
        text = lines.getvalue()
        if is_first and header[0].startswith("ID") and text.startswith("ID"):  # or Excel takes it for a SYLK file
            text = f'"{header[0]}"{text.removeprefix(header[0])}'
        # A spreadsheet needs a byte order mark to read accents. Other programs are better off without one.
        if is_ascii and not text.isascii():
            is_ascii = False
            if is_first:
                file.write(BOM_UTF8)
            elif file.readable():
                _prepend(file, BOM_UTF8)
        file.write(text.encode())
        is_first = False

    yield write


def _prepend(file: BinaryIO, mark: bytes) -> None:
    for start in reversed(range(0, file.tell(), _MOVED)):
        file.seek(start)
        piece = file.read(_MOVED)[:_MOVED]
        file.seek(start + len(mark))
        file.write(piece)
    file.seek(0)
    file.write(mark)
    file.seek(0, os.SEEK_END)


def _written(column: Sequence[Any], decimal: str) -> Sequence[Any]:
    """Most columns need nothing done, which one search over the whole can tell."""
    if isinstance(column[0], str):
        return list(map(inert, column)) if _MAY_BE_FORMULA.search("\0".join(("", *column))) else column
    return column if decimal == "." else [None if cell is None else str(cell).replace(".", decimal) for cell in column]


@contextmanager
def _workbook(file: BinaryIO, dialect: Dialect) -> Iterator[Write]:
    """The rows go straight into the archive. XlsxWriter would hold them in memory, or in files that a kill leaves."""
    written, sheet = 1, None

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal written, sheet
        rows = list(zip(*columns, strict=True))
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
    if cell is None or cell == "" or cell != cell:
        return ""
    if not isinstance(cell, str):
        return f'<c r="{place}"><v>{cell}</v></c>'
    if _PLAIN_NUMBER.fullmatch(number := cell if decimal == "." else cell.translate(_SWAPPED_MARKS)):
        return f'<c r="{place}"><v>{number}</v></c>'
    if len(cell) > _EXCEL_CHARACTERS:
        raise InputError(f"A workbook’s cell holds at most {_EXCEL_CHARACTERS:,} characters. Save as CSV.")
    text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell, {"\r": "&#13;"}))
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
