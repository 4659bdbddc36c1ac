"""A typed table: what every later step works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.core.base import Bools, InputError, Ints, Notice
from workbench.core.table.cells import Cells
from workbench.core.table.options import Reading, SkippedRow
from workbench.core.table.spec import ColumnSpec, ColumnType, Role


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, and dates as days since 1970, are float64 with NaN; all else is codes into `levels`, with -1."""

    spec: ColumnSpec
    values: np.ndarray
    levels: Sequence[str] = ()
    cells: Cells | None = None  # the text that the values were read from
    notices: tuple[Notice, ...] = ()  # what reading it changed, or left open

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def type(self) -> ColumnType:
        return self.spec.type

    @property
    def role(self) -> Role:
        return self.spec.role

    @property
    def missing(self) -> Bools:
        return self.values < 0 if self.type.has_levels else np.isnan(self.values)

    def take(self, rows: Ints | slice) -> Column:
        return replace(self, values=self.values[rows], cells=None, notices=())


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = ""  # the file's name, without its folder
    checksum: str = ""  # SHA-256 of the file
    notices: tuple[Notice, ...] = ()
    reading: Reading | None = None
    skipped: tuple[SkippedRow, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise InputError(f"There is no column named “{name}”.")
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def schema(self) -> tuple[ColumnSpec, ...]:
        return tuple(column.spec for column in self.columns)

    def having(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is role)

    def only(self, role: Role) -> Column | None:
        """The column with a role that one column at most can hold."""
        return next(iter(self.having(role)), None)

    def take(self, rows: Ints | slice) -> Table:
        return replace(self, columns=tuple(column.take(rows) for column in self.columns), skipped=())

    def with_column(self, new: Column) -> Table:
        return replace(self, columns=tuple(new if old.name == new.name else old for old in self.columns))
