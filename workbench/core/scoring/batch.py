"""Scoring a file or a DataFrame."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd

from workbench.core.base import SCORED, InputError, Progress, check_destination, require_distinct
from workbench.core.presentation import formats
from workbench.core.reading import SET_ASIDE, Chunk, Frame, Records, as_text
from workbench.core.scoring.as_written import dialect_of
from workbench.core.scoring.new_rows import NOT_SCORED
from workbench.core.scoring.replaying import read_new
from workbench.core.scoring.scorer import NO_ROWS, NOT_FINAL, Scorer
from workbench.core.scoring.sheets import Columns, Write, sheet_writer
from workbench.core.scoring.target_type import typed_classes
from workbench.core.table import AUTOMATIC, ReadOptions

_PREVIEWED = 200
# Which a chunk without any value would not show.
_TYPES = {"rank": pa.int64(), "probability": pa.float64(), "score": pa.float64()}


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
        scored, positive = self.decisions.total(), scorer.target.positive
        done = f"Scored {formats.counted(scored, 'row')}" + (f" of {self.rows:,}" if scored < self.rows else "")
        if positive and scored:
            flagged = self.decisions[positive]
            done += f", and flagged {flagged:,} ({formats.percent(flagged / scored)}) as “{positive}”"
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
            kept = "Rows of totals can be kept in the reading options."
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
    progress, tally, listed = progress or Progress(), Tally(), list[list[pa.Array]]()
    check_outputs(scorer, output, contacts, [source], overwrite)
    rows = read_new(source, scorer, options=options, progress=progress)
    notes = list[str]()
    write: Write | None = None
    with ExitStack() as files:
        for chunk, added in scorer.scored(rows.chunks, with_reasons, progress, notes):
            tally.misshapen += [row.line for row in chunk.skipped if row.is_fault]
            tally.passed_over += [row.line for row in chunk.skipped if not row.is_fault]
            if not added:
                continue
            if write is None:
                dialect = dialect_of(rows.body, chunk)
                write = files.enter_context(_behind(files.enter_context(sheet_writer(output, dialect))))
            tally.header, tally.added = (*_apart(chunk.names, added), *added), len(added)
            columns = [
                *chunk.columns,
                *(pa.array(each, _TYPES.get(name.partition("_")[0], pa.string())) for name, each in added.items()),
            ]
            write(tally.header, _with_gaps(tally.header, columns, chunk))
            tally.rows += len(chunk.lines)
            tally.warnings.update(filter(None, added["warning"]))
            tally.decisions.update(filter(None, added["decision"]))
            if room := _PREVIEWED - len(tally.preview):
                shown = [as_text(column[:room]).to_pylist() for column in chunk.columns]
                tally.preview += zip(*shown, *(each[:room] for each in added.values()), strict=True)
            if contacts:
                flagged = pc.equal(columns[tally.header.index("decision")], scorer.target.positive)
                listed.append([column.filter(flagged) for column in columns])
        if write is None:
            raise InputError(NO_ROWS)
        if contacts:
            table = pa.table([pa.concat_arrays(parts) for parts in zip(*listed, strict=True)], tally.header)
            table = table.sort_by([(name, "ascending") for name in ("period", "rank") if name in tally.header])
            ranked = [column.combine_chunks() for column in table.columns]
            files.enter_context(sheet_writer(contacts, dialect))(tally.header, ranked)
    tally.assumed = (*rows.notes, *notes)
    return tally


@contextmanager
def _behind(write: Write) -> Iterator[Write]:
    """Writes each chunk on another thread, while the next is being scored."""
    writing: list[Future[None]] = []

    def finish() -> None:
        if writing:
            writing.pop().result()

    def start(header: Sequence[str], columns: Columns) -> None:
        finish()
        writing.append(pool.submit(write, header, columns))

    with ThreadPoolExecutor(1) as pool:
        yield start
        finish()


def _with_gaps(header: Sequence[str], columns: Columns, chunk: Chunk) -> Columns:
    """A misshapen line keeps its place as a row with only a warning, so that the output lines up with the input."""
    if not (faults := [row for row in chunk.skipped if row.is_fault]):
        return columns
    places = np.searchsorted(chunk.lines, [row.line for row in faults])
    rows = np.insert(np.arange(len(chunk.lines)), places, -1)
    gapped = [column.take(pa.array(rows, mask=rows < 0)) for column in columns]
    warning, reasons = header.index("warning"), pa.array([NOT_SCORED + row.reason for row in faults])
    gapped[warning] = pc.replace_with_mask(gapped[warning], rows < 0, reasons)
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


def score_frame(scorer: Scorer, frame: Frame, with_reasons: bool = False, options: ReadOptions = AUTOMATIC) -> Frame:
    """The columns that scoring adds, with a pandas frame's index. `attrs["notes"]` says what was assumed."""
    rows, target, notes = read_new(frame, scorer, options=options), scorer.target, list[str]()
    chunks = scorer.scored(rows.chunks, with_reasons, Progress(), notes)
    if not (parts := [pd.DataFrame(added, chunk.lines - 1) for chunk, added in chunks if added]):
        raise InputError(NO_ROWS)
    source, kind = rows.body.source, scorer.target_kind
    assert isinstance(source, Records)
    scored = pd.concat(parts).reindex(range(source.rows))
    scored = scored.set_axis(frame.index) if isinstance(frame, pd.DataFrame) else scored
    if source.header.count(target.column) == 1:
        kind = source.kinds[source.header.index(target.column)] or kind
    scored["decision"] = scored["decision"].map(typed_classes(target.classes, kind))
    scored.attrs["notes"] = [*scorer.cautions, *rows.notes, *notes]
    return scored if isinstance(frame, pd.DataFrame) else _like(frame, scored, [*rows.notes, *notes])


def _like(frame: Frame, scored: pd.DataFrame, notes: Sequence[str]) -> Frame:
    """As a table of the frame's own library. That has no place for notes, so they become warnings."""
    for note in notes:
        warnings.warn(note, stacklevel=4)
    table = pa.Table.from_pandas(scored, preserve_index=False).replace_schema_metadata()
    return type(frame)(table) if type(frame).__module__.startswith("polars") else table
