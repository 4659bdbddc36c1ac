"""Which rows are used at all, and which of them are sealed away as the test set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints
from workbench.core.evaluation import Keys, Scored, tie_keys
from workbench.core.reading import require_settled
from workbench.core.study.classes import Target, define_target
from workbench.core.study.copies import find_copies, joined, row_digests, share_outcomes
from workbench.core.study.plan import Plan
from workbench.core.study.prepared_table import PreparedTable
from workbench.core.study.splits import VALIDATION_SHARE, Fold, Splitter
from workbench.core.table import Column, ColumnType, Role, Table, moments

FILTERED = "a value that the recipe filters out"
_LEAST_TEST_CASES = 5
_FEW_TWINS = 0.02  # of the rows


@dataclass(frozen=True, eq=False)
class Division:
    """Rows are positions in the whole table."""

    splitter: Splitter  # of the whole table; its entities include the copies
    development: Ints
    test: Ints
    left_out: dict[str, int]  # by reason
    copies: Ints | None


@dataclass(frozen=True, eq=False)
class Sealing(Division):
    target: Target


def seal(table: Table, plan: Plan) -> Sealing:
    if table.only(Role.TARGET) is None:
        raise InputError("No column is the target yet. Pick the column that holds the outcome to predict.")
    require_settled(table)
    target = target_of(table, plan)
    return Sealing(**vars(divide(table, plan, target.truth(table[target.column]))), target=target)


def target_of(table: Table, plan: Plan) -> Target:
    return table.target if isinstance(table, PreparedTable) else define_target(table.having(Role.TARGET)[0], plan)


def divide(table: Table, plan: Plan, truth: Ints) -> Division:
    used, left_out = usable_rows(table, plan, truth)
    if not len(used):
        raise InputError("No row has both a target and a time. Use another time column, or none.")
    time, partition = table.only(Role.TIME), table.only(Role.PARTITION)
    copies = copies_of(table, truth, used)
    splitter = Splitter(truth, units_of(table, copies), None, plan.seed)
    if isinstance(table, PreparedTable):
        splitter = replace(splitter, time=time_order(table, truth, copies) if table.by_time else None)
        return Division(splitter, *_sealed_sides(table, used), left_out, copies)
    if time and plan.split == "auto" and (time.spec.confirmed or not partition):
        by_time = replace(splitter, time=time_order(table, truth, copies))
        if time.spec.confirmed or _has_every_class(by_time.take(used), plan):
            splitter = by_time
    parts = _by_partition(partition.take(used)) if partition else splitter.take(used).hold_out(plan.test_size)
    if not len(parts.training) or (plan.test_size and not len(parts.held_out)):
        raise InputError(_unsplittable(table, splitter))
    return Division(splitter, used[parts.training], used[parts.held_out], left_out, copies)


def usable_rows(table: Table, plan: Plan, truth: Ints) -> tuple[Ints, dict[str, int]]:
    """The rows that take part, and how many are left out for each reason."""
    excluded = {FILTERED: ~table.kept} if isinstance(table, PreparedTable) else {}
    if target := table.only(Role.TARGET):
        excluded["no target"] = target.missing
    excluded["a dropped class"] = truth < 0
    if (time := table.only(Role.TIME)) and time.spec.confirmed:
        excluded["no time"] = time.missing
    if plan.drop_duplicates:
        repeated = table.repeated if isinstance(table, PreparedTable) else repeated_rows(table)
        excluded["the same values as an earlier row"] = repeated
    usable, left_out = np.ones(len(table), bool), {}
    for reason, rows in excluded.items():
        if count := int((usable & rows).sum()):
            left_out[reason] = count
        usable &= ~rows
    return np.flatnonzero(usable), left_out


def copies_of(table: Table, truth: Ints, used: Ints) -> Ints | None:
    """For each used row that has copies among them, the first of those rows; otherwise -1."""

    def among(columns: Sequence[Column]) -> Ints | None:
        return find_copies([each.take(used) for each in columns] if len(used) < len(table) else columns, truth[used])

    features, set_aside = table.having(Role.FEATURE), _set_aside(table)
    found = among(features)
    # A few twins that a set-aside feature tells apart are different cases. So leaving it out keeps the same test set.
    if set_aside and found is not None and (found >= 0).mean() < _FEW_TWINS:
        found = among([*features, *set_aside])
    if found is None:
        return None
    copies = np.full(len(table), -1)
    copies[used] = np.where(found < 0, -1, used[found])
    return copies


def _set_aside(table: Table) -> list[Column]:
    """The columns that would be features, had the analyst not set them aside."""
    proposed = {spec.name for spec in table.reading.proposed if spec.role is Role.FEATURE} if table.reading else set()
    return [each for each in table.having(Role.IGNORED) if each.spec.confirmed and each.name in proposed]


def units_of(table: Table, copies: Ints | None) -> Ints | None:
    """Codes of the rows that are not independent of each other: an entity's, and copies."""
    return entities_of(table) if copies is None else joined(entities_of(table), copies)


