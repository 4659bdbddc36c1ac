"""Rows that only sum up or annotate a table: totals and notes under it, and subtotals within it."""

import re

import numpy as np
import pyarrow.compute as pc

from workbench.core.base import Ints
from workbench.core.reading.layout.block import Block, Row, filled
from workbench.core.reading.layout.layout import Layout
from workbench.core.reading.values import guess_numbers, is_figure, is_mark
from workbench.core.table import Cells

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
    if unlabelled := _unlabelled(block, layout, rows):
        return dict.fromkeys(unlabelled, "Totals")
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


def _unlabelled(block: Block, layout: Layout, rows: Ints) -> list[int]:
    """Figures worked out below the table: after its only empty row, a few rows with gaps where no case has one."""
    breaks = np.flatnonzero(np.diff(rows) > 1)
    if not len(breaks) or not 0 < len(below := rows[breaks[0] + 1 :]) <= min(_LAST_ROWS, len(rows) // 4):
        return []
    cases = [row for row in layout.head[: len(rows) - len(below)] if filled(row)]
    whole = [column for column in layout.filled_columns if all(row[column].strip() for row in cases)]
    for cells in map(block.row, below.tolist()):
        if _words(cells) or all(filled(cells[column : column + 1]) for column in whole):
            return []
    return below.tolist()


def find_subtotals(block: Block, layout: Layout, rows: Ints, before: Row) -> list[int]:
    """Rows such as "North Total", with nothing else but figures and gaps. `before` is the row above the block."""
    gaps = [pc.binary_length(block.columns[column]).to_numpy() == 0 for column in layout.filled_columns]
    if not len(gapped := rows[np.any(gaps, axis=0)[rows]] if gaps else rows[:0]):
        return []
    found: list[int] = []
    for column, texts in enumerate(block.columns):
        beside_gaps = texts.take(gapped)
        data = beside_gaps.buffers()[2].to_pybytes()
        if not any(part in data for part in _SUBTOTAL_PARTS):
            continue
        for word in beside_gaps.unique().to_pylist():
            if match := _SUBTOTAL.fullmatch(word.strip()):
                alike = rows[pc.equal(texts, word).to_numpy(zero_copy_only=False)[rows]].tolist()
                if all(_closes(block, layout, row, column, match["group"], before) for row in alike):
                    found += alike
    return found


def _closes(block: Block, layout: Layout, row: int, column: int, group: str | None, before: Row) -> bool:
    """Whether the row sums up a run of the group, as a product called "Colgate Total" does not."""
    cells, below = block.row(row), block.row(row + 1) if row + 1 < len(block) else []
    above, below = (list(each[column : column + 1]) for each in (block.row(row - 1) if row else before, below))
    return len(_words(cells)) == 1 and _has_gaps(cells, layout) and (not group or above == [group] != below)


def _words(cells: Row) -> dict[int, str]:
    return {column: cell.strip() for column, cell in enumerate(cells) if not is_mark(cell) and not is_figure(cell)}


def _is_level(word: str, column: int, layout: Layout) -> bool:
    return column < layout.width and sum(row[column].strip() == word for row in layout.head) > 1


def _is_labelled_total(cells: Row, words: dict[int, str], labels: dict[int, str], layout: Layout) -> bool:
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


def _has_gaps(cells: Row, layout: Layout) -> bool:
    """Whether the row lacks what other rows hold."""
    return any(column >= len(cells) or not cells[column].strip() for column in layout.filled_columns)


def _is_note(label: str, cells: Row, layout: Layout) -> bool:
    """A sentence alone in its row, or a label and its value."""
    if len(cells) > layout.width or layout.width < 2:
        return False
    if len(cells) == layout.width == 2 and 2 * sum(" " in row[0] for row in layout.head) > len(layout.head):
        return False  # one more text, without its class
    count = len(filled(cells))
    return (" " in label and count == 1) or (label.endswith(":") and count <= 2 and _has_gaps(cells, layout))


def _adds_up(block: Block, layout: Layout, rows: Ints, is_whole: bool) -> bool:
    """Whether the last of the rows has a gap and holds the sums of the others."""
    cells, rows = block.row(int(rows[-1])), rows[~np.isin(rows, list(block.ragged))]
    if len(cells) != layout.width or len(rows) < 5 or all(map(str.strip, cells[: len(layout.header)])):
        return False
    for column in [column for column, cell in enumerate(cells) if is_figure(cell)][:10]:
        values = guess_numbers(Cells(block.columns[column].take(rows)))
        others = np.nan_to_num(values[:-1])
        total = others.sum()
        if np.count_nonzero(others) > 3 and total > 2 * others.max() > 0:
            return bool(abs(values[-1] / total - 1) < 1e-3 if is_whole else values[-1] > total > 20 * others.max())
    return False
