"""Numbers such as -999 that stand for "no value" in new rows, because no value in training came near them."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from workbench.core.table import Column, ColumnSpec

_USUAL = ("-99", "-999", "-9999", "-99999", "-999999", "-999.9", "-999.25", "999", "9999", "99999", "999999", "9999999")
_CODE = re.compile(r"-\d|-?([6-9])\1*[6-9](\.\d+)?")


def candidate_codes(specs: Iterable[ColumnSpec]) -> tuple[str, ...]:
    """The usual codes, and those that any column of the training file had."""
    marks = (mark for spec in specs for mark in spec.missing_marks if _CODE.fullmatch(mark))
    return tuple(dict.fromkeys((*_USUAL, *marks)))


def codes_beyond(codes: Iterable[str], low: float, high: float) -> tuple[str, ...]:
    """Those further out than the range is wide, or far below zero where no value was below it."""
    span = high - low
    return tuple(code for code in codes if float(code) < low - span or float(code) > high + span or _under(code, low))


def _under(code: str, low: float) -> bool:
    return low >= 0 and float(code) <= -99


def without_codes(column: Column, codes: Iterable[str]) -> tuple[Column, list[str]]:
    """The column with these codes missing, and which of them it held."""
    if column.type.has_levels:
        held = {code: column.levels.index(code) for code in codes if code in column.levels}
    else:
        low, high = np.fmin.reduce(column.values, initial=np.inf), np.fmax.reduce(column.values, initial=-np.inf)
        held = {code: float(code) for code in codes if low <= float(code) <= high}  # type: ignore[misc]
    if not (found := [code for code, value in held.items() if (column.values == value).any()]):
        return column, []
    is_code = np.isin(column.values, list(held.values()))
    values = np.where(is_code, -1 if column.type.has_levels else np.nan, column.values)
    spec = replace(column.spec, missing_marks=(*column.spec.missing_marks, *found))
    return replace(column, spec=spec, values=values), found
