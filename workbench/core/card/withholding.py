"""A project as outsiders may see it: with no class, score or spelling that only a few people hold."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.base import Floats
from workbench.core.card.recipe import without_rare_values
from workbench.core.decision import EVEN_ODDS, Policy, Rule, is_from_earlier_run
from workbench.core.evaluation import Scored
from workbench.core.models import CATALOGUE, Value
from workbench.core.project import Project
from workbench.core.reading import is_mark
from workbench.core.recipe import Recipe
from workbench.core.study import Preparation, Result, entities_of
from workbench.core.subgroups import LEAST_NAMED, Holdings, holders, rare_levels, round_between
from workbench.core.table import ColumnSpec, Role, Table, cells_of, level_key

WITHHELD = "WITHHELD"  # in a command, where a rare value stood
_RARE_CLASS, _RARE_VALUE = "rare class", "a rare value"
_USUAL_CODE = re.compile(r"-?(9*[6-9]|7+|8+)([.,](9+|0+|25))?|-\d|0")


@dataclass(frozen=True, eq=False)
class Rarities:
    """Tells what too few of a project's rows hold."""

    project: Project

    @cached_property
    def table(self) -> Table:
        """Every row, unless the columns have changed since training."""
        study, preparation = self.project.trained_study, self.project.preparation
        return preparation.table(study.plan) if study.source == preparation.fingerprint else study.development.table

    def source_spec(self, spec: ColumnSpec, source: Table, stand_in: str = "") -> ColumnSpec:
        """Of a column before the recipe, which may give it other levels."""
        column = source[spec.name]
        is_question = spec.role is Role.TARGET and len(spec.levels) == 2
        rare = rare_levels(column, LEAST_NAMED, entities_of(source)) if spec.levels and not is_question else set()
        return self._named(spec, set(spec.levels) - rare, stand_in)

    def common_levels(self, name: str) -> set[str]:
        column = self.table[name]
        if not column.type.has_levels:
            return set()
        return set(column.levels) - rare_levels(column, LEAST_NAMED, entities_of(self.table))

    def holdings(self, name: str) -> Holdings:
        return Holdings.of(self.table[name].values, entities_of(self.table))

    def may_name_mark(self, mark: str) -> bool:
        """A usual way to write "no value" says nothing of anyone. Any other must be common in some column."""
        return is_mark(mark) or bool(_USUAL_CODE.fullmatch(mark.strip())) or level_key(mark) in self._common_marks

    @cached_property
    def _common_marks(self) -> set[str]:
        table, common = self.project.source, set()
        for column in table.columns:
            if (marks := set(map(level_key, column.spec.missing_marks))) and column.missing.any():
                rows, entities = np.flatnonzero(column.missing), entities_of(table)
                texts, codes = np.unique(cells_of(column).strings(rows), return_inverse=True)
                sizes = holders(codes, None if entities is None else entities[rows])
                common |= marks & set(map(level_key, texts[sizes >= LEAST_NAMED].tolist()))
        return common

    def named_values(self) -> set[str]:
        """Of the target. The two sides of a yes-or-no question are named, however rare one is."""
        target = self.project.trained_study.development.target
        sides = [members[0] for members in target.members if target.positive and len(members) == 1]
        return self.common_levels(target.column).union(sides)

    def spec(self, spec: ColumnSpec, stand_in: str = "") -> ColumnSpec:
        """Rare levels are left out. So are rare marks and spellings, unless there is a stand-in for them."""
        is_target = spec.name == self.project.trained_study.development.target.column
        named = self.named_values() if is_target else self.common_levels(spec.name) if spec.levels else set()
        return self._named(spec, named, stand_in)

    def _named(self, spec: ColumnSpec, named: set[str], stand_in: str) -> ColumnSpec:
        return replace(
            spec,
            reason="",
            levels=only(spec.levels, named.__contains__),
            kept_apart=only(spec.kept_apart, named.__contains__, stand_in),
            missing_marks=only(spec.missing_marks, self.may_name_mark, stand_in),
        )


def only(texts: Collection[str], may_name: Callable[[str], bool], stand_in: str = "") -> tuple[str, ...]:
    return tuple(text if may_name(text) else stand_in for text in texts if stand_in or may_name(text))


def withheld(project: Project) -> Project:
    """With the same counts and ranks. Rare classes are renamed, and rare existing scores rounded."""
    project = _without_rare_classes(_without_earlier_rules(project))
    for result in project.trained_study.candidates:
        if result.existing:
            project = _without_rare_scores(project, result)
    return project


