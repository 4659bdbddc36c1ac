"""New rows, read as the model's training file was. Scoring and monitoring both read through here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.base import Progress
from workbench.core.reading import Batch, Body, Chunk, Frame, Text, as_text, frame_source, typed_chunks
from workbench.core.scoring.carryover import Located, locate
from workbench.core.scoring.codes import without_codes
from workbench.core.scoring.scorer import Scorer
from workbench.core.scoring.spellings import respelled
from workbench.core.scoring.understanding import Understanding
from workbench.core.table import AUTOMATIC, Column, ColumnSpec, ReadOptions, SkippedRow, Table

NOT_SCORED = "not scored: "
_LISTED = 5


class NewRows:
    def __init__(
        self,
        rows: str | Path | Frame,
        scorer: Scorer,
        specs: Sequence[ColumnSpec] = (),
        options: ReadOptions = AUTOMATIC,
        progress: Progress | None = None,
    ) -> None:
        """`specs` are the columns to read, if there are more than the model's."""
        self._scorer, self._progress = scorer, progress or Progress()
        self.specs = specs or [*scorer.specs, *filter(None, [scorer.entity])]
        self._assumed: tuple[str, ...] = ()
        self._read_as: dict[str, dict[str, str]] = {}
        if isinstance(rows, str | Path):
            located = locate(Path(rows), scorer.specs, scorer.habits, options, self._progress)
        else:
            located = Located(Body.of(frame_source(rows), options), ())
        self.body, self._notes = located.body, located.notes

    @property
    def notes(self) -> tuple[str, ...]:
        """On what was assumed in the rows so far."""
        read_as = [f"In “{name}”, {', '.join(list(each.values())[:_LISTED])}." for name, each in self._read_as.items()]
        if len(read_as) > _LISTED:
            read_as[_LISTED:] = [
                f"Other spellings or missing codes were read in {len(read_as) - _LISTED} more columns."
            ]
        return (*self._notes, *self._assumed, *read_as)

    def chunks(self, allows_drift: bool = False) -> Iterator[Chunk]:
        """After the last, a column of which most cells were not understood is refused."""
        body, scorer = self.body, self._scorer
        is_like_training = isinstance(body.source, Text) and body.layout.separator == scorer.habits.found.separator
        specs = [replace(spec, decimal=spec.decimal or scorer.habits.found.decimal or "") for spec in self.specs]
        known, understanding = {spec.name: spec.levels for spec in specs}, Understanding(allows_drift)

        def passes(progress: Progress) -> Iterator[Batch]:
            return (_without_unscored(batch, body.layout.header) for batch in body.batches(progress))

        for chunk in typed_chunks(body, specs, self._progress, is_like_training, passes):
            table = Table(tuple(self._as_in_training(each, known[each.name]) for each in chunk.table.columns))
            self._assumed = chunk.assumed
            if len(chunk.lines):
                scorer.require_columns(table)
                for name, rows in scorer.not_understood(table).items():
                    understanding.add(table[name], rows, known[name])
            yield replace(chunk, table=table)
        understanding.require_most()

    def _as_in_training(self, column: Column, known: Sequence[str]) -> Column:
        column, codes = without_codes(column, self._scorer.codes.get(column.name, ()))
        column, spellings = respelled(column, known) if column.type.is_categorical else (column, {})
        meanings = dict.fromkeys(codes, "missing") | {text: f"“{level}”" for text, level in spellings.items()}
        for text, meaning in meanings.items():
            self._read_as.setdefault(column.name, {})[text] = f"“{text}” was read as {meaning}"
        return column


def _without_unscored(batch: Batch, header: Sequence[str]) -> Batch:
    """In a file that was scored before, a line that only held a misshapen row's place is still no case."""
    if "warning" not in header or "decision" not in header:
        return batch
    warnings = as_text(batch.columns[header.index("warning")]).to_pylist()
    is_gap = np.array([text.startswith(NOT_SCORED) for text in warnings], bool)
    if not is_gap.any():
        return batch
    gaps = [
        SkippedRow(int(batch.lines[row]), warnings[row].removeprefix(NOT_SCORED), "", is_fault=True)
        for row in np.flatnonzero(is_gap)
    ]
    columns = [each.filter(~is_gap) for each in batch.columns]
    skipped = tuple(sorted((*batch.skipped, *gaps), key=lambda row: row.line))
    return replace(batch, columns=columns, lines=batch.lines[~is_gap], skipped=skipped)
