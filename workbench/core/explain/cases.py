"""One case as a table of a single row, and copies of it with some values changed."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workbench.core.base import InputError
from workbench.core.evaluation import date_text
from workbench.core.presentation import formats
from workbench.core.study import Development
from workbench.core.table import Column, ColumnType, Table, spread

_MEDIAN_ROWS = 50_000
_TEXT_SHOWN = 40  # characters


def typical_case(development: Development) -> Table:
    """Every feature at its median or its commonest level, and every text empty."""
    features = development.feature_table.columns
    return Table(
        tuple(replace(column, values=np.array([_typical(column)], column.values.dtype)) for column in features)
    )


def _typical(column: Column) -> float:
    if column.type is ColumnType.TEXT:  # no one's text is typical
        return -1
    known = spread(column.values[~column.missing], _MEDIAN_ROWS)
    if column.type.has_levels:
        return int(np.bincount(known).argmax()) if len(known) else -1
    return float(np.quantile(known, 0.5, method="lower")) if len(known) else np.nan


def case_at(development: Development, row: int) -> Table:
    return development.feature_table.take(np.array([row]))


def find_row(development: Development, number: int) -> int:
    """From a row's number in the file's data, counted from 1, to its place among the development rows."""
    place = int(np.searchsorted(development.rows, number - 1))
    if place == len(development) or development.rows[place] != number - 1:
        raise InputError(f"Row {number:,} is no development row: it is sealed in the test set, or left out.")
    return place


def varied(cases: Table, values: Mapping[str, np.ndarray]) -> Table:
    """All the cases once for each entry of the arrays, which replace those columns' values."""
    copies = cases.take(np.tile(np.arange(len(cases)), len(next(iter(values.values())))))
    for name, replacements in values.items():
        copies = copies.with_column(replace(copies[name], values=np.repeat(replacements, len(cases))))
    return copies


def with_value(case: Table, name: str, value: float | None) -> Table:
    """A level is given by its code, and a missing value as None."""
    missing = -1 if case[name].type.has_levels else np.nan
    return varied(case, {name: np.array([missing if value is None else value], case[name].values.dtype)})


def with_text(case: Table, name: str, text: str) -> Table:
    """An empty text is missing."""
    values = np.array([0 if text.strip() else -1], case[name].values.dtype)
    return case.with_column(replace(case[name], values=values, levels=(text,)))


def value_text(column: Column, row: int = 0) -> str:
    value = column.values[row]
    if column.type is ColumnType.TEXT and value >= 0:
        text = " ".join(column.levels[value].split())
        return text if len(text) <= _TEXT_SHOWN else f"{text[: _TEXT_SHOWN - 1]}…"
    if column.type.has_levels:
        return column.levels[value] if value >= 0 else "missing"
    if np.isnan(value):
        return "missing"
    return date_text(value) if column.type is ColumnType.DATE else formats.measurement(value)
