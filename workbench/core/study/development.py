"""The rows that every page, check and model may see. Nothing here can reach a test row's features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Notice, Progress
from workbench.core.evaluation import Scored
from workbench.core.study.checks import check_rows
from workbench.core.study.classes import Target, too_small
from workbench.core.study.copies import copies_among
from workbench.core.study.extremes import extreme_notices
from workbench.core.study.giveaways import screen_features
from workbench.core.study.near_copies import near_copy_notices
from workbench.core.study.plan import Plan
from workbench.core.study.sealing import Sealing, coverage, seal, time_order, units_of, unscored
from workbench.core.study.spare import without_spare
from workbench.core.study.split_notices import split_notices
from workbench.core.study.splits import VALIDATION_SHARE, Fold, Splitter
from workbench.core.table import Column, ColumnType, Role, Table, find_event_time, moments, month_of


@dataclass(frozen=True)
class Split:
    """How the rows were divided. Counts are by class."""

    comparison: Literal["folds", "validation"]
    development: tuple[int, ...]
    test: tuple[int, ...]
    left_out: dict[str, int]  # rows by what they have, such as "no target"
    entity: str | None
    time: str | None
    partition: str | None
    copies: int  # development rows that have a copy
    keeps_history: bool  # by time, an entity's earlier rows are learned from

    @property
    def description(self) -> str:
        ways = [f"by time (“{self.time}”), learning only from the past"] if self.time else []
        if self.keeps_history:
            ways.append(f"which includes the earlier rows of a returning “{self.entity}”")
        elif self.entity:
            ways.append(f"with no “{self.entity}” on two sides")
        way = ", ".join(ways) or "at random, with the classes in proportion"
        if self.copies:
            way += ", and copies of a row stay together"
        if self.partition:
            return f"The test rows are those marked in “{self.partition}”; the others are split {way}."
        return f"Rows are split {way}."


@dataclass(frozen=True, eq=False)
class Development:
    table: Table
    rows: Ints  # where these rows stand in the whole table
    target: Target
    truth: Ints
    features: tuple[str, ...]
    folds: tuple[Fold, ...]
    split: Split
    coverage: float  # of the held-out rows
    notices: tuple[Notice, ...]
    copies: Ints | None  # for each row that has copies, the first of them; otherwise -1
    seed: int
    test_rows: Ints  # where the sealed rows stand in the whole table

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.classes

    @cached_property
    def units(self) -> Ints | None:
        """Codes of the rows that are not independent of each other: an entity's, and copies. -1 stands alone."""
        return units_of(self.table, self.copies)

    @cached_property
    def splitter(self) -> Splitter:
        """Divides these rows, or with `take` some of them, in the way that the folds were made."""
        time = time_order(self.table, self.truth, self.copies) if self.split.time else None
        return Splitter(self.truth, self.units, time, self.seed)

    @property
    def needs_random_split(self) -> bool:
        """Whether the table, read afresh, could be split by a date that this split did not go by."""
        if self.split.time:
            return False
        if time := self.table.only(Role.TIME):
            return time.spec.confirmed or not self.split.partition
        unassigned = [each for each in self.table.columns if not each.spec.confirmed]
        return not self.split.partition and find_event_time(unassigned, None) is not None

    @cached_property
    def feature_table(self) -> Table:
        return Table(tuple(self.table[name] for name in self.features))

    def sample(self, size: int) -> Ints:
        """At most so many rows, the same each time, with some of every class."""
        order = np.random.default_rng(0).permutation(len(self))
        firsts = order[np.unique(self.truth[order], return_index=True)[1]]
        return np.union1d(order[:size], firsts)

    @cached_property
    def held_out(self) -> Ints:
        """The rows that models are compared on, fold after fold: the order of every Result's rows."""
        return np.concatenate([fold.held_out for fold in self.folds])

    @cached_property
    def judged(self) -> Table:
        return self.table.take(self.held_out)

    @cached_property
    def _outcomes(self) -> Scored:
        units = None if self.copies is None or self.units is None else self.units[self.held_out]
        return unscored(self.judged, self.truth[self.held_out], units, self.coverage)

    def scored(self, probabilities: Floats, is_probability: bool = True) -> Scored:
        """The held-out rows with these probabilities."""
        return replace(self._outcomes, probabilities=probabilities, is_probability=is_probability)


