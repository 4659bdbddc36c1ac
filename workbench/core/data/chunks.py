"""Reads another file with saved column specs, a bounded number of rows at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from workbench.core.base.arrays import Ints
from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.data.building import Parser, build_column, cells_of
from workbench.core.data.cells import Cells, CellsBuilder
from workbench.core.data.findings import ask
from workbench.core.data.frames import Frame, frame_header, require_frame, series_cells
from workbench.core.data.inference import find_marks, with_format
from workbench.core.data.layout import Layout, distinct_names
from workbench.core.data.levels import level_key
from workbench.core.data.matching import find_columns
from workbench.core.data.missing import marks_among_levels
from workbench.core.data.options import ReadOptions, SkippedRow
from workbench.core.data.reading import proven_decimals, settle_decimal
from workbench.core.data.rows import read_batches
from workbench.core.data.sources import Source
from workbench.core.data.table import Column, ColumnSpec, ColumnType, Table

BLOCKS_A_CHUNK = 8
FRAME_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Chunk:
    header: tuple[str, ...]  # of all the file's columns, as written
    cells: tuple[Cells, ...]  # their exact text
    lines: Ints
    skipped: tuple[SkippedRow, ...] = ()
    table: Table = field(default_factory=lambda: Table(()))  # the columns that were asked for and are there
    assumed: tuple[str, ...] = ()  # a sentence on each format so far that only the training file could settle

    @cached_property
    def names(self) -> tuple[str, ...]:
        return distinct_names(self.header)


type Passes = Callable[[Progress], Iterator[Chunk]]


def typed_chunks(
    passes: Passes,
    specs: Sequence[ColumnSpec],
    options: ReadOptions,
    separator: str,
    is_alike: bool,
    progress: Progress,
) -> Iterator[Chunk]:
    """`is_alike` if the text is separated as the file was that the specs come from."""
    return _Reader(passes, options, separator, is_alike, progress).chunks(specs)


def frame_passes(frame: Frame) -> Passes:
    require_frame(frame)

    def passes(_: Progress) -> Iterator[Chunk]:
        for start in range(0, len(frame), FRAME_ROWS):
            part = frame.iloc[start : start + FRAME_ROWS]
            cells = tuple(series_cells(part.iloc[:, place]) for place in range(part.shape[1]))
            yield Chunk(frame_header(frame), cells, np.arange(start, start + len(part)) + 1)

    return passes


def text_chunks(source: Source, layout: Layout, options: ReadOptions, progress: Progress) -> Iterator[Chunk]:
    batches, has_rows = read_batches(source, layout, options, progress), False
    while group := list(islice(batches, BLOCKS_A_CHUNK)):
        builders = [CellsBuilder(sum(len(batch.rows) for batch in group)) for _ in layout.header]
        for batch in group:
            batch.add_to(builders)
        cells = [builder.finish() for builder in builders]
        lines = np.concatenate([batch.lines for batch in group])
        has_rows |= bool(len(lines))
        yield Chunk(layout.header, tuple(cells), lines, tuple(row for batch in group for row in batch.skipped))
    if not has_rows:
        raise InputError("No row of the file fits its header. Check the separator (--separator) and the header.")


class _Reader:
    """Keeps each column's decimal mark and date order the same from chunk to chunk."""

    def __init__(
        self, passes: Passes, options: ReadOptions, separator: str, is_alike: bool, progress: Progress
    ) -> None:
        self.passes, self.options, self.separator, self.progress = passes, options, separator, progress
        self.is_alike, self.has_new_decimal = is_alike, False
        self.settled: dict[str, ColumnSpec] = {}
        self.assumed: list[str] = []

    def chunks(self, specs: Sequence[ColumnSpec]) -> Iterator[Chunk]:
        for chunk in self.passes(self.progress):
            places = find_columns(specs, chunk.header, chunk.cells)
            saved = [spec for spec in specs if spec.name in places]
            columns = [self._column(spec, places[spec.name], Parser(chunk.cells[places[spec.name]])) for spec in saved]
            proven = proven_decimals(columns)
            self.has_new_decimal |= any(
                spec.decimal and proven_decimals([column]) - {spec.decimal}
                for column, spec in zip(columns, saved, strict=True)
            )
            settled = tuple(self._settle(column, spec, proven) for column, spec in zip(columns, saved, strict=True))
            yield replace(chunk, table=Table(settled), assumed=tuple(self.assumed))

    def _column(self, saved: ColumnSpec, place: int, parser: Parser) -> Column:
        spec = self.settled.get(saved.name) or self._formatted(saved, parser)
        if spec.unsettled:
            ahead = self.passes(Progress(lambda *_: self.progress.check()))
            later = (self._formatted(saved, Parser(chunk.cells[place])) for chunk in ahead)
            spec = next((each for each in later if _is_proven(each)), spec)
        marks = (*spec.missing_marks, *self.options.missing_marks, *_new_marks(spec, parser))
        return build_column(replace(spec, missing_marks=tuple(dict.fromkeys(marks))), parser)

    def _formatted(self, saved: ColumnSpec, parser: Parser) -> ColumnSpec:
        return with_format(replace(saved, decimal="", date_order=""), parser, self.options)

    def _settle(self, column: Column, saved: ColumnSpec, proven: set[str]) -> Column:
        """What the whole file leaves open is read as in the training file, if that can explain it."""
        guess = settle_decimal(column, proven, self.separator)
        keeps_decimal = (
            bool(column.spec.unsettled and column.type.is_numeric and saved.decimal)
            and not self.has_new_decimal
            and (self.is_alike or _holds(column, saved.decimal))
        )
        if not keeps_decimal or (not guess.spec.unsettled and guess.spec.decimal == saved.decimal):
            column = guess
        if choices := column.spec.unsettled:
            cells = cells_of(column)
            if column.type is ColumnType.DATE:
                explains = saved.date_order in choices
            else:
                explains = keeps_decimal or (bool(saved.decimal) and _holds(column, saved.decimal))
            question = ask(column)
            if not explains:
                raise InputError(f"{question.text} Say which with {question.options}.")
            self.assumed.append(
                f"{question.text} It was read as in the training file: {question.answers[saved.format]}. If that is "
                f"wrong, say so in the reading options, or with {question.options}."
            )
            spec = replace(column.spec, decimal=saved.decimal, date_order=saved.date_order, unsettled=())
            column = build_column(spec, Parser(cells))
        if _is_proven(column.spec):
            self.settled[saved.name] = replace(
                saved, decimal=column.spec.decimal, date_order=column.spec.date_order, unsettled=()
            )
        return column


