"""The rows of data in a file, apart from those that are empty, misshapen, repeated names, totals or notes."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from workbench.core.arrays import Bools, Ints
from workbench.core.data.cells import Cells, CellsBuilder
from workbench.core.data.fields import Block, split_blocks
from workbench.core.data.header import filled, is_figure
from workbench.core.data.layout import Layout
from workbench.core.data.missing import is_mark
from workbench.core.data.numbers import find_decimal, parse_numbers
from workbench.core.data.options import ReadOptions, SkippedRow
from workbench.core.data.shapes import Shapes
from workbench.core.data.sources import Source
from workbench.core.errors import InputError
from workbench.core.formats import counted
from workbench.core.progress import Progress

_LAST_ROWS = 8
_SHOWN = 300  # characters of a skipped row
_TOTAL = re.compile(
    r"(grand |sub-?|overall )?(totals?|totale|totaal|sum|summe|suma|gesamt(summe|ergebnis)?|average|mean|итого|合計)"
    r"( (général|general|all|rows|records))?\s*([:(].*)?",
    re.IGNORECASE,
)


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
    for row in [*np.flatnonzero(np.diff(block.lines) > 2).tolist(), len(block.lines) - 1]:
        inner = [line for cell in block.row(row) for line in cell.split("\n")[1:-1]]
        if len(inner) > (layout.width < 4) and all(line.count(layout.separator) == layout.width - 1 for line in inner):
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


def find_footers(block: Block, layout: Layout, rows: Ints, is_whole: bool) -> dict[int, str]:
    reasons = {}
    for place in range(len(rows) - 1, max(0, len(rows) - 1 - _LAST_ROWS), -1):
        cells = block.row(rows[place])
        words = {column: cell.strip() for column, cell in enumerate(cells) if not is_mark(cell) and not is_figure(cell)}
        labels = [word for column, word in words.items() if not _is_level(word, column, layout)]
        is_ordinary = len(labels) < len(words) and len(filled(cells)) >= len(layout.header)  # whole, with known levels
        if (any(map(_TOTAL.fullmatch, labels)) and not is_ordinary) or (
            not words and _adds_up(block, layout, rows[: place + 1], is_whole)
        ):
            reasons[int(rows[place])] = "Totals"
        elif labels and " " in labels[0] and len(filled(cells)) == 1 and max(len(cells) + 1, 3) <= layout.width + 1:
            reasons[int(rows[place])] = "A note under the table"
        else:
            break
    return reasons


def _is_level(word: str, column: int, layout: Layout) -> bool:
    return column < layout.width and sum(row[column].strip() == word for row in layout.head) > 1


def _adds_up(block: Block, layout: Layout, rows: Ints, is_whole: bool) -> bool:
    """Whether the last of the rows has no label and holds the sums of the others."""
    cells, rows = block.row(rows[-1]), rows[block.widths[rows] == layout.width]
    if len(cells) != layout.width or len(rows) < 5 or all(map(str.strip, cells[: len(layout.header)])):
        return False
    for column in [column for column, cell in enumerate(cells) if is_figure(cell)][:10]:
        shapes = Shapes.of(Cells(block.texts(block.first[rows] + column)))
        values = parse_numbers(shapes, find_decimal(shapes) or ".")
        others = np.nan_to_num(values[:-1])
        total = others.sum()
        if np.count_nonzero(others) > 3 and total > 2 * others.max() > 0:
            return bool(abs(values[-1] / total - 1) < 1e-3 if is_whole else values[-1] > total > 20 * others.max())
    return False
