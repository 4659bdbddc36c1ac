"""Which columns each step reads and makes, and so what the outcome is made of and what a model needs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.core.recipe.formula.names import find_name
from workbench.core.recipe.formula.parsing import parse
from workbench.core.recipe.formula.tree import FormulaError, history_in, names_in
from workbench.core.recipe.steps import AddColumn, KeepRows, LabelLevels, LookUp, Recipe, Step, made_by
from workbench.core.table import ColumnSpec, Role, subject_of


@dataclass(frozen=True)
class Link:
    step: Step
    reads: frozenset[str] = frozenset()  # in the row itself
    recalls: frozenset[str] = frozenset()  # in earlier rows, with the entity and the time

    @property
    def changes(self) -> frozenset[str]:
        return self.reads if isinstance(self.step, LabelLevels) else frozenset(made_by(self.step))


@dataclass(frozen=True, eq=False)
class Lineage:
    recipe: Recipe
    source: Sequence[ColumnSpec]

    def holder(self, role: Role) -> str | None:
        """The column with a role that one at most can hold. A step's column comes before the source's."""
        made = (name for name, given in self.recipe.roles.items() if given is role)
        return next(made, None) or next((spec.name for spec in self.source if spec.role is role), None)

    @cached_property
    def history_keys(self) -> frozenset[str]:
        """The entity and the time, which may be a year with its month beside it."""
        keys = set(filter(None, map(self.holder, (Role.ENTITY, Role.TIME))))
        if (subject := subject_of(self.holder(Role.TIME) or "", "year")) is not None:
            keys |= {spec.name for spec in self.source if subject_of(spec.name, "month") == subject}
        return frozenset(keys)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Of the steps that are switched on."""
        names, links = [spec.name for spec in self.source], []
        for step in self.recipe.steps:
            if step.enabled:
                links.append(self._link(step, names))
                names += made_by(step)
        return tuple(links)

    def _link(self, step: Step, names: list[str]) -> Link:
        def found(typed: Iterable[str]) -> frozenset[str]:
            return frozenset(find_name(each, names) or each for each in typed)

        if isinstance(step, LabelLevels):
            return Link(step, found([step.column]))
        if isinstance(step, LookUp):
            return Link(step, found(key for key, _ in step.keys))
        with suppress(FormulaError):  # which is reported when the step is carried out
            tree = parse(step.formula)
            calls = history_in(tree)
            recalls = found(name.column for call in calls for name in names_in(call))
            reads = found(name.column for name in names_in(tree, into_history=False))
            return Link(step, reads, recalls | self.history_keys if calls else recalls)
        return Link(step)

    @cached_property
    def outcomes(self) -> frozenset[str]:
        """The target, and what it is worked out from, except what the analyst says is known beforehand."""
        known = {spec.name for spec in self.source if spec.confirmed and spec.role in (Role.FEATURE, Role.SCORE)}
        known |= {name for name, role in self.recipe.roles.items() if role in (Role.FEATURE, Role.SCORE)}
        found = set(filter(None, [self.holder(Role.TARGET)]))
        for link in reversed(self.links):
            if isinstance(link.step, AddColumn) and link.step.name in found:
                found |= link.reads - known - self.history_keys
        return frozenset(found)

    def labels_of(self, column: str) -> list[LabelLevels]:
        return [link.step for link in self.links if isinstance(link.step, LabelLevels) and column in link.reads]

    @property
    def has_history(self) -> bool:
        return any(link.recalls for link in self.links)

    def needed_for(self, columns: Iterable[str], with_filters: bool = True) -> tuple[Recipe, frozenset[str]]:
        """The steps that these columns depend on, and every column that is read on the way."""
        needed, steps = set(columns), list[Step]()
        for link in reversed(self.links):
            step = link.step
            if link.changes & needed or (with_filters and isinstance(step, KeepRows)):
                if isinstance(step, LookUp):
                    step = replace(step, columns=tuple(pair for pair in step.columns if pair[1] in needed))
                steps.append(step)
                needed |= link.reads | link.recalls
        roles = {name: role for name, role in self.recipe.roles.items() if name in needed}
        return replace(self.recipe, steps=tuple(reversed(steps)), roles=roles), frozenset(needed)

    def history_columns(self) -> frozenset[str]:
        """What earlier rows must hold: all that history reads, and all that decides whether such a row is kept."""
        last = max((place for place, link in enumerate(self.links) if link.recalls), default=-1)
        links = self.links[: last + 1]
        wanted = [link.recalls | link.reads if isinstance(link.step, KeepRows) else link.recalls for link in links]
        return self.needed_for(frozenset().union(*wanted), with_filters=False)[1]
