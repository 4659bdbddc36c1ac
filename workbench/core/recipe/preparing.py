"""Carries out a recipe. Every source row keeps its place, so a seal on source rows holds whatever the steps are."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints, Notice, Progress
from workbench.core.presentation import formats
from workbench.core.recipe.formula.checking import check
from workbench.core.recipe.formula.evaluating import evaluate, make_column
from workbench.core.recipe.formula.names import find_name, free_name
from workbench.core.recipe.formula.tree import Call, Expression, FormulaError, history_in, names_in
from workbench.core.recipe.formula.values import Values, to_column
from workbench.core.recipe.history import Timeline, times_of
from workbench.core.recipe.labels import labelled
from workbench.core.recipe.lineage import Lineage
from workbench.core.recipe.lookups import column_named, look_up
from workbench.core.recipe.steps import AddColumn, KeepRows, LabelLevels, LookUp, Recipe, Step, made_by
from workbench.core.table import Column, Role, Table, level_key, why_no_target, with_default_role, with_role

SPLITTING_ROLES = (Role.ENTITY, Role.TIME, Role.PARTITION)


@dataclass(frozen=True, eq=False)
class Seal:
    test: Bools  # by source row
    by_time: bool


@dataclass(frozen=True, eq=False)
class StepReport:
    step: Step
    before: int  # rows
    after: int
    notices: tuple[Notice, ...] = ()
    tree: Expression | None = None  # the checked formula
    unmatched: Bools | None = None  # the rows for which a look-up found nothing
    problem: InputError | None = None  # why the step could not be carried out

    @property
    def counts(self) -> str:
        if not isinstance(self.step, KeepRows) or not self.tree:
            return ""
        return f"Keeps {self.after:,} of {formats.counted(self.before, 'row')}"


@dataclass(frozen=True, eq=False)
class Prepared:
    """The table so far. It has every source row; `left_out_by` says which of them the filters leave out."""

    table: Table
    left_out_by: Ints  # the place of the step, or -1
    lineage: Lineage
    lookups: Mapping[str, Table]
    seal: Seal | None = None
    reports: tuple[StepReport, ...] = ()
    is_replay: bool = False
    undecided: Bools | None = None  # in a replay, the rows whose file had no outcomes
    recalls_outcomes: bool = False  # whether a step so far has read earlier outcomes
    timelines: dict[tuple[str, str], Timeline] = field(default_factory=dict)  # shared from step to step

    @classmethod
    def start(cls, source: Table, lineage: Lineage, lookups: Mapping[str, Table], seal: Seal | None = None) -> Prepared:
        columns = tuple(_in_use(column, lineage) for column in source.columns)
        table = source if columns == source.columns else replace(source, columns=columns)
        return cls(table, np.full(len(source), -1, np.int16), lineage, lookups, seal)

    @property
    def kept(self) -> Bools:
        return self.left_out_by < 0

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.kept))

    @property
    def open_rows(self) -> Ints:
        """The rows that may be shown: kept, and not sealed."""
        return np.flatnonzero(self.kept & ~self.seal.test if self.seal else self.kept)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(notice for report in self.reports for notice in report.notices)

    def among(self, rows: Ints) -> Prepared:
        """Only these open rows, for trying steps out."""
        seal = self.seal and Seal(self.seal.test[rows], self.seal.by_time)
        return replace(self, table=self.table.take(rows), left_out_by=self.left_out_by[rows], seal=seal, timelines={})

    def then(self, step: Step) -> Prepared:
        """With one more step carried out."""
        report = StepReport(step, self.count, self.count)
        if not step.enabled:
            return self._with(report)
        match step:
            case AddColumn():
                return self._add(step, report)
            case KeepRows():
                return self._keep(step, report)
            case LabelLevels():
                column = labelled(column_named(self.table, step.column), step, self.is_replay)
                column = column if column.spec.confirmed else _in_use(_by_default(column), self.lineage)
                return replace(self, table=self.table.with_column(column))._with(report)
            case LookUp():
                return self._look_up(step, report)

    def exploring(self, step: KeepRows) -> Bools:
        """The rows that a filter would keep. On screen it may test the target, as a step may not."""
        tree = check(step.formula, self.table, as_condition=True).tree
        if history_in(tree):
            return self.then(step).kept
        return self.kept & (evaluate(tree, self.table, self._recall).data == 1)

    def failing(self, step: Step, problem: InputError) -> Prepared:
        return self._with(StepReport(step, self.count, self.count, problem=problem))

    def _with(self, report: StepReport, *columns: Column) -> Prepared:
        made = [_in_use(_as_made(column, self.lineage.recipe, self.is_replay), self.lineage) for column in columns]
        table = replace(self.table, columns=(*self.table.columns, *made)) if made else self.table
        return replace(self, table=table, reports=(*self.reports, report))

    def _add(self, step: AddColumn, report: StepReport) -> Prepared:
        self._require_free(step)
        new, tree, notices = self._checked(step)
        return new._with(
            replace(report, tree=tree, notices=notices), make_column(step.name, tree, self.table, new._recall)
        )

    def _keep(self, step: KeepRows, report: StepReport) -> Prepared:
        new, tree, notices = self._checked(step)
        answers = np.broadcast_to(evaluate(tree, self.table, new._recall).data, len(self.table))
        dropped = self.kept & (answers != 1)
        if unknown := int((self.kept & np.isnan(answers)).sum()):
            message = f"Also left out: {formats.counted(unknown, 'row')} where a missing value leaves this open."
            notices += (Notice("filter_missing", message),)
        report = replace(report, after=report.before - int(dropped.sum()), tree=tree, notices=notices)
        return replace(new, left_out_by=np.where(dropped, len(self.reports), self.left_out_by))._with(report)

    def _look_up(self, step: LookUp, report: StepReport) -> Prepared:
        if step.table not in self.lookups:
            raise InputError(f"The look-up table {step.table} is not at hand. Choose its file.", settings=("join",))
        self._require_free(step)
        for key, _ in step.keys:
            if (name := column_named(self.table, key).name) in self.lineage.outcomes:
                raise InputError(self._gives_away(name))
        found = look_up(self.table, self.lookups[step.table], step, self.kept)
        return self._with(replace(report, notices=found.notices, unmatched=found.unmatched), *found.columns)

    def _require_free(self, step: Step) -> None:
        taken = [column.name for column in self.table.columns]
        for name in made_by(step):
            if not name.strip():
                raise InputError("Give the new column a name.")
            if (free := free_name(name, taken)) != name:
                raise InputError(f"There is already a column “{find_name(name, taken) or name}”. Try “{free}”.")
            taken.append(name)

    def _checked(self, step: AddColumn | KeepRows) -> tuple[Prepared, Expression, tuple[Notice, ...]]:
        done = [report.step for report in self.reports if report.step.enabled and not report.problem]
        renamed = {
            (column_named(self.table, each.column).name, level_key(old)): new
            for each in done
            if isinstance(each, LabelLevels)
            for old, new in each.labels
        }
        checked = check(step.formula, self.table, isinstance(step, KeepRows), self.is_replay, renamed)
        outcomes, recalls_outcomes = self.lineage.outcomes, self.recalls_outcomes
        if not outcomes.intersection(made_by(step)):
            for name in names_in(checked.tree, into_history=False):
                if name.column in outcomes:
                    raise FormulaError(self._gives_away(name.column), name.span)
        for call in history_in(checked.tree):
            self._keys(call)
            if self._reads_outcome(call):
                recalls_outcomes = True
                if self.seal and not self.seal.by_time:
                    message = (
                        "Earlier outcomes need a split by time, or models would learn from the rows they are judged on."
                    )
                    raise FormulaError(message, call.span)
        notices = tuple(Notice("level_unknown", str(doubt), severity="warning") for doubt in checked.doubts)
        return replace(self, recalls_outcomes=recalls_outcomes), checked.tree, notices

    def _gives_away(self, name: str) -> str:
        what = "is the target" if name == self.lineage.holder(Role.TARGET) else "is what the target is made from"
        return (
            f"“{name}” {what}, so it is not known when a case is scored. "
            "Only its earlier values can be used, as in EARLIER_MEAN or PREVIOUS."
        )

    def _reads_outcome(self, call: Call) -> bool:
        return any(name.column in self.lineage.outcomes for each in call.arguments for name in names_in(each, False))

    def _keys(self, call: Call) -> tuple[str, str]:
        entity, time = self.lineage.holder(Role.ENTITY), self.lineage.holder(Role.TIME)
        if entity is None or time is None:
            lacking = (
                "an entity column, such as the patient" if entity is None else "a time column, to tell what is earlier"
            )
            raise FormulaError(f"{call.function} needs {lacking}. Give a column that role.", call.span)
        for name in (entity, time):
            if name not in self.table:
                raise FormulaError(
                    f"{call.function} needs “{name}”. Move this step below the one that adds it.", call.span
                )
        if self.table[time].type.has_levels:
            raise FormulaError(f"{call.function} needs dates or numbers in the time column “{time}”.", call.span)
        return entity, time

    def _recall(self, call: Call, values: Values | None) -> Values:
        keys = self._keys(call)
        if keys not in self.timelines:
            self.timelines[keys] = Timeline.of(self.table, *keys)
        timeline, visible, delay = self.timelines[keys], self.kept, 0.0
        if values and self._reads_outcome(call):
            visible, delay = visible & ~values.missing, self.lineage.recipe.outcome_delay
            if self.undecided is not None:
                visible &= ~self.undecided
        whole = timeline.recall(call.function, values, visible, delay)
        if not (self.seal and self.recalls_outcomes and _overlaps(self.seal.test, times_of(self.table, keys[1]))):
            return whole
        # A sealed row is earlier than some open one, and by now any of its columns may carry a sealed outcome.
        blind = timeline.recall(call.function, values, visible & ~self.seal.test, delay)
        return replace(whole, data=np.where(self.seal.test, whole.data, blind.data))


def prepare(
    source: Table,
    recipe: Recipe,
    lookups: Mapping[str, Table] | None = None,
    seal: Seal | None = None,
    progress: Progress | None = None,
) -> Prepared:
    prepared = draft(source, recipe, lookups, seal, progress)[-1]
    require_sound(prepared)
    return prepared


def draft(
    source: Table,
    recipe: Recipe,
    lookups: Mapping[str, Table] | None = None,
    seal: Seal | None = None,
    progress: Progress | None = None,
) -> list[Prepared]:
    """The table before each step and after the last, for editing: a step that fails is reported and passed over."""
    stages = [Prepared.start(source, Lineage(recipe, source.schema), lookups or {}, seal)]
    for place, step in enumerate(recipe.steps):
        if progress:
            progress.report(place / len(recipe.steps), "Preparing the table")
        try:
            stages.append(stages[-1].then(step))
        except InputError as problem:
            stages.append(stages[-1].failing(step, problem))
    return stages


def explained(report: StepReport) -> str:
    """A step's problem, with a formula's fault pointed out."""
    problem, step = report.problem, report.step
    if isinstance(problem, FormulaError) and isinstance(step, AddColumn | KeepRows):
        return f"{problem}\n{problem.pointer(step.formula)}"
    return str(problem)


def require_sound(prepared: Prepared) -> None:
    for number, report in enumerate(prepared.reports, 1):
        if report.problem:
            raise InputError(f"Step {number} of the recipe cannot be carried out. {explained(report)}")
        if report.before and not report.after:
            raise InputError(f"Step {number} of the recipe leaves no rows: {report.step.words}.")
    for name, role in prepared.lineage.recipe.roles.items():
        if role in (Role.TARGET, *SPLITTING_ROLES) and name not in prepared.table:
            raise InputError(f"“{name}” is the {role} column, and the step that adds it is switched off.")


def _overlaps(test: Bools, times: Floats) -> bool:
    return bool(np.fmin.reduce(times[test], initial=np.inf) < np.fmax.reduce(times[~test], initial=-np.inf))


def _by_default(column: Column) -> Column:
    return with_default_role(column) if len(column.values) and column.role in (Role.FEATURE, Role.IGNORED) else column


def _as_made(column: Column, recipe: Recipe, is_replay: bool) -> Column:
    """A new column in the role that the analyst gave it, and of a type that suits that role."""
    role = recipe.roles.get(column.name)
    if role is None:
        return _by_default(with_role(column, Role.FEATURE))
    if role is Role.TARGET and not is_replay and (problem := why_no_target(column)):
        raise InputError(problem)
    if role in (Role.TARGET, Role.ENTITY, Role.PARTITION) and not column.type.has_levels:
        column = to_column(column.name, Values.of(column).as_text(), len(column.values))
    if (role is Role.TIME and column.type.has_levels) or (role is Role.SCORE and not column.type.is_numeric):
        raise InputError(f"“{column.name}” is {column.type}, so it cannot be the {role} column.")
    return with_role(column, role, confirmed=True)


def _in_use(column: Column, lineage: Lineage) -> Column:
    if column.role in (Role.TARGET, *SPLITTING_ROLES) and lineage.holder(column.role) != column.name:
        return with_role(column, Role.IGNORED, f"“{lineage.holder(column.role)}” has taken its role.")
    if column.role is Role.FEATURE and column.name in lineage.outcomes:
        return with_role(column, Role.IGNORED, "The target is worked out from it.")
    return column
