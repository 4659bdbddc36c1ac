"""The source, the choices, the runs and the looks at the test set, as one immutable value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from workbench.core.base import InputError, Notice, Progress
from workbench.core.decision import EVEN_ODDS, Decision, Policy, Scenario, decide, terms_of, with_capacity
from workbench.core.evaluation import Scored, Series
from workbench.core.project.ledger import Ledger, now
from workbench.core.project.looks import Look, settings_digest, uncounted
from workbench.core.project.recalibration import Recalibration
from workbench.core.project.recording import kept, refreshed, seal_warning
from workbench.core.project.run import Run
from workbench.core.reading import SINGLE_ROLES, set_role, without_role
from workbench.core.recipe import SPLITTING_ROLES, Recipe
from workbench.core.study import (
    BASELINE,
    Cohort,
    Development,
    FinalTest,
    Plan,
    Preparation,
    Recent,
    Result,
    Study,
    cohort_notices,
    develop,
    final_test,
    find_cohorts,
    in_source_terms,
    near_perfect_notices,
    train,
    training,
)
from workbench.core.table import Role, Table


@dataclass(frozen=True)
class Event:
    when: str  # ISO 8601, in UTC
    what: str  # it may quote a level or a mark, so the log never leaves a full project


@dataclass(frozen=True, eq=False)
class Project:
    source: Table  # where types and roles are edited
    plan: Plan = field(default_factory=Plan)
    runs: tuple[Run, ...] = ()  # the one whose models are at hand; the ledger has them all
    chosen: str | None = None  # overrides the leader
    policy: Policy = field(default_factory=Policy)
    scenarios: tuple[Scenario, ...] = ()
    subgroups: tuple[tuple[str, ...], ...] = ()  # each is one column, or two that are crossed
    card_text: dict[str, str] = field(default_factory=dict)
    looks: tuple[Look, ...] = ()
    log: tuple[Event, ...] = ()
    recipe: Recipe = field(default_factory=Recipe)
    lookups: Mapping[str, Table] = field(default_factory=dict)  # the tables that its steps name
    ledger: Ledger[Project] = field(default_factory=Ledger)
    _preparation: Preparation | None = field(default=None, repr=False)  # handed on, with what it has worked out

    def __post_init__(self) -> None:
        old, parts = self._preparation, (self.source, self.recipe, self.lookups)
        if old is None or (old.source, old.recipe, old.lookups) != parts:
            object.__setattr__(self, "_preparation", Preparation(*parts, old.recent if old else Recent()))

    def __repr__(self) -> str:
        return f"<Project: {self.source.name}, {len(self.source):,} rows, {self.model or 'not trained'}>"

    @property
    def preparation(self) -> Preparation:
        assert self._preparation
        return self._preparation

    @property
    def table(self) -> Table:
        """What is split and learned from. With a recipe, it is slow to make at first, and a faulty step is raised."""
        return self.preparation.table(self.plan)

    def holder(self, role: Role) -> str | None:
        """The column that is the target, the entity, the time or the partition."""
        return self.preparation.lineage.holder(role)

    @property
    def run(self) -> Run | None:
        return self.runs[-1] if self.runs else None

    @property
    def study(self) -> Study | None:
        return self.run.study if self.run else None

    @property
    def final(self) -> FinalTest | None:
        return self.run.final if self.run else None

    @property
    def current_ledger(self) -> Ledger[Project]:
        """With the current run as it now stands."""
        if self.run is None or self.model is None or self.run.study.pending:
            return self.ledger
        return refreshed(self.ledger, self.run, self.preparation, self.model, self.policy)

    @property
    def split_warning(self) -> str:
        """Empty while every run has had the same test set."""
        return seal_warning(self.ledger, self.study, self.source) if self.study else ""

    @property
    def recalibration(self) -> Recalibration | None:
        """Of the chosen model."""
        again = self.run.recalibration if self.run else None
        return again if again and again.model == self.model else None

    @property
    def model(self) -> str | None:
        """The chosen model, or else the leader."""
        if self.study is None:
            return None
        return self.chosen if self.chosen in self.study else self.study.leader

    @property
    def trained_study(self) -> Study:
        if self.study is None or self.model is None:
            raise InputError("No model has been trained yet. Train the models first.")
        return self.study

    @property
    def result(self) -> Result:
        return self.trained_study[self.model or ""]

    @property
    def scored(self) -> Scored:
        return self.result.scored

    @property
    def series(self) -> dict[str, Series]:
        """Every model and existing score by name, ready for a chart."""
        study = self.trained_study
        return {
            each.name: Series(each.label, study.color(each.name), each.scored, each.name == self.model)
            for each in study.candidates
        }

    @cached_property
    def decision(self) -> Decision:
        """The policy on the development rows."""
        return decide(self.scored, self.policy)

    @property
    def cutoff(self) -> float:
        """The probability from which any model's cases are drawn as flagged."""
        cutoff = self.decision.cutoff if self.scored.is_probability else None
        return EVEN_ODDS if cutoff is None else cutoff

    @property
    def is_stale(self) -> bool:
        """Whether the columns, the recipe or the plan have changed since training."""
        study = self.study
        return study is not None and (
            replace(study.plan, terms=None) != self.plan or study.source != self.preparation.fingerprint
        )

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.table_notices + self.study_notices

    @property
    def table_notices(self) -> tuple[Notice, ...]:
        """Of reading and of the recipe. They may quote cells."""
        steps = () if self.preparation.is_plain else self.preparation.stages(self.plan)[-1].notices
        return self.source.notices + steps

    @property
    def study_notices(self) -> tuple[Notice, ...]:
        """About the chosen model, the comparison and its rows. Unlike reading's, they quote no cell."""
        study = self.study
        if study is None or self.model is None or study.pending:
            return study.notices if study else ()
        development, cohorts = study.development, self.cohorts(on_test=False)
        moved = self.split_warning
        return (
            *([Notice("split_changed", moved, severity="warning")] if moved else []),
            *near_perfect_notices(development, self.result),
            *cohort_notices(cohorts, development.split.entity),
            *study.notices,
        )

    def cohorts(self, on_test: bool, least: int = 1) -> tuple[Cohort, ...]:
        """New and returning entities' figures, where the split is by time. None if one has under `least` rows."""
        final = self.final if on_test else None
        cohorts = find_cohorts(self.trained_study.development, final.scored if final else self.scored, bool(final))
        return cohorts if all(each.rows >= least for each in cohorts) else ()

    @property
    def changed_since_test(self) -> bool:
        return self.final is not None and (self.final.model, self.final.rule.policy) != (self.model, self.policy)

    @property
    def is_independent(self) -> bool:
        """Whether no choice can have been shaped by a test set."""
        return not self.looks or (len(self.looks) == 1 and self.final is not None and not self.changed_since_test)

    def as_tested(self) -> Project:
        """With the model and policy that the final test measured, if there was one."""
        if self.final is None or not self.changed_since_test:
            return self
        return replace(self, chosen=self.final.model, policy=self.final.rule.policy)

    def judged(self, on_test: bool) -> tuple[Table, Scored, Decision]:
        """The rows behind the figures: the final test's, if it is asked for and there was one."""
        if on_test and self.final:
            return self.final.table, self.final.scored, self.final.decision
        return self.trained_study.development.judged, self.scored, self.decision

    def development(self, progress: Progress | None = None) -> Development:
        """The split and checks of the present table and plan, trained or not. Slow on large tables."""
        if self.study and not self.is_stale:
            return self.study.development
        return develop(self.table, self.plan, progress)

    def logged(self, what: str) -> Project:
        return replace(self, log=(*self.log, Event(now(), what)))

    def with_source(self, table: Table) -> Project:
        """A role that a source column takes, a step's column gives up."""
        roles = {name: r for name, r in self.recipe.roles.items() if not (r in SINGLE_ROLES and table.only(r))}
        return self._followed_by(replace(self, source=table, recipe=replace(self.recipe, roles=roles)))

    def with_recipe(self, recipe: Recipe, second: Table | None = None) -> Project:
        """`second` is a look-up table that a new step names."""
        lookups = {**self.lookups, second.name: second} if second else self.lookups
        new = replace(
            self,
            recipe=recipe,
            lookups={name: lookups[name] for name in recipe.tables},
            plan=in_source_terms(self.plan, self.preparation.renamed),
        )
        before, after = self.preparation.splitting_steps, new.preparation.splitting_steps
        if (before.steps, before.roles) != (after.steps, after.roles):
            name, role = next((name, role) for name, role in before.roles.items() if role in SPLITTING_ROLES)
            raise InputError(
                f"“{name}” is the {role} column, so changing how it is made would move rows across the seal. "
                "Give it another role first."
            )
        return self._followed_by(new)

    def with_role(self, names: Sequence[str], role: Role) -> Project:
        made = [name for name in names if name not in self.source and name in self.preparation.names]
        if role in SINGLE_ROLES and len(names) > 1:
            raise InputError(f"Only one column can be the {role}. Choose one of them.")
        new = self.with_source(set_role(self.source, [name for name in names if name not in made], role))
        if not made:
            return new
        source, roles = new.source, new.recipe.roles
        if role in SINGLE_ROLES:
            roles = {name: held for name, held in roles.items() if held is not role}
            source = without_role(source, role)
        new = replace(new, source=source, recipe=replace(new.recipe, roles=roles | dict.fromkeys(made, role)))
        new.preparation.require_suited(made)
        return self._followed_by(new)

    def _followed_by(self, new: Project) -> Project:
        """Choices that name a column or a class are dropped when it goes."""
        target, names, plan = new.holder(Role.TARGET), new.preparation.names, new.plan
        if target != self.holder(Role.TARGET):
            plan = replace(plan, positive=(), merged_classes=(), dropped_classes=())
        subgroups = tuple(each for each in new.subgroups if all(name in names and name != target for name in each))
        return replace(new, plan=plan, subgroups=subgroups)

    def with_run(self, **changes: Any) -> Project:
        """With these fields of the current run replaced."""
        return replace(self, runs=(*self.runs[:-1], replace(self.runs[-1], **changes)))

    def with_looks(self, earlier: Sequence[Look]) -> Project:
        """Counting the looks that another project took at the same data."""
        lacking = uncounted(earlier, self.looks)
        return replace(self, looks=(*lacking, *self.looks)) if lacking else self

    def with_study(self, study: Study, trained_on: Preparation | None = None) -> Project:
        """A policy stays while its classes and dates do. `trained_on` is for edits that were made meanwhile."""
        old, run = self.study, self.run.followed_by(study, now()) if self.run else Run(study, when=now())
        preparation = trained_on or self.preparation
        new = replace(self, runs=(replace(run, preparation=None if preparation.recipe == Recipe() else preparation),))
        new = replace(new, ledger=self.current_ledger)
        if old and old.development.target != study.development.target:
            new = replace(new, policy=Policy(), scenarios=())
        if new.policy.capacity and new.policy.capacity.per != "cases" and study[BASELINE].scored.time is None:
            new = replace(new, policy=with_capacity(new.policy, None))
        if study.pending:
            return new
        new = replace(new, ledger=kept(new.ledger, new.runs[-1], preparation, new.result.name, new.policy))
        compared = f"Compared {', '.join(study.plan.models)} on {len(study.development):,} development rows"
        return new.logged(f"{compared} (run {new.ledger.runs[-1].number})")

    def choosing(self, name: str) -> Project:
        """A fixed threshold means nothing on another scale, so it starts afresh there."""
        new = replace(self, chosen=None if name == self.trained_study.leader else name)
        if name == self.model or (self.scored.is_probability and new.scored.is_probability):
            return new
        return replace(new, policy=replace(self.policy, threshold=Policy().threshold))

    @property
    def _judging_plan(self) -> Plan:
        """With the policy that a cost or a number caught is judged by. A winner that was tested stays the winner."""
        if self.study and self.final and self.is_independent and not self.is_stale:
            return self.study.plan
        return replace(self.plan, terms=terms_of(self.plan.metric, self.policy))

    def training(self, progress: Progress, scheduler: str = "") -> Iterator[Study]:
        """The study as each model finishes, for `with_study`."""
        return training(self.table, self._judging_plan, progress, self.study, scheduler)

    def trained(self, progress: Progress | None = None, scheduler: str = "") -> Project:
        return self.with_study(train(self.table, self._judging_plan, progress, self.study, scheduler))

    def tested(self, progress: Progress | None = None) -> Project:
        """Score the test rows with the chosen model and policy, and record the look."""
        study, model = self.trained_study, self.result.name
        if self.is_stale or study.pending:
            raise InputError("The models are not up to date with the settings. Train them before the final test.")
        if self.final and not self.changed_since_test:
            return self
        final = final_test(self.table, study, model, self.policy, progress)
        digest, threshold = settings_digest(self.plan, self.policy), final.decision.threshold
        look = Look(now(), model, len(final.rows), digest, study.source, self.plan, self.policy, threshold)
        seen = replace(self.with_run(final=final), looks=(*self.looks, look))
        return seen.logged(f"Looked at the test set with {model} (look {len(seen.looks)})")

    def restored(self, earlier: Project) -> Project:
        """For undo and redo, which take back choices: never training, and never a look at the test set."""
        return replace(earlier, runs=self.runs, looks=self.looks, log=self.log, ledger=self.ledger)
