"""Sorting, searching and filtering the prepared table on screen, and writing it out."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Bools, Floats, Ints, Progress
from workbench.core.presentation import formats
from workbench.core.recipe.formula.values import Values, read_number
from workbench.core.recipe.preparing import Prepared
from workbench.core.recipe.steps import KeepRows
from workbench.core.table import Column, ColumnType, texts_of


@dataclass(frozen=True)
class View:
    search: str = ""
    filter: str = ""  # a condition, which can become a step
    sort: str | None = None
    descending: bool = False


def rows_in_view(prepared: Prepared, view: View, progress: Progress | None = None) -> Ints:
    """Never a sealed row. Missing values come last in either order."""
    rows, progress = prepared.open_rows, progress or Progress()
    if view.filter:
        rows = rows[prepared.exploring(KeepRows(view.filter))[rows]]
    if sought := view.search.strip().casefold():
        found = np.zeros(len(rows), bool)
        for column in prepared.table.columns:
            progress.check()
            found |= _holds(column.take(rows), sought)
        rows = rows[found]
    if view.sort is not None and view.sort in prepared.table:
        keys = _sort_keys(prepared.table[view.sort].take(rows))
        rows = rows[np.argsort(-keys if view.descending else keys, kind="stable")]
    return rows


def _holds(column: Column, sought: str) -> Bools:
    """Text and dates match in part; a number only as a whole."""
    if column.type.is_numeric:
        return column.values == (np.nan if sought.isalpha() else read_number(sought))
    if column.type is ColumnType.DATE and not sought[0].isdigit():
        return np.zeros(len(column.values), bool)
    return Values.of(column).as_text().by_level(lambda level: sought in level.casefold()) == 1


def _sort_keys(column: Column) -> Floats:
    if not column.type.has_levels or column.type.is_categorical:
        return np.where(column.missing, np.nan, column.values)
    texts = [level.zfill(30) if level.isdecimal() else level.casefold() for level in column.levels]
    ranks = np.argsort(sorted(range(len(texts)), key=texts.__getitem__))
    return np.append(ranks, [np.nan])[column.values]


def shown_texts(column: Column, rows: Ints) -> list[str]:
    """As on screen: numbers to six digits, and a time of day after a space."""
    if column.type.is_numeric:
        return ["" if np.isnan(each) else formats.measurement(each) for each in column.values[rows].tolist()]
    texts = texts_of(column, rows)
    return [text.replace("T", " ").removesuffix(":00") for text in texts] if column.type is ColumnType.DATE else texts
