"""From a file, or pasted text, to a typed table."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from workbench.core.base.errors import InputError
from workbench.core.base.notices import Notice
from workbench.core.base.progress import Progress
from workbench.core.data import limits
from workbench.core.data.building import Parser, build_column, cells_of
from workbench.core.data.bulk import read_in_bulk
from workbench.core.data.cells import Cells, CellsBuilder
from workbench.core.data.findings import examined, with_notices
from workbench.core.data.inference import propose_spec
from workbench.core.data.layout import Layout, locate_table
from workbench.core.data.matching import with_namesakes
from workbench.core.data.numbers import currencies
from workbench.core.data.options import AUTOMATIC, ReadOptions, SkippedRow
from workbench.core.data.roles import with_default_roles
from workbench.core.data.rows import Batch, read_batches
from workbench.core.data.sources import PIECE, Source, open_source, pasted_source, require_file
from workbench.core.data.table import Column, Reading, Table
from workbench.core.presentation.formats import counted

PASTED = "Pasted table"
_EMPTY_ROWS_LISTED = 1000
_MOST_FAULTS = 0.25
_THREADS = min(4, os.process_cpu_count() or 1)  # NumPy works outside the interpreter's lock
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


def _checksum(path: Path, progress: Progress) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(PIECE):
            progress.check()
            digest.update(piece)
    return digest.hexdigest()


def read_column(name: str, cells: Cells, options: ReadOptions, hint: str = "") -> Column:
    parser = Parser(cells)
    return examined(build_column(replace(propose_spec(hint or name, parser, options), name=name), parser))


def finished_table(
    columns: Sequence[Column], header: Sequence[str], reading: Reading, skipped: Sequence[SkippedRow] = ()
) -> Table:
    table = Table(with_default_roles(with_namesakes(columns, header)), skipped=tuple(skipped))
    return with_notices(replace(table, reading=replace(reading, proposed=table.schema)))


def settle_decimal(column: Column, proven: set[str], separator: str) -> Column:
    """1,234 follows the file's other columns. Failing those, a comma-separated file has decimal points, unless a price
    would then have three decimals."""
    if not column.type.is_numeric or not column.spec.unsettled:
        return column
    cells = cells_of(column)
    if len(proven) == 1:
        (decimal,) = proven
    elif separator in ", " and not any("." in text and currencies(text) for text in cells.decode(cells.texts[:100])):
        decimal = "."
    else:
        return column
    return examined(build_column(replace(column.spec, decimal=decimal, unsettled=()), Parser(cells)))


def proven_decimals(columns: Iterable[Column]) -> set[str]:
    return {column.spec.decimal for column in columns if column.type.is_numeric and not column.spec.unsettled} - {""}


def _read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    source, layout = locate_table(source, options)
    if len(layout.header) == 1 and options.separator is None:
        raise InputError(
            "Only one column was found, and a table needs a target and at least one feature. If the file is a table, "
            "choose its separator (--separator)."
        )
    limits.check_size(source.lines // 2, len(layout.header))  # at once, where even empty lines cannot explain it
    first_part = Progress(lambda done, doing: progress.report(0.4 * done, doing))
    is_small_enough = source.lines <= min(limits.MAX_ROWS, limits.MAX_CELLS // len(layout.header))

    def typed(name: str, hint: str, part: CellsBuilder | Cells | Column) -> Column:
        progress.check()
        if isinstance(part, Column):
            return replace(part, spec=replace(part.spec, name=name))
        return read_column(name, part if isinstance(part, Cells) else part.finish(), options, hint)

    columns = []
    with ThreadPoolExecutor(_THREADS if source.lines > _ROWS_FOR_THREADS else 1) as pool:
        bulk = read_in_bulk(source, layout, pool) if options == AUTOMATIC and is_small_enough else None
        parts, skipped, empty = (bulk, list[SkippedRow](), 0) if bulk else _gather(source, layout, options, first_part)
        for place, column in enumerate(pool.map(typed, layout.names, layout.hints, parts)):
            progress.report(0.4 + 0.6 * place / len(parts), "Finding each column's type")
            if layout.header[place].strip() or not layout.header_row or not column.missing.all():
                columns.append(column)
    proven = proven_decimals(columns)
    columns = [settle_decimal(column, proven, layout.separator) for column in columns]
    decimals = sorted(proven_decimals(columns))
    found = replace(
        options,
        encoding=source.encoding,
        separator=layout.separator if source.encoding else None,
        header_row=layout.header_row,
        data_row=layout.data_row,
        decimal=decimals[0] if len(decimals) == 1 else None,
        sheet=source.sheet,
    )
    notices = tuple(_file_notices(source, layout, skipped, empty))
    reading = Reading(options, found, (), source.sheets, notices, source.merged)
    return finished_table(columns, layout.header, reading, skipped)


def _gather(
    source: Source, layout: Layout, options: ReadOptions, progress: Progress
) -> tuple[list[CellsBuilder], list[SkippedRow], int]:
    """Each column's cells, the rows that were left out, and how many of those were empty."""
    builders = [CellsBuilder(source.lines + 1) for _ in layout.header]
    skipped, rows, empty, faults = list(layout.skipped), 0, 0, 0
    for batch in _ahead(read_batches(source, layout, options, progress)):
        listed = batch.empty_lines[: max(0, _EMPTY_ROWS_LISTED - empty)].tolist()
        skipped += batch.skipped + [SkippedRow(line, "Empty", "") for line in listed]
        rows, empty = rows + len(batch.rows), empty + len(batch.empty_lines)
        faults += sum(row.is_fault for row in batch.skipped)
        limits.check_size(rows, len(builders))
        if faults > min(rows, max(10, _MOST_FAULTS * (rows + faults))):
            first = next(row for row in skipped if row.is_fault)
            raise InputError(
                f"Too many rows do not fit the table: line {first.line:,} has {first.reason}. Check the separator "
                "(--separator) and the row of names (--header-row). If rows just leave out their last empty cells, "
                "fill short rows (--pad-short-rows)."
            )
        batch.add_to(builders)
    if not rows:
        raise InputError("The file has a header but no rows of data. Open one with a row for each case.")
    return builders, sorted(skipped, key=lambda row: row.line), empty


