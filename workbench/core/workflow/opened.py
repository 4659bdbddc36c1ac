"""A project: a whole analysis, or what is handed on of it without the data."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.card.card import ModelCard, gather_evidence, model_card
from workbench.core.card.export import write_card
from workbench.core.decision.scenarios import with_figures
from workbench.core.destinations import CARD, PROJECT, check_destination
from workbench.core.models.predictor import Predictor
from workbench.core.monitoring.check import Monitoring, monitor, monitored_specs
from workbench.core.monitoring.document import monitoring_json
from workbench.core.monitoring.reference import Reference
from workbench.core.project.json_figures import run_json
from workbench.core.project.project import Project
from workbench.core.reading import Frame, joined
from workbench.core.scoring.batch import score_frame
from workbench.core.scoring.codes import candidate_codes, codes_beyond
from workbench.core.scoring.new_rows import NewRows
from workbench.core.scoring.scorer import CHANGED, Scorer, cautions
from workbench.core.scoring.understanding import is_open_ended
from workbench.core.storage.archive import read_archive, tagged, write_archive
from workbench.core.storage.faults import handover_with_faults, study_with_faults
from workbench.core.storage.handover import Handover, hand_over
from workbench.core.study.fingerprint import fingerprint
from workbench.core.table import AUTOMATIC, Column, ColumnSpec, ReadOptions, Table
from workbench.core.workflow.earlier import (
    Holdings,
    Seen,
    checksum_on_card,
    forgotten,
    looks_on_card,
    read_holdings,
    refuse_losing,
    with_looks_of,
)

HOLDS_ROWS = "{} works by keeping training rows, so a file with this model holds their values even without the data."
_DERIVED = Table(())  # stands for rows that can be taken from the project's table again


@dataclass(frozen=True, eq=False)
class Deliverables:
    """One of the two is given. This is also what Python users get from `workbench.run` and `workbench.load`."""

    project: Project | None = None
    handover: Handover | None = None
    # Without the data, these let a later save over this project count its looks at the test set.
    seen: tuple[Seen, ...] = ()
    source: str = ""

    @property
    def _whole(self) -> Project:
        assert self.project
        return self.project

    @cached_property
    def scorer(self) -> Scorer:
        return self.handover.scorer if self.handover else Scorer.of(self._whole)

    @cached_property
    def reference(self) -> Reference:
        return self.handover.reference if self.handover else Reference.of(self._whole, self.scorer)

    @property
    def checksum(self) -> str:
        """The training file's SHA-256."""
        return self.handover.scorer.checksum if self.handover else self._whole.table.checksum

    @property
    def cautions(self) -> list[str]:
        """What whoever opens or uses the project must be told."""
        if self.handover:
            return self.scorer.cautions
        project = self._whole
        predictor = project.as_tested().result.predictor if project.model else None
        return cautions(predictor, project.is_stale, project.changed_since_test)

    def warn(self) -> None:
        for caution in self.cautions:
            if caution != CHANGED:  # using what was tested is no fault
                warnings.warn(caution, stacklevel=3)

    @property
    def holdings(self) -> Holdings:
        if self.handover:
            return Holdings.without_data(self.checksum, self.source, self.scorer.is_final, self.seen)
        return Holdings.of(self._whole)

    @property
    def figures(self) -> dict[str, Any]:
        """What `workbench run --json` prints."""
        return self.handover.card.figures if self.handover else run_json(self._whole)

    def card(self, progress: Progress | None = None) -> ModelCard:
        if self.handover:
            return self.handover.card
        return model_card(self._whole, gather_evidence(self._whole, progress or Progress()))

    def write_card(self, *paths: str | Path, overwrite: bool = False) -> None:
        """Each in the format that its ending names."""
        for path in paths:
            check_destination(Path(path), CARD, (), self.checksum, overwrite)
        card = self.card()
        for path in paths:
            write_card(card, Path(path))

    def predict(self, frame: Frame, reasons: bool = False) -> Frame:
        """The columns that `workbench score` adds, with the DataFrame's own index."""
        self.warn()
        return score_frame(self.scorer, frame, reasons)

    def monitoring(
        self, rows: str | Path | Frame, options: ReadOptions = AUTOMATIC, progress: Progress | None = None
    ) -> Monitoring:
        specs, progress = monitored_specs(self.scorer, self.reference), progress or Progress()
        new = NewRows(rows, self.scorer, specs, options, progress)
        table = joined(new.chunks(allows_drift=True), Path(rows).name if isinstance(rows, str | Path) else "")
        found = monitor(self.scorer, self.reference, table, progress)
        return replace(found, notes=(*self.cautions, *new.notes, *found.notes))

    def monitor(self, rows: str | Path | Frame) -> dict[str, Any]:
        """What `workbench monitor --json` prints, for a file or a DataFrame."""
        self.warn()
        return monitoring_json(self.monitoring(rows))

    def without_data(self, allow_training_rows: bool = False, progress: Progress | None = None) -> Deliverables:
        if self.scorer.holds_rows and not allow_training_rows:
            message = f"{HOLDS_ROWS.format(self.scorer.label)} Choose another model, or allow training rows."
            raise InputError(message, settings=("allow_training_rows",))
        if self.handover:
            return self
        table = self._whole.trained_study.development.table
        names = (spec.name for spec in self.scorer.specs if is_open_ended(table[spec.name], withholds_rare=True))
        scorer = replace(self.scorer, open_ended=tuple(names))
        handover, held = hand_over(self._whole, scorer, self.reference, self.card(progress)), self.holdings
        return Deliverables(handover=handover, seen=held.seen, source=held.source)

    def save(
        self, path: str | Path, progress: Progress | None = None, private: bool = False, overwrite: bool = False
    ) -> None:
        check_project_destination(Path(path), self.holdings, (), overwrite)
        write_archive(Path(path), _packed(self.succeeding(Path(path))), progress or Progress(), private)

    def succeeding(self, path: Path) -> Deliverables:
        """With the looks at the test set that a project of the same data at `path` has recorded."""
        if (earlier := read_holdings(path)) is None:
            return self
        if self.project:
            return Deliverables(with_looks_of(earlier, self.project))
        return replace(self, seen=(*(earlier.seen[place] for place in forgotten(earlier, self.holdings)), *self.seen))


