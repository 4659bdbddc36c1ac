"""How large a table may be. Each limit is checked before the memory it guards is taken."""

from workbench.core.base import InputError

MAX_BYTES = 2_000_000_000  # after decompression
MAX_WORKBOOK_BYTES = 600_000_000  # after decompression; a sheet is held whole while it is read
MAX_ROW_BYTES = 4_000_000
PIECE = 4_000_000  # of a text, read at a time
MAX_ROWS = 10_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 100
MAX_ENCODED_WIDTH = 10_000


def check_bytes(size: int, limit: float) -> None:
    if size > limit:
        raise InputError(
            f"The file holds more than {limit / 1e6:,.0f} MB once unpacked, which is the limit for its kind. "
            "Save a sample of its rows as CSV, and open that."
        )


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Save fewer columns.")
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit. Save a sample of its rows.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has more than {MAX_CELLS:,} cells, which is the limit. Save fewer rows or columns."
        )


def check_encoded_width(width: int) -> None:
    if width > MAX_ENCODED_WIDTH:
        raise InputError(
            f"The features make {width:,} inputs once each category has its own, and the limit is "
            f"{MAX_ENCODED_WIDTH:,}. Set aside the columns with the most categories."
        )
