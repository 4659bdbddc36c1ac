"""A source with its recipe. The seal is decided on the source, so no edit to the steps moves a row across it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.reading import require_settled
from workbench.core.recipe.labels import renaming
from workbench.core.recipe.lineage import Lineage
from workbench.core.recipe.preparing import SPLITTING_ROLES, Prepared, Seal, draft, prepare, require_sound
from workbench.core.recipe.steps import Recipe
from workbench.core.study.classes import define_target
from workbench.core.study.fingerprint import fingerprint
from workbench.core.study.plan import Plan
from workbench.core.study.prepared_table import PreparedTable, table_fields
from workbench.core.study.relabelling import in_source_terms, labelled_plan
from workbench.core.study.sealing import divide, repeated_rows
from workbench.core.table import Role, Table


@dataclass(frozen=True, eq=False)
class Preparation:
    source: Table
    recipe: Recipe = field(default_factory=Recipe)
    lookups: Mapping[str, Table] = field(default_factory=dict)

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

    def stages(self, plan: Plan, progress: Progress | None = None) -> list[Prepared]:
        """The table before each step and after the last. A step that fails is reported and passed over."""
        seal = self.seal(plan) if self.lineage.holder(Role.TARGET) else None
        return draft(self.source, self.recipe, self.lookups, seal, progress)

    def table(self, plan: Plan, progress: Progress | None = None, prepared: Prepared | None = None) -> Table:
        """What models are trained from. `prepared` is the last of the stages, if they are at hand."""
        if self.is_plain:
            return self.source
        prepared = prepared or self.stages(plan, progress)[-1]
        require_sound(prepared)
        column = prepared.table.only(Role.TARGET)
        if column is None or prepared.seal is None:
            return prepared.table
        own = self.source.only(Role.TARGET) if self.renamed else None
        target = define_target(column.take(np.flatnonzero(prepared.kept)), labelled_plan(plan, self.renamed, own))
        return PreparedTable(
            **table_fields(prepared.table),
            target=target,
            kept=prepared.kept,
            repeated=repeated_rows(self._keyed) if plan.drop_duplicates else np.zeros(len(self.source), bool),
            test=prepared.seal.test,
            by_time=prepared.seal.by_time,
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
