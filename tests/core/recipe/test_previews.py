"""Previews and the table on screen: right, and blind to the test rows."""

import numpy as np
import pytest

from tests.core.recipe.support import visit_table, visits
from workbench.core.recipe import (
    AddColumn,
    KeepRows,
    LabelLevels,
    Previewer,
    Recipe,
    Seal,
    View,
    prepare,
    preview,
    rows_in_view,
)

FRAME = visits()
SEAL = Seal((FRAME.day > "2025-02-15").to_numpy(), by_time=True)
OPEN = FRAME[~SEAL.test]


def previewer(frame=FRAME):
    prepared = prepare(visit_table(frame), Recipe(), seal=SEAL)
    return Previewer.of(prepared, prepared.table["missed"], ("yes",))


def test_rates_by_value_equal_pandas():
    shown = previewer().preview(AddColumn("w", "LEFT([ward])"))
    hits = OPEN.missed.map({"yes": 1, "no": 0}).groupby(OPEN.ward.str[0].fillna("(missing)"))
    assert {g.label: (g.rows, g.rate) for g in shown.groups} == {k: (len(v), v.mean()) for k, v in hits}
    assert (shown.header, ("east", "e") in shown.examples) == (("ward", "w"), True)


@pytest.mark.parametrize(
    "step",
    [
        AddColumn("x", "PREVIOUS([missed])"),
        AddColumn("x", "[fee] / 3"),
        AddColumn("x", "[day] + 1"),
        AddColumn("x", "[patient]"),
        AddColumn("x", "1 / 0"),
        KeepRows("EARLIER_SUM([missed]) > 1"),
        LabelLevels("missed", (("yes", "misses"),)),
    ],
)
def test_no_preview_depends_on_a_sealed_outcome(step):
    shown = previewer().preview(step)
    assert shown == previewer(FRAME.assign(missed=FRAME.missed.mask(SEAL.test, "yes"))).preview(step)
    assert sum(group.rows for group in shown.groups) == len(OPEN)


def test_a_sample_shows_each_row_with_its_whole_history(monkeypatch):
    monkeypatch.setattr(preview, "MOST_ROWS", 60)
    shown = previewer().preview(AddColumn("x", "EARLIER_COUNT()"))
    assert "a sample of" in shown.summary
    for patient, day, count in (row for row in shown.examples if all(row)):
        assert int(count) == ((FRAME.patient == patient) & (FRAME.day < day)).sum()


def test_the_table_is_sorted_searched_and_filtered_among_open_rows():
    prepared = prepare(visit_table(FRAME), Recipe(), seal=SEAL)
    rows = rows_in_view(prepared, View("EAS", '[missed] = "yes"', "fee", descending=True))
    expected = OPEN[(OPEN.ward == "east") & (OPEN.missed == "yes")].sort_values("fee", ascending=False, kind="stable")
    assert rows.tolist() == expected.index.tolist()
    assert np.array_equal(rows_in_view(prepared, View("2025-02")), OPEN.index[OPEN.day >= "2025-02-01"])
