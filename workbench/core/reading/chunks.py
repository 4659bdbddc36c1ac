"""Reads another file with saved column specs, a bounded number of rows at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from workbench.core.base import InputError, Ints, Progress
from workbench.core.reading.columns import declared_marks, labelled, true_numbers
from workbench.core.reading.layout import Batch, Body, read_ahead
from workbench.core.reading.matching import find_columns
from workbench.core.reading.questions import ask
from workbench.core.reading.sources import UNUSABLE, as_text
from workbench.core.reading.values import (
    Parser,
    find_marks,
    implied_decimal,
    marks_among_levels,
    proven_decimals,
    with_format,
    with_marks,
    without_marks,
)
from workbench.core.table import (
    Cells,
    Column,
    ColumnSpec,
    ColumnType,
    Role,
    SkippedRow,
    Table,
    cells_of,
    level_key,
)


@dataclass(frozen=True, eq=False)
class Chunk:
    header: tuple[str, ...]  # of all the file's columns, as written
    names: tuple[str, ...]  # the same, none blank and no two alike
    columns: Sequence[pa.Array]  # exactly as they came: text, unless the file has types of its own
    lines: Ints
    skipped: tuple[SkippedRow, ...]
    table: Table  # the columns that were asked for and are there
    assumed: tuple[str, ...]  # a sentence on each format so far that only the training file could settle


type Passes = Callable[[Progress], Iterator[Batch]]


def typed_chunks(
    body: Body, specs: Sequence[ColumnSpec], progress: Progress, is_alike: bool = False, passes: Passes | None = None
) -> Iterator[Chunk]:
    """`is_alike` if the text is separated as the file was that the specs come from. `passes` may leave rows out."""
    return _Reader(body, passes or body.batches, is_alike, progress).chunks(specs)


class _Reader:
    """Keeps each column's decimal mark and date order the same from chunk to chunk."""

    def __init__(self, body: Body, passes: Passes, is_alike: bool, progress: Progress) -> None:
        self.layout, self.options, self.passes, self.progress = body.layout, body.options, passes, progress
        self.is_alike, self.has_new_decimal = is_alike, False
        self.settled: dict[str, ColumnSpec] = {}
        self.assumed: list[str] = []

    def chunks(self, specs: Sequence[ColumnSpec]) -> Iterator[Chunk]:
        layout, has_rows = self.layout, False
        for batch in read_ahead(self.passes(self.progress)):
            places = find_columns(specs, layout, batch.columns)
            saved = [spec for spec in specs if spec.name in places]
            columns = [self._column(spec, places[spec.name], batch.columns[places[spec.name]]) for spec in saved]
            proven = proven_decimals(columns, layout.separator)
            for column, spec in zip(columns, saved, strict=True):
                self.has_new_decimal |= bool(
                    spec.decimal and proven_decimals([column], layout.separator) - {spec.decimal}
                )
            table = Table(tuple(self._settle(each, spec, proven) for each, spec in zip(columns, saved, strict=True)))
            skipped, assumed = tuple(batch.skipped), tuple(self.assumed)
            has_rows |= bool(len(batch.lines))
            yield Chunk(layout.header, layout.names, batch.columns, batch.lines, skipped, table, assumed)
        if not has_rows:
            message = "No row of the file fits its header. Check the separator and the row of names."
            raise InputError(message, settings=("separator", "header_row"))

    def _column(self, saved: ColumnSpec, place: int, array: pa.Array) -> Column:
        declared = self.layout.declaration(place)
        if declared is UNUSABLE and saved.role is not Role.IGNORED:
            raise InputError(f"“{saved.name}” holds lists or the like. Give each cell one value.")
        is_labelled = bool({*map(level_key, declared.labels.values())} & {*map(level_key, saved.levels)})
        marks = (*self.options.missing_marks, *declared_marks(declared, is_labelled))
        if saved.type.is_numeric and pa.types.is_float64(array.type):
            spec = with_marks(replace(saved, decimal=".", unsettled=()), marks)
            return Column(spec, without_marks(true_numbers(array), spec.missing_marks, saved.decimal or "."))
        cells = Cells.of(as_text(array))
        parser = Parser(labelled(cells, declared) if is_labelled else cells)
        spec = self.settled.get(saved.name) or self._formatted(saved, parser, place)
        if spec.unsettled:
            ahead = self.passes(Progress(lambda *_: self.progress.check()))
            later = (self._formatted(saved, Parser(Cells.of(as_text(each.columns[place]))), place) for each in ahead)
            spec = next(filter(_is_proven, later), spec)
        return parser.column(with_marks(spec, (*marks, *_new_marks(spec, parser))))

    def _formatted(self, saved: ColumnSpec, parser: Parser, place: int) -> ColumnSpec:
        is_numeric = self.layout.declaration(place).is_numeric
        options = replace(self.options, decimal=".") if is_numeric else self.options
        return with_format(replace(saved, decimal="", date_order=""), parser, options)

    def _settle(self, column: Column, saved: ColumnSpec, proven: set[str]) -> Column:
        if column.spec.unsettled:
            spec = replace(self._chosen(column, saved, proven), unsettled=())
            column = Parser(cells_of(column)).column(spec)
        if _is_proven(column.spec):
            spec = column.spec
            self.settled[saved.name] = replace(saved, decimal=spec.decimal, date_order=spec.date_order, unsettled=())
        return column

    def _chosen(self, column: Column, saved: ColumnSpec, proven: set[str]) -> ColumnSpec:
        """What the whole file leaves open is read as in the training file, if that can explain it."""
        if column.type is ColumnType.DATE:
            explains = saved.date_order in column.spec.unsettled
        else:
            holds_mark = bool(saved.decimal) and any(saved.decimal in text for text in cells_of(column).strings())
            explains = holds_mark or (bool(saved.decimal) and self.is_alike and not self.has_new_decimal)
            implied = implied_decimal(column, proven, self.layout.separator)
            if implied and (implied == saved.decimal or self.has_new_decimal or not explains):
                return replace(column.spec, decimal=implied)
        question = ask(column)
        if not explains:
            raise question.refusal
        self.assumed.append(
            f"{question.text} It was read as in the training file: {question.answers[saved.format]}. If that is "
            "wrong, say so in the reading options."
        )
        return replace(column.spec, decimal=saved.decimal, date_order=saved.date_order)


def _is_proven(spec: ColumnSpec) -> bool:
    return not spec.unsettled and bool(spec.decimal or spec.date_order)


def _new_marks(spec: ColumnSpec, parser: Parser) -> Sequence[str]:
    """Another file may have other missing marks, but a known level is never one."""
    marks = find_marks(spec, parser)
    if not spec.levels:
        return marks
    known, cells = set(map(level_key, spec.levels)), parser.distinct
    marks = marks_among_levels(spec.name, [*spec.levels, *cells.texts.to_pylist()])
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
