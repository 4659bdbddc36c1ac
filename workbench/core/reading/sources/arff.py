"""ARFF, the format of Weka and OpenML."""

import re
from collections.abc import Iterator
from itertools import batched

import pyarrow as pa

from workbench.core.base import InputError, Progress
from workbench.core.reading.sources.source import Declaration, Records, Text, batch_rows

_START = re.compile(rb"(?:\s|%[^\r\n]*)*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")


def is_arff(text: Text) -> bool:
    return bool(_START.match(next(text.pieces(), b"")))


def arff_source(text: Text, progress: Progress) -> Records:
    lines, header, levels, declared = _lines(text), list[str](), [], {}
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            if match[2].lower().startswith("relational"):
                raise InputError(f"“{match[1]}” holds a table in each cell. Save the data as one flat table.")
            is_nominal = match[2].startswith("{")
            is_numeric = match[2].lower().startswith(("numeric", "real", "integer"))
            declared[len(header)] = Declaration(is_numeric=is_numeric, is_category=is_nominal)
            levels.append(_values(match[2][1:].rpartition("}")[0])[0] if is_nominal else "0")
            header.append(_unquoted(match[1]))
    progress.check()
    if not header or not (rows := sum(1 for _ in lines)):
        raise InputError("The ARFF file has no attributes or no data. Open one with a row for each case.")

    def batches() -> Iterator[list[pa.Array]]:
        lines = _lines(text)
        next(line for _, line in lines if line.lower().startswith("@data"))
        for batch in batched(lines, batch_rows(10 * len(header)), strict=False):
            cells = [_row(line, number, levels) for number, line in batch]
            yield [pa.array(column, pa.string()) for column in zip(*cells, strict=True)]

    return Records(tuple(header), rows, batches, encoding=text.encoding, words=text.words, declared=declared)


def _lines(text: Text) -> Iterator[tuple[int, str]]:
    lines = (line.decode().strip() for piece in text.pieces() for line in piece.splitlines())
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.startswith("%"))


def _row(line: str, number: int, zeros: list[str]) -> list[str]:
    """A sparse row, in braces, leaves out the cells that hold 0 or their first level."""
    line = re.sub(r",\s*\{[\d.]+\}$", "", line) if line.endswith("}") else line  # the row's weight
    if not line.startswith("{"):
        row = _values(line)
    else:
        cells = dict(enumerate(zeros))
        for entry in _VALUE.findall(line[1:].removesuffix("}")):
            if match := re.match(r"(\d+)\s+(.*)", entry):
                cells[int(match[1])] = _unquoted(match[2])
        row = list(cells.values())
    if len(row) != len(zeros):
        raise InputError(f"Line {number:,} has {len(row)} values for {len(zeros)} attributes. Mend or remove it.")
    return row


def _values(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return [value.strip() for value in line.split(",")]
    return [_unquoted(value) for value in _VALUE.findall(line)]


def _unquoted(value: str) -> str:
    value = value.strip()
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(r"\\(.)", lambda match: {"n": "\n", "r": "\r", "t": "\t"}.get(match[1], match[1]), value[1:-1])
