"""Writes the formulas for the usual cases, so that nobody has to type one."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from workbench.core.recipe.formula.functions import COMPARISONS
from workbench.core.recipe.formula.tree import bracketed, quoted, written
from workbench.core.recipe.steps import AddColumn
from workbench.core.table import Column, ColumnType

type Summary = Literal["count", "count_where", "share_where", "sum", "mean", "previous", "days_since"]

SUMMARIES: dict[Summary, str] = {
    "count": "How many earlier rows",
    "count_where": "How many earlier rows where…",
    "share_where": "The share of earlier rows where…",
    "sum": "The sum of…",
    "mean": "The mean of…",
    "previous": "The previous value of…",
    "days_since": "The days since the previous row",
}
TESTS = {sign: each.words.format("", "").strip() for sign, each in COMPARISONS.items()}
TESTS |= {"contains": "contains", "lacks": "does not contain", "blank": "is missing", "filled": "is not missing"}
_FOR_DATES = {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}


def tests_for(column: Column) -> dict[str, str]:
    """The tests that suit a column, each with its words."""
    unsuited = set() if column.type.has_levels else {"contains", "lacks"}
    if column.type.has_levels and column.type is not ColumnType.ORDERED:
        unsuited = set(_FOR_DATES)
    words = TESTS | _FOR_DATES if column.type is ColumnType.DATE else TESTS
    return {test: text for test, text in words.items() if test not in unsuited}


def condition(column: Column, test: str, value: str = "") -> str:
    name = bracketed(column.name)
    match test:
        case "blank":
            return f"ISBLANK({name})"
        case "filled":
            return f"NOT(ISBLANK({name}))"
        case "contains":
            return f"CONTAINS({name}, {quoted(value)})"
        case "lacks":
            return f"OR(ISBLANK({name}), NOT(CONTAINS({name}, {quoted(value)})))"
    if column.type is ColumnType.DATE and ":" not in value and (column.values[:1000] % 1 > 0).any():
        # A day stands for all of its hours.
        return f"DAYS({name}, {quoted(value.strip())}) {test} 0"
    compared = f"{name} {test} {constant(value) if column.type.is_numeric else quoted(value)}"
    # Whoever leaves out one value does not mean to lose the rows that have none.
    return f"OR(ISBLANK({name}), {compared})" if test == "<>" and column.missing.any() else compared


def constant(typed: str) -> str:
    """A number if it reads as one, and otherwise text."""
    try:
        number = float(typed)
    except ValueError:
        return quoted(typed)
    return written(number) if math.isfinite(number) else quoted(typed)


def all_of(conditions: Sequence[str]) -> str:
    return conditions[0] if len(conditions) == 1 else f"AND({', '.join(conditions)})"


def days_between(start: str, end: str) -> AddColumn:
    return AddColumn(f"days to {end}", f"DAYS({bracketed(end)}, {bracketed(start)})")


def ratio(top: str, bottom: str) -> AddColumn:
    return AddColumn(f"{top} per {bottom}", f"{bracketed(top)} / {bracketed(bottom)}")


def bins(column: str, edges: Sequence[str]) -> AddColumn:
    return AddColumn(f"{column} band", f"BINS({', '.join([bracketed(column), *map(constant, edges)])})")


def if_then(column: Column, test: str, value: str, then: str, otherwise: str) -> AddColumn:
    formula = f"IF({condition(column, test, value)}, {constant(then)}, {constant(otherwise)})"
    return AddColumn(_said(column, test, value), formula)


def contains(column: str, part: str) -> AddColumn:
    return AddColumn(f"{column} contains {part}".strip(), f"CONTAINS({bracketed(column)}, {quoted(part)})")


def history(summary: Summary, column: Column | None = None, test: str = "=", value: str = "") -> AddColumn:
    if summary == "days_since":
        return AddColumn("days since last", "DAYS_SINCE_LAST()")
    if summary == "count" or column is None:
        return AddColumn("earlier rows", "EARLIER_COUNT()")
    if summary == "count_where":
        return AddColumn(
            f"times {_said(column, test, value, 'was')}", f"EARLIER_COUNT({condition(column, test, value)})"
        )
    if summary == "share_where":
        return AddColumn(
            f"share of times {_said(column, test, value, 'was')}", f"EARLIER_MEAN({condition(column, test, value)})"
        )
    if summary == "previous":
        return AddColumn(f"previous {column.name}", f"PREVIOUS({bracketed(column.name)})")
    return AddColumn(f"earlier {summary} of {column.name}", f"EARLIER_{summary.upper()}({bracketed(column.name)})")


def _said(column: Column, test: str, value: str, verb: str = "is") -> str:
    words = tests_for(column).get(test, test).replace("is", verb, 1)
    return f"{column.name} {words} {'' if test in ('blank', 'filled') else value}".strip()


def round_edges(values: np.ndarray, parts: int = 5) -> list[float]:
    """Round numbers that cut the values into about equal parts."""
    known = values[~np.isnan(values)]
    if not len(known):
        return []
    cuts = np.quantile(known, np.arange(1, parts) / parts, method="higher")
    spread = np.ptp(cuts) or np.ptp(known) or 1.0
    digits = 1 - math.floor(math.log10(spread))
    finest = [round(cut, digits) if abs(cut) >= spread / 20 else float(f"{cut:.1g}") for cut in cuts.tolist()]
    return sorted({edge for edge in finest if edge > known.min()}) or [float(known.max())]
