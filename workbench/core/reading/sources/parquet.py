"""Parquet and Feather files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from workbench.core.base import InputError
from workbench.core.reading.sources.arrays import declaration_of
from workbench.core.reading.sources.frames import frame_source
from workbench.core.reading.sources.source import Records, batch_rows
from workbench.core.table import limits

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")  # an index with a name is a column like any other


def parquet_source(path: Path, max_bytes: float) -> Records:
    with _reading("Parquet"), path.open("rb") as handle, parquet.ParquetFile(handle) as file:
        metadata, schema = file.metadata, file.schema_arrow
    limits.check_bytes(sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups)), max_bytes)
    kept = _own_columns(schema)

    def batches() -> Iterator[list[pa.Array]]:
        with _reading("Parquet"), path.open("rb") as handle, parquet.ParquetFile(handle) as file:
            for batch in file.iter_batches(batch_rows(len(kept))):
                yield [batch.column(place) for place in kept]

    if not (first := next(batches(), None)):
        raise InputError("The table is empty. It needs a row for each case.")
    declared = {place: declaration_of(array.type, array) for place, array in enumerate(first)}
    return Records(tuple(schema.names[place] for place in kept), metadata.num_rows, batches, declared=declared)


def feather_source(path: Path) -> Records:
    with _reading("Feather"), path.open("rb") as handle:
        table = pa.ipc.open_file(handle).read_all()
        table.validate(full=True)
    return frame_source(table.select(_own_columns(table.schema)))


def _own_columns(schema: pa.Schema) -> list[int]:
    return [place for place, name in enumerate(schema.names) if not _PANDAS_INDEX.fullmatch(name)]


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"The {kind} file is damaged or cut short. Save it again, and open that.") from error
