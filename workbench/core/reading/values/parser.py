"""Turns a column's cells into values, as its spec says."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.core.base import Floats
from workbench.core.reading.values.dates import BIRTH_CENTURY_TURNS, CENTURY_TURNS, from_excel, parse_dates
from workbench.core.reading.values.numbers import parse_numbers
from workbench.core.reading.values.quantities import Quantities
from workbench.core.reading.values.shapes import Shapes
from workbench.core.reading.values.times import SECONDS, parse_times
from workbench.core.table import Cells, Column, ColumnSpec, ColumnType, find_identifiers, find_levels, level_key, names


class Parser:
    """Reads one column's cells, and keeps what it has worked out: typing and building ask the same questions."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._numbers: dict[str, Floats] = {}
        self._dates: dict[tuple[str, int], Floats] = {}

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes.of(self.cells)

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.shapes)

    @cached_property
    def distinct(self) -> Cells:
        return self.cells.distinct()

    def numbers(self, spec: ColumnSpec) -> Floats:
        """One value for each of the cells' texts."""
        decimal = spec.decimal or "."
        if decimal not in self._numbers:
            self._numbers[decimal] = parse_numbers(self.quantities.bare, decimal)
        values = self.quantities.values(self._numbers[decimal], decimal, spec.unit, spec.reads_limits)
        if spec.unit in SECONDS:
            values = np.where(np.isnan(values), parse_times(self.shapes, spec.unit), values)
        if spec.missing_marks and (spec.unit or self.quantities.limits.any()):
            values = np.where(self.cells.among(spec.missing_marks), np.nan, values)
        return without_marks(values, spec.missing_marks, decimal)

    def written_dates(self, order: str, turn: int = CENTURY_TURNS) -> Floats:
        """Without the spreadsheet's day numbers that `dates` also reads."""
        key = order or "dmy", turn
        if key not in self._dates:
            self._dates[key] = parse_dates(self.shapes, *key)
        return self._dates[key]

    def dates(self, spec: ColumnSpec) -> Floats:
        """One value for each of the cells' texts."""
        turn = spec.century_turn or (BIRTH_CENTURY_TURNS if names.names_a_birth(spec.name) else CENTURY_TURNS)
        days = self.written_dates(spec.date_order, turn)
        if (unread := np.isnan(days)).any():
            nines = () if unread.all() else ("9999", "99999")  # beside written dates, they mean none
            days = np.where(unread, from_excel(without_marks(parse_numbers(self.shapes, "."), nines, ".")), days)
        return np.where(self.cells.among(spec.missing_marks), np.nan, days) if spec.missing_marks else days

    def column(self, spec: ColumnSpec) -> Column:
        """The levels in the spec come first, whether or not the cells hold them."""
        if not spec.type.has_levels:
            values = self.dates(spec) if spec.type is ColumnType.DATE else self.numbers(spec)
            return Column(spec, self.cells.by_row(values), (), self.cells)
        cells = self.distinct
        if not spec.type.is_categorical:
            identifiers, codes = find_identifiers(cells, spec.missing_marks)
            return Column(spec, cells.by_row(codes), identifiers, cells)
        missing = {"", *map(level_key, spec.missing_marks)}
        levels, codes = find_levels(cells, missing, spec.levels, spec.kept_apart)
        return Column(replace(spec, levels=levels), cells.by_row(codes), levels, cells)


def without_marks(values: Floats, marks: Sequence[str], decimal: str) -> Floats:
    """A mark such as -999 also stands for -999.0."""
    numeric = [mark for mark in marks if any(map(str.isdigit, mark))]
    if not numeric:
        return values
    shapes = Shapes.of(Cells.of(numeric))
    as_written, with_point = parse_numbers(shapes, decimal), parse_numbers(shapes, ".")
    return np.where(np.isin(values, np.where(np.isnan(as_written), with_point, as_written)), np.nan, values)
