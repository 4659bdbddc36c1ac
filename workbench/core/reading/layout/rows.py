"""The rows of data in a source, apart from those that are empty, misshapen, repeated names, totals or notes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.base import Bools, Ints, Progress
from workbench.core.presentation import counted
from workbench.core.reading.layout.block import Block, Row, filled
from workbench.core.reading.layout.delimited import split_blocks
from workbench.core.reading.layout.dialect import unwrapped
from workbench.core.reading.layout.layout import Layout, find_layout
from workbench.core.reading.layout.totals import find_footers, find_subtotals
from workbench.core.reading.sources import Records, Sheet, Source, Text
from workbench.core.reading.values import is_figure
from workbench.core.table import MergedCell, ReadOptions, SkippedRow

_SHOWN = 300  # characters of a skipped row
_DOING = "Reading rows"


@dataclass(frozen=True, eq=False)
class Batch:
    columns: list[pa.Array]  # text, unless the source has types of its own
    lines: Ints
    skipped: Sequence[SkippedRow] = ()
    empty_lines: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Body:
    """A source whose table has been found. Its rows can be gone through any number of times."""

    source: Text | Sheet | Records
    layout: Layout
    options: ReadOptions
    merged: tuple[MergedCell, ...] = ()

    @classmethod
    def of(cls, source: Source, options: ReadOptions) -> Body:
        if isinstance(source, Records):
            return cls(source, Layout(source.header, declared=source.declared), options)
        assert isinstance(source, Text | Sheet)
        found = unwrapped(source)
        layout = find_layout(found, options)
        if isinstance(found, Sheet):
            found = _filled_down(found, layout.data_row)
            return cls(found, layout, options, tuple(cell for _, cell in found.spans))
        return cls(found, layout, options)

    def batches(self, progress: Progress) -> Iterator[Batch]:
        source = self.source
        if isinstance(source, Records):
            done = 0
            for columns in source.batches():
                progress.report(done / source.rows, _DOING)
                yield Batch(columns, done + 1 + np.arange(len(columns[0])))
                done += len(columns[0])
            return
        if isinstance(source, Sheet):
            blocks = iter([Block(source.columns, 1 + np.arange(len(source.columns[0])))])
        else:
            blocks = split_blocks(_reported(source, progress), self.layout.separator, self.layout.width)
        before: Row = ()
        for block, following in pairwise(chain(blocks, [None])):
            assert block is not None
            yield self._cases(block, before, following is None)
            before = block.row(len(block) - 1)

    def _cases(self, block: Block, before: Row, is_last: bool) -> Batch:
        layout = self.layout
        is_data = block.lines >= layout.data_row
        is_empty = block.blank_from(0) & is_data
        is_data &= ~is_empty
        rows = np.flatnonzero(is_data)
        if is_last:  # blank lines at the very end are not worth a word
            is_empty[rows[-1] if len(rows) else 0 :] = False
        reasons = dict.fromkeys(_repeated_names(block, layout, is_data), "The names again")
        if not self.options.keep_last_rows:
            reasons |= dict.fromkeys(find_subtotals(block, layout, rows, before), "Totals")
            reasons |= find_footers(block, layout, rows, is_whole=not before) if is_last else {}
        is_data[list(reasons)] = False
        faults = np.flatnonzero(is_data & ~_fitting(block, layout, self.options.pad_short_rows)).tolist()
        is_data[faults] = False

        def skipped(row: int) -> SkippedRow:
            cells = block.row(row)
            reason = reasons.get(row) or f"{counted(len(cells), 'field')} where {layout.width} are expected"
            return SkippedRow(int(block.lines[row]), reason, layout.separator.join(cells)[:_SHOWN], row not in reasons)

        columns = block.columns[: len(layout.header)]
        return Batch(
            columns if is_data.all() else [column.filter(is_data) for column in columns],
            block.lines[is_data],
            [skipped(row) for row in sorted([*reasons, *faults])],
            block.lines[is_empty].tolist(),
        )


def read_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Splits the next batch on another thread, while this one is being used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while batch := coming.result():
            coming = pool.submit(next, batches, None)
            yield batch


def _reported(text: Text, progress: Progress) -> Iterator[bytes]:
    done = 0
    for piece in text.pieces():
        progress.report(min(1, done / max(1, text.size)), _DOING)
        done += len(piece)
        yield piece


def _filled_down(sheet: Sheet, data_row: int) -> Sheet:
    """A cell that is merged down into other rows of data holds its value in each. A whole case may be two rows tall."""
    if not sheet.spans:
        return sheet
    rows = np.arange(len(sheet.columns[0]))
    is_filled, sources, spans = ~Block(sheet.columns, rows).blank_from(0), dict[int, Ints](), []
    for column, cell in sheet.spans:
        covered = rows[cell.first_line : cell.last_line]
        if cell.first_line >= data_row and len(covered := covered[is_filled[covered]]):
            if column not in sources:
                sources[column] = rows.copy()
            sources[column][covered] = cell.first_line - 1
            spans.append((column, cell))
    columns = [texts.take(sources[place]) if place in sources else texts for place, texts in enumerate(sheet.columns)]
    return replace(sheet, columns=columns, spans=tuple(spans))


def _fitting(block: Block, layout: Layout, pad: bool) -> Bools:
    """Spare empty fields are harmless only if they cannot be an empty last cell that a stray separator pushed on."""
    columns = len(layout.header)
    fitting = block.blank_from(columns)
    ends_filled = bool(block.ragged) and all(row[columns - 1].strip() for row in layout.head)
    for row, cells in block.ragged.items():
        fitting[row] &= (pad and len(cells) < layout.width) or (ends_filled and bool(filled(cells[columns - 1 :])))
    return fitting


def _repeated_names(block: Block, layout: Layout, is_data: Bools) -> list[int]:
    names = [name.strip() for name in layout.header]
    if len(names) < 2 or all(is_figure(name) or not name for name in names):
        return []
    place = max(place for place, name in enumerate(names) if name)
    is_alike = pc.equal(block.columns[place], layout.header[place]).to_numpy(zero_copy_only=False)
    rows = np.flatnonzero(is_alike & is_data)
    for column, name in zip(block.columns, names, strict=False):
        if len(rows):
            rows = rows[pc.equal(pc.utf8_trim(column.take(rows), "\ufeff "), name).to_numpy(zero_copy_only=False)]
    return rows.tolist()
