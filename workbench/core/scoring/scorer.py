"""A model with its rule, and all that is needed to read new rows for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints, Progress
from workbench.core.decision import EARLIER_RULE, Assignment, Rule, actions_of, apply_rule
from workbench.core.evaluation import Keys, cell_keys, entity_keys, tie_keys
from workbench.core.explain import main_reasons
from workbench.core.models import Predictor
from workbench.core.project import Project, version_label
from workbench.core.reading import Chunk, as_text
from workbench.core.recipe import Replay
from workbench.core.scoring.carryover import Habits
from workbench.core.scoring.codes import candidate_codes, codes_beyond
from workbench.core.scoring.prepared_chunk import in_place, kept_part, kept_rows, recipe_warnings
from workbench.core.scoring.understanding import is_open_ended, strange_levels, unreadable
from workbench.core.study import ExistingScore, Target
from workbench.core.table import Cells, Column, ColumnSpec, ColumnType, Role, Table, write_dates

type Added = dict[str, Sequence[Any]]  # the columns that scoring adds to some rows
NOT_FINAL = "This project has had no final test, so its model and rule are not yet measured on unseen rows."
NO_ROWS = "The new data has no row to score."
_ALL_LEFT_OUT = "The recipe’s filters may have left them all out."
_REASONS = 3
STALE = (
    "The project’s columns or settings have changed since training. The model is the one trained before the change; "
    "train again to use it."
)
CHANGED = "The model or the rule has changed since the final test. The tested ones are used until you test again."


@dataclass(frozen=True, eq=False)
class Scorer:
    label: str
    target: Target
    specs: tuple[ColumnSpec, ...]  # of the columns that are read
    predictor: Predictor | None
    existing: ExistingScore | None
    rule: Rule
    time: str | None  # the column that a capacity's periods come from
    is_final: bool
    checksum: str = ""  # of the training file
    habits: Habits = field(default_factory=Habits)
    codes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by column, the numbers that mean "no value"
    open_ended: tuple[str, ...] = ()  # the columns in which new levels are usual
    target_kind: str = ""  # if it came from a DataFrame
    is_stale: bool = False
    is_changed: bool = False  # since the final test
    entity: ColumnSpec | None = None  # under a capacity, whose rows share one slot; a new file may lack it
    replay: Replay | None = None  # makes the model's columns, and those that monitoring uses, from the raw ones
    version: str = ""  # empty while there has been only one

    @classmethod
    def of(cls, project: Project) -> Scorer:
        """Exactly what the final test measured, if there was one."""
        is_changed, project = project.changed_since_test, project.as_tested()
        development, result = project.trained_study.development, project.result
        rule = project.final.rule if project.final else project.decision.rule
        predictor = result.predictor
        if predictor and (again := project.recalibration):
            predictor, rule = again.predictor(predictor), again.rule(rule)
        dates, capacity = development.table.only(Role.TIME), rule.policy.capacity
        time = dates.name if dates and capacity and capacity.per != "cases" else None
        used = result.predictor.columns if result.predictor else [result.existing and result.existing.column]
        specs = tuple(column.spec for column in development.table.columns if column.name in {*used, time})
        table, target = development.table, development.target
        tables, reading = [table, project.final.table] if project.final else [table], table.reading
        candidates = candidate_codes(table.schema)
        ranges = {spec.name: _range([each[spec.name] for each in tables]) for spec in specs}
        replay = _replay(project, specs)
        if replay and (preparation := project.runs[-1].preparation):
            ranges |= {
                each.name: _range([preparation.source[each.name]])
                for each in replay.specs
                if each.name not in used or each.type is not table[each.name].type
            }
        kinds = dict(zip((spec.name for spec in table.schema), reading.kinds if reading else (), strict=False))
        entity = development.split.entity if rule.policy.capacity and not rule.policy.is_legacy else None
        return cls(
            result.label,
            target,
            specs,
            predictor,
            result.existing,
            rule,
            time,
            is_final=project.final is not None,
            checksum=table.checksum,
            habits=Habits.of(reading),
            codes={name: codes_beyond(candidates, *ends) for name, ends in ranges.items() if ends},
            open_ended=tuple(spec.name for spec in specs if is_open_ended(table[spec.name])),
            target_kind=kinds.get(target.column, ""),
            is_stale=project.is_stale,
            is_changed=is_changed,
            entity=replace(table[entity].spec, levels=()) if entity else None,
            replay=replay,
            version=version_label(project),
        )

    def with_capacity(self, slots: int) -> Scorer:
        """Only how many cases are flagged changes. No model or threshold is chosen, so it takes no look."""
        policy = self.rule.policy
        if policy.capacity is None:
            message = "This project’s rule has no capacity to change. Give it one, with its period, when deciding."
            raise InputError(message, settings=("capacity",))
        policy = replace(policy, capacity=replace(policy.capacity, slots=slots))
        return replace(self, rule=replace(self.rule, policy=policy))

    @property
    def cautions(self) -> list[str]:
        """What whoever uses the model must be told."""
        return cautions(self.predictor, self.is_stale, self.is_changed)

    @property
    def is_probability(self) -> bool:
        return self.existing is None or self.existing.is_probability

    @property
    def holds_rows(self) -> bool:
        return self.predictor is not None and self.predictor.holds_rows

    def require_columns(self, table: Table) -> None:
        if absent := [f"“{spec.name}”" for spec in self.specs if spec.name not in table]:
            named = ", ".join(absent[:10]) + (f" and {len(absent) - 10:,} more" if len(absent) > 10 else "")
            raise InputError(f"The model needs {named}, which the new data lacks. Add or rename the columns.")

    def not_understood(self, table: Table) -> dict[str, Bools]:
        """By column, the rows with a level that training did not have, or with no number or date."""
        found = {spec.name: unreadable(table[spec.name]) for spec in self.specs if not spec.type.has_levels}
        known = {spec.name: spec.levels for spec in self.specs}
        for each in self.predictor.encoder.categories if self.predictor else ():
            if each.reading == "level" and each.column not in self.open_ended:
                column = table[each.column]
                found[each.column] = strange_levels(column, known[each.column]) & each.unfamiliar(column)
        return found

    def probabilities(self, table: Table, progress: Progress | None = None) -> Floats:
        self.require_columns(table)
        if self.predictor:
            return self.predictor.probabilities(table, progress)
        assert self.existing
        return self.existing.probabilities(table)

    def dates(self, table: Table) -> Floats | None:
        return table[self.time].values if self.time else None

    def scored(
        self, chunks: Callable[[], Iterator[Chunk]], with_reasons: bool, progress: Progress, notes: list[str]
    ) -> Iterator[tuple[Chunk, Added]]:
        """A capacity needs every score before any decision, so the rows are then gone through twice.

        How its slots were given is added to `notes`.
        """
        if with_reasons and not self.predictor:
            raise InputError("An existing score gives no reasons. Leave them out.")
        start, whole = 0, self._lined_up(map(kept_part, chunks()), progress) if self.rule.policy.capacity else None
        if whole:
            notes += whole[1].notes
        elif self.rule.policy.is_legacy:
            notes.append(EARLIER_RULE)
        for chunk in chunks():
            kept = kept_part(chunk)
            rows, start = slice(start, start + len(kept.lines)), start + len(kept.lines)
            if not len(chunk.lines):
                yield chunk, {}
                continue
            if whole:
                probabilities, assignment = whole[0][rows], whole[1].take(rows)
            else:
                probabilities = self.probabilities(kept.table, progress)
                assignment = apply_rule(self.rule, probabilities)
            added = self._added(probabilities, assignment)
            added = {name: in_place(values, chunk) for name, values in added.items()}
            added["warning"] = self._warnings(chunk)
            if with_reasons and self.predictor:
                suits = np.array([action.suits for action in actions_of(self.target.classes)])
                reasons: Sequence[Sequence[str]] = [()] * _REASONS
                if len(kept.lines):
                    reasons = main_reasons(self.predictor, kept.table, suits[assignment.decisions], progress)
                added |= {f"reason_{rank}": in_place(texts, chunk) for rank, texts in enumerate(reasons, 1)}
            yield chunk, added

    def _lined_up(self, chunks: Iterator[Chunk], progress: Progress) -> tuple[Floats, Assignment]:
        parts = [self._in_line(chunk, progress) for chunk in chunks if len(chunk.lines)]
        if not parts:
            raise InputError(f"{NO_ROWS} {_ALL_LEFT_OUT}" if self.replay else NO_ROWS)
        probabilities, dates, entities, keys = (
            None if each[0] is None else np.concatenate(each) for each in zip(*parts, strict=True)
        )
        assignment = apply_rule(self.rule, probabilities, dates, entities, keys)
        if self.entity and entities is None:
            note = f"The new data has no “{self.entity.name}”, so each row takes a slot of its own."
            assignment = replace(assignment, notes=(*assignment.notes, note))
        return probabilities, assignment

    def _in_line(self, chunk: Chunk, progress: Progress) -> tuple[Floats, Floats | None, Ints | None, Keys]:
        table = chunk.table
        entities = entity_keys(table[self.entity.name]) if self.entity and self.entity.name in table else None
        typed = [self.target.column, *(column.name for column in table.columns)]
        keys = tie_keys(table) + cell_keys(
            chunk.names, [Cells.of(as_text(each)) for each in chunk.columns], without=typed
        )
        return self.probabilities(table, progress), self.dates(table), entities, keys

    def _added(self, probabilities: Floats, assignment: Assignment) -> Added:
        classes, probabilities = self.target.classes, self.rule.restate(probabilities)
        names = (
            {1: "probability"} if len(classes) == 2 else {k: f"probability_{name}" for k, name in enumerate(classes)}
        )
        if not self.is_probability:
            names = {1: "score"}
        added: Added = {"model_version": [self.version] * len(probabilities)} if self.version else {}
        added |= {name: probabilities[:, k].tolist() for k, name in names.items()}
        added["decision"] = np.array([action.name for action in actions_of(classes)], object)[
            assignment.decisions
        ].tolist()
        if assignment.periods is not None:
            added["period"] = write_dates(assignment.periods).astype(str).tolist()
        if assignment.ranks is not None:
            added["rank"] = [rank or None for rank in assignment.ranks.tolist()]
        return added

    def _warnings(self, chunk: Chunk) -> list[str]:
        table, found = chunk.table, []
        for name, rows in (self.predictor.unfamiliar(table) if self.predictor else {}).items():
            found.append((rows, f"{name} {'has a new level' if table[name].type.has_levels else 'is out of range'}"))
        for column in table.columns:
            is_unreadable = unreadable(column)
            found.append((is_unreadable, f"{column.name} is unreadable"))
            if self.predictor and column.name in self.predictor.encoder.never_missing:
                found.append(
                    (column.missing & ~is_unreadable, f"{column.name} is missing, as it never was in training")
                )
        if self.time:
            found.append((table[self.time].missing, "no date, so no slot"))
        warnings = np.full(len(table), "", object)
        is_kept = kept_rows(chunk)
        for rows, text in [*recipe_warnings(chunk), *((rows & is_kept, text) for rows, text in found)]:
            warnings[rows] += f"; {text}"
        return [text[2:] for text in warnings.tolist()]


def _replay(project: Project, specs: Sequence[ColumnSpec]) -> Replay | None:
    preparation = project.runs[-1].preparation
    if preparation is None or preparation.is_plain:
        return None
    monitored = [*map(preparation.lineage.holder, (Role.TARGET, Role.TIME, Role.ENTITY)), *chain(*project.subgroups)]
    columns = [*(spec.name for spec in specs), *filter(None, monitored)]
    return Replay.of(preparation.source, preparation.recipe, preparation.lookups, columns)


def cautions(predictor: Predictor | None, is_stale: bool, is_changed: bool) -> list[str]:
    fault = [predictor.fault] if predictor and predictor.fault else []
    return fault + [text for text, holds in ((STALE, is_stale), (CHANGED, is_changed)) if holds]


def _range(parts: Sequence[Column]) -> tuple[float, float] | None:
    """Of numbers, or of two levels such as 0 and 1."""
    if parts[0].type.is_numeric:
        values = np.concatenate([part.values for part in parts])
    elif parts[0].type is ColumnType.BINARY and all(level.removeprefix("-").isdecimal() for level in parts[0].levels):
        values = np.array(list(map(float, parts[0].levels)))
    else:
        return None
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