def public_recipe(project: Project) -> Recipe:
    """The steps that the models were trained with."""
    preparation = project.runs[-1].preparation
    return without_rare_values(preparation.stages(project.trained_study.plan), WITHHELD) if preparation else Recipe()


def for_command(project: Project) -> Project:
    """Fit only to be written as a command, in which a stand-in takes the place of each rare value."""
    rarities, study = Rarities(project), project.trained_study
    development, named = study.development, rarities.named_values()
    table, keys = development.table, set(map(level_key, named))
    preparation = project.runs[-1].preparation
    if preparation and (own := preparation.source.only(Role.TARGET)):
        keys |= set(map(level_key, rarities.source_spec(own.spec, preparation.source).levels))

    def values(typed: tuple[str, ...]) -> tuple[str, ...]:
        return only(
            typed, lambda value: level_key(value) in keys or level_key(value).removesuffix(".0") in keys, WITHHELD
        )

    if reading := table.reading:
        asked = replace(
            reading.asked, missing_marks=only(reading.asked.missing_marks, rarities.may_name_mark, WITHHELD)
        )
        proposed = tuple(
            replace(spec, missing_marks=only(spec.missing_marks, rarities.may_name_mark, WITHHELD))
            for spec in reading.proposed
        )
        columns = tuple(replace(column, spec=rarities.spec(column.spec, WITHHELD)) for column in table.columns)
        table = replace(table, columns=columns, reading=replace(reading, asked=asked, proposed=proposed))
    if preparation:
        source = preparation.source
        columns = tuple(replace(c, spec=rarities.source_spec(c.spec, source, WITHHELD)) for c in source.columns)
        source = replace(source, columns=columns, reading=table.reading)
        project = project.with_run(preparation=Preparation(source, public_recipe(project), preparation.lookups))
    target = replace(development.target, members=tuple(map(values, development.target.members)))
    merged, dropped = tuple(map(values, study.plan.merged_classes)), values(study.plan.dropped_classes)
    plan = replace(study.plan, positive=values(study.plan.positive), merged_classes=merged, dropped_classes=dropped)
    if target != development.target:
        plan = replace(plan, settings={name: _unnamed(given) for name, given in plan.settings.items()})
    return project.with_run(
        study=replace(study, plan=plan, development=replace(development, table=table, target=target))
    )


def command_note(command: list[str]) -> str:
    used = [f"“{each}”" for each in (WITHHELD, _RARE_CLASS, _RARE_VALUE) if any(each in word for word in command)]
    return (
        f"First put back the rare values in place of {' and '.join(used)}. The full project has them." if used else ""
    )


def _unnamed(settings: dict[str, Value]) -> dict[str, Value]:
    """Without those that give a number for each class by name, as priors do."""
    return {key: WITHHELD if ":" in str(value) else value for key, value in settings.items()}


def _without_earlier_rules(project: Project) -> Project:
    """A scenario keeps its rule in words. Of an earlier run's score, it cannot be told whether they are rare."""
    scenarios = tuple(
        replace(each, pinned=replace(each.pinned, terms="Its rule is in the full project."))
        if each.pinned and each.model not in CATALOGUE and is_from_earlier_run(each, project.series)
        else each
        for each in project.scenarios
    )
    return project if scenarios == project.scenarios else replace(project, scenarios=scenarios)


def _without_rare_classes(project: Project) -> Project:
    study = project.trained_study
    target, named = study.development.target, Rarities(project).named_values()
    classes = list(target.classes)
    for place, members in enumerate(target.members):
        if not named.issuperset(members):
            shown = only(members, named.__contains__)
            classes[place] = " or ".join([*shown, _RARE_VALUE]) if shown else f"{_RARE_CLASS} {place + 1}"
    if target.positive and target.classes[0] == f"not {target.positive}":
        classes[0] = f"not {classes[1]}"
    renamed = {old: new for old, new in zip(target.classes, classes, strict=True) if old != new}
    if not renamed:
        return project

    def reworded(text: str) -> str:
        return re.sub("“([^”]*)”", lambda found: f"“{renamed.get(found[1], found[1])}”", text)

    notices = tuple(replace(each, message=reworded(each.message)) for each in study.development.notices)
    development = replace(study.development, target=replace(target, classes=tuple(classes)), notices=notices)
    results = tuple(
        replace(
            each,
            settings=_unnamed(each.settings),
            predictor=each.predictor and each.predictor.with_classes(tuple(classes)),
        )
        for each in study.results
    )
    failures = {name: reworded(why) for name, why in study.failures.items()}
    scenarios = tuple(
        replace(each, pinned=each.pinned and replace(each.pinned, terms=reworded(each.pinned.terms)))
        for each in project.scenarios
    )
    study = replace(study, development=development, results=results, failures=failures)
    return replace(project.with_run(study=study), scenarios=scenarios)


