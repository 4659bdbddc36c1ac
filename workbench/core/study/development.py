"""The rows that every page, check and model may see. Nothing here can reach a test row's features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from workbench.core import formats
from workbench.core.arrays import Floats, Ints
from workbench.core.data.table import Role, Table
from workbench.core.errors import InputError
from workbench.core.evaluation.scored import Scored
from workbench.core.notices import Notice
from workbench.core.progress import Progress
from workbench.core.study.checks import check_rows
from workbench.core.study.classes import Target, too_small
from workbench.core.study.giveaways import screen_features
from workbench.core.study.plan import Plan
from workbench.core.study.sealing import Sealing, coverage, dates_of, entities_of, seal
from workbench.core.study.splits import VALIDATION_SHARE, Fold, Splitter

_MAX_FOLDED_ROWS = 200_000  # beyond these, one validation split judges as finely as anyone needs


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

    @property
    def description(self) -> str:
        ways = [f"by time (“{self.time}”), learning only from the past"] * bool(self.time)
        ways += [f"with no “{self.entity}” on two sides"] * bool(self.entity)
        way = ", ".join(ways) or "at random, with the classes in proportion"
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
    notices: tuple[Notice, ...] = ()
    copies: Ints | None = None  # the rows that share an entity or are copies share a code; none without copies
    seed: int = 0

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.classes

    @property
    def units(self) -> Ints | None:
        """Codes of the rows that are not independent of each other: an entity's, and copies. -1 stands alone."""
        return entities_of(self.table) if self.copies is None else self.copies

    @cached_property
    def splitter(self) -> Splitter:
        """Divides these rows, or with `take` some of them, in the way that the folds were made."""
        time = self.table[self.split.time].values if self.split.time else None
        return Splitter(self.truth, self.units, time, self.seed)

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
        marks = self.truth, entities_of(self.table), dates_of(self.table)
        truth, entities, dates = (None if each is None else each[self.held_out] for each in marks)
        return Scored(np.asarray(truth), np.empty(0), entities, dates, coverage=self.coverage)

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
    single = plan.comparison == "validation" or (
        plan.comparison == "auto" and not plan.exact and len(rows) > _MAX_FOLDED_ROWS
    )
    split = _summary(table, sealing, "validation" if single else "folds")
    folds = _sound([splitter.hold_out(VALIDATION_SHARE)] if single else splitter.folds(), splitter, target, split)
    features, screened = screen_features(seen, splitter, progress)
    checked = check_rows(seen, features, target, splitter.truth, bool(plan.test_size and not split.partition), progress)
    share = coverage(table, rows[np.concatenate([fold.held_out for fold in folds])])
    notices = (*_split_notices(sealing, split), *screened, *checked)
    return Development(seen, rows, target, splitter.truth, features, folds, split, share, notices, None, splitter.seed)


def _summary(table: Table, sealing: Sealing, comparison: Literal["folds", "validation"]) -> Split:
    development, test = (
        tuple(np.bincount(sealing.splitter.truth[rows], minlength=len(sealing.target.classes)).tolist())
        for rows in (sealing.development, sealing.test)
    )
    entity, time, partition = (
        column.name if (column := table.only(role)) else None for role in (Role.ENTITY, Role.TIME, Role.PARTITION)
    )
    return Split(comparison, development, test, sealing.left_out, entity, time, partition)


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


def _split_notices(sealing: Sealing, split: Split) -> list[Notice]:
    notices = [
        Notice("rows_left_out", f"Left out: {formats.counted(count, 'row')} with {reason}.")
        for reason, count in split.left_out.items()
    ]
    if split.partition and (entities := sealing.splitter.entities) is not None:
        both = np.intersect1d(entities[sealing.development], entities[sealing.test])
        if shared := int((both >= 0).sum()):
            message = (
                f"“{split.partition}” puts {formats.counted(shared, 'value')} of “{split.entity}” in both the "
                "development and the test rows, so the final test will flatter the model on new ones."
            )
            notices.append(Notice("entity_on_both_sides", message, split.partition, "warning"))
    return notices