def develop(table: Table, plan: Plan, progress: Progress | None = None) -> Development:
    """Seal the test set, then fold and check what remains."""
    progress = progress or Progress()
    sealing = seal(table, plan)
    progress.check()
    rows, target = sealing.development, sealing.target
    seen, splitter = table.take(rows), sealing.splitter.take(rows)
    single = plan.validates_once(len(rows))
    split = _summary(table, sealing, "validation" if single else "folds")
    folds = _sound([splitter.hold_out(VALIDATION_SHARE)] if single else splitter.folds(), splitter, target, split)
    features, screened = screen_features(seen, _candidates(seen, split), splitter, progress)
    checked = check_rows(seen, features, target, splitter.truth, bool(plan.test_size and not split.partition), progress)
    share = coverage(table, rows[np.concatenate([fold.held_out for fold in folds])])
    notices: tuple[Notice, ...] = (
        *split_notices(table, plan, sealing),
        *screened,
        *near_copy_notices([seen[name] for name in features], splitter.truth, splitter.entities, progress),
        *checked,
        *extreme_notices(seen, rows, features),
    )
    features, spared = without_spare(features, plan.spare)
    notices += spared
    copies = copies_among(sealing.copies, rows)
    return Development(
        seen, rows, target, splitter.truth, features, folds, split, share, notices, copies, splitter.seed, sealing.test
    )


def _candidates(table: Table, split: Split) -> list[Column]:
    """The features. A date that was made the time by default still gives its weekday and month."""
    features, time = list(table.having(Role.FEATURE)), table.only(Role.TIME)
    if time is None:
        return features
    if not time.spec.confirmed and (time.type is ColumnType.DATE or not split.time):
        return [each for each in table.columns if each is time or each in features]
    month = month_of(time, table.columns)
    if split.time and month and not month.spec.confirmed and np.ptp(moments(time, table.columns)[~time.missing]) < 18:
        return [each for each in features if each is not month]  # in a single year, it only stands for the time
    return features


def _summary(table: Table, sealing: Sealing, comparison: Literal["folds", "validation"]) -> Split:
    development, test = (
        tuple(np.bincount(sealing.splitter.truth[rows], minlength=len(sealing.target.classes)).tolist())
        for rows in (sealing.development, sealing.test)
    )
    entity, time, partition = (
        column.name if (column := table.only(role)) else None for role in (Role.ENTITY, Role.TIME, Role.PARTITION)
    )
    time = None if sealing.splitter.time is None else time
    copies = 0 if sealing.copies is None else int((sealing.copies[sealing.development] >= 0).sum())
    return Split(
        comparison, development, test, sealing.left_out, entity, time, partition, copies, bool(entity and time)
    )


def _sound(folds: list[Fold], splitter: Splitter, target: Target, split: Split) -> tuple[Fold, ...]:
    """The folds that can learn every class. Together they must also judge every class."""

    def absent(rows: Ints) -> list[int]:
        return np.flatnonzero(np.bincount(splitter.truth[rows], minlength=len(target.classes)) == 0).tolist()

    filled = [fold for fold in folds if len(fold.held_out) and len(fold.training)]
    if not filled:
        raise InputError(
            f"“{split.time or split.entity}” has too few different values to compare models on unseen rows. "
            f"Use another {'time' if split.time else 'entity'} column, or none."
        )
    sound = [fold for fold in filled if not absent(fold.training)]
    lacking = absent(np.concatenate([fold.held_out for fold in sound])) if sound else absent(filled[-1].training)
    if lacking:
        names = ", ".join(f"“{target.classes[k]}”" for k in lacking)
        by = " and ".join(f"“{name}”" for name in (split.partition, split.time, split.entity) if name)
        why = f"split {f'by {by}' if by else 'at random'}, {names} cannot be both learned and judged"
        raise too_small(target, lacking, list(split.development), why)
    return tuple(sound)
