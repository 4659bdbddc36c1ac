"""The part of the self-test that tries the compiled libraries behind file formats, which a packaged app could lack."""

import sqlite3
from collections.abc import Iterator
from compression import bz2, gzip, lzma, zstd
from contextlib import closing
from pathlib import Path

import pyreadstat
from pyarrow import compute, csv, parquet

from workbench.core.reading import read_table

_ROWS = 20
_TEXT = ("amount,town\n" + "".join(f"{row},{'ab'[row % 2]}\n" for row in range(_ROWS))).encode()


def try_formats(folder: Path) -> Iterator[str]:
    """Names each step once it has worked, and raises RuntimeError at the first that does not."""
    (folder / "rows.csv").write_bytes(_TEXT)
    rows = csv.read_csv(folder / "rows.csv")
    parquet.write_table(rows, folder / "rows.parquet")
    (folder / "rows.csv.zst").write_bytes(zstd.compress(_TEXT))
    (folder / "rows.csv.gz").write_bytes(gzip.compress(_TEXT))
    for name in ("rows.parquet", "rows.csv.zst", "rows.csv.gz"):
        _require_rows(name, len(read_table(folder / name)))
    yield "read Parquet, Zstandard and gzip files"

    _require_rows("Arrow", compute.count_distinct(rows["amount"]).as_py())
    for codec in (bz2, lzma):
        _require_rows(codec.__name__, len(codec.decompress(codec.compress(_TEXT)).splitlines()) - 1)
    frame = rows.to_pandas()
    pyreadstat.write_sav(frame, folder / "rows.sav")
    _require_rows("ReadStat", len(pyreadstat.read_sav(folder / "rows.sav")[0]))
    with closing(sqlite3.connect(":memory:")) as database:
        _require_rows("SQLite", frame.to_sql("cases", database))
    yield "tried Arrow, bzip2, xz, ReadStat and SQLite"


def _require_rows(what: str, count: int) -> None:
    if count != _ROWS:
        raise RuntimeError(f"{what} gave {count} rows of {_ROWS}")
