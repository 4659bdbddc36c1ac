"""One table of a SQLite database, which is only ever read."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa

from workbench.core.base import InputError
from workbench.core.reading.sources.arrays import UNUSABLE, texts_of_objects
from workbench.core.reading.sources.source import Declaration, Records, batch_rows, choose_sheet

_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND rootpage > 0"
_ROWS_JUDGED = 1000


def sqlite_source(path: Path, asked: str | None) -> Records:
    """The table with the most cells, unless another is asked for."""
    with _database(path) as database:
        names = tuple(name for (name,) in database.execute(_TABLES))
        if not names:
            raise InputError("The database holds no table. Open one that does.")
        rows = {name: _select(database, "count(*)", name).fetchone()[0] for name in names}
        largest = max(names, key=lambda name: rows[name] * len(_select(database, "*", name).description))
        chosen = choose_sheet(asked or largest, names)
        cursor = _select(database, "*", chosen)
        header, first = tuple(name for name, *_ in cursor.description), cursor.fetchmany(_ROWS_JUDGED)
    if not first:
        raise InputError(f"The table “{chosen}” is empty. Choose one with a row for each case.", settings=("sheet",))

    def batches() -> Iterator[list[pa.Array]]:
        with _database(path) as database:
            cursor = _select(database, "*", chosen)
            while batch := cursor.fetchmany(batch_rows(10 * len(header))):
                columns = zip(*batch, strict=True)
                yield [texts_of_objects([None if type(cell) is bytes else cell for cell in each]) for each in columns]

    declared = dict(enumerate(map(_declaration, zip(*first, strict=True))))
    return Records(header, rows[chosen], batches, sheet=chosen, sheets=names, declared=declared)


def _declaration(values: Sequence[object]) -> Declaration:
    kinds = set(map(type, values))
    return UNUSABLE if bytes in kinds else Declaration(is_numeric=float in kinds)


def _select(database: sqlite3.Connection, what: str, table: str) -> sqlite3.Cursor:
    quoted = table.replace('"', '""')
    return database.execute(f'SELECT {what} FROM "{quoted}"')


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        # A network share's server is no host to SQLite, so it stays in the path.
        address = f"file://{quote('/' + path.resolve().as_posix().removeprefix('/'), safe='/:')}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, check_same_thread=False)) as database:
            yield database
    except sqlite3.Error as error:
        raise InputError(f"The SQLite database is damaged, locked or encrypted ({error}).") from error
