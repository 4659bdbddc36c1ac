"""Columns written as CSV or as a workbook, a piece at a time. No cell opens as a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

lazy import xlsxwriter

from workbench.core.errors import InputError
from workbench.core.files import replacing
from workbench.core.spreadsheet import inert

type Columns = Sequence[Sequence[Any]]
type Write = Callable[[Sequence[str], Columns], None]  # the header is written once, before the first rows
SHEET_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook"}
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_576, 32_767
_PLAIN_NUMBER = re.compile(r"-?[1-9]\d{0,10}|0|-?(0|[1-9]\d{0,6})\.\d{0,7}[1-9]")  # Excel shows these unchanged
_MAY_BE_FORMULA = re.compile(r"\0 *+(?:[=+@\t\r]|-(?![\d.]*+(?:\0|\Z)))")


@contextmanager
def sheet_writer(path: Path) -> Iterator[Write]:
    with replacing(path) as file, (_workbook if path.suffix.lower() == ".xlsx" else _text)(file) as write:
        yield write


@contextmanager
def _text(file: BinaryIO) -> Iterator[Write]:
    is_first = True

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal is_first
        lines = io.StringIO()
        writer = csv.writer(lines)
        for row in chain([_disarmed(header)] * is_first, zip(*map(_disarmed, columns), strict=True)):
            writer.writerow(row)  # one call for all rows would keep the window's thread waiting
        text = lines.getvalue()
        # A spreadsheet needs a byte order mark to read accents. Other programs are better off without one.
        file.write(text.encode("utf-8-sig" if is_first and not text.isascii() else "utf-8"))
        is_first = False

    yield write


def _disarmed(column: Sequence[Any]) -> Sequence[Any]:
    """Most columns need nothing done, which one search over the whole can tell."""
    if not isinstance(column[0], str) or not _MAY_BE_FORMULA.search("\0".join(("", *column))):
        return column
    return list(map(inert, column))


@contextmanager
def _workbook(file: BinaryIO) -> Iterator[Write]:
    book = xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True})
    sheet, bold, written = book.add_worksheet("Scored"), book.add_format({"bold": True}), 0
    sheet.freeze_panes(1, 0)

    def write(header: Sequence[str], columns: Columns) -> None:
        nonlocal written
        rows = [*[header] * (not written), *zip(*columns, strict=True)]
        if written + len(rows) > _EXCEL_ROWS:
            raise InputError(f"A workbook holds at most {_EXCEL_ROWS - 1:,} rows. Save as CSV instead.")
        for row, cells in enumerate(rows, written):
            for place, cell in enumerate(cells):
                if cell is None or cell == "":
                    continue
                if not isinstance(cell, str) or (row and _PLAIN_NUMBER.fullmatch(cell)):
                    sheet.write_number(row, place, float(cell))
                elif sheet.write_string(row, place, cell, None if row else bold):
                    raise InputError(f"A workbook’s cell holds at most {_EXCEL_CHARACTERS:,} characters. Save as CSV.")
                if not row:
                    sheet.set_column(place, place, min(max(len(cell) + 3, 12), 40))
        written += len(rows)

    with book:
        yield write
