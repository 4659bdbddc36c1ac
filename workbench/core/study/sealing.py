"""Which rows are used at all, and which of them are sealed away as the test set."""

from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.findings import require_settled
from workbench.core.data.table import Column, ColumnType, Role, Table
from workbench.core.errors import InputError
from workbench.core.study.classes import Target, define_target
from workbench.core.study.plan import Plan
from workbench.core.study.splits import Fold, Splitter


@dataclass(frozen=True, eq=False)
class Sealing:
    """Rows are positions in the whole table."""

    target: Target
    splitter: Splitter  # of the whole table
    development: Ints
    test: Ints
    left_out: dict[str, int]  # by reason


def seal(table: Table, plan: Plan) -> Sealing:
    column = table.only(Role.TARGET)
    if column is None:
        raise InputError("No column is the target yet. Pick the column that holds the outcome to predict.")
    require_settled(table)
    target = define_target(column, plan)
    splitter = Splitter(target.truth(column), entities_of(table), _time_order(table), plan.seed)
    excluded = {"no target": column.missing, "a dropped class": splitter.truth < 0}
    if splitter.time is not None:
        excluded["no time"] = np.isnan(splitter.time)
    if plan.drop_duplicates:
        excluded["the same values as an earlier row"] = repeated_rows(table)
    usable, left_out = np.ones(len(table), bool), {}
    for reason, rows in excluded.items():
        left_out[reason] = int((usable & rows).sum())
        usable &= ~rows
    used = np.flatnonzero(usable)
    if not len(used):
        raise InputError("No row has both a target and a time. Use another time column, or none.")
    partition = table.only(Role.PARTITION)
    parts = _by_partition(partition.take(used)) if partition else splitter.take(used).hold_out(plan.test_size)
    if not len(parts.training) or (plan.test_size and not len(parts.held_out)):
        raise InputError(_unsplittable(table))
    left_out["an entity on the other side of the split"] = len(used) - len(parts.training) - len(parts.held_out)
    left_out = {reason: count for reason, count in left_out.items() if count}
    return Sealing(target, splitter, used[parts.training], used[parts.held_out], left_out)


def entities_of(table: Table) -> Ints | None:
    column = table.only(Role.ENTITY)
    return None if column is None else column.values


def dates_of(table: Table) -> Floats | None:
    """The time column where it holds dates. Other numbers order the rows, but have no weeks."""
    column = table.only(Role.TIME)
    return column.values if column and column.type is ColumnType.DATE else None


def coverage(table: Table, rows: Ints) -> float:
    """These rows' share of all cases in the time that they span."""
    dates = dates_of(table)
    if dates is None:
        return 1.0
    own = dates[rows]
    return len(rows) / int(((dates >= own.min()) & (dates <= own.max())).sum())


def repeated_rows(table: Table) -> Bools:
    """The rows that equal an earlier one in every column that is in use, judged by a 64-bit digest."""
    digests = np.zeros(len(table), np.uint64)
    for column in table.columns:
        if column.role not in (Role.IGNORED, Role.PARTITION):
            digests ^= np.nan_to_num(column.values + 0.0, nan=np.inf).view(np.uint64)
            digests ^= digests >> np.uint64(32)
            digests *= np.uint64(0x9E3779B97F4A7C15)
    repeated = np.ones(len(table), bool)
    repeated[np.unique(digests, return_index=True)[1]] = False
    return repeated


def _time_order(table: Table) -> Floats | None:
    column = table.only(Role.TIME)
    return None if column is None else np.where(column.missing, np.nan, column.values)


def _by_partition(column: Column) -> Fold:
    is_test = np.isin(column.values, [code for code, level in enumerate(column.levels) if level.casefold() == "test"])
    if is_test.all() or not is_test.any():
        raise InputError(
            f"{'Every' if is_test.any() else 'No'} row of the partition column “{column.name}” is marked “test”. "
            "Mark the test rows so, and the development rows in any other way."
        )
    return Fold(np.flatnonzero(~is_test), np.flatnonzero(is_test))


def _unsplittable(table: Table) -> str:
    if column := table.only(Role.TIME) or table.only(Role.ENTITY):
        return (
            f"“{column.name}” has too few different values to set a test set aside. "
            f"Use another {column.role} column or none, or change the test size."
        )
    return "The test size leaves one side of the split with no rows. Change it, or set it to 0 for no test set."
