"""A stretch of a table's rows, as Arrow columns of text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.base import Bools, Ints

type Row = Sequence[str]


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


@dataclass(frozen=True, eq=False)
class Block:
    columns: list[pa.StringArray]
    lines: Ints  # on which each row starts
    ragged: Mapping[int, Row] = field(default_factory=dict)  # rows of another width, which `columns` cut or pad

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int) -> Row:
        return self.ragged.get(row) or [column[row].as_py() for column in self.columns]

    def blank_from(self, column: int) -> Bools:
        """Marks the rows that hold nothing but spaces from this column on."""
        rows = np.arange(len(self))
        for texts in self.columns[column:]:
            if len(rows):
                texts = texts if len(rows) == len(self) else texts.take(rows)
                rows = rows[pc.binary_length(pc.utf8_ltrim_whitespace(texts)).to_numpy() == 0]
        blank = np.zeros(len(self), bool)
        blank[rows] = True
        for row, cells in self.ragged.items():
            blank[row] = not filled(cells[column:])
        return blank
