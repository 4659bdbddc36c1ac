"""A column's cells as plain arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.core.table import Cells

_LONG = b"\xff"  # in the first release's files, starts the place of a text in the list `long`


def stored_cells(cells: Cells) -> dict[str, Any]:
    _, offsets, text = cells.texts.buffers()
    ends = np.frombuffer(offsets, np.int32)[cells.texts.offset :][: len(cells.texts) + 1]
    return {"offsets": ends - ends[0], "utf8": np.frombuffer(text, np.uint8)[ends[0] : ends[-1]], "codes": cells.codes}


def restored_cells(stored: dict[str, Any], array: Callable[[str], np.ndarray]) -> Cells:
    """`array` loads one by its name."""
    if "utf8" in stored:
        offsets, text = array(stored["offsets"]).astype(np.int32), array(stored["utf8"])
        texts = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))
        texts.validate(full=True)
    else:
        packed, long = array(stored["texts"]).tolist(), stored["long"]
        texts = pa.array([long[int(each[1:])] if each[:1] == _LONG else each.decode() for each in packed], pa.string())
    return Cells(texts, stored["codes"] and array(stored["codes"]))
