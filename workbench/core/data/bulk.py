"""A large, clean file of measurements, through pandas' parser, which reads decimals several times faster.

Whatever is not plainly clean is left to the general reader, so the two always give the same table.
"""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.data.cells import WIDEST, WORD, Cells, as_matrix
from workbench.core.data.inference import has_fractions
from workbench.core.data.layout import Layout
from workbench.core.data.missing import certain_sentinel
from workbench.core.data.rows import TOTAL
from workbench.core.data.sources import PIECE, Source
from workbench.core.data.table import Column, ColumnSpec, ColumnType
from workbench.core.libraries import library

LEAST_BYTES = 40_000_000
_DECIMAL = re.compile(r"-?\d+\.\d+(e-?\d+)?|-?\de-\d+|")


def read_in_bulk(source: Source, layout: Layout) -> list[Column | Cells] | None:
    """Measurements as finished columns, and the others as their cells. None where the general reader is needed."""
    width = len(layout.header)
    if not (source.path and source.size >= LEAST_BYTES and source.encoding == "utf-8" and layout.separator != " "):
        return None
    kinds = [_kind(cells) for cells in zip(*layout.head, strict=True)]
    if (layout.header_row, layout.data_row, layout.width) != (1, 2, width) or 3 * kinds.count("float") < width:
        return None
    try:
        frame = library("pandas").read_csv(
            str(source.path),
            sep=layout.separator,
            header=None,
            skiprows=1,
            dtype=dict(enumerate(kinds)),
            keep_default_na=False,
            na_values={place: [""] for place, kind in enumerate(kinds) if kind == "float"},
            compression=None,
        )
    except ValueError:
        return None
    separators = _count(source.path, layout.separator)
    if frame.shape[1] != width or len(frame) < source.lines - 1 or separators != (len(frame) + 1) * (width - 1):
        return None
    parts = [_part(name, frame.pop(place)) for place, name in enumerate(layout.names)]
    return parts if all(map(_is_plain, parts, layout.header)) and _has_no_gap(parts[-1]) else None


def _kind(cells: Sequence[str]) -> str:
    """How pandas is to read a column, from its first cells."""
    if len(set(cells)) >= 0.8 * len(cells) and all(map(_DECIMAL.fullmatch, cells)):
        return "float"
    return f"S{min((max(len(cell.encode()) for cell in cells) + 2) // WORD * WORD + WORD, WIDEST)}"


def _count(path: Path, character: str) -> int:
    with path.open("rb") as file:
        pieces = (np.frombuffer(piece, np.uint8) for piece in iter(partial(file.read, PIECE), b""))
        return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def _part(name: str, series: Any) -> Column | Cells:
    if series.dtype.kind == "f":
        return Column(ColumnSpec(name, ColumnType.NUMBER, decimal="."), series.to_numpy() + 0.0)
    return Cells.packed(series.to_numpy())


def _is_plain(part: Column | Cells, heading: str) -> bool:
    """No cell that needs a notice or was cut short, no repeated header, and no last row of totals."""
    if isinstance(part, Column):
        values = part.values
        return not (np.isinf(values).any() or np.isnan(values[-1]) or certain_sentinel(values)) and has_fractions(
            values
        )
    characters, last = as_matrix(part.texts), part.text(len(part) - 1).strip()
    is_cut = characters[:, -1].any()
    has_odd_cell = (characters == ord('"')).any() or (part.texts == heading.encode()).any()
    return bool(last) and not (is_cut or has_odd_cell or TOTAL.fullmatch(last))


def _has_no_gap(last: Column | Cells) -> bool:
    """pandas fills a short row without a word, and its last cell is then empty."""
    return not (last.missing if isinstance(last, Column) else np.strings.strip(last.texts) == b"").any()