def _holds(column: Column, mark: str) -> bool:
    return bool(np.strings.find(cells_of(column).texts, mark.encode()).max() >= 0)


def _is_proven(spec: ColumnSpec) -> bool:
    return not spec.unsettled and bool(spec.decimal or spec.date_order)


def _new_marks(spec: ColumnSpec, parser: Parser) -> Sequence[str]:
    """Another file may have other missing marks, but a known level is never one."""
    marks = find_marks(spec, parser)
    if not spec.levels:
        return marks
    known, cells = set(map(level_key, spec.levels)), parser.distinct
    marks = marks_among_levels(spec.name, [*spec.levels, *cells.decode(cells.texts)])
    return [mark for mark in marks if level_key(mark) not in known]


def joined(pieces: Iterable[Chunk], name: str) -> Table:
    """The typed columns of all the chunks, as one table."""
    chunks = [(chunk.table.take(slice(None)).columns, chunk.skipped) for chunk in pieces]
    columns = tuple(_joined(parts) for parts in zip(*(columns for columns, _ in chunks), strict=True))
    return Table(columns, name, skipped=tuple(row for _, skipped in chunks for row in skipped))


def _joined(parts: Sequence[Column]) -> Column:
    if not parts[0].type.has_levels:
        return replace(parts[0], values=np.concatenate([part.values for part in parts]))
    places: dict[str, int] = {}
    values = [
        np.array([*(places.setdefault(level, len(places)) for level in part.levels), -1], np.int32)[part.values]
        for part in parts
    ]
    return replace(parts[0], values=np.concatenate(values), levels=tuple(places))
