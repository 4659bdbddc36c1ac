"""How a file and its columns are to be read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.core.base import read_list
from workbench.core.reading import (
    Frame,
    read_table,
    set_format,
    set_kept_apart,
    set_missing_marks,
    set_order,
    set_role,
    set_type,
    table_from_frame,
)
from workbench.core.table import DATE_ORDERS, DECIMALS, SEPARATORS, ColumnType, ReadOptions, Role, Table
from workbench.core.workflow.settings import Settings, Texts, require

type Rows = str | Path | Frame
FORMATS = DECIMALS | DATE_ORDERS


@dataclass(frozen=True, kw_only=True)
class FileRequest(Settings):
    """Whatever is None is found from the file."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    data_row: int | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    missing: Texts = ()
    pad_short_rows: bool = False
    keep_last_rows: bool = False

    @property
    def options(self) -> ReadOptions:
        decimals = DECIMALS | {mark: mark for mark in DECIMALS.values()}
        return ReadOptions(
            encoding=self.encoding,
            separator=self.separator and (SEPARATORS | {"\\t": "\t"}).get(self.separator, self.separator),
            header_row=self.header_row,
            data_row=self.data_row,
            decimal=self.decimal and _meaning(self.decimal, decimals, "decimal"),
            date_order=self.date_order and _meaning(self.date_order, DATE_ORDERS, "date_order"),
            sheet=self.sheet,
            missing_marks=self.missing,
            pad_short_rows=self.pad_short_rows,
            keep_last_rows=self.keep_last_rows,
        )


@dataclass(frozen=True, kw_only=True)
class TableRequest(FileRequest):
    ignore: Texts = ()
    use: Texts = ()
    # Each is COLUMN=VALUE. Both may hold an equals sign, so only the table can tell them apart.
    type: Texts = ()
    marks: Texts = ()
    format: Texts = ()
    order: Texts = ()
    keep_apart: Texts = ()

    def read(self, rows: Rows, with_roles: bool = True) -> Table:
        for name in self.use:
            require(name not in self.ignore, f"“{name}” cannot be both used and set aside.", "use", "ignore")
        options = self.options
        table = (
            read_table(rows, options) if isinstance(rows, str | Path) else table_from_frame(rows, "table.csv", options)
        )
        for name, listed in self._by_column(table, "marks"):  # first, since a mark may keep a column from being binary
            table = set_missing_marks(table, name, read_list(listed))
        for name, word in self._by_column(table, "type"):
            table = set_type(table, [name], _meaning(word, {each.value: each for each in ColumnType}, "type"))
        for name, word in self._by_column(table, "format"):
            table = set_format(table, name, _meaning(word, FORMATS, "format"))
        for name, listed in self._by_column(table, "keep_apart"):
            table = set_kept_apart(table, name, read_list(listed))
        for name, listed in self._by_column(table, "order"):
            table = set_order(table, name, read_list(listed))
        return set_role(set_role(table, self.use, Role.FEATURE), self.ignore, Role.IGNORED) if with_roles else table

    def _by_column(self, table: Table, setting: str) -> Iterator[tuple[str, str]]:
        for entry in getattr(self, setting):
            require("=" in entry, f"Give a column and its value as COL=VALUE, not “{entry}”.", setting)
            splits = [(entry[:place], entry[place + 1 :]) for place, sign in enumerate(entry) if sign == "="]
            yield next((split for split in reversed(splits) if split[0] in table), splits[0])


def _meaning[T](word: str, meanings: Mapping[str, T], setting: str) -> T:
    require(word in meanings, f"“{word}” is not known. Choose one of: {', '.join(meanings)}.", setting)
    return meanings[word]
