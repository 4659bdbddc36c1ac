"""What the Prepare step offers beside the recipe itself: previews, suggestions, appending and the export."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
lazy import pyarrow as pa

from workbench.core.base import SCORED, InputError, Kind, Notice, Progress, check_destination
from workbench.core.presentation import formats
from workbench.core.project import Project
from workbench.core.reading import require_settled, typed_chunks
from workbench.core.recipe import Previewer, append, prepare, stack
from workbench.core.study import Development
from workbench.core.table import AUTOMATIC, Column, Role, Table, texts_of
lazy from workbench.core.scoring import Dialect, Habits, locate, sheet_writer
lazy from workbench.core.suggestions import Suggestion, suggest

_ROWS_A_PIECE = 100_000


def previewer(project: Project, place: int | None, second: Table | None, progress: Progress) -> Previewer:
    """For the step at this place, or for a new last one. `second` is a look-up table that is being tried."""
    stages = project.preparation.stages(project.plan, progress)
    before, target, positive = stages[-1 if place is None else place], stages[-1].table.only(Role.TARGET), ()
    if second:
        before = replace(before, lookups={**before.lookups, second.name: second})
    return Previewer.of(before, target, project.preparation.positive(project.plan) if target else positive)


def suggestions(project: Project, development: Development, progress: Progress) -> tuple[Suggestion, ...]:
    return suggest(project.preparation.stages(project.plan, progress)[-1], development, progress)


def appended(project: Project, path: Path, progress: Progress | None = None) -> Project:
    """The file is read as the source was."""
    source, progress = project.source, progress or Progress()
    require_settled(source)
    body = locate(path, source.schema, Habits.of(source.reading), AUTOMATIC, progress).body
    chunks = list(typed_chunks(body, source.schema, progress, is_alike=True))
    parts = zip(*(chunk.table.columns for chunk in chunks), strict=True)
    other = Table(tuple(stack(each[0].spec, each, with_cells=True) for each in parts), path.name)
    if not other.columns:
        raise InputError(f"{path.name} has none of the table’s columns. An appended file needs the same columns.")
    notices = []
    if extra := len(body.layout.names) - len(other.columns):
        message = f"Left out: {formats.counted(extra, 'column')} that only {path.name} has."
        notices.append(Notice("appended_columns", message))
    if faults := sum(row.is_fault for chunk in chunks for row in chunk.skipped):
        message = f"Left out of {path.name}: {formats.counted(faults, 'line')} with too many or too few fields."
        notices.append(Notice("appended_faults", message, severity="warning"))
    recipe = replace(project.recipe, appended=(*project.recipe.appended, path.name))
    return replace(project.with_source(append(source, replace(other, notices=tuple(notices)))), recipe=recipe)


def prepared_kind(source: Table) -> Kind:
    """An earlier export has the source's columns, and more. Another raw file has only those."""
    names = [column.name for column in source.columns]

    def recognises(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            header = next(csv.reader([file.readline(1 << 16).replace("\0", "").splitlines()[0]]))
        return len(header) > len(names) and header[: len(names)] == names and not SCORED.recognises(path)

    return Kind("a prepared table", SCORED.endings, recognises)


def write_prepared(
    project: Project, path: Path, inputs: Iterable[Path | None], overwrite: bool, progress: Progress
) -> list[Notice]:
    """Every kept row, whichever side of the seal it is on. The first notice says what was written."""
    check_destination(path, prepared_kind(project.source), inputs, project.source.checksum, overwrite)
    require_settled(project.source)
    prepared = prepare(project.source, project.recipe, project.lookups, progress=progress)
    rows, columns = np.flatnonzero(prepared.kept), prepared.table.columns
    with sheet_writer(path, Dialect()) as write:
        for start in range(0, len(rows), _ROWS_A_PIECE):
            progress.report(start / len(rows), "Writing the prepared table")
            piece = [_written(column.take(rows[start : start + _ROWS_A_PIECE])) for column in columns]
            write([column.name for column in columns], piece)
    size = (
        f"{len(rows):,} of {formats.counted(len(prepared.table), 'row')} and {formats.counted(len(columns), 'column')}"
    )
    return [Notice("written", f"Wrote {size} to {path.name}."), *prepared.notices]


def _written(column: Column) -> pa.Array:
    return pa.array(column.values, from_pandas=True) if column.type.is_numeric else pa.array(texts_of(column))
