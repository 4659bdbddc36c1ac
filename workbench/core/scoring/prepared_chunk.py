"""New rows after the recipe. Those that a filter leaves out keep their places, and are not scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.core.base import Bools
from workbench.core.reading import Chunk

LEFT_OUT = "left out by the step: "


@dataclass(frozen=True, eq=False)
class PreparedChunk(Chunk):
    left_out: np.ndarray  # by row, the filter in words; empty if the row is kept
    doubts: tuple[tuple[Bools, str], ...]  # about the columns that the steps read


def kept_rows(chunk: Chunk) -> Bools:
    return chunk.left_out == "" if isinstance(chunk, PreparedChunk) else np.ones(len(chunk.lines), bool)


def kept_part(chunk: Chunk) -> Chunk:
    if (is_kept := kept_rows(chunk)).all():
        return chunk
    rows, columns = np.flatnonzero(is_kept), [each.filter(is_kept) for each in chunk.columns]
    return Chunk(
        chunk.header, chunk.names, columns, chunk.lines[rows], chunk.skipped, chunk.table.take(rows), chunk.assumed
    )


def in_place(values: Sequence[Any], chunk: Chunk) -> Sequence[Any]:
    """The kept rows' values among all rows, with None for the others."""
    if len(values) == len(chunk.lines):
        return values
    spread = np.full(len(chunk.lines), None, object)
    spread[kept_rows(chunk)] = values
    return spread.tolist()


def recipe_warnings(chunk: Chunk) -> list[tuple[Bools, str]]:
    if not isinstance(chunk, PreparedChunk):
        return []
    reasons = sorted(set(chunk.left_out.tolist()) - {""})
    return [*((chunk.left_out == each, LEFT_OUT + each.replace("; ", ", ")) for each in reasons), *chunk.doubts]


def without_text(chunk: Chunk) -> Chunk:
    """Only the values, so that a whole file can be held."""
    return replace(chunk, columns=(), table=chunk.table.take(slice(None)))
