"""Single cases: a model's most confident mistakes, and the rows that an identifier names."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Bools, InputError, Ints
from workbench.core.evaluation import Scored
from workbench.core.study import Development
from workbench.core.table import Column, ColumnType, Role, level_key

MOST_FOUND = 500


@dataclass(frozen=True)
class Case:
    row: int  # its number in the file's data, from 1
    identifier: str
    truth: int
    decision: int | None  # None, as is the probability, for a row that was only ever learned from
    probability: float | None  # out of fold: of the positive class or, with several, of the class decided


def confident_mistakes(
    development: Development, scored: Scored, decided: Ints, count: int, among: Bools | None = None
) -> tuple[Case, ...]:
    """The wrong decisions that gave the true class least chance. The classes take turns, so a rare one cannot fill it.

    `decided` and `among` are of the held-out rows.
    """
    is_wrong = decided != scored.truth
    wrong = np.flatnonzero(is_wrong if among is None else is_wrong & among)
    truth = scored.truth[wrong]
    chance = scored.probabilities[wrong, truth]
    order = np.lexsort((chance, truth))
    turns = np.empty(len(wrong), int)
    turns[order] = np.arange(len(wrong)) - np.searchsorted(truth[order], truth[order])
    listed = np.lexsort((chance, turns))[:count]
    listed = listed[np.argsort(chance[listed], kind="stable")]
    return _cases(development, scored, decided, development.held_out[wrong[listed]])


def find_cases(development: Development, scored: Scored, decided: Ints, identifier: str) -> tuple[Case, ...]:
    """The development rows that have it, in any letter case. A table with no identifier has its rows' numbers."""
    columns, wanted = identifier_columns(development), identifier.strip()
    for column in columns:
        if len(rows := np.flatnonzero(_matches(column, wanted))):
            return _cases(development, scored, decided, rows[:MOST_FOUND], column)
    if not columns and wanted.isdecimal() and len(rows := np.flatnonzero(development.rows + 1 == float(wanted))):
        return _cases(development, scored, decided, rows)
    where = " or ".join(f"“{each.name}”" for each in columns) or "number"
    raise InputError(
        f"No development row has “{wanted}” as its {where}. Rows that are sealed in the test set, or left out, "
        "are not searched."
    )


def identifier_columns(development: Development) -> list[Column]:
    """Those that name a row, then the one that names an entity."""
    table = development.table
    return [*(each for each in table.having(Role.IGNORED) if _names_rows(each)), *table.having(Role.ENTITY)]


def _names_rows(column: Column) -> bool:
    if column.type is ColumnType.IDENTIFIER:
        return True
    head = column.values[:1000]
    is_whole = column.type.is_numeric and bool((head == np.round(head)).all())
    return is_whole and len(np.unique(head)) == len(head)


def _matches(column: Column, wanted: str) -> Bools:
    if not column.type.has_levels:
        return column.values == (float(wanted) if wanted.isdecimal() else np.nan)
    key = level_key(wanted)
    codes = [code for code, level in enumerate(column.levels) if key in level.casefold() and level_key(level) == key]
    return np.isin(column.values, codes)


def _cases(
    development: Development, scored: Scored, decided: Ints, rows: Ints, named_by: Column | None = None
) -> tuple[Case, ...]:
    column = named_by or next(iter(identifier_columns(development)), None)
    places = np.full(len(development), -1)
    places[development.held_out] = np.arange(len(scored))

    def case(row: int, place: int) -> Case:
        decision = None if place < 0 else int(decided[place])
        probability = None if place < 0 else float(scored.probabilities[place, 1 if scored.is_binary else decision])
        name = _text(column.take(np.array([row]))) if column else ""
        return Case(int(development.rows[row]) + 1, name, int(development.truth[row]), decision, probability)

    return tuple(map(case, rows.tolist(), places[rows].tolist(), strict=True))


def _text(one: Column) -> str:
    if one.missing[0]:
        return ""
    return one.levels[one.values[0]] if one.type.has_levels else f"{one.values[0]:.15g}"
