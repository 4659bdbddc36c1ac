"""Drawing lots among tied cases.

A row's key is a digest of its values, never of its outcome, its place or the way that its file writes them.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from workbench.core.base import Bools, Floats, Ints
from workbench.core.reading import Parser
from workbench.core.table import Cells, Column, ColumnSpec, ColumnType, Role, Table, level_key

type Keys = NDArray[np.uint64]

# A scored file that is scored again must draw the same lots.
_ADDED_BY_SCORING = re.compile(
    r"(probability|score|decision|period|rank|warning|model_version|reason_\d+)( \(input\))*"
)
_EMPTY = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none"))  # pandas reads these as missing


def tie_keys(table: Table) -> Keys:
    keys = np.zeros(len(table), np.uint64)
    for column in table.columns:
        if column.role not in (Role.TARGET, Role.PARTITION):
            values = _of_levels(column, folded=True) if column.type.has_levels else _of_numbers(column.values)
            keys += _named(column.name, values)
    return keys


def cell_keys(names: Sequence[str], columns: Sequence[Cells], without: Iterable[str]) -> Keys:
    """Of columns that have no saved type, such as an ID that the training file lacked. Add them to the `tie_keys`."""
    skipped, keys = set(map(level_key, without)), np.zeros(len(columns[0]), np.uint64)
    for name, cells in zip(map(level_key, names), columns, strict=True):
        if name not in skipped and not _ADDED_BY_SCORING.fullmatch(name):
            keys += _named(name, cells.by_row(_of_cells(cells)))
    return keys


def entity_keys(column: Column) -> Ints:
    """Codes that mean the same entity in every part of a file; -1 where it is missing."""
    keys = _of_levels(column, folded=False) if column.type.has_levels else _mixed(_of_numbers(column.values))
    return np.where(column.missing, -1, (keys >> np.uint64(1)).astype(np.int64))


def draw_lots(keys: Keys, outcome: Bools) -> Keys:
    """A lot for each row, of which the lowest wins.

    Rows with one key are numbered, and each number has a lot of its own, so that they do not move as a block. Only the
    outcome tells them apart: numbering them by it makes the counts the same in any row order, and favours no class.
    """
    order = np.lexsort((outcome, keys))
    ordered, lots = keys[order], np.empty_like(keys)
    numbers = np.arange(len(keys)) - np.searchsorted(ordered, ordered)
    lots[order] = _mixed(ordered + _mixed(numbers.astype(np.uint64)))
    return lots


def _of_levels(column: Column, folded: bool) -> Keys:
    codes, places = np.unique(column.values, return_inverse=True)
    texts = (column.levels[code] if code >= 0 else "" for code in codes.tolist())
    return _of_texts(map(level_key, texts) if folded else texts)[places]


def _of_cells(cells: Cells) -> Keys:
    """A number counts by its value under either decimal mark. A date is passed over, since its order is unknown."""
    parser = Parser(cells)
    numbers = np.fmin(*(np.abs(parser.numbers(ColumnSpec("", ColumnType.NUMBER, decimal=mark))) for mark in ".,"))
    is_text = np.isnan(numbers) & np.isnan(parser.written_dates("dmy")) & np.isnan(parser.written_dates("mdy"))
    keys, texts = _of_numbers(numbers), map(level_key, cells.texts.filter(is_text).to_pylist())
    keys[is_text] = _of_texts("" if text in _EMPTY else text for text in texts)
    return keys


def _of_texts(texts: Iterable[str]) -> Keys:
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() if text else bytes(8) for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def _of_numbers(values: Floats) -> Keys:
    """Programs write a fraction's last digits differently, so those are rounded away."""
    bits = (values + 0.0).view(np.uint64)
    rounded = (bits + np.uint64(1 << 19)) >> np.uint64(20) << np.uint64(20)
    return np.where(np.isnan(values), np.uint64(0), np.where(values == np.floor(values), bits, rounded) + np.uint64(1))


def _named(name: str, keys: Keys) -> Keys:
    """Ready to be summed, so that neither the columns' order nor an empty column matters."""
    return np.where(keys == 0, np.uint64(0), _mixed(keys ^ _of_texts([level_key(name)])))


def _mixed(keys: Keys) -> Keys:
    """SplitMix64: each bit of the result depends on every bit of the key."""
    keys = keys + np.uint64(0x9E3779B97F4A7C15)
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))
