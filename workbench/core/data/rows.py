"""The rows of data in a file, apart from those that are empty, misshapen, repeated names, totals or notes."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from workbench.core.base.arrays import Bools, Ints
from workbench.core.base.errors import InputError
from workbench.core.base.progress import Progress
from workbench.core.data.blocks import Block
from workbench.core.data.cells import CellsBuilder
from workbench.core.data.fields import split_blocks
from workbench.core.data.footers import find_footers, find_subtotals
from workbench.core.data.header import is_figure
from workbench.core.data.layout import Layout
from workbench.core.data.options import ReadOptions, SkippedRow
from workbench.core.data.sources import LARGE_BYTES, Source
from workbench.core.presentation.formats import counted

_SHOWN = 300  # characters of a skipped row


@dataclass(frozen=True, eq=False)
class Batch:
    block: Block
    rows: Ints
    empty_lines: Ints
    skipped: list[SkippedRow]

    @property
    def lines(self) -> Ints:
        return self.block.lines[self.rows]

    def add_to(self, builders: Sequence[CellsBuilder]) -> None:
        firsts, widths = self.block.first.take(self.rows), self.block.widths.take(self.rows)
        columns = self.block.columns(firsts, widths, [builder.long for builder in builders])
        for builder, texts in zip(builders, columns, strict=True):
            builder.add(texts)


def read_batches(source: Source, layout: Layout, options: ReadOptions, progress: Progress) -> Iterator[Batch]:
    blocks = split_blocks(source.pieces(), layout.separator, source.encoding is None)
    ends_filled = all(row[len(layout.header) - 1].strip() for row in layout.head if len(row) >= len(layout.header))
    done = 0
    for block, following in pairwise(chain(blocks, [None])):
        assert block is not None
        progress.report(min(1, done / max(1, source.size)), "Reading rows")
        _refuse_swallowed_rows(block, layout)
        is_data = block.lines >= layout.data_row
        is_empty = _empty(block) & is_data
        is_data &= ~is_empty
        if following is None and is_data.any():  # blank lines at the very end are not worth a word
            is_empty[np.flatnonzero(is_data)[-1] :] = False
        reasons = dict.fromkeys(_repeated_names(block, layout, is_data), "The names again")
        if source.size < LARGE_BYTES and not options.keep_last_rows:
            reasons |= dict.fromkeys(find_subtotals(block, layout, is_data), "Totals")
        if following is None and not options.keep_last_rows:
            reasons |= find_footers(block, layout, np.flatnonzero(is_data), is_whole=not done)
        skipped = [_skipped(block, row, layout, reason) for row, reason in reasons.items()]
        is_data[list(reasons)] = False
        for row in np.flatnonzero(is_data & ~_fitting(block, layout, ends_filled, options.pad_short_rows)).tolist():
            reason = f"{counted(block.widths[row], 'field')} where {layout.width} are expected"
            skipped.append(_skipped(block, row, layout, reason, is_fault=True))
            is_data[row] = False
        done += len(block.data)
        yield Batch(block, np.flatnonzero(is_data), block.lines[is_empty], sorted(skipped, key=lambda row: row.line))


def _refuse_swallowed_rows(block: Block, layout: Layout) -> None:
    """A quotation mark that is never closed pairs with a later one, and the rows between would become one cell."""
    separator, spans = layout.separator, np.diff(block.lines)
    has_dittos = (spans == 2).any() and f'{separator}"{separator}'.encode() in block.data
    for row in [*np.flatnonzero(spans > (1 if has_dittos else 2)).tolist(), len(block.lines) - 1]:
        cells = block.row(row)
        inner = [line for cell in cells for line in cell.split("\n")[1:-1]]
        are_rows = len(inner) > (layout.width < 4) and all(line.count(separator) == layout.width - 1 for line in inner)
        if are_rows or any("\n" in cell and cell[0] == cell[-1] == separator for cell in cells):
            raise InputError(
                f"A quotation mark on line {block.lines[row]:,} is not closed, so the rows below would be read as one "
                "cell. Close it or remove it."
            )


def _skipped(block: Block, row: int, layout: Layout, reason: str, is_fault: bool = False) -> SkippedRow:
    return SkippedRow(int(block.lines[row]), reason, layout.separator.join(block.row(row))[:_SHOWN], is_fault)


def _blank(block: Block, fields: Ints) -> Bools:
    """Whether each field is empty or only spaces."""
    starts, characters = block.starts[fields], np.frombuffer(block.data, np.uint8)
    blank = block.stops[fields] == starts
    padded = ~blank & (characters[starts] <= ord(" "))
    if padded.any():
        blank[padded] = np.strings.isspace(block.texts(fields[padded]))
    return blank


def _empty(block: Block) -> Bools:
    rows = np.flatnonzero(block.leads <= ord(" "))
    if not len(rows):
        return np.zeros(len(block.first), bool)
    return _blank_from(block, rows[_blank(block, block.first[rows])], 1)


def _blank_from(block: Block, rows: Ints, column: int) -> Bools:
    """Marks those of the rows that hold nothing from this column on."""
    widths = np.maximum(block.widths[rows] - column, 0)
    owners = np.repeat(rows, widths)
    fields = np.arange(len(owners)) + np.repeat(block.first[rows] + column - (np.cumsum(widths) - widths), widths)
    marked = np.zeros(len(block.first), bool)
    marked[rows] = True
    marked[owners[~_blank(block, fields)]] = False
    return marked


def _fitting(block: Block, layout: Layout, ends_filled: bool, pad: bool) -> Bools:
    """Spare empty fields are harmless only if they cannot be an empty last cell that a stray separator pushed on."""
    columns = len(layout.header)
    fitting = block.widths == layout.width
    if ends_filled and not fitting.all():
        other = np.flatnonzero(~fitting & (block.widths >= columns))
        fitting[other] = ~_blank(block, block.first[other] + columns - 1)
    if pad:
        fitting |= block.widths < layout.width
    return _blank_from(block, np.flatnonzero(fitting), columns) if block.widths.max() > columns else fitting


def _repeated_names(block: Block, layout: Layout, is_data: Bools) -> list[int]:
    names = [name.strip() for name in layout.header]
    if len(names) < 2 or all(is_figure(name) or not name for name in names):
        return []
    leads = block.leads
    may_start = (leads == f"{names[0]} ".encode()[0]) | (leads <= ord(" ")) | (leads == BOM_UTF8[0])
    rows = np.flatnonzero(may_start & is_data & (block.widths >= len(names)))
    last = block.first[rows] + len(names) - 1
    rows = rows[block.stops[last] - block.starts[last] == len(layout.header[-1].encode())]
    if len(rows):
        rows = rows[block.texts(block.first[rows] + len(names) - 1) == layout.header[-1].encode()]
    return [row for row in rows.tolist() if [cell.strip("\ufeff ") for cell in block.row(row)[: len(names)]] == names]
