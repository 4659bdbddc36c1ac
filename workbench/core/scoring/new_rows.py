"""New rows, read as the model's training file was. Scoring and monitoring both read through here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from workbench.core.base.progress import Progress
from workbench.core.data.cells import Cells
from workbench.core.data.chunks import Chunk, Passes, frame_passes, text_chunks, typed_chunks
from workbench.core.data.frames import Frame
from workbench.core.data.options import AUTOMATIC, ReadOptions, SkippedRow
from workbench.core.data.table import Column, ColumnSpec, Table
from workbench.core.scoring.carryover import Located, locate
from workbench.core.scoring.codes import without_codes
from workbench.core.scoring.scorer import Scorer
from workbench.core.scoring.spellings import respelled
from workbench.core.scoring.understanding import Understanding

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
        self._specs = specs or [*scorer.specs, *filter(None, [scorer.entity])]
        self._assumed: tuple[str, ...] = ()
        self._read_as: dict[str, dict[str, str]] = {}
        self.file: Located | None = None
        if isinstance(rows, str | Path):
            self.file = file = locate(Path(rows), scorer.specs, scorer.habits, options, self._progress)
            self._passes: Passes = partial(text_chunks, file.source, file.layout, file.options)
        else:
            self._passes = frame_passes(rows)

    @property
    def notes(self) -> tuple[str, ...]:
        """On what was assumed in the rows so far."""
        read_as = [f"In “{name}”, {', '.join(list(each.values())[:_LISTED])}." for name, each in self._read_as.items()]
        if len(read_as) > _LISTED:
            read_as[_LISTED:] = [
                f"Other spellings or missing codes were read in {len(read_as) - _LISTED} more columns."
            ]
        return (*(self.file.notes if self.file else ()), *self._assumed, *read_as)

    def chunks(self, allows_drift: bool = False) -> Iterator[Chunk]:
        """After the last, a column of which most cells were not understood is refused."""
        file, scorer = self.file, self._scorer
        options, separator = (file.options, file.layout.separator) if file else (AUTOMATIC, ",")
        is_like_training = bool(file and file.source.encoding) and separator == scorer.habits.found.separator
        specs = [replace(spec, decimal=spec.decimal or scorer.habits.found.decimal or "") for spec in self._specs]
        known, understanding = {spec.name: spec.levels for spec in specs}, Understanding(allows_drift)

        def passes(progress: Progress) -> Iterator[Chunk]:
            return map(_without_unscored, self._passes(progress))

        for chunk in typed_chunks(passes, specs, options, separator, is_like_training, self._progress):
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


def _without_unscored(chunk: Chunk) -> Chunk:
    """In a file that was scored before, a line that only held a misshapen row's place is still no case."""
    if "warning" not in chunk.header or "decision" not in chunk.header:
        return chunk
    warnings = chunk.cells[chunk.header.index("warning")].strings()
    is_gap = np.array([text.startswith(NOT_SCORED) for text in warnings], bool)
    if not is_gap.any():
        return chunk
    gaps = [
        SkippedRow(int(chunk.lines[row]), warnings[row].removeprefix(NOT_SCORED), "", is_fault=True)
        for row in np.flatnonzero(is_gap)
    ]
    cells = tuple(Cells.of(each.strings(np.flatnonzero(~is_gap))) for each in chunk.cells)
    skipped = tuple(sorted((*chunk.skipped, *gaps), key=lambda row: row.line))
    return replace(chunk, cells=cells, lines=chunk.lines[~is_gap], skipped=skipped)
