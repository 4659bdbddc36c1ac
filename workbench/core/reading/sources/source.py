"""The three things that a file can turn out to hold."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from workbench.core.base import InputError
from workbench.core.table import MergedCell, Role

BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Declaration:
    """What a format itself says about a column."""

    is_numeric: bool = False  # it holds true numbers, so a point in their text is a decimal point
    is_category: bool = False
    order: tuple[str, ...] = ()  # of its levels, if they have one
    labels: Mapping[str, str] = field(default_factory=dict)  # what its codes stand for
    missing_marks: tuple[str, ...] = ()
    role: Role | None = None
    reason: str = ""  # for the role


UNDECLARED = Declaration()


@dataclass(frozen=True, kw_only=True)
class Source:
    encoding: str | None = None  # of what was text
    words: tuple[str, ...] = ()  # a few that depend on the encoding, as they are read
    sample: bytes = b""  # more of them, as they are written
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    declared: Mapping[int, Declaration] = field(default_factory=dict)  # by the column's place


@dataclass(frozen=True)
class Text(Source):
    """Delimited text, in which the table has yet to be found."""

    pieces: Callable[[], Iterator[bytes]]  # whole lines, in UTF-8
    size: int  # in bytes


@dataclass(frozen=True)
class Sheet(Source):
    """A grid of texts, in which the table has yet to be found."""

    columns: list[pa.StringArray]
    spans: tuple[tuple[int, MergedCell], ...] = ()  # the cells that are merged downward, each with its column


@dataclass(frozen=True)
class Records(Source):
    """Named columns of any Arrow type. Every row is a case."""

    header: tuple[str, ...]
    rows: int
    batches: Callable[[], Iterator[list[pa.Array]]]
    kinds: tuple[str, ...] = ()  # of a data frame's columns, in pandas' words


def batch_rows(columns: int) -> int:
    return max(100, BATCH_CELLS // max(1, columns))


def choose_sheet(asked: str, sheets: tuple[str, ...]) -> str:
    if asked not in sheets:
        message = f"There is no sheet, table or file named “{asked}”. Choose one of: {', '.join(sheets)}."
        raise InputError(message, settings=("sheet",))
    return asked
