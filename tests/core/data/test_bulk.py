"""The quick way with large files gives what the general reader gives, or leaves the file to it."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.base.errors import InputError
from workbench.core.data import bulk, reading
from workbench.core.data.building import texts_of
from workbench.core.data.reading import read_table

RANDOM, ROWS = np.random.default_rng(0), 800
DECIMALS = pd.DataFrame(RANDOM.normal(size=(ROWS, 3)), columns=["a", "b", "c"]).assign(
    id=[f"{row:05d}" for row in range(ROWS)],
    n=RANDOM.poisson(2, ROWS),
    y=RANDOM.choice(["no", "yes", "Yes", "né"], ROWS),
)
DECIMALS["b"] = DECIMALS.b.mask(DECIMALS.index % 50 == 7)
WHOLE = DECIMALS.assign(**{name: RANDOM.integers(10_000, 99_999, ROWS) for name in "abc"}, id=DECIMALS.id.radd("k"))
TABLES = {"decimals": DECIMALS, "whole numbers": WHOLE, "gaps at the end": DECIMALS[[*"acn", "id", *"yb"]]}
QUICK_LINES = {
    "clean": "5,15,25,k7,1,1",
    "an empty cell": ",15,25,k7,1,1",
    "an empty last cell": "5,15,25,k7,1,",
    "infinity": "inf,15,25,k7,1,1",
    "a sentinel": "-999,15,25,k7,1,1",
    "a point in a whole number": "5.0,15,25,k7,1,1",
    "nineteen digits": "1234567890123456789,15,25,k7,1,1",
    "a long id": "5,15,25,k000700007000070000700007,1,1",
    "a quoted separator": '5,15,25,"k,7",1,1',
}
OTHER_LINES = {
    "a word among numbers": "oops,15,25,k7,1,1",
    "marks": "NA,15,25,k7,?,1",
    "a leading zero": "01234,15,25,k7,1,1",
    "a padded leading zero": " 01234,15,25,k7,1,1",
    "a very long id": f"5,15,25,{'k' * 60},1,1",
    "a padded quote": '5,15,25, "k7",1,1',
    "a doubled quote": '5,15,25,"k""7",1,1',
    "a quoted break": '5,15,25,"k\n7",1,1',
    "an open quote": '5,15,25,"k7,1,1',
    "a short row": "5,15,25,k7,1",
    "a long row": "5,15,25,k7,1,1,1",
    "a short and a long row": "5,15,25,k7,1\n5,15,25,k7,1,1,1",
    "an empty line": "",
    "an empty row": ",,,,,",
    "a NUL": "5,15,25,k\x007,1,1",
    "the names": "{names}",
    "totals": "95,95,95,Total,1600,",
    "a note": "Exported on Monday,,,,,",
}


def content(path):
    try:
        table = read_table(path)
    except InputError as error:
        return str(error)
    values = [column.values.tobytes() for column in table.columns]
    levels = [texts_of(column) for column in table.columns if column.type.has_levels]
    return table.reading, table.schema, table.notices, table.skipped, values, levels


def assert_both_ways_agree(path, is_quick=False):
    expected = content(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bulk, "LEAST_BYTES", 0)
        if is_quick:
            patch.delattr(reading, "_gather")
        assert content(path) == expected


@pytest.mark.parametrize("place", [500, ROWS + 1])
@pytest.mark.parametrize("line", QUICK_LINES | OTHER_LINES)
@pytest.mark.parametrize("table", TABLES)
def test_a_line_far_down_the_file(tmp_path, table, line, place):
    lines = TABLES[table].to_csv(index=False).splitlines()
    lines.insert(place, (QUICK_LINES | OTHER_LINES)[line].format(names=lines[0]))
    (tmp_path / "table.csv").write_text("\n".join([*lines, ""]), encoding="utf-8")
    assert_both_ways_agree(tmp_path / "table.csv", is_quick=line in QUICK_LINES)


@pytest.mark.parametrize(
    "dialect",
    [{"sep": ";"}, {"lineterminator": "\r\n"}, {"encoding": "utf-8-sig"}, {"quoting": csv.QUOTE_ALL}],
    ids=str,
)
@pytest.mark.parametrize("table", TABLES)
def test_usual_dialects_go_the_quick_way(tmp_path, table, dialect):
    TABLES[table].to_csv(tmp_path / "table.csv", index=False, **dialect)
    assert_both_ways_agree(tmp_path / "table.csv", is_quick=True)


@pytest.mark.parametrize("ending", ["", "\n", "\n\n\n"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_empty_line_is_reported_however_the_file_ends(tmp_path, gap, ending):
    lines = DECIMALS.to_csv(index=False).splitlines()
    (tmp_path / "table.csv").write_text("\n".join(lines[:500]) + gap + "\n".join(lines[500:]) + ending, "utf-8")
    assert_both_ways_agree(tmp_path / "table.csv", is_quick=gap == "\n")


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("other", ["97,2", "97.2", "x"])
def test_points_that_may_mark_thousands(tmp_path, separator, other):
    frame = DECIMALS.assign(**{name: WHOLE[name] / 1000 for name in "abc"}, n=other)
    frame.to_csv(tmp_path / "table.csv", index=False, sep=separator, float_format="%.3f")
    assert_both_ways_agree(tmp_path / "table.csv")


def test_rows_that_are_all_shorter_than_the_header(tmp_path):
    (tmp_path / "table.csv").write_text("a,b,c\n" + "1.5,2.5\n" * 30)
    assert_both_ways_agree(tmp_path / "table.csv")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    name=st.sampled_from(["amount", "customer_id", "zip_code", "order_date", "index", "store_key"]),
    low=st.sampled_from([0, 1, -999, 5000, 40_000, 20_240_101, 10**8, 10**15 - 3000]),
    span=st.sampled_from([2, 30, 1000, 5000, 10**6]),
    is_counted=st.booleans(),
    last=st.sampled_from([None, 0, -9999, 10**16]),
)
def test_whole_numbers_get_the_same_type(tmp_path_factory, name, low, span, is_counted, last):
    numbers = low + (np.arange(ROWS) if is_counted else np.random.default_rng(0).integers(span, size=ROWS))
    numbers[-1] = numbers[-1] if last is None else last
    path = tmp_path_factory.mktemp("whole") / "table.csv"
    WHOLE.assign(**{name: numbers}).to_csv(path, index=False)
    assert_both_ways_agree(path, is_quick=True)
