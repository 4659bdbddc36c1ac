"""A project in use: scoring, monitoring and the card, which are the same with the data and without."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench.core.base import CARD, InputError, Progress, check_destination
from workbench.core.card import Command, ModelCard, gather_evidence, model_card, write_card
from workbench.core.monitoring import Monitoring, Reference, check_of, monitor, monitored_specs, with_check
from workbench.core.presentation import formats
from workbench.core.project import Check, Project, run_json
from workbench.core.reading import joined
from workbench.core.scoring import NO_ROWS, Scorer, cautions, is_open_ended, kept_part, read_new, supplied, without_text
from workbench.core.storage import Handover, hand_over, read_project
from workbench.core.table import AUTOMATIC, ReadOptions, Table
from workbench.core.workflow.recipe_request import read_join
from workbench.core.workflow.table_request import Rows

HOLDS_ROWS = "{} works by keeping training rows, so a file with this model holds their values even without the data."


@dataclass(frozen=True, eq=False)
class Deployment:
    content: Project | Handover
    history: Sequence[Rows] = ()  # earlier rows that the project lacks, the oldest first
    join: Sequence[str] = ()  # newer look-up tables, each as FILE=KEY,KEY
    capacity: int | None = None  # slots for each period, in place of the rule's

    @classmethod
    def load(cls, path: Path, history: Sequence[Rows] = (), join: Sequence[str] = ()) -> Deployment:
        return cls(read_project(path, Progress()), history, join)

    @cached_property
    def scorer(self) -> Scorer:
        """Slow where other files are given, since they are read."""
        scorer = self.content.scorer if isinstance(self.content, Handover) else Scorer.of(self.content)
        scorer = scorer if self.capacity is None else scorer.with_capacity(self.capacity)
        return supplied(scorer, self.history, list(map(read_join, self.join)))

    def whole(self, purpose: str) -> Project:
        if isinstance(self.content, Handover):
            raise InputError(f"{purpose} needs the full project, and this one was saved without the data.")
        return self.content

    @property
    def checks(self) -> tuple[Check, ...]:
        return self.content.checks if isinstance(self.content, Handover) else self.content.ledger.checks

    def keeping(self, monitoring: Monitoring) -> Deployment:
        """With this check among its own."""
        checks, content = with_check(self.checks, check_of(monitoring)), self.content
        if isinstance(content, Handover):
            return replace(self, content=replace(content, checks=checks))
        content = replace(content, ledger=replace(content.ledger, checks=checks))
        return replace(
            self, content=content.logged(f"Checked {monitoring.name or 'later rows'}: {monitoring.finding[0]}")
        )

    @property
    def inputs(self) -> list[Path]:
        """The other files that are read."""
        earlier = (Path(rows) for rows in self.history if isinstance(rows, str | Path))
        return [*earlier, *(read_join(entry)[0] for entry in self.join)]

    @cached_property
    def reference(self) -> Reference:
        return self.content.reference if isinstance(self.content, Handover) else Reference.of(self.content, self.scorer)

    @property
    def checksum(self) -> str:
        """The training file's SHA-256."""
        return self.scorer.checksum if isinstance(self.content, Handover) else self.content.source.checksum

    @property
    def cautions(self) -> list[str]:
        """What whoever opens or uses the project must be told."""
        if isinstance(project := self.content, Handover):
            return self.scorer.cautions
        tested = project.as_tested()
        predictor = tested.result.predictor if tested.model and not tested.recalibration else None
        return cautions(predictor, project.is_stale, project.changed_since_test)

    @property
    def figures(self) -> dict[str, Any]:
        return self.content.card.figures if isinstance(self.content, Handover) else run_json(self.content)

    def card(self, command: Command, progress: Progress | None = None) -> ModelCard:
        if isinstance(self.content, Handover):
            return self.content.card
        return model_card(self.content, gather_evidence(self.content, command, progress or Progress()))

    def with_card_text(self, text: dict[str, str]) -> Deployment:
        if isinstance(self.content, Handover):
            message = "This project was saved without the data, so its card is fixed. Leave the text out."
            raise InputError(message, settings=("card_text",))
        return Deployment(replace(self.content, card_text=self.content.card_text | text))

    def write_card(self, paths: Sequence[Path], command: Command, overwrite: bool = False) -> None:
        """Each in the format that its ending names."""
        for path in paths:
            check_destination(path, CARD, (), self.checksum, overwrite)
        card = self.card(command)
        for path in paths:
            write_card(card, path)

    def monitoring(self, rows: Rows, options: ReadOptions = AUTOMATIC, progress: Progress | None = None) -> Monitoring:
        table, notes = self.later_rows(rows, options, progress := progress or Progress())
        found = monitor(self.scorer, self.reference, table, progress)
        return replace(
            found, notes=(*self.cautions, *notes, *found.notes), checks=with_check(self.checks, check_of(found))
        )

    def later_rows(self, rows: Rows, options: ReadOptions, progress: Progress) -> tuple[Table, list[str]]:
        """The model's columns, with any outcome, time, entity and subgroup; and what was assumed in reading them."""
        new = read_new(rows, self.scorer, monitored_specs(self.scorer, self.reference), options, progress)
        chunks = list(map(without_text, new.chunks(allows_drift=True)))
        if not (kept := [each for each in map(kept_part, chunks) if len(each.lines)]):
            raise InputError(NO_ROWS)
        table = joined(kept, Path(rows).name if isinstance(rows, str | Path) else "")
        table, notes = replace(table, skipped=tuple(row for each in chunks for row in each.skipped)), list(new.notes)
        if left_out := sum(len(each.lines) for each in chunks) - len(table):
            notes.append(f"The recipe’s filters leave out {formats.counted(left_out, 'row')}.")
        return table, notes

    def without_data(
        self, command: Command, allow_training_rows: bool = False, progress: Progress | None = None
    ) -> Handover:
        if self.scorer.holds_rows and not allow_training_rows:
            message = f"{HOLDS_ROWS.format(self.scorer.label)} Choose another model, or allow training rows."
            raise InputError(message, settings=("allow_training_rows",))
        if isinstance(project := self.content, Handover):
            return project
        table = project.trained_study.development.table
        names = (spec.name for spec in self.scorer.specs if is_open_ended(table[spec.name], withholds_rare=True))
        scorer = replace(self.scorer, open_ended=tuple(names))
        handover = hand_over(project, scorer, self.reference, self.card(command, progress))
        return replace(handover, looks=tuple(look.without_settings() for look in project.looks))
