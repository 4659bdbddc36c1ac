"""A list of texts as it is typed into one field or option."""

import csv
import io
from collections.abc import Sequence


def write_list(items: Sequence[str]) -> str:
    """Separated by commas, and quoted as in a CSV file where an item holds one."""
    text = io.StringIO()
    csv.writer(text).writerow(items)
    return text.getvalue().removesuffix("\r\n")


def read_list(text: str) -> list[str]:
    return [item for row in csv.reader(io.StringIO(text, newline="")) for item in row]
