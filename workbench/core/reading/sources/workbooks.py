"""One sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from workbench.core.base import InputError, Progress
from workbench.core.reading.sources.arrays import texts_of_objects
from workbench.core.reading.sources.source import Declaration, Sheet, batch_rows, choose_sheet
from workbench.core.table import MergedCell, limits


def workbook_source(path: Path, asked: str | None, has_merges: bool, progress: Progress) -> Sheet:
    """`has_merges` if the format tells of merged cells, as OpenDocument does not."""
    sheet, names = _load(path, asked, has_merges, progress)
    limits.check_size(sheet.height, sheet.width)
    parts: list[list[pa.Array]] = []
    declared = {}
    for rows in batched(sheet.iter_rows(preserve_errors=True), batch_rows(10 * sheet.width), strict=False):
        progress.check()
        cells = list(zip(*rows, strict=True))
        parts.append([texts_of_objects([_plain(cell) for cell in column]) for column in cells])
        for place, column in enumerate(cells):
            if any(type(cell) is float and cell % 1 for cell in column):
                declared[place] = Declaration(is_numeric=True)
    columns = [pa.concat_arrays(column) for column in zip(*parts, strict=True)]
    spans = tuple(_merged_down(sheet, columns)) if has_merges else ()
    return Sheet(columns, spans, sheet=sheet.name, sheets=names, declared=declared)


def _load(path: Path, asked: str | None, has_merges: bool, progress: Progress) -> tuple[CalamineSheet, tuple[str, ...]]:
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
        raise InputError("The sheet is empty. Choose one that holds a table.", settings=("sheet",))
    return sheet, names


def _plain(cell: object) -> object:
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else cell


def _merged_down(sheet: CalamineSheet, columns: list[pa.Array]) -> Iterator[tuple[int, MergedCell]]:
    left = sheet.start[1] if sheet.start else 0
    for (top, column), (bottom, _) in sorted(sheet.merged_cell_ranges):
        if top < min(bottom, len(columns[0])) and 0 <= column - left < len(columns):
            yield column - left, MergedCell(top + 1, bottom + 1, columns[column - left][top].as_py())
