"""A source with its recipe. The seal is decided on the source, so no edit to the steps moves a row across it."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from threading import RLock
from typing import Any

import numpy as np

from workbench.core.base import InputError, Progress
from workbench.core.reading import require_settled
from workbench.core.recipe import (
    SPLITTING_ROLES,
    Lineage,
    Prepared,
    Recipe,
    Seal,
    draft,
    explained,
    made_by,
    prepare,
    renaming,
    require_sound,
)
from workbench.core.study.classes import Target, define_target
from workbench.core.study.fingerprints import fingerprint
from workbench.core.study.plan import Plan
from workbench.core.study.prepared_table import PreparedTable, table_fields
from workbench.core.study.relabelling import in_source_terms, labelled_plan
from workbench.core.study.sealing import divide, repeated_rows
from workbench.core.table import Role, Table


class Recent:
    """The last tables that were prepared. Edits hand it on, so that the steps of undo do not each hold a table."""

    def __init__(self) -> None:
        self._lock, self._results = RLock(), deque[tuple[object, Any]](maxlen=4)

    def get[T](self, key: object, work: Callable[[], T]) -> T:
        with self._lock:
            for known, result in self._results:
                if known == key:
                    return result
            self._results.append((key, result := work()))
            return result


@dataclass(frozen=True, eq=False)
class Preparation:
    source: Table
    recipe: Recipe = field(default_factory=Recipe)
    lookups: Mapping[str, Table] = field(default_factory=dict)
    recent: Recent = field(default_factory=Recent, repr=False, compare=False)

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.recipe, self.source.schema)

    @property
    def is_plain(self) -> bool:
        """Whether the source is used as it is."""
        return not self.lineage.links and not self.recipe.roles

    @cached_property
    def fingerprint(self) -> str:
        """The prepared table's, without making it."""
        if self.is_plain:
            return fingerprint(self.source)
        steps = [link.step for link in self.lineage.links]
        tables = [self.source, *(self.lookups[name] for name in self.recipe.tables if name in self.lookups)]
        roles = sorted((name, str(role)) for name, role in self.recipe.roles.items())
        told = [[vars(step) for step in steps], roles, float(self.recipe.outcome_delay), *map(fingerprint, tables)]
        return sha256(repr(told).encode()).hexdigest()

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The name that each level of the source's target ends up with."""
        name = self.lineage.holder(Role.TARGET)
        if name is None or name not in self.source:
            return {}
        return renaming(self.source[name].levels, self.lineage.labels_of(name))

    @property
    def names(self) -> list[str]:
        """Of the prepared table's columns."""
        made = (name for link in self.lineage.links for name in made_by(link.step))
        return [*(column.name for column in self.source.columns), *made]

    def stages(self, plan: Plan, progress: Progress | None = None) -> list[Prepared]:
        """The table before each step and after the last. A step that fails is reported and passed over."""

        def work() -> list[Prepared]:
            seal = None
            with suppress(InputError):  # there is then no test set, and `table` says why
                seal = self.seal(plan) if self.lineage.holder(Role.TARGET) else None
            return draft(self.source, self.recipe, self.lookups, seal, progress)

        return self.recent.get((self, plan.for_splitting, "stages"), work)

    def table(self, plan: Plan, progress: Progress | None = None) -> Table:
        """What models are trained from."""
        if self.is_plain:
            return self.source
        return self.recent.get((self, plan.for_splitting), lambda: self._table(plan, progress))

    def positive(self, plan: Plan) -> tuple[str, ...]:
        """The prepared target's values that are the positive class, if that can be told yet."""
        with suppress(InputError):
            target = self._target(self.stages(plan)[-1], plan)
            return target.members[1] if target.positive else ()
        return ()

    def require_suited(self, made: Sequence[str]) -> None:
        """Refuses a role that one of these columns cannot have."""
        if all(self.recipe.roles[name] in (Role.FEATURE, Role.IGNORED) for name in made):
            return
        steps = self.lineage.needed_for(made, with_filters=False)[0]
        for report in draft(self.source, steps, self.lookups)[-1].reports:
            if report.problem:
                raise InputError(explained(report))

    def _target(self, prepared: Prepared, plan: Plan) -> Target:
        column, own = prepared.table.having(Role.TARGET)[0], self.source.only(Role.TARGET)
        return define_target(column.take(np.flatnonzero(prepared.kept)), labelled_plan(plan, self.renamed, own))

    def _table(self, plan: Plan, progress: Progress | None) -> Table:
        prepared = self.stages(plan, progress)[-1]
        require_sound(prepared)
        if not prepared.table.only(Role.TARGET):
            return prepared.table
        seal, target = prepared.seal or self.seal(plan), self._target(prepared, plan)
        return PreparedTable(
            **table_fields(prepared.table),
            target=target,
            kept=prepared.kept,
            repeated=repeated_rows(self._keyed) if plan.drop_duplicates else np.zeros(len(self.source), bool),
            test=seal.test,
            by_time=seal.by_time,
            fingerprint=self.fingerprint,
        )

    def seal(self, plan: Plan) -> Seal:
        """In proportion to the source's own classes. A target that a step makes can change, so it has no say."""
        table, truth = self._keyed, np.zeros(len(self.source), int)
        for each in (table, *(self.lookups[name] for name in self.recipe.tables if name in self.lookups)):
            require_settled(each)
        if column := table.only(Role.TARGET):
            truth = np.where(column.missing, -1, 0)
            with suppress(InputError):  # as with classes that are too small until the recipe merges them
                truth = define_target(column, in_source_terms(plan, self.renamed)).truth(column)
        division, test = divide(table, plan, truth), np.zeros(len(table), bool)
        test[division.test] = True
        return Seal(test, division.splitter.time is not None)

    @cached_property
    def splitting_steps(self) -> Recipe:
        """Those that make the entity, the time or the partition, and so are settings of the split."""
        made = [name for name, role in self.recipe.roles.items() if role in SPLITTING_ROLES]
        return self.lineage.needed_for(made, with_filters=False)[0]

    @cached_property
    def _keyed(self) -> Table:
        """The source, with any made column that the split goes by."""
        steps = self.splitting_steps
        if not steps.roles:
            return self.source
        made = prepare(self.source, steps, self.lookups).table
        own = [each for each in self.source.columns if each.role not in steps.roles.values()]
        keys = [made[name] for name, role in steps.roles.items() if role in SPLITTING_ROLES]
        return replace(self.source, columns=(*own, *keys))
