"""Rows that only sum up or annotate a table: totals and notes under it, and subtotals within it."""

import re
from collections.abc import Sequence

import numpy as np

from workbench.core.base.arrays import Bools, Ints
from workbench.core.data.blocks import Block
from workbench.core.data.cells import Cells
from workbench.core.data.header import filled, is_figure
from workbench.core.data.layout import Layout
from workbench.core.data.missing import is_mark
from workbench.core.data.numbers import find_decimal, parse_numbers
from workbench.core.data.shapes import Shapes

_LAST_ROWS = 12
_TOTAL_WORDS = (
    "totals?|totale|totaal|totalt|sum|summe|suma|summa|gesamt(summe|ergebnis)?|ergebnis|razem|итого|всего|合計|合计"
)
_TOTAL = re.compile(
    rf"(grand |sub-?|overall )?({_TOTAL_WORDS}|average|mean)( (général|general|all|rows|records))?\s*([:(].*)?", re.I
)
_AVERAGE = re.compile("average|mean", re.I)
_HOLDS_TOTAL = re.compile(rf"(.* )?(sub-?)?({_TOTAL_WORDS})\b.*", re.I)
_SUBTOTAL = re.compile(r"(?P<group>.+) (total|ergebnis)|(sub-?total|zwischensumme)\b.*", re.I)
_SUBTOTAL_PARTS = (b"otal", b"OTAL", b"rgebnis", b"wischensumme")
_STATISTIC = re.compile(
    r"(n|count|avg|median|mode|min(imum)?|max(imum)?|s\.?[de]\.?|sem|st(d|andard)?\.? ?dev\w*|std|var(iance)?):?", re.I
)


def find_footers(block: Block, layout: Layout, rows: Ints, is_whole: bool) -> dict[int, str]:
    """Why each of the last of these rows is no case. `is_whole` if they are all the table's rows."""
    reasons: dict[int, str] = {}
    doubtful: dict[int, str] = {}  # "Max" may be somebody, unless a total stands beside it
    for place in range(len(rows) - 1, max(0, len(rows) - 1 - _LAST_ROWS), -1):
        cells = block.row(row := int(rows[place]))
        words = _words(cells)
        labels = {column: word for column, word in words.items() if not _is_level(word, column, layout)}
        label = next(iter(labels.values()), "")
        lone = label if len(words) == len(labels) == 1 and _has_gaps(cells, layout) else ""
        if (
            _is_labelled_total(cells, words, labels, layout)
            or (_HOLDS_TOTAL.fullmatch(lone) and _holds_figures(min(words), layout))
            or ((lone or not words) and _adds_up(block, layout, rows[: place + 1], is_whole))
        ):
            reasons |= doubtful | {row: "Totals"}
        elif _STATISTIC.fullmatch(lone):
            (reasons if "Totals" in reasons.values() else doubtful)[row] = "Totals"
        elif label and _is_note(label, cells, layout):
            reasons[row] = "A note under the table"
        else:
            break
    return reasons


def find_subtotals(block: Block, layout: Layout, is_data: Bools) -> list[int]:
    """Rows such as "North Total", with nothing else but figures and gaps."""
    parts = [part for part in _SUBTOTAL_PARTS if part in block.data] if (block.stops == block.starts).any() else []
    places = [match.start() for part in parts for match in re.finditer(part, block.data)]
    fields = np.unique(np.searchsorted(block.stops, places, "right"))
    rows = np.searchsorted(block.first, fields, "right") - 1
    by_word: dict[str, list[tuple[int, int]]] = {}
    for field, row in zip(fields[is_data[rows]].tolist(), rows[is_data[rows]].tolist(), strict=True):
        by_word.setdefault(block.field(field).strip(), []).append((row, field - int(block.first[row])))
    return [
        row
        for word, cells in by_word.items()
        if (match := _SUBTOTAL.fullmatch(word)) and all(_closes(block, layout, *at, match["group"]) for at in cells)
        for row, _ in cells
    ]


def _closes(block: Block, layout: Layout, row: int, column: int, group: str | None) -> bool:
    """Whether the row sums up a run of the group, as a product called "Colgate Total" does not."""
    cells, beside = block.row(row), (row - 1, row + 1)
    above, below = (block.row(at)[column : column + 1] if 0 <= at < len(block.first) else [] for at in beside)
    return len(_words(cells)) == 1 and _has_gaps(cells, layout) and (not group or above == [group] != below)


def _words(cells: Sequence[str]) -> dict[int, str]:
    return {column: cell.strip() for column, cell in enumerate(cells) if not is_mark(cell) and not is_figure(cell)}


def _is_level(word: str, column: int, layout: Layout) -> bool:
    return column < layout.width and sum(row[column].strip() == word for row in layout.head) > 1


def _is_labelled_total(cells: Sequence[str], words: dict[int, str], labels: dict[int, str], layout: Layout) -> bool:
    """A case may be rated "Average" too, but its row is whole, or starts with something else."""
    column = next((column for column, word in labels.items() if _TOTAL.fullmatch(word)), None)
    if column is None:
        return False
    is_first, has_gaps = not filled(cells[:column]), len(filled(cells)) < len(layout.header)
    if has_gaps and len(words) == 1:
        return True
    if _AVERAGE.match(labels[column]) and not (_holds_figures(column, layout) or _holds_names(column, layout)):
        return False
    return is_first and (has_gaps or len(labels) == len(words))


def _holds_names(column: int, layout: Layout) -> bool:
    return column < layout.width and len({row[column] for row in layout.head}) == len(layout.head) >= _LAST_ROWS


def _holds_figures(column: int, layout: Layout) -> bool:
    return column < layout.width and 2 * sum(is_figure(row[column]) for row in layout.head) > len(layout.head)


def _has_gaps(cells: Sequence[str], layout: Layout) -> bool:
    """Whether the row lacks what other rows hold."""
    return any(column >= len(cells) or not cells[column].strip() for column in layout.filled_columns)


def _is_note(label: str, cells: Sequence[str], layout: Layout) -> bool:
    """A sentence alone in its row, or a label and its value."""
    if len(cells) > layout.width or layout.width < 2:
        return False
    if len(cells) == layout.width == 2 and 2 * sum(" " in row[0] for row in layout.head) > len(layout.head):
        return False  # one more text, without its class
    count = len(filled(cells))
    return (" " in label and count == 1) or (label.endswith(":") and count <= 2 and _has_gaps(cells, layout))


def _adds_up(block: Block, layout: Layout, rows: Ints, is_whole: bool) -> bool:
    """Whether the last of the rows has a gap and holds the sums of the others."""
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
