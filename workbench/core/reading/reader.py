"""From a file, pasted text or a data frame to a typed table."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from workbench.core.base import InputError, Progress
from workbench.core.reading.builder import ColumnBuilder
from workbench.core.reading.columns import column_from_cells, typed_column
from workbench.core.reading.layout import Body, Layout, read_ahead
from workbench.core.reading.matching import with_namesakes
from workbench.core.reading.notices import file_notices, with_notices
from workbench.core.reading.sources import (
    Frame,
    Records,
    Source,
    Text,
    frame_source,
    open_source,
    pasted_source,
    require_file,
)
from workbench.core.reading.values import implied_decimal, proven_decimals
from workbench.core.table import (
    AUTOMATIC,
    Column,
    Reading,
    ReadOptions,
    Role,
    SkippedRow,
    Table,
    cells_of,
    limits,
    why_no_target,
    with_default_roles,
    with_role,
)

PASTED = "Pasted table"
_EMPTY_ROWS_LISTED = 1000
_MOST_FAULTS = 0.25
_THREADS = min(4, os.process_cpu_count() or 1)  # Arrow and NumPy work outside the interpreter's lock
_ROWS_FOR_THREADS = 100_000


def read_table(path: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress | None = None) -> Table:
    path, progress, hashing = Path(path), progress or Progress(), Progress()
    require_file(path)
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(_checksum, path, hashing)
        try:
            table = _read(open_source(path, options, progress, limits.MAX_BYTES), options, progress)
            return replace(table, name=path.name, checksum=digest.result())
        finally:
            hashing.cancel()  # a refusal does not wait for it


def read_pasted(text: str, options: ReadOptions = AUTOMATIC, progress: Progress | None = None) -> Table:
    progress = progress or Progress()
    table = _read(pasted_source(text, progress), options, progress)
    return replace(table, name=PASTED, checksum=hashlib.sha256(text.encode(errors="replace")).hexdigest())


def table_from_frame(frame: Frame, name: str = "", options: ReadOptions = AUTOMATIC) -> Table:
    """Of the options, only those about values apply: the decimal mark, the date order and the missing marks."""
    table, digest = _read(frame_source(frame), options, Progress()), hashlib.sha256()
    for column in table.columns:
        digest.update("\0".join([column.name, *column.levels]).encode() + column.values.tobytes())
    return replace(table, name=name, checksum=digest.hexdigest())


def _checksum(path: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            progress.check()
            digest.update(piece)
    return digest.hexdigest()


def _read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    body = Body.of(source, options)
    source, layout = body.source, body.layout
    if isinstance(source, Records):
        limits.check_size(source.rows, len(layout.header))
    elif len(layout.header) == 1 and options.separator is None:
        raise InputError(
            "Only one column was found, and a table needs a target and at least one feature. If the file is a table, "
            "choose its separator.",
            settings=("separator",),
        )
    parts, skipped, empty = _gather(body, Progress(lambda done, doing: progress.report(0.4 * done, doing)))
    typed = dict(_typed_columns(parts, layout, options, progress))
    proven = proven_decimals(typed.values(), layout.separator)
    settled = [_settled(column, proven, layout.separator) for column in typed.values()]
    followers = [new for old, new in zip(typed.values(), settled, strict=True) if new is not old and len(proven) == 1]
    columns = with_default_roles(with_namesakes(settled, layout.header))
    columns = tuple(_with_declared_role(column, layout, place) for place, column in zip(typed, columns, strict=True))
    decimals = proven_decimals(columns, layout.separator)
    found = replace(
        options,
        encoding=source.encoding,
        separator=layout.separator if isinstance(source, Text) else None,
        header_row=layout.header_row,
        data_row=layout.data_row,
        decimal=decimals.pop() if len(decimals) == 1 else None,
        sheet=source.sheet,
    )
    notices = tuple(file_notices(body, skipped, empty, followers))
    proposed, kinds = tuple(column.spec for column in columns), source.kinds if isinstance(source, Records) else ()
    reading = Reading(options, found, proposed, source.sheets, notices, body.merged, kinds)
    return with_notices(Table(columns, reading=reading, skipped=tuple(skipped)))


def _gather(body: Body, progress: Progress) -> tuple[list[ColumnBuilder], list[SkippedRow], int]:
    """Each column's parts, the rows that were left out, and how many of those were empty."""
    parts = [ColumnBuilder() for _ in body.layout.header]
    skipped, rows, empty, faults = list(body.layout.skipped), 0, 0, 0
    for batch in read_ahead(body.batches(progress)):
        listed = batch.empty_lines[: max(0, _EMPTY_ROWS_LISTED - empty)]
        skipped += [*batch.skipped, *(SkippedRow(line, "Empty", "") for line in listed)]
        rows, empty = rows + len(batch.lines), empty + len(batch.empty_lines)
        faults += sum(row.is_fault for row in batch.skipped)
        limits.check_size(rows, len(parts))
        if faults > min(rows, max(10, _MOST_FAULTS * (rows + faults))):
            first = next(row for row in skipped if row.is_fault)
            raise InputError(
                f"Too many rows do not fit the table: line {first.line:,} has {first.reason}. Check the separator and "
                "the row of names. If rows just leave out their last empty cells, fill short rows.",
                settings=("separator", "header_row", "pad_short_rows"),
            )
        for column, part in zip(parts, batch.columns, strict=True):
            column.add(part)
    if not rows:
        raise InputError("The file has a header but no rows of data. Open one with a row for each case.")
    return parts, sorted(skipped, key=lambda row: row.line), empty


def _typed_columns(
    parts: Sequence[ColumnBuilder], layout: Layout, options: ReadOptions, progress: Progress
) -> Iterator[tuple[int, Column]]:
    """Each with its place in the source. One with neither a name nor a value is left out."""

    def typed(place: int) -> Column:
        progress.check()
        array = parts[place].finish()
        return typed_column(layout.names[place], layout.hints[place], array, layout.declaration(place), options)

    with ThreadPoolExecutor(_THREADS if parts[0].rows > _ROWS_FOR_THREADS else 1) as pool:
        for place, column in enumerate(pool.map(typed, range(len(parts)))):
            progress.report(0.4 + 0.6 * place / len(parts), "Finding each column's type")
            if layout.header[place].strip() or not layout.header_row or not column.missing.all():
                yield place, column


def _settled(column: Column, proven: set[str], separator: str) -> Column:
    if not (column.type.is_numeric and column.spec.unsettled):
        return column
    if not (decimal := implied_decimal(column, proven, separator)):
        return column
    return column_from_cells(replace(column.spec, decimal=decimal, unsettled=()), cells_of(column))


def _with_declared_role(column: Column, layout: Layout, place: int) -> Column:
    declared = layout.declaration(place)
    if declared.role is None or (declared.role is Role.TARGET and why_no_target(column)):
        return column
    return with_role(column, declared.role, declared.reason)
