"""What a scored file keeps of its input's form: the separator and the decimal mark."""

import re
from collections import Counter

from workbench.core.reading import Body, Chunk, Text
from workbench.core.scoring.sheets import Dialect

_DECIMAL = re.compile(r"\s*-?(?:\d+([.,])(?:\d\d?|\d{4,})|0([.,])\d+)\s*")
_SAMPLE = 200


def dialect_of(body: Body, chunk: Chunk) -> Dialect:
    encoding, separator = body.source.encoding, body.layout.separator
    if not isinstance(body.source, Text):
        return Dialect()
    marks = Counter(column.spec.decimal for column in chunk.table.columns if column.type.is_numeric)
    del marks[""]
    if not marks:
        texts = (text for column in chunk.columns for text in column[:_SAMPLE].to_pylist())
        marks.update(found[1] or found[2] for found in map(_DECIMAL.fullmatch, texts) if found)
    # A spreadsheet writes semicolons only where the decimal mark is a comma, and never plain UTF-8 with accents.
    usual = "," if separator == ";" and encoding != "utf-8" else "."
    return Dialect(separator, body.options.decimal or max(marks, key=marks.__getitem__, default=usual))
