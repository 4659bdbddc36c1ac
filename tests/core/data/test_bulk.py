"""The quick way with large files gives what the general reader gives, or leaves the file to it."""

import numpy as np
import pandas as pd
import pytest

from workbench.core.data import bulk, reading
from workbench.core.data.building import texts_of
from workbench.core.data.reading import read_table

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(size=(800, 3)), columns=["a", "b", "c"]).assign(
    id=[f"{row:05d}" for row in range(800)], n=RANDOM.poisson(2, 800), y=RANDOM.choice(["no", "yes", "Yes", "né"], 800)
)
LINES = FRAME.assign(b=FRAME.b.mask(FRAME.index % 50 == 7)).to_csv(index=False).splitlines()
LATER_LINES = {
    "clean": "0.5,1.5,2.5,00007,1,no",
    "a word among numbers": "oops,1.5,2.5,00007,1,no",
    "a mark": "NA,1.5,2.5,00007,?,no",
    "infinity": "inf,1.5,2.5,00007,1,no",
    "a sentinel": "-999,1.5,2.5,00007,1,no",
    "a long id": "0.5,1.5,2.5,0000700007000070000700007,1,no",
    "a padded quote": '0.5,1.5,2.5,00007,1, "no"',
    "a quoted separator": '0.5,1.5,2.5,00007,1,"no, never"',
    "an open quote": '0.5,1.5,2.5,00007,1,"no',
    "a short row": "0.5,1.5,2.5,00007,1",
    "a long row": "0.5,1.5,2.5,00007,1,no,no",
    "a short and a long row": "0.5,1.5,2.5,00007,1\n0.5,1.5,2.5,00007,1,no,no",
    "an empty line": "",
    "an empty row": ",,,,,",
    "the names": LINES[0],
    "totals": "9.5,9.5,9.5,Total,1600,all",
}


def content(table):
    return table.schema, table.notices, table.skipped, [texts_of(column) for column in table.columns]


@pytest.mark.parametrize("place", [500, 801])
@pytest.mark.parametrize("line", LATER_LINES)
def test_both_ways_agree(tmp_path, monkeypatch, line, place):
    path = tmp_path / "table.csv"
    path.write_text("\n".join([*LINES[:place], LATER_LINES[line], *LINES[place:], ""]), encoding="utf-8")
    expected = content(read_table(path))
    monkeypatch.setattr(bulk, "LEAST_BYTES", 0)
    if line == "clean":
        monkeypatch.delattr(reading, "_gather")
    assert content(read_table(path)) == expected
