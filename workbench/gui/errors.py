"""Bad input, with the way out in the window's terms."""

from workbench.core.base import InputError

_READING_CONTROLS = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "date_order": "Dates",
    "header_row": "Names on line",
    "data_row": "Data from line",
    "pad_short_rows": "Fill rows that end early",
    "keep_last_rows": "Keep rows of totals",
}


def error_text(error: InputError) -> str:
    """Other settings need no pointer: the window asks about them, or shows a button beside the message."""
    if controls := [f"“{_READING_CONTROLS[each]}”" for each in error.settings if each in _READING_CONTROLS]:
        return f"{error} See {' and '.join(controls)} in the reading options."
    return f"{error} A column’s type is set on the Data page." if "type" in error.settings else str(error)