def _ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Splits the next block while this one is being stored."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while batch := coming.result():
            coming = pool.submit(next, batches, None)
            yield batch


def _file_notices(source: Source, layout: Layout, skipped: Sequence[SkippedRow], empty: int) -> Iterator[Notice]:
    if faults := [row for row in skipped if row.is_fault]:
        shown = "; ".join(f"line {row.line:,} has {row.reason}" for row in faults[:5])
        more = "; and more" if len(faults) > 5 else ""
        message = f"Left out {counted(len(faults), 'row')} with too many or too few fields: {shown}{more}."
        yield Notice("misshapen_rows", message, severity="warning")
    if others := [row for row in skipped if row.text and not row.is_fault]:
        shown = ", ".join(f"line {row.line:,} ({row.reason.lower()})" for row in others[:5])
        more = " and more" if len(others) > 5 else ""
        yield Notice("skipped_rows", f"Skipped {counted(len(others), 'row')} without data: {shown}{more}.")
    if empty:
        yield Notice("empty_rows", f"Skipped {counted(empty, 'empty row')}.")
    if not layout.header_row:
        yield Notice(
            "no_header", "The file has no row of names, so the columns are called column_1, column_2 and so on."
        )
    elif renamed := [
        new for new, old in zip(layout.names, layout.header, strict=True) if new[-1].isdigit() and new not in old
    ]:
        yield Notice("renamed_columns", f"Blank or repeated names became {', '.join(renamed[:10])}.")
    if source.merged:
        yield Notice("merged_cells", f"Filled {counted(len(source.merged), 'merged cell')} down the rows covered.")
    if len(source.sheets) > 1:
        others_named = ", ".join(f"“{sheet}”" for sheet in source.sheets if sheet != source.sheet)
        yield Notice("sheet", f"Read “{source.sheet}”. The file also holds {others_named}.")