def time_order(table: Table, truth: Ints, copies: Ints | None) -> Floats:
    """Undated rows come first, where they are only learned from. Copies stand with the earliest of them."""
    order = _filled(moments(table.having(Role.TIME)[0], table.columns))
    # Twins with an entity, or with outcomes of their own, are cases that come back.
    if copies is not None and not table.only(Role.ENTITY) and share_outcomes(copies[truth >= 0], truth[truth >= 0]):
        rows = np.flatnonzero(copies >= 0)
        np.minimum.at(order, copies[rows], order[rows])
        order[rows] = order[copies[rows]]
    return order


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
    dates = _filled(dates)
    own = dates[rows]
    cases = dates[table.kept] if isinstance(table, PreparedTable) else dates
    return len(rows) / int(((cases >= own.min()) & (cases <= own.max())).sum())


def unscored(table: Table, truth: Ints, units: Ints | None, share: float, keys: Keys | None = None) -> Scored:
    """The table's rows, ready for a model's probabilities. `keys` are their tie keys, where those are known."""
    dates = dates_of(table)
    time = None if dates is None else _filled(dates)
    keys = tie_keys(table) if keys is None else keys
    return Scored(truth, np.empty(0), entities_of(table), time, coverage=share, tie_keys=keys, units=units)


def repeated_rows(table: Table) -> Bools:
    """The rows that equal an earlier one in every column that is in use."""
    columns = [each for each in table.columns if each.role not in (Role.IGNORED, Role.PARTITION)]
    repeated = np.ones(len(table), bool)
    repeated[np.unique(row_digests(columns, len(table)), return_index=True)[1]] = False
    return repeated


def _filled(time: Floats) -> Floats:
    return np.where(np.isnan(time), np.nan_to_num(np.fmin.reduce(time)), time)


def _has_every_class(splitter: Splitter, plan: Plan) -> bool:
    """Whether every class can be learned, compared on and tested, with about as many test rows as were asked for."""
    counts = np.bincount(splitter.truth)

    def has_enough(rows: Ints, truth: Ints, share: float) -> bool:
        needed = np.clip(counts * share // 2, 1, _LEAST_TEST_CASES)
        return bool((np.bincount(truth[rows], minlength=len(counts)) >= needed).all())

    parts = splitter.hold_out(plan.test_size)
    if plan.test_size and not has_enough(parts.held_out, splitter.truth, plan.test_size):
        return False
    if len(parts.held_out) > len(splitter.truth) * max(0.5, 1.25 * plan.test_size):
        return False
    rest = splitter.take(parts.training)
    folds = [rest.hold_out(VALIDATION_SHARE)] if plan.validates_once(len(rest.truth)) else rest.folds()
    judged = [fold.held_out for fold in folds if has_enough(fold.training, rest.truth, 0.2)]
    return bool(judged) and has_enough(np.concatenate(judged), rest.truth, 0.2)


def _sealed_sides(table: PreparedTable, used: Ints) -> tuple[Ints, Ints]:
    development, test = used[~table.test[used]], used[table.test[used]]
    if not len(development) or (table.test.any() and not len(test)):
        raise InputError(
            f"The filters leave no {'test' if len(development) else 'development'} rows, and a filter never moves a "
            "row across the seal. Change the filters or the test size, or split at random."
        )
    return development, test


def _by_partition(column: Column) -> Fold:
    is_test = np.isin(column.values, [code for code, level in enumerate(column.levels) if level.casefold() == "test"])
    if is_test.all() or not is_test.any():
        raise InputError(
            f"{'Every' if is_test.any() else 'No'} row of the partition column “{column.name}” is marked “test”. "
            "Mark the test rows so, and the development rows in any other way."
        )
    return Fold(np.flatnonzero(~is_test), np.flatnonzero(is_test))


def _unsplittable(table: Table, splitter: Splitter) -> str:
    if column := table.only(Role.ENTITY if splitter.time is None else Role.TIME):
        return (
            f"“{column.name}” has too few different values to set a test set aside. "
            f"Use another {column.role} column or none, or change the test size."
        )
    return "The test size leaves one side of the split with no rows. Change it, or set it to 0 for no test set."
