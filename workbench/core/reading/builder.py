"""Collects one column, a batch at a time, without ever holding its text twice."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.base import InputError
from workbench.core.reading.sources import as_text

_ROWS_JUDGED = 2000


class ColumnBuilder:
    """Gives true numbers as they are, texts that repeat much as a dictionary, and other texts as one array."""

    def __init__(self) -> None:
        self.rows = 0
        self._repeats = False
        self._parts: list[pa.Array] = []
        self._text, self._lengths = bytearray(), bytearray(4)  # these grow in place

    def add(self, part: pa.Array) -> None:
        if not len(part):
            return
        if pa.types.is_float64(part.type):
            self._parts.append(part)
        else:
            self._add_texts(as_text(part))
        self.rows += len(part)

    def _add_texts(self, texts: pa.StringArray) -> None:
        if not self.rows:
            self._repeats = 2 * len(texts[:_ROWS_JUDGED].unique()) < len(texts[:_ROWS_JUDGED])
        if self._repeats:
            self._parts.append(texts.dictionary_encode())
            return
        _, offsets, data = texts.buffers()
        start, stop = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
        self._text += memoryview(data)[start:stop]
        self._lengths += pc.binary_length(texts).to_numpy().tobytes()
        if len(self._text) >= 2**31:
            raise InputError("One column holds more than 2 GB of text, which is the limit. Save a sample of the rows.")

    def finish(self) -> pa.Array:
        if self._parts:
            parts, self._parts = self._parts, []
            return pa.concat_arrays(parts)
        offsets = np.frombuffer(self._lengths, np.int32)
        np.cumsum(offsets, out=offsets)
        text, self._text, self._lengths = self._text, bytearray(), bytearray()
        return pa.StringArray.from_buffers(self.rows, pa.py_buffer(offsets), pa.py_buffer(text))
