"""What a column is, and what it is for."""

from dataclasses import dataclass
from enum import StrEnum


class ColumnType(StrEnum):
    NUMBER = "number"
    COUNT = "count"
    BINARY = "binary"
    CATEGORY = "category"
    ORDERED = "ordered"
    CHOICES = "choices"  # a category whose levels are lists, such as "bus;train"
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
        return self in (ColumnType.BINARY, ColumnType.CATEGORY, ColumnType.ORDERED, ColumnType.CHOICES)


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
    unit: str = ""  # of numbers that are written with one, as 70.1 kg is; times are in "h" or "min"
    reads_limits: bool = False  # <0.5 is a number, rather than unreadable
    century_turn: int = 0  # the first two-digit year that is in the 1900s; 0 for the usual one
    list_separator: str = ""  # between the choices in a cell

    @property
    def format(self) -> str:
        """The date order of dates, or the decimal mark of numbers."""
        return self.date_order if self.type is ColumnType.DATE else self.decimal if self.type.is_numeric else ""
