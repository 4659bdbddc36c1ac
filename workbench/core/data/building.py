"""Turns a column's cells into values, as its spec says."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.core.base.arrays import Floats, Ints
from workbench.core.data.cells import Cells
from workbench.core.data.dates import BIRTH_CENTURY_TURNS, CENTURY_TURNS, from_excel, parse_dates, write_dates
from workbench.core.data.identifiers import find_identifiers
from workbench.core.data.levels import find_levels, level_key
from workbench.core.data.names import names_a_birth
from workbench.core.data.numbers import parse_numbers
from workbench.core.data.packing import in_words, places_of, slices
from workbench.core.data.shapes import Shapes
from workbench.core.data.table import Column, ColumnSpec, ColumnType


class Parser:
    """Reads one column's cells, and keeps what it has worked out: typing and building ask the same questions."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._numbers: dict[str, Floats] = {}
        self._row_numbers: dict[tuple[str, tuple[str, ...]], Floats] = {}
        self._dates: dict[tuple[str, int], Floats] = {}

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes.of(self.cells)

    @cached_property
    def distinct(self) -> Cells:
        return self.cells.distinct()

    def numbers(self, decimal: str, marks: tuple[str, ...] = ()) -> Floats:
        """One value for each of the cells' texts. A mark such as -999 also stands for -999.0."""
        decimal = decimal or "."
        if decimal not in self._numbers:
            self._numbers[decimal] = parse_numbers(self.shapes, decimal)
        return _without(self._numbers[decimal], marks, decimal)

    def row_numbers(self, decimal: str, marks: tuple[str, ...]) -> Floats:
        if (decimal, marks) not in self._row_numbers:
            self._row_numbers[decimal, marks] = self.cells.by_row(self.numbers(decimal, marks))
        return self._row_numbers[decimal, marks]

    def written_dates(self, order: str, turn: int = CENTURY_TURNS) -> Floats:
        """Without the spreadsheet's day numbers that `dates` also reads."""
        key = order or "dmy", turn
        if key not in self._dates:
            self._dates[key] = parse_dates(self.shapes, *key)
        return self._dates[key]

    def dates(self, name: str, order: str, marks: tuple[str, ...] = ()) -> Floats:
        days = self.written_dates(order, BIRTH_CENTURY_TURNS if names_a_birth(name) else CENTURY_TURNS)
        if (unread := np.isnan(days)).any():
            nines = () if unread.all() else ("9999", "99999")  # beside written dates, they mean none
            days = np.where(unread, from_excel(self.numbers(".", nines)), days)
        if marks:
            days = days.copy()
            days[places_of(np.strings.strip(self.cells.texts), marks)] = np.nan
        return days


def _without(values: Floats, marks: tuple[str, ...], decimal: str) -> Floats:
    numeric = [mark for mark in marks if any(map(str.isdigit, mark))]
    if not numeric:
        return values
    shapes = Shapes.of(Cells.of(numeric))
    as_written, with_point = parse_numbers(shapes, decimal), parse_numbers(shapes, ".")
    return np.where(np.isin(values, np.where(np.isnan(as_written), with_point, as_written)), np.nan, values)


def build_column(spec: ColumnSpec, parser: Parser) -> Column:
    """The levels in the spec come first, whether or not the cells hold them."""
    cells = parser.cells
    if spec.type.is_numeric:
        return Column(spec, parser.row_numbers(spec.decimal, spec.missing_marks), (), cells)
    if spec.type is ColumnType.DATE:
        return Column(spec, cells.by_row(parser.dates(spec.name, spec.date_order, spec.missing_marks)), (), cells)
    cells = parser.distinct
    if not spec.type.is_categorical:
        identifiers, codes = find_identifiers(cells, spec.missing_marks)
        return Column(spec, cells.by_row(codes), identifiers, cells)
    missing = {"", *map(level_key, spec.missing_marks)}
    levels, codes = find_levels(cells, missing, spec.levels, spec.kept_apart)
    return Column(replace(spec, levels=levels), cells.by_row(codes), levels, cells)


def cells_of(column: Column) -> Cells:
    """The text that the column was read from or, where it has none, its values written out."""
    if column.cells is not None:
        return column.cells
    if column.type.has_levels:
        return Cells.of(("", *column.levels), column.values + 1)
    parts = slices(len(column.values) or 1)
    write = write_dates if column.type is ColumnType.DATE else write_numbers
    return Cells.packed(in_words(np.concatenate([write(column.values[part]).astype("S") for part in parts])))


def texts_of(column: Column, rows: Ints | slice = slice(None)) -> list[str]:
    """The values as they were read, written out. A missing one is empty."""
    if column.type.has_levels:
        return [column.levels[code] if code >= 0 else "" for code in column.values[rows].tolist()]
    return cells_of(column.take(rows)).strings()


def write_numbers(values: Floats) -> np.ndarray:
    return np.array(["" if value != value else repr(value).removesuffix(".0") for value in values.tolist()], "S")