def check_project_destination(path: Path, new: Holdings, inputs: Iterable[Path | None], overwrite: bool) -> None:
    check_destination(path, PROJECT, inputs, new.checksum, overwrite)
    if not overwrite and path.is_file() and path.stat().st_size:
        refuse_losing(read_holdings(path), new, path.name)


def load_project(path: str | Path, progress: Progress | None = None) -> Deliverables:
    return read_archive(Path(path), Deliverables, progress or Progress(), _unpacked)


def _packed(deliverables: Deliverables) -> Deliverables:
    def named(predictor: Predictor | None) -> Predictor | None:
        return predictor and replace(predictor, model=tagged(predictor.model))

    if handover := deliverables.handover:
        scorer = replace(handover.scorer, predictor=named(handover.scorer.predictor))
        return replace(deliverables, handover=replace(handover, scorer=scorer))
    project = deliverables._whole
    if (study := project.study) is None:
        return deliverables
    study = replace(study, results=tuple(replace(each, predictor=named(each.predictor)) for each in study.results))
    final = project.final
    if study.source == fingerprint(project.table):
        study = replace(study, development=replace(study.development, table=_DERIVED))
        final = final and replace(final, table=_DERIVED)
    return Deliverables(replace(project, study=study, final=final))


def _unpacked(deliverables: Deliverables) -> Deliverables:
    if deliverables.handover:
        scorer = deliverables.scorer
        scorer.probabilities(Table(tuple(_blank(spec) for spec in scorer.specs)))
        return deliverables if scorer.checksum else _completed(handover_with_faults(deliverables.handover))
    project = deliverables._whole
    table, study, final = project.table, project.study, project.final
    for column in table.columns:
        if column.values.shape != (len(table),) or (
            column.type.has_levels and column.values.max() >= len(column.levels)
        ):
            raise ValueError("a column does not fit the table")
    if study is None:
        return deliverables
    if not study.development.table.columns:
        study = replace(study, development=replace(study.development, table=table.take(study.development.rows)))
        final = final and replace(final, table=table.take(final.rows))
    shape, row = (len(study.development.held_out), len(study.classes)), study.development.table.take(slice(1))
    for result in study.candidates:
        if result.scored.probabilities.shape != shape or result.probabilities(row).shape != (1, shape[1]):
            raise ValueError("a model does not fit the rows")
    project = replace(project, study=study_with_faults(study), final=final)
    if project.scenarios and project.model:
        scenarios = with_figures(project.scenarios, project.series, project.model, study.classes)
        project = replace(project, scenarios=scenarios)
    return Deliverables(project.with_trained_classes())


def _completed(handover: Handover) -> Deliverables:
    """What the first release did not store in a project without the data, from its card and its model."""
    scorer = replace(handover.scorer, checksum=checksum_on_card(handover.card))
    if scorer.predictor:
        encoder, candidates = scorer.predictor.encoder, candidate_codes(scorer.specs)
        codes = {each.column: codes_beyond(candidates, each.low, each.high) for each in encoder.numbers}
        scorer = replace(
            scorer, codes=codes, open_ended=tuple(each.column for each in encoder.categories if each.pooled)
        )
    return Deliverables(handover=replace(handover, scorer=scorer), seen=looks_on_card(handover.card.figures))


def _blank(spec: ColumnSpec) -> Column:
    return Column(spec, np.array([-1 if spec.type.has_levels else np.nan]), spec.levels)
