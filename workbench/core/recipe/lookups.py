"""Fetching columns from a second table by key. Each row finds one row there or none, so no row is multiplied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import PurePath

import numpy as np
lazy import pandas as pd

from workbench.core.base import Bools, InputError, Ints, Notice
from workbench.core.presentation import formats
from workbench.core.recipe.formula.names import find_name, free_name, no_column
from workbench.core.recipe.formula.tree import Kind
from workbench.core.recipe.formula.values import Values, pairs
from workbench.core.recipe.steps import LookUp
from workbench.core.table import Column, Table, level_key, texts_of

_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class Found:
    columns: tuple[Column, ...]
    unmatched: Bools
    notices: tuple[Notice, ...]


def column_named(table: Table, typed: str) -> Column:
    names = [column.name for column in table.columns]
    if found := find_name(typed, names):
        return table[found]
    raise InputError(no_column(typed, names))


def propose_look_up(table: Table, other: Table, keys: Sequence[tuple[str, str]] = ()) -> LookUp:
    """Every other column of the second table. With no keys given, by a shared name or else by shared values."""
    if keys:
        paired = [(column_named(table, here).name, _column_there(other, there).name) for here, there in keys]
    else:
        paired = _likeliest_keys(table, other)
    taken, columns = [column.name for column in table.columns], []
    for column in other.columns:
        if column.name not in [key for _, key in paired]:
            taken.append(fetched_name(column.name, other, taken))
            columns.append((column.name, taken[-1]))
    return LookUp(other.name, tuple(paired), tuple(columns))


def fetched_name(name: str, other: Table, taken: Sequence[str]) -> str:
    """A name that is taken here gets the other table's beside it."""
    is_free = free_name(name, taken) == name
    return name if is_free else free_name(f"{name} ({PurePath(other.name).stem or 'looked up'})", taken)


def _likeliest_keys(table: Table, other: Table) -> list[tuple[str, str]]:
    names = [column.name for column in table.columns]
    shared = [(name, each.name) for each in other.columns if (name := find_name(each.name, names))]
    shared.sort(key=lambda pair: other[pair[1]].type.is_numeric)  # a measurement can be unique by chance
    for keys in [*combinations(shared, 1), *combinations(shared[:6], 2), *([shared] if shared else [])]:
        if not pd.DataFrame({key: other[key].values for _, key in keys}).duplicated().any():
            return list(keys)
    if shared:
        return shared[:1]
    rows, theirs = slice(2000), set(texts_of(other.columns[0])) - {""}
    best = max(table.columns, key=lambda column: len(theirs.intersection(texts_of(column, rows))))
    return [(best.name, other.columns[0].name)]


def look_up(table: Table, other: Table, step: LookUp, kept: Bools) -> Found:
    """Where rows that share a key disagree, the value is missing: no one of them is known to be meant."""
    if not step.keys or not step.columns:
        raise InputError("A look-up needs a key, and at least one column to fetch.")
    own, theirs = [column_named(table, key) for key, _ in step.keys], [_column_there(other, k) for _, k in step.keys]
    codes = np.zeros(len(table) + len(other), np.int64)
    for here, there in zip(own, theirs, strict=True):
        codes = pairs(codes, _joint_codes(here, there))[0]
    asked, offered = codes[: len(table)], codes[len(table) :]
    keyed = np.flatnonzero(offered >= 0)
    firsts = np.full(codes.max(initial=0) + 2, -1)
    firsts[offered[keyed[::-1]]] = keyed[::-1]
    repeats = keyed[firsts[offered[keyed]] != keyed]
    columns, disputed = [], np.zeros(len(firsts), bool)
    for name, new in step.columns:
        column = _column_there(other, name)
        leaders = firsts[offered[repeats]]
        differs = (column.values[repeats] != column.values[leaders]) & ~(
            column.missing[repeats] & column.missing[leaders]
        )
        rows = firsts.copy()
        rows[offered[repeats[differs]]] = -1
        disputed |= rows != firsts
        columns.append(Column(replace(column.spec, name=new), Values.of(column).take(rows[asked]).data, column.levels))
    unmatched, notices = firsts[asked] < 0, []
    if len(lost := np.flatnonzero(unmatched & kept)):
        message = (
            f"No match in {step.table} for {formats.counted(len(lost), 'row')} "
            f"({formats.percent(len(lost) / kept.sum())}), such as {_examples(own, lost)}. Their values are missing."
        )
        notices.append(Notice("keys_unmatched", message, severity="warning" if len(lost) > kept.sum() / 20 else "info"))
    if len(repeats):
        count = formats.counted(len(np.unique(offered[repeats])), "key")
        message = f"{step.table} repeats {count}, such as {_examples(theirs, repeats)}. "
        if disputed.any():
            rows_hit = formats.counted((disputed[asked] & kept).sum(), "row")
            message += (
                f"Where the repeats disagree the value is missing, in {rows_hit} here. Another key may be needed."
            )
        else:
            message += "The repeats agree, so each counts once."
        notices.append(Notice("keys_repeated", message, severity="warning" if disputed.any() else "info"))
    return Found(tuple(columns), unmatched, tuple(notices))


def _column_there(other: Table, typed: str) -> Column:
    try:
        return column_named(other, typed)
    except InputError as error:
        raise InputError(f"In {other.name}: {error}") from None


def _joint_codes(here: Column, there: Column) -> Ints:
    """Codes for the rows of both, one after the other, which are equal where the keys are."""
    own, theirs = Values.of(here), Values.of(there)
    if (own.kind is Kind.DATE) != (theirs.kind is Kind.DATE):
        raise InputError(f"“{here.name}” is {own.kind} here, and “{there.name}” is {theirs.kind} in the other table.")
    if not own.kind is theirs.kind is Kind.TEXT:
        return pd.factorize(np.concatenate([own.as_numbers(), theirs.as_numbers()]))[0]
    levels, offered = list(own.levels), list(theirs.levels)
    places = pd.Index(offered, object).get_indexer(pd.Index(levels, object))
    if len(lost := np.flatnonzero(places < 0)):
        loose: dict[str, int] = {}
        for place, key in enumerate(map(_loosely, offered)):
            loose[key] = -1 if key in loose else place
        places[lost] = [loose.get(_loosely(levels[place]), -1) for place in lost.tolist()]
    return np.concatenate([np.append(places, [-1])[own.data], theirs.data])


def _loosely(key: str) -> str:
    """Case, spacing and leading zeros are what a key loses on its way through a spreadsheet."""
    key = level_key(key)
    return key.lstrip("0") or "0" if key.isdecimal() else key


def _examples(keys: Sequence[Column], rows: Ints) -> str:
    written = zip(*(texts_of(key, rows[:200]) for key in keys), strict=True)
    distinct = dict.fromkeys(f"“{', '.join(parts)}”" if all(parts) else "a blank key" for parts in written)
    return ", ".join(list(distinct)[:_EXAMPLES])
