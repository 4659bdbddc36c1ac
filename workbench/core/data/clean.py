"""Whether pandas has made of a file what the general reader would.

Without a word, pandas fills a short row, may cut a long one, ends a cell at a NUL, drops leading zeros and has its own
way with stray quotes. It knows nothing of totals.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.core.base.arrays import Bools, Ints
from workbench.core.data.cells import Cells
from workbench.core.data.fields import split_blocks
from workbench.core.data.footers import find_footers
from workbench.core.data.layout import Layout
from workbench.core.data.packing import as_matrix, places_of, slices
from workbench.core.data.shapes import ZERO
from workbench.core.data.sources import PIECE, count_character
from workbench.core.data.table import Column

type Part = Column | Cells  # a finished column of measurements, or the cells of any other


class Unclean(ValueError):
    """The file is for the general reader."""


def trailing_breaks(path: Path, layout: Layout) -> int:
    """How many line breaks follow the last row, which must be one of data."""
    with path.open("rb") as file:
        is_whole = not file.seek(max(0, path.stat().st_size - PIECE // 2))
        file.readline()
        tail = file.read().replace(b"\r\n", b"\n")
    rows = tail.rstrip(b"\n")
    blocks = list(split_blocks([rows], layout.separator))
    if not rows or any(find_footers(block, layout, np.arange(len(block.lines)), is_whole) for block in blocks):
        raise Unclean("it ends in totals or a note")
    return len(tail) - len(rows)


def count_separators(path: Path, separator: str, by_line: bool, forbid_leading_zeros: bool = False) -> Ints:
    """In each line or, which is three times quicker, in each piece of the file."""
    counts = []
    with path.open("rb") as file:
        while lines := file.read(PIECE) + file.readline():
            if b"\0" in lines or (forbid_leading_zeros and has_leading_zeros(lines, separator)):
                raise Unclean("pandas has dropped characters")
            counts.append(_by_line(lines, separator) if by_line else [count_character(lines, separator)])
    return np.concatenate(counts)


def _by_line(lines: bytes, separator: str) -> Ints:
    characters = np.frombuffer(lines, np.uint8)
    starts = np.append(0, np.flatnonzero(characters[:-1] == ord("\n")) + 1)
    return np.add.reduceat(characters == ord(separator), starts, dtype=np.uint16)


def has_leading_zeros(lines: bytes, separator: str) -> bool:
    """Whether a cell or a word starts like 007."""
    characters = np.frombuffer(lines, np.uint8)
    found = (characters[:-1] == ZERO) & (characters[1:] - ZERO < 10)
    starts_word = characters[:-2] <= ord(",")  # line breaks, spaces, quotes, the plus sign and the comma
    if separator > ",":
        starts_word |= characters[:-2] == ord(separator)
    found[1:] &= starts_word
    return bool(found.any())


def check_rows(path: Path, layout: Layout, parts: Sequence[Part], separators: Ints) -> None:
    """The parts hold a row for each line under the names."""
    separator, blank = layout.separator, _blank(parts[-1], slice(None))
    expected = np.broadcast_to(layout.width - 1, len(blank))
    for cells, name in zip(parts, layout.header, strict=True):
        if isinstance(cells, Cells):
            if len(places_of(cells.texts, [name])):
                raise Unclean("the names are repeated")
            if _holds_separators(cells, separator):
                expected = expected + cells.by_row(np.strings.count(cells.texts, separator.encode()))
    if separators.sum() != separator.join(layout.header).count(separator) + expected.sum():
        raise Unclean("a row is short or long")
    # With the right total, a long row means a short one too, whose last cell pandas has left empty.
    rows = np.flatnonzero(blank)
    if len(rows):
        by_line = separators if len(separators) > len(expected) else count_separators(path, separator, by_line=True)
        if (by_line[1 : len(expected) + 1] != expected).any():
            raise Unclean("a row is short, and another long")
    for part in parts[:-1]:
        rows = rows[_blank(part, rows)]
    if len(rows):
        raise Unclean("a row is empty")


def _holds_separators(cells: Cells, separator: str) -> bool:
    holds = False
    for part in slices(len(cells.texts)):
        text = cells.texts[part].tobytes().decode()  # pandas has not checked that it is UTF-8
        if '"' in text:
            raise Unclean("a cell holds a quote")
        holds = holds or separator in text
    return holds


def _blank(part: Part, rows: Ints | slice) -> Bools:
    """Marks the cells that are empty, and any that start with a space."""
    if isinstance(part, Column):
        return np.isnan(part.values[rows])
    blank = as_matrix(part.texts)[:, 0] <= ord(" ")
    return blank[rows] if part.codes is None else blank.take(part.codes[rows])