def _without_rare_scores(project: Project, result: Result) -> Project:
    study, final, existing = project.trained_study, project.final, result.existing
    assert existing
    rounding = _Rounding.of(project, result)
    own = replace(result, scored=rounding.scored(result.scored))
    own = replace(own, existing=replace(existing, lowest=rounding.threshold(existing.lowest)))
    if final and final.model == result.name:
        final = replace(final, scored=rounding.scored(final.scored), rule=rounding.rule(final.rule))
    scenarios = tuple(
        replace(each, policy=rounding.policy(each.policy), pinned=None)  # so that its rule is worded afresh
        if (each.model or project.model) == result.name and not is_from_earlier_run(each, project.series)
        else each
        for each in project.scenarios
    )
    looks = tuple(
        replace(each, threshold=rounding.threshold(each.threshold))
        if each.model == result.name and each.threshold is not None
        else each
        for each in project.looks
    )
    study = replace(study, results=tuple(own if each is result else each for each in study.results))
    policy = rounding.policy(project.policy) if project.model == result.name else project.policy
    return replace(project.with_run(study=study, final=final), policy=policy, scenarios=scenarios, looks=looks)


@dataclass(frozen=True, eq=False)
class _Rounding:
    """Moves each rare score down to a round number, past no other score and no threshold: no decision changes."""

    held: Holdings
    steps: Floats  # every score and threshold in order, and one more at each end
    is_probability: bool

    @classmethod
    def of(cls, project: Project, result: Result) -> _Rounding:
        assert result.existing
        tables = [Rarities(project).table]
        if project.final and tables[0] is project.trained_study.development.table:
            tables.append(project.final.table)
        scores = np.concatenate([table[result.existing.column].values for table in tables])
        entities = [each for table in tables if (each := entities_of(table)) is not None]
        held = Holdings.of(scores, np.concatenate(entities) if entities else None)
        policies = [project.policy, *(each.policy for each in project.scenarios)]
        given = [each.threshold for each in policies] + [each.threshold for each in project.looks]
        fixed = [EVEN_ODDS, *(each for each in given if each is not None)]
        fixed += [each.costs.threshold for each in policies if each.costs]
        if project.model == result.name and project.decision.rule.model_threshold is not None:
            fixed.append(project.decision.rule.model_threshold)
        reach = float(np.ptp(held.values)) / 10 or 1.0
        steps = np.unique([*fixed, held.values[0] - reach, held.values[-1] + reach])
        return cls(held, np.union1d(held.values, steps), result.existing.is_probability)

    def scores(self, scores: Floats) -> Floats:
        below = self.steps[np.maximum(np.searchsorted(self.steps, scores) - 1, 0)]
        if self.is_probability:  # a short way, so that its calibration reads the same
            below = np.maximum(below, np.maximum(scores - 0.002, 0))
        return np.where(self.held.is_rare(scores) & (below < scores), round_between(below, scores), scores)

    def threshold(self, value: float) -> float:
        if self.held.is_rare(value) and value not in self.held.values:  # a hair beside a score
            above = self.steps[np.searchsorted(self.steps, value, "right")]
            if self.held.is_rare(above) and math.isclose(above, value, rel_tol=1e-12):
                return self.threshold(float(above))
            return float(round_between(value, self.scores(above)))
        return float(self.scores(np.array([value]))[0])

    def scored(self, rows: Scored) -> Scored:
        score = self.scores(rows.score)
        return replace(rows, probabilities=np.column_stack([1 - score, score]))

    def policy(self, policy: Policy) -> Policy:
        return policy if policy.threshold is None else replace(policy, threshold=self.threshold(policy.threshold))

    def rule(self, rule: Rule) -> Rule:
        policy, own = self.policy(rule.policy), rule.model_threshold
        if own is None or not self.held.is_rare(own):
            return replace(rule, policy=policy)
        return replace(rule, policy=policy, threshold=rule.restated(self.threshold(own)))
