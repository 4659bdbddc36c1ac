"""A model with its rule, and all that is needed to read new rows for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.analysis import Analysis
from workbench.core.arrays import Floats
from workbench.core.data.changes import find_changes
from workbench.core.data.chunks import Chunk
from workbench.core.data.dates import write_dates
from workbench.core.data.table import ColumnSpec, Table
from workbench.core.decision.assign import Assignment, apply_rule
from workbench.core.decision.policy import Rule
from workbench.core.errors import InputError
from workbench.core.explain.reasons import main_reasons
from workbench.core.models.predictor import Predictor
from workbench.core.progress import Progress
from workbench.core.study.classes import Target
from workbench.core.study.existing import ExistingScore

type Added = dict[str, Sequence[Any]]  # the columns that scoring adds to some rows
NOT_FINAL = "This project has had no final test, so its model and rule are not yet measured on unseen rows."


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

    @classmethod
    def of(cls, analysis: Analysis) -> Scorer:
        """Exactly what the final test measured, if there was one."""
        analysis = analysis.as_tested()
        development, result = analysis.trained_study.development, analysis.result
        rule = analysis.final.rule if analysis.final else analysis.decision.rule
        time = development.split.time if rule.policy.capacity and rule.policy.capacity.per != "cases" else None
        used = result.predictor.encoder.columns if result.predictor else [result.existing and result.existing.column]
        specs = tuple(column.spec for column in development.table.columns if column.name in {*used, time})
        is_final = analysis.final is not None
        return cls(result.label, development.target, specs, result.predictor, result.existing, rule, time, is_final)

    @property
    def is_probability(self) -> bool:
        return self.existing is None or self.existing.is_probability

    @property
    def holds_rows(self) -> bool:
        return self.predictor is not None and self.predictor.model.holds_rows

    def probabilities(self, table: Table, progress: Progress | None = None) -> Floats:
        if absent := [f"“{spec.name}”" for spec in self.specs if spec.name not in table]:
            named = ", ".join(absent[:10]) + f" and {len(absent) - 10:,} more" * (len(absent) > 10)
            raise InputError(f"The model needs {named}, which the new data lacks. Add or rename the columns.")
        if self.predictor:
            return self.predictor.probabilities(table, progress)
        assert self.existing
        return self.existing.probabilities(table)

    def dates(self, table: Table) -> Floats | None:
        return table[self.time].values if self.time else None

    def scored(
        self, chunks: Callable[[], Iterator[Chunk]], with_reasons: bool, progress: Progress
    ) -> Iterator[tuple[Chunk, Added]]:
        """A capacity needs every score before any decision, so the rows are then gone through twice."""
        if with_reasons and not self.predictor:
            raise InputError("An existing score gives no reasons. Leave them out.")
        start, whole = 0, self._lined_up(chunks(), progress) if self.rule.policy.capacity else None
        for chunk in chunks():
            rows, start = slice(start, start + len(chunk.lines)), start + len(chunk.lines)
            if not len(chunk.lines):
                yield chunk, {}
                continue
            if whole:
                probabilities, assignment = whole[0][rows], whole[1].take(rows)
            else:
                probabilities = self.probabilities(chunk.table, progress)
                assignment = apply_rule(self.rule, probabilities)
            added = self._added(probabilities, assignment) | {"warning": self._warnings(chunk.table)}
            if with_reasons and self.predictor:
                reasons = main_reasons(self.predictor, chunk.table, assignment.decisions, progress)
                added |= {f"reason_{rank}": texts for rank, texts in enumerate(reasons, 1)}
            yield chunk, added

    def _lined_up(self, chunks: Iterator[Chunk], progress: Progress) -> tuple[Floats, Assignment]:
        parts = [
            (self.probabilities(each.table, progress), self.dates(each.table)) for each in chunks if len(each.lines)
        ]
        probabilities = np.vstack([part for part, _ in parts])
        dates = np.concatenate([days for _, days in parts]) if self.time else None
        return probabilities, apply_rule(self.rule, probabilities, dates)

    def _added(self, probabilities: Floats, assignment: Assignment) -> Added:
        classes = self.target.classes
        names = (
            {1: "probability"} if len(classes) == 2 else {k: f"probability_{name}" for k, name in enumerate(classes)}
        )
        if not self.is_probability:
            names = {1: "score"}
        added: Added = {name: probabilities[:, k].tolist() for k, name in names.items()}
        added["decision"] = np.array(classes, object)[assignment.decisions].tolist()
        if assignment.periods is not None:
            added["period"] = write_dates(assignment.periods).astype(str).tolist()
        if assignment.ranks is not None:
            added["rank"] = [rank or None for rank in assignment.ranks.tolist()]
        return added

    def _warnings(self, table: Table) -> list[str]:
        found = []
        for name, rows in (self.predictor.unfamiliar(table) if self.predictor else {}).items():
            found.append((rows, f"{name} {'has a new level' if table[name].type.has_levels else 'is out of range'}"))
        for column in table.columns:
            changes = () if column.type.has_levels else find_changes(column)
            is_unreadable = np.zeros(len(table), bool)
            for change in changes:
                is_unreadable[change.rows] = change.kind == "unreadable"
            found.append((is_unreadable, f"{column.name} is unreadable"))
            if self.predictor and column.name in self.predictor.encoder.never_missing:
                found.append(
                    (column.missing & ~is_unreadable, f"{column.name} is missing, as it never was in training")
                )
        if self.time:
            found.append((table[self.time].missing, "no date, so no slot"))
        warnings = np.full(len(table), "", object)
        for rows, text in found:
            warnings[rows] += f"; {text}"
        return [text[2:] for text in warnings.tolist()]
