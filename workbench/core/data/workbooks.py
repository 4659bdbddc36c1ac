"""Excel sheets and Parquet files, written out as text so that one reader serves every container."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
lazy import pyarrow
lazy from pyarrow import csv as arrow_csv
lazy from pyarrow import parquet

from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.data import limits
from workbench.core.data.numbers import with_points
from workbench.core.data.options import MergedCell
from workbench.core.data.sources import PIECE, Source, choose_sheet

_BYTES_A_CELL = 8


class _Span(NamedTuple):
    bottom: int
    column: int
    value: object


def workbook_source(path: Path, asked: str | None, has_merges: bool, progress: Progress) -> Source:
    """`has_merges` if the format tells of merged cells, as OpenDocument does not."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            names = tuple(each.name for each in listed)
            shown = [each.name for each in listed if each.visible == SheetVisibleEnum.Visible]
            sheet = None
            for name in [choose_sheet(asked, names)] if asked else shown or names:
                progress.check()
                candidate = book.get_sheet_by_name(name, load_merged_cells=has_merges)
                # A cover or a page of notes often comes first.
                if sheet is None or candidate.height * candidate.width > 2 * sheet.height * sheet.width:
                    sheet = candidate
    except CalamineError as error:
        raise InputError(
            "The workbook is damaged or locked with a password. Save it again as .xlsx or CSV, and open that."
        ) from error
    if sheet is None or not sheet.height:
        raise InputError("The sheet is empty. Choose one that holds a table (--sheet).")
    limits.check_size(sheet.height, sheet.width)

    merged = _merged_down(sheet) if has_merges else {}

    def pieces(spans: dict[int, list[_Span]]) -> Iterator[bytes]:
        rows = _filled_down(sheet.iter_rows(preserve_errors=True), spans)
        while batch := list(islice(rows, PIECE // _BYTES_A_CELL // sheet.width)):
            text = io.StringIO()
            columns = (map(_cell_text, with_points(cells)) for cells in zip(*batch, strict=True))
            csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
            yield text.getvalue().encode()

    def filled_from(line: int) -> Source:
        spans = {top: each for top, each in merged.items() if top + 1 >= line}
        cells = (MergedCell(top + 1, span.bottom + 1, _cell_text(span.value)) for top in spans for span in spans[top])
        return replace(source, pieces=partial(pieces, spans), merged=tuple(cells))

    size = sheet.height * sheet.width * _BYTES_A_CELL
    source = Source(partial(pieces, {}), size, sheet.height, None, sheet.name, names)
    return replace(source, filled_from=filled_from) if merged else source


def _merged_down(sheet: CalamineSheet) -> dict[int, list[_Span]]:
    """The cells that are merged down into other rows of data, by their top row."""
    left = sheet.start[1] if sheet.start else 0
    tall = [(top, bottom, column - left) for (top, column), (bottom, _) in sheet.merged_cell_ranges if bottom > top]
    last = max((bottom for _, bottom, _ in tall), default=-1)
    rows: list[Any] = list(islice(sheet.iter_rows(preserve_errors=True), last + 1))
    merged: dict[int, list[_Span]] = {}
    for top, bottom, column in sorted(tall):
        if 0 <= column < sheet.width and any(map(_holds_something, rows[top + 1 : bottom + 1])):
            merged.setdefault(top, []).append(_Span(bottom, column, rows[top][column]))
    return merged


def _holds_something(row: list[Any]) -> bool:
    return row.count("") < len(row)


def _filled_down(rows: Iterable[list[Any]], merged: dict[int, list[_Span]]) -> Iterator[list[Any]]:
    running: list[_Span] = []
    for place, row in enumerate(rows):
        running = [span for span in running if span.bottom >= place] + merged.get(place, [])
        for span in running if running and _holds_something(row) else ():  # a whole case may be two rows tall
            row[span.column] = span.value
        yield row


def _cell_text(cell: object) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e20:
        return str(int(cell))
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace("\r\n", "\n")


def parquet_source(path: Path, max_bytes: float) -> Source:
    unreadable = InputError("The Parquet file is damaged or has nested columns. Save it as a flat table.")
    try:
        metadata = parquet.read_metadata(path)
    except (pyarrow.ArrowException, OSError) as error:
        raise unreadable from error
    size = metadata.num_rows * metadata.num_columns * _BYTES_A_CELL
    limits.check_bytes(sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)), max_bytes)

    def pieces() -> Iterator[bytes]:
        try:
            with parquet.ParquetFile(path) as file:
                for index, batch in enumerate(file.iter_batches(1 + PIECE // _BYTES_A_CELL // metadata.num_columns)):
                    text = io.BytesIO()
                    arrow_csv.write_csv(batch, text, arrow_csv.WriteOptions(include_header=not index))
                    yield text.getvalue()
        except (pyarrow.ArrowException, OSError) as error:
            raise unreadable from error

    return Source(pieces, size, metadata.num_rows, has_names=True)
