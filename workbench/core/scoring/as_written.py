"""What a scored file keeps of its input's form: the separator, the decimal mark and each cell's own line breaks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from workbench.core.data.chunks import Chunk
from workbench.core.scoring.carryover import Located
from workbench.core.scoring.sheets import Dialect

_DECIMAL = re.compile(r"\s*-?(?:\d+([.,])(?:\d\d?|\d{4,})|0([.,])\d+)\s*")
_SAMPLE = 200


def dialect_of(file: Located, chunk: Chunk) -> Dialect:
    encoding, separator = file.source.encoding, file.layout.separator
    if encoding is None:
        return Dialect()
    marks = Counter(column.spec.decimal for column in chunk.table.columns if column.type.is_numeric)
    del marks[""]
    if not marks:
        texts = (text for cells in chunk.cells for text in cells.decode(cells.texts[:_SAMPLE]))
        marks.update(found[1] or found[2] for found in map(_DECIMAL.fullmatch, texts) if found)
    # A spreadsheet writes semicolons only where the decimal mark is a comma, and never plain UTF-8 with accents.
    usual = "," if separator == ";" and encoding != "utf-8" else "."
    return Dialect(separator, file.options.decimal or max(marks, key=marks.__getitem__, default=usual))


class Texts:
    """Each chunk's cells, in the file's order. The reader has made every line break a line feed, which is undone."""

    def __init__(self, file: Located) -> None:
        self._breaks: Iterator[str] | None = file.source.breaks() if file.source.breaks else None
        self._line = 1  # whose break comes next

    def of(self, chunk: Chunk) -> list[list[str]]:
        columns = [cells.strings() for cells in chunk.cells]
        if self._breaks is None:
            return columns
        broken = [
            texts
            for texts, cells in zip(columns, chunk.cells, strict=True)
            if b"\n" in cells.texts.tobytes() or any("\n" in text for text in cells.long)
        ]
        for row in sorted({row for texts in broken for row, text in enumerate(texts) if "\n" in text}):
            line = int(chunk.lines[row])
            next(islice(self._breaks, line - self._line, line - self._line), None)
            for texts in broken:
                first, *others = texts[row].split("\n")
                texts[row] = first + "".join(next(self._breaks, "\n") + other for other in others)
                line += len(others)
            self._line = line
        return columns
