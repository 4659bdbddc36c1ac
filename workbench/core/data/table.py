"""A typed table: what every later step works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from workbench.core.base.arrays import Bools, Ints
from workbench.core.base.errors import InputError
from workbench.core.base.notices import Notice
from workbench.core.data.cells import Cells
from workbench.core.data.options import MergedCell, ReadOptions, SkippedRow


class ColumnType(StrEnum):
    NUMBER = "number"
    COUNT = "count"
    BINARY = "binary"
    CATEGORY = "category"
    ORDERED = "ordered"
    DATE = "date"
    IDENTIFIER = "identifier"
    TEXT = "text"

    @property
    def is_numeric(self) -> bool:
        return self in (ColumnType.NUMBER, ColumnType.COUNT)

    @property
    def has_levels(self) -> bool:
        return not self.is_numeric and self is not ColumnType.DATE

    @property
    def is_categorical(self) -> bool:
        return self in (ColumnType.BINARY, ColumnType.CATEGORY, ColumnType.ORDERED)


class Role(StrEnum):
    FEATURE = "feature"
    TARGET = "target"
    ENTITY = "entity"
    TIME = "time"
    PARTITION = "partition"
    SCORE = "score"
    IGNORED = "ignored"


@dataclass(frozen=True)
class ColumnSpec:
    """How a column is read and used. It is enough to read the same column from another file."""

    name: str
    type: ColumnType
    role: Role = Role.FEATURE
    reason: str = ""  # why it was given this role by default
    confirmed: bool = False  # the analyst chose the role, so no check overrides it
    missing_marks: tuple[str, ...] = ()  # besides an empty cell
    levels: tuple[str, ...] = ()  # of a categorical column, in order; other spellings are read as these
    kept_apart: tuple[str, ...] = ()  # spellings that are levels of their own
    decimal: str = ""  # empty if no cell has shown it
    date_order: str = ""  # empty if no cell needs one
    unsettled: tuple[str, ...] = ()  # the decimal marks or date orders among which the analyst has yet to choose
    has_namesake: bool = False  # a later column of the file had the same name

    @property
    def format(self) -> str:
        """The date order of dates, or the decimal mark of numbers."""
        return self.date_order if self.type is ColumnType.DATE else self.decimal if self.type.is_numeric else ""


@dataclass(frozen=True)
class Reading:
    """How a file was read, before the analyst changed any column."""

    asked: ReadOptions
    found: ReadOptions  # with None only for what does not apply to this file
    proposed: tuple[ColumnSpec, ...]
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()  # about the file as a whole
    merged: tuple[MergedCell, ...] = ()
    kinds: tuple[str, ...] = ()  # of a DataFrame's columns, in pandas' words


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
