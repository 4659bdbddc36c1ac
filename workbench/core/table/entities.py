"""Finding the column whose repeated values are one person or thing coming back."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.table import names
from workbench.core.table.levels import find_identifiers
from workbench.core.table.spec import ColumnType
from workbench.core.table.table import Column
from workbench.core.table.writing import cells_of

_LEAST_ENTITIES = 20
_FEW_ROWS_EACH = 20  # with more, a value is as likely a place or a product
_SAMPLE, _MOST_PAIRS = 50_000, 1_000
_MOST_TRIED, _MOST_COMPARED = 20, 200  # columns


def is_entity(name: str, distinct: int, rows: int) -> bool:
    """Whether, by its name, repeated values are the same person or thing, rather than a code that many share."""
    if distinct >= rows or names.names_a_code(name):
        return False
    if names.names_a_person(name):
        return distinct >= 10
    return names.names_a_key(name) and distinct >= max(_LEAST_ENTITIES, rows / _FEW_ROWS_EACH)


def with_identifiers(columns: Sequence[Column]) -> tuple[list[Column], Column | None]:
    """The columns, with those that only label the rows typed so, and the entity among them."""
    size = len(columns[0].values) if columns else 0
    rows = np.sort(np.random.default_rng(0).choice(size, min(size, _SAMPLE), replace=False))
    columns = [_as_identifier(each) if _is_named_label(each, rows) else each for each in columns]
    found = [
        each
        for each in columns
        if each.type is ColumnType.IDENTIFIER and is_entity(each.name, len(each.levels), (~each.missing).sum())
    ]
    if not any(names.names_a_person(each.name) for each in found):
        likely = [each for each in columns if each not in found and _could_label(each, rows)]
        likely.sort(key=lambda each: not _is_hinted(each.name))
        found += [each for each in likely[:_MOST_TRIED] if _holds_others_steady(each, columns, rows)]

    def rank(column: Column) -> tuple[bool, bool, bool, int]:
        """A person's rows belong together above all; failing that, the widest grouping keeps the most apart."""
        name = column.name
        return not names.names_a_person(name), not _is_hinted(name), column.type.is_numeric, _distinct(column)

    if (chosen := min(found, key=rank, default=None)) is None:
        return columns, None
    entity = _as_identifier(chosen)
    return [entity if each is chosen else each for each in columns], entity


def _as_identifier(column: Column) -> Column:
    if column.type is ColumnType.IDENTIFIER:
        return column
    spec = replace(column.spec, type=ColumnType.IDENTIFIER, levels=(), decimal="", unsettled=())
    cells = cells_of(column).distinct()
    identifiers, codes = find_identifiers(cells, spec.missing_marks)
    return Column(spec, cells.by_row(codes), identifiers, cells)


def _is_hinted(name: str) -> bool:
    return names.names_an_identifier(name) or names.names_a_unit(name) or names.could_name_a_key(name)


def _known(column: Column, rows: Ints | slice = slice(None)) -> np.ndarray:
    part = column.take(rows)
    return part.values[~part.missing]


def _distinct(column: Column) -> int:
    return len(column.levels) if column.type.has_levels else len(np.unique(_known(column)))


def _are_whole(values: Floats) -> bool:
    """A few identifiers may have gained decimals on their way through a spreadsheet."""
    return bool(len(values) and values.min() >= 0 and (values == np.floor(values)).mean() >= 0.9)


def _is_named_label(column: Column, rows: Ints) -> bool:
    """Numbers under a name such as PatientId, of which a few have decimals."""
    if not column.type.is_numeric or not (names.names_a_person(column.name) or names.names_a_key(column.name)):
        return False
    known = _known(column, rows)
    if not _are_whole(known) or names.names_a_code(column.name):
        return False
    distinct, count = _distinct(column), int((~column.missing).sum())
    return distinct == count >= _LEAST_ENTITIES or is_entity(column.name, distinct, count)


def _could_label(column: Column, rows: Ints) -> bool:
    if column.type in (ColumnType.DATE, ColumnType.BINARY, ColumnType.CHOICES) or column.spec.unit:
        return False
    if names.names_something_shared(column.name):
        return False
    if column.type.is_numeric and not _are_whole(_known(column, rows[:: 1 + len(rows) // 500])):
        return False
    known = _known(column, rows)
    values, counts = np.unique(known, return_counts=True)
    if len(values) < _LEAST_ENTITIES or (counts > 1).sum() < 10 or 2 * len(known) < len(rows):
        return False
    if counts.max() > len(known) / 4:
        return False
    if column.type.has_levels or _is_hinted(column.name):
        return True
    # Labels are given out one after another, or have many digits. Other whole numbers measure something.
    is_serial = len(values) >= (values[-1] - values[0]) / 3 * len(rows) / len(column.values)
    return bool(is_serial or values[0] >= 1e6 or (values[0] >= 1e5 and values[-1] < 1e6))


def _holds_others_steady(column: Column, columns: Sequence[Column], rows: Ints) -> bool:
    """Whether enough other columns stay as they are among the rows that share a value."""
    rows = rows[~column.take(rows).missing]
    rows = rows[np.argsort(column.values[rows], kind="stable")]
    same = np.diff(column.values[rows]) == 0
    within, between = (_pairs(rows, each) for each in (same, ~same))
    others = [each for each in columns if each is not column][:_MOST_COMPARED]
    steady = sum(_is_steady(each, within, between) for each in others)
    if not steady and not names.names_a_unit(column.name):
        return False
    known = int((~column.missing).sum())
    distinct = _distinct(column)
    are_few_each = known <= _FEW_ROWS_EACH * distinct
    if names.names_a_unit(column.name):  # a household's number says so itself; a device's make does not
        return steady >= 1 or (are_few_each and _is_coded(column) and distinct >= 50)
    if _is_hinted(column.name):
        return steady >= (1 if are_few_each else 2)
    if not are_few_each:
        return _is_coded(column) and steady >= max(2, len(others) / 2)
    return steady >= (1 if _is_coded(column) and distinct >= 100 else 2)


def _is_coded(column: Column) -> bool:
    return column.type.is_numeric or all(re.fullmatch(r"\S*\d\S*", level) for level in column.levels[:50])


def _pairs(rows: Ints, wanted: Bools) -> Ints:
    """Some of the wanted pairs of neighbouring rows, as 2 x pairs."""
    places = np.flatnonzero(wanted)
    places = places[:: 1 + len(places) // _MOST_PAIRS]
    return np.array([rows[places], rows[places + 1]])


def _is_steady(column: Column, within: Ints, between: Ints) -> bool:
    """Whether it changes from one entity to the next, and hardly within one."""

    def steps(pairs: Ints) -> Floats:
        first, second = (column.take(each) for each in pairs)
        step = (second.values - first.values)[~first.missing & ~second.missing]
        return np.sign(step) if column.type.has_levels else step

    inside, outside = steps(within), steps(between)
    rises, falls = int((outside > 0).sum()), int((outside < 0).sum())
    # What only rises or only falls from each value to the next is that value restated, as a year of birth is of age.
    if len(inside) < 10 or rises + falls < 8 or min(rises, falls) < (rises + falls) / 6:
        return False
    changes = (rises + falls) / len(outside)
    if changes * len(inside) >= 8 and np.count_nonzero(inside) / len(inside) <= changes / 10:
        return True
    return column.type.is_numeric and bool(np.quantile(abs(inside), 0.75) < np.median(abs(outside)) / 10)
