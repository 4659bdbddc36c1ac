"""Scoring a file or a DataFrame."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.data.chunks import Chunk
from workbench.core.data.frames import Frame, require_frame, series_kind
from workbench.core.data.matching import SET_ASIDE
from workbench.core.data.options import AUTOMATIC, ReadOptions
from workbench.core.destinations import SCORED, check_destination, require_distinct
from workbench.core.presentation import formats
from workbench.core.scoring.as_written import Texts, dialect_of
from workbench.core.scoring.new_rows import NOT_SCORED, NewRows
from workbench.core.scoring.scorer import NO_ROWS, NOT_FINAL, Scorer
from workbench.core.scoring.sheets import Columns, Write, sheet_writer
from workbench.core.scoring.target_type import typed_classes

_PREVIEWED = 200


@dataclass
class Tally:
    """What a scoring run did."""

    rows: int = 0
    warnings: Counter[str] = field(default_factory=Counter)  # the rows with each text in the warning column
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
        if self.warnings:
            causes = Counter[str]()
            for text, rows in self.warnings.items():
                causes.update(dict.fromkeys(text.split("; "), rows))
            listed = "; ".join(f"{cause} ({rows:,})" for cause, rows in causes.most_common(3))
            more = "; and more" if len(causes) > 3 else ""
            sentences.append(
                f"The warning column marks {formats.counted(self.warnings.total(), 'row')}: {listed}{more}."
            )
        if self.misshapen:
            left_out = formats.counted(len(self.misshapen), "line")
            sentences.append(f"Not scored: {left_out} with too many or too few fields ({_lines(self.misshapen)}).")
        if self.passed_over:
            kept = "Rows of totals can be kept in the reading options (--keep-last-rows)."
            sentences.append(f"Left out as totals, a note or the names again: {_lines(self.passed_over)}. {kept}")
        return sentences + scorer.cautions + ([] if scorer.is_final else [NOT_FINAL])


def _lines(numbers: Sequence[int]) -> str:
    return f"line {', '.join(map(str, numbers[:10]))}" + (" and more" if len(numbers) > 10 else "")


def check_outputs(
    scorer: Scorer, output: Path, contacts: Path | None, inputs: Sequence[Path | None], overwrite: bool = False
) -> None:
    if contacts and not scorer.rule.policy.capacity:
        raise InputError("A contact list needs a policy with a capacity.")
    require_distinct([output, contacts])
    for path in filter(None, (output, contacts)):
        check_destination(path, SCORED, inputs, scorer.checksum, overwrite)


def score_file(
    scorer: Scorer,
    source: Path,
    output: Path,
    options: ReadOptions = AUTOMATIC,
    progress: Progress | None = None,
    with_reasons: bool = False,
    contacts: Path | None = None,
    overwrite: bool = False,
) -> Tally:
    """Streams `source` to `output`. `contacts` gets only the rows that have a slot, by period and rank."""
    progress, tally, listed = progress or Progress(), Tally(), list[tuple[Any, ...]]()
    check_outputs(scorer, output, contacts, [source], overwrite)
    rows = NewRows(source, scorer, options=options, progress=progress)
    assert rows.file
    texts, notes = Texts(rows.file), list[str]()
    write: Write | None = None
    with ExitStack() as files:
        for chunk, added in scorer.scored(rows.chunks, with_reasons, progress, notes):
            tally.misshapen += [row.line for row in chunk.skipped if row.is_fault]
            tally.passed_over += [row.line for row in chunk.skipped if not row.is_fault]
            if not added:
                continue
            if write is None:
                dialect = dialect_of(rows.file, chunk)
                write = files.enter_context(sheet_writer(output, dialect))
            tally.header, tally.added = (*_apart(chunk.names, added), *added), len(added)
            columns = [*texts.of(chunk), *added.values()]
            write(tally.header, _with_gaps(tally.header, columns, chunk))
            tally.rows += len(chunk.lines)
            tally.warnings.update(filter(None, added["warning"]))
            tally.decisions.update(added["decision"])
            tally.preview += islice(zip(*columns, strict=True), _PREVIEWED - len(tally.preview))
            if contacts:
                flagged = [decision == scorer.target.positive for decision in added["decision"]]
                listed += compress(zip(*columns, strict=True), flagged)
        if write is None:
            raise InputError(NO_ROWS)
        if contacts:
            order = [tally.header.index(name) for name in ("period", "rank") if name in tally.header]
            listed.sort(key=lambda row: [row[place] for place in order])
            files.enter_context(sheet_writer(contacts, dialect))(tally.header, list(zip(*listed, strict=True)))
    tally.assumed = (*rows.notes, *notes)
    return tally


def _with_gaps(header: Sequence[str], columns: Columns, chunk: Chunk) -> Columns:
    """A misshapen line keeps its place as a row with only a warning, so that the output lines up with the input."""
    if not (faults := [row for row in chunk.skipped if row.is_fault]):
        return columns
    places, gapped = np.searchsorted(chunk.lines, [row.line for row in faults]), []
    for name, column in zip(header, columns, strict=True):
        blank = "" if isinstance(column[0], str) else None
        gaps = [NOT_SCORED + row.reason for row in faults] if name == "warning" else blank
        gapped.append(np.insert(np.array(column, object), places, np.array(gaps, object)).tolist())
    return gapped


def _apart(names: Sequence[str], added: Collection[str]) -> list[str]:
    """A file that was scored before keeps its old columns, under other names."""
    taken, renamed = {*names, *added}, []
    for name in names:
        if name in added:
            while name in taken:
                name += SET_ASIDE
        renamed.append(name)
    return renamed


def score_frame(scorer: Scorer, frame: Frame, with_reasons: bool = False) -> Frame:
    """The columns that scoring adds, with the frame's index. `attrs["notes"]` says what was assumed in reading it."""
    require_frame(frame)
    rows, target, notes = NewRows(frame, scorer), scorer.target, list[str]()
    chunks = scorer.scored(rows.chunks, with_reasons, Progress(), notes)
    if not (parts := [pd.DataFrame(added, chunk.lines - 1) for chunk, added in chunks if added]):
        raise InputError(NO_ROWS)
    scored, kind = pd.concat(parts).reindex(range(len(frame))).set_axis(frame.index), scorer.target_kind
    if list(frame.columns).count(target.column) == 1 and frame[target.column].notna().any():
        kind = series_kind(frame[target.column])
    scored["decision"] = scored["decision"].map(typed_classes(target.classes, kind))
    scored.attrs["notes"] = [*scorer.cautions, *rows.notes, *notes]
    return scored
