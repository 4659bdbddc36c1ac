"""Scoring a file or a DataFrame."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from workbench.core import formats
from workbench.core.apply.scorer import NOT_FINAL, Scorer
from workbench.core.apply.sheets import Columns, sheet_writer
from workbench.core.data.chunks import Chunk, frame_chunks, read_chunks
from workbench.core.data.frames import Frame
from workbench.core.data.options import AUTOMATIC, ReadOptions
from workbench.core.errors import InputError
from workbench.core.files import refuse_overwriting
from workbench.core.progress import Progress

_PREVIEWED = 200


@dataclass
class Tally:
    """What a scoring run did."""

    rows: int = 0
    warned: int = 0
    decisions: Counter[str] = field(default_factory=Counter)
    misshapen: list[int] = field(default_factory=list)  # lines that could not be read as a row
    passed_over: list[int] = field(default_factory=list)  # lines of totals, notes or repeated names
    assumed: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    added: int = 0  # how many of its last columns scoring added
    preview: list[tuple[Any, ...]] = field(default_factory=list)

    def sentences(self, scorer: Scorer) -> list[str]:
        done, positive = f"Scored {formats.counted(self.rows, 'row')}", scorer.target.positive
        if positive:
            flagged = self.decisions[positive]
            done += f", and flagged {flagged:,} ({formats.percent(flagged / self.rows)}) as “{positive}”"
        sentences = [f"{done}.", *self.assumed]
        if self.warned:
            rows = formats.counted(self.warned, "row")
            sentences.append(
                f"The warning column marks {rows} with a new level, or a value missing, unreadable or out of range."
            )
        if self.misshapen:
            left_out = formats.counted(len(self.misshapen), "line")
            sentences.append(f"Not scored: {left_out} with too many or too few fields ({_lines(self.misshapen)}).")
        if self.passed_over:
            kept = "Rows of totals can be kept in the reading options (--keep-last-rows)."
            sentences.append(f"Left out as totals, a note or the names again: {_lines(self.passed_over)}. {kept}")
        return sentences + [NOT_FINAL] * (not scorer.is_final)


def _lines(numbers: Sequence[int]) -> str:
    return f"line {', '.join(map(str, numbers[:10]))}" + " and more" * (len(numbers) > 10)


def score_file(
    scorer: Scorer,
    source: Path,
    output: Path,
    options: ReadOptions = AUTOMATIC,
    progress: Progress | None = None,
    with_reasons: bool = False,
    contacts: Path | None = None,
) -> Tally:
    """Streams `source` to `output`. `contacts` gets only the rows that have a slot, by period and rank."""
    progress, tally, listed = progress or Progress(), Tally(), list[tuple[Any, ...]]()
    for path in filter(None, (output, contacts)):
        refuse_overwriting(path, source)
    if contacts and (not scorer.rule.policy.capacity or contacts.resolve() == output.resolve()):
        raise InputError("A contact list needs a policy with a capacity, and a file of its own.")
    chunks = partial(read_chunks, source, scorer.specs, options, progress)
    with ExitStack() as files:
        write = files.enter_context(sheet_writer(output))
        for chunk, added in scorer.scored(chunks, with_reasons, progress):
            tally.misshapen += [row.line for row in chunk.skipped if row.is_fault]
            tally.passed_over += [row.line for row in chunk.skipped if not row.is_fault]
            tally.assumed = chunk.assumed
            if not added:
                continue
            tally.header, tally.added = (*_apart(chunk.names, added), *added), len(added)
            columns = [*(cells.strings() for cells in chunk.cells), *added.values()]
            write(tally.header, _with_gaps(tally.header, columns, chunk))
            tally.rows += len(chunk.lines)
            tally.warned += sum(map(bool, added["warning"]))
            tally.decisions.update(added["decision"])
            tally.preview += islice(zip(*columns, strict=True), _PREVIEWED - len(tally.preview))
            if contacts:
                flagged = [decision == scorer.target.positive for decision in added["decision"]]
                listed += compress(zip(*columns, strict=True), flagged)
        if contacts:
            order = [tally.header.index(name) for name in ("period", "rank") if name in tally.header]
            listed.sort(key=lambda row: [row[place] for place in order])
            files.enter_context(sheet_writer(contacts))(tally.header, list(zip(*listed, strict=True)))
    return tally


def _with_gaps(header: Sequence[str], columns: Columns, chunk: Chunk) -> Columns:
    """A misshapen line keeps its place as a row with only a warning, so that the output lines up with the input."""
    if not (faults := [row for row in chunk.skipped if row.is_fault]):
        return columns
    places, gapped = np.searchsorted(chunk.lines, [row.line for row in faults]), []
    for name, column in zip(header, columns, strict=True):
        blank = "" if isinstance(column[0], str) else None
        gaps = [f"not scored: {row.reason}" for row in faults] if name == "warning" else blank
        gapped.append(np.insert(np.array(column, object), places, np.array(gaps, object)).tolist())
    return gapped


def _apart(names: Sequence[str], added: Collection[str]) -> list[str]:
    """A file that was scored before keeps its old columns, under other names."""
    taken, renamed = {*names, *added}, []
    for name in names:
        if name in added:
            while name in taken:
                name += " (input)"
        renamed.append(name)
    return renamed


def score_frame(scorer: Scorer, frame: Frame, with_reasons: bool = False) -> Frame:
    """The columns that scoring adds, with the frame's index."""
    scored = scorer.scored(partial(frame_chunks, frame, scorer.specs), with_reasons, Progress())
    return pd.concat([pd.DataFrame(added) for _, added in scored]).set_axis(frame.index)
