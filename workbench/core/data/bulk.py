"""A large, clean file of measurements, through pandas' parser, which reads numbers several times faster.

Whatever is not plainly clean is left to the general reader, so the two always give the same table.
"""

import re
import warnings
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from workbench.core.base.libraries import library
from workbench.core.data.cells import WIDEST, Cells
from workbench.core.data.clean import Part, Unclean, check_rows, count_separators, has_leading_zeros, trailing_breaks
from workbench.core.data.inference import measurement_spec
from workbench.core.data.layout import Layout
from workbench.core.data.numbers import find_decimal
from workbench.core.data.packing import HALF_WORD, WORD, as_matrix, slices
from workbench.core.data.shapes import Shapes
from workbench.core.data.sources import LARGE_BYTES, Source
from workbench.core.data.table import Column

LEAST_BYTES = LARGE_BYTES  # no less, since this route would keep subtotals as cases
_FLOAT, _WHOLE = "float", "whole"
_WRITTEN = {_FLOAT: re.compile(r"-?\d+\.\d+(e-?\d+)?|-?\de-\d+|"), _WHOLE: re.compile(r"0|-?[1-9]\d{0,14}")}
_WIDTHS = (HALF_WORD, *range(WORD, WIDEST + 1, WORD))


def read_in_bulk(source: Source, layout: Layout, pool: Executor) -> list[Part] | None:
    """None where the general reader is needed."""
    is_large = source.size >= LEAST_BYTES and source.encoding in ("utf-8", "utf-8-sig")
    is_usual = (layout.header_row, layout.data_row, layout.width) == (1, 2, len(layout.header)) and layout.head
    if not (source.path and is_large and is_usual and layout.separator != " " and (kinds := _kinds(layout))):
        return None
    try:
        return _clean_parts(source.path, source.lines, layout, kinds, pool)
    except ValueError:  # which is also how pandas refuses a cell or a row
        return None


def _kinds(layout: Layout) -> dict[int, str]:
    """How pandas is to read each column, from its first cells; empty if the general reader would be as quick."""
    columns = list(zip(*layout.head, strict=True))
    has_points = layout.separator == "," and not any("," in cell for row in layout.head for cell in row)
    kinds = [_number_kind(name, cells, has_points) for name, cells in zip(layout.hints, columns, strict=True)]
    head = "".join(f"\n{layout.separator.join(row)}" for row in layout.head).encode()
    if 3 * kinds.count(_WHOLE) < layout.width or has_leading_zeros(head, layout.separator):
        kinds = [kind if kind == _FLOAT else "" for kind in kinds]  # a few do not repay the search for leading zeros
    if 3 * sum(map(bool, kinds)) < layout.width:
        return {}
    kinds = [kind or _text_kind(cells) for kind, cells in zip(kinds, columns, strict=True)]
    return dict(enumerate(kinds)) if all(kinds) else {}


def _number_kind(name: str, cells: Sequence[str], has_points: bool) -> str:
    """Numbers that repeat much keep their text: they may be codes, among which 250.1 is not 250.10."""
    filled = [cell for cell in cells if cell]
    kind = next((kind for kind, written in _WRITTEN.items() if all(map(written.fullmatch, cells))), "")
    if not kind or len(set(filled)) <= 0.8 * len(filled):
        return ""
    if kind == _FLOAT and not has_points and find_decimal(Shapes.of(Cells.of(filled))) != ".":
        return ""  # 141.891 may be thousands
    return kind if measurement_spec(name, np.array(filled).astype(float if kind == _FLOAT else int)) else ""


def _text_kind(cells: Sequence[str]) -> str:
    """With a byte to spare, which shows whether a later cell was cut short."""
    longest = max(map(len, map(str.encode, cells)))
    return next((f"S{width}" for width in _WIDTHS if width > longest + (width < WORD)), "")


def _clean_parts(path: Path, lines: int, layout: Layout, kinds: dict[int, str], pool: Executor) -> list[Part]:
    rows = lines - trailing_breaks(path, layout)

    def read(kinds: dict[int, str]) -> dict[int, Part | None]:
        columns = _parse(path, layout, kinds, rows)
        made = pool.map(lambda place: _part(layout.hints[place], kinds[place], columns.pop(place)), kinds)
        return dict(zip(kinds, made, strict=True))

    ends_in_gaps = not all(row[-1].strip() for row in layout.head)
    separators = pool.submit(count_separators, path, layout.separator, ends_in_gaps, _WHOLE in kinds.values())
    parts = read(kinds)
    if doubtful := {place: f"S{WIDEST}" for place, part in parts.items() if part is None}:
        parts |= read(doubtful)
    found = [part for part in parts.values() if part is not None]
    if len(found) < layout.width:
        raise Unclean("a cell is too long")
    check_rows(path, layout, found, separators.result())
    return found


def _parse(path: Path, layout: Layout, kinds: dict[int, str], rows: int) -> dict[int, np.ndarray]:
    warnings.filterwarnings("ignore", "Columns .* have mixed types", module=__name__)  # they are read again
    frame = library("pandas").read_csv(
        str(path),
        sep=layout.separator,
        header=None,
        skiprows=1,
        usecols=list(kinds) if len(kinds) < layout.width else None,
        dtype={place: kind for place, kind in kinds.items() if kind != _WHOLE},  # told to, pandas takes 1.0 for whole
        keep_default_na=False,
        na_values={place: [""] for place, kind in kinds.items() if kind in _WRITTEN},
        compression=None,
    )
    if frame.shape != (rows, len(kinds)):
        raise Unclean("not every line is a row")
    return {place: np.asarray(series.array) for place, series in frame.items()}


def _part(name: str, kind: str, values: np.ndarray) -> Part | None:
    """None if the column has to be read again as text: a cell may have been cut short, or its spelling matters."""
    if kind not in _WRITTEN:
        cells = Cells.packed(values)
        return None if as_matrix(cells.texts)[:, values.itemsize - 1].any() else cells
    spec = measurement_spec(name, values) if values.dtype == (float if kind == _FLOAT else np.int64) else None
    if spec is None:
        return None
    numbers = values.view(float)
    for part in slices(len(values)):  # in place, since fresh memory costs more than the sum
        numbers[part] = values[part] + 0.0  # no minus zero
    return Column(spec, numbers)
