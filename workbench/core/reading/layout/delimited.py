"""Splits delimited text into rows and cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from workbench.core.base import InputError, Ints
from workbench.core.reading.layout.block import Block, Row
from workbench.core.reading.layout.quoting import standard_rows
from workbench.core.table import limits

csv.field_size_limit(max(csv.field_size_limit(), 4 * limits.MAX_ROW_BYTES))


def split_rows(text: bytes, separator: str) -> Iterator[tuple[int, Row]]:
    """A few lines of any width, such as a file's first. Each row comes with its line."""
    for rows in whole_rows([text], separator):
        yield from _numbered(rows.decode(errors="replace"), separator)


def _numbered(text: str, separator: str) -> Iterator[tuple[int, Row]]:
    reader, line = csv.reader(io.StringIO(text, newline=""), delimiter=separator), 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def whole_rows(pieces: Iterable[bytes], separator: str) -> Iterator[bytes]:
    """The text in standard form, cut between rows."""
    rest = b""
    for piece, following in pairwise(chain(pieces, [None])):
        text = rest + piece  # type: ignore[operator]
        if following is not None and len(following) < len(text) // 8:
            rest = text  # keeps the last rows together, where totals are looked for
            continue
        if not text.endswith((b"\n", b"\r")):
            if following is not None:
                raise _endless_row()
            text += b"\n"
        rows, rest = standard_rows(text, separator, following is None)
        if len(rest) > limits.MAX_ROW_BYTES:
            raise _endless_row(rest)
        if rows:
            yield rows


def _endless_row(start: bytes = b"") -> InputError:
    row = f"The row that starts “{start[:40].decode(errors='ignore').splitlines()[0]}”" if start.strip() else "A row"
    return InputError(
        f"{row} runs on for more than {limits.MAX_ROW_BYTES / 1e6:.0f} MB. Either a quotation mark there is never "
        "closed, or the file is not a table."
    )


def split_blocks(pieces: Iterable[bytes], separator: str, width: int) -> Iterator[Block]:
    line = 1
    for text in whole_rows(pieces, separator):
        columns, ragged = _parse(text, separator, width)
        heights = np.ones(len(columns[0]), int)
        if b'"' in text and _count_lines(text) > len(heights):
            heights += sum(pc.count_substring_regex(column, r"\r\n?|\n").to_numpy() for column in columns)
            for row, cells in ragged.items():
                heights[row] = 1 + _count_lines(",".join(cells).encode())
        block = Block(columns, line + np.cumsum(heights) - heights, ragged)
        _refuse_swallowed_rows(block, heights, separator)
        line += int(heights.sum())
        yield block


def _count_lines(text: bytes) -> int:
    characters = np.frombuffer(text + b" ", np.uint8)
    is_feed, is_return = characters == ord("\n"), characters == ord("\r")
    return int(np.count_nonzero(is_feed) + np.count_nonzero(is_return[:-1] > is_feed[1:]))


def _parse(text: bytes, separator: str, width: int) -> tuple[list[pa.StringArray], dict[int, Row]]:
    ragged: dict[int, Row] = {}

    def keep(row: arrow_csv.InvalidRow) -> str:
        ragged[row.number - 1] = next(_numbered(row.text, separator))[1]
        return "skip"

    names = [str(place) for place in range(width)]
    table = arrow_csv.read_csv(
        pa.py_buffer(text),
        # Only a single thread can number the rows that do not fit.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        arrow_csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=keep
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    if ragged:
        fitted = zip(*([*cells[:width], *[""] * (width - len(cells))] for cells in ragged.values()), strict=True)
        is_ragged = np.zeros(len(table) + len(ragged), bool)
        is_ragged[list(ragged)] = True
        table = pa.concat_tables([table, pa.table([pa.array(cells, pa.string()) for cells in fitted], names)])
        table = table.take(np.argsort(np.argsort(is_ragged, kind="stable")))
    return [each.chunk(0) if each.num_chunks == 1 else each.combine_chunks() for each in table.columns], ragged


def _refuse_swallowed_rows(block: Block, heights: Ints, separator: str) -> None:
    """A quotation mark that is never closed pairs with a later one, and the rows between would become one cell."""
    rows, width = np.flatnonzero(heights > 1), len(block.columns)
    if not len(rows):
        return
    mark = rf"\x{ord(separator):02x}"
    like_a_row = rf"[^{mark}\r\n]*(?:{mark}[^{mark}\r\n]*)" + (f"{{{width - 1}}}" if width < 100 else "{99,}")
    inner_rows = rf"^[^\r\n]*(?:\r\n?|\n)(?:{like_a_row}(?:\r\n?|\n)){{{2 if width < 4 else 1},}}[^\r\n]*$"
    pattern = rf"{inner_rows}|^{mark}[^\r\n]*(?:\r\n?|\n)[^\r\n]*{mark}$"  # the second is a pair of ditto marks
    found = [row for row in rows.tolist() if any(re.match(pattern, cell) for cell in block.ragged.get(row, ()))]
    for column in block.columns:
        found += rows[pc.match_substring_regex(column.take(rows), pattern).to_numpy(zero_copy_only=False)].tolist()
    if found:
        raise InputError(
            f"A quotation mark on line {block.lines[min(found)]:,} is not closed, so the rows below would be read as "
            "one cell. Close it or remove it."
        )
