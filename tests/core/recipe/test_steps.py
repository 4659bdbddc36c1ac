"""Filters, labels, look-ups and appended files."""

import numpy as np
import pandas as pd
import pytest

from tests.core.recipe.support import cells, table, visit_table, visits
from workbench.core.base import InputError
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, Recipe, append, draft, prepare, propose_look_up
from workbench.core.table import ColumnType, Role


def test_filters_count_rows_and_move_none():
    frame = visits()
    recipe = Recipe((KeepRows("[fee] > 20"), KeepRows("FALSE", enabled=False), KeepRows('[ward] = "east"')))
    prepared = prepare(visit_table(frame), recipe)
    first, both = frame.fee > 20, (frame.fee > 20) & (frame.ward == "east")
    assert np.array_equal(prepared.kept, both)
    assert [each.after for each in prepared.reports] == [first.sum(), first.sum(), both.sum()]
    assert f"{frame.fee.isna().sum()} rows where a missing value" in prepared.notices[0].message
    with pytest.raises(InputError, match="Step 2 of the recipe leaves no rows"):
        prepare(visit_table(frame), recipe.switching(1, True))


def test_a_draft_passes_over_a_step_that_has_lost_its_column():
    recipe = Recipe((AddColumn("a", "[fee] * 2"), AddColumn("b", "[a] + 1"))).moving(1, 0)
    last = draft(visit_table(visits()), recipe)[-1]
    assert [bool(each.problem) for each in last.reports] == [True, False]
    with pytest.raises(InputError, match=r"Step 1 .* no column named “a”"):
        prepare(visit_table(visits()), recipe)
    with pytest.raises(InputError, match="already a column “fee”"):
        prepare(visit_table(visits()), Recipe((AddColumn("Fee", "1"),)))


def test_codes_are_labelled_merged_and_ordered():
    source = table({"school": [1, 2, 3, 10, 0, None, 2], "y": [0, 1, 0, 1, 0, 1, 1]}, numbers=["school"], target="y")
    labels = (("1", "high"), ("2.0", "low"), ("3", "low"), ("0", ""))
    steps = LabelLevels("school", labels, ("low", "high")), LabelLevels("y", (("1", "defaults"), ("0", "repays")))
    prepared = prepare(source, Recipe((*steps, AddColumn("top", '[school] > "low"')))).table
    assert cells(prepared["school"]) == ["high", "low", "low", "10", None, None, "low"]
    assert (prepared["school"].type, prepared["school"].levels) == (ColumnType.ORDERED, ("low", "high", "10"))
    assert (prepared["y"].role, cells(prepared["y"])[:2]) == (Role.TARGET, ["repays", "defaults"])
    assert cells(prepared["top"])[:2] == ["TRUE", "FALSE"]


def test_labels_can_swap_and_must_exist():
    source = visit_table(visits())
    swapped = prepare(source, Recipe((LabelLevels("ward", (("east", "west"), ("west", "east"))),))).table["ward"]
    assert cells(swapped) == [{"east": "west", "west": "east"}.get(each, each) for each in cells(source["ward"])]
    with pytest.raises(InputError, match="Did you mean “north”"):
        prepare(source, Recipe((LabelLevels("ward", (("nort", "N"),)),)))
    with pytest.raises(InputError, match="is the entity column"):
        prepare(source, Recipe((LabelLevels("patient", (("P1", "P2"),)),)))


def test_a_formula_cannot_quietly_miss_a_renamed_level_or_a_class():
    source, label = visit_table(visits()), LabelLevels("ward", (("east", "E"),))
    with pytest.raises(InputError, match="renamed “east” to “E”"):
        prepare(source, Recipe((label, KeepRows('[ward] <> "east"'))))
    with pytest.raises(InputError, match="Did you mean “yes”"):
        prepare(source, Recipe((AddColumn("x", 'EARLIER_COUNT([missed] = "yess")'),)))


def looked_up(source, other, keys=()):
    return prepare(source, Recipe((propose_look_up(source, other, [(key, key) for key in keys]),)), {other.name: other})


def test_a_look_up_on_two_keys_equals_a_left_join():
    frame = visits()
    other = frame[["ward", "day"]].dropna().drop_duplicates().iloc[::2].assign(fee=lambda f: np.arange(len(f)) + 0.5)
    prepared = looked_up(visit_table(frame), table(other, "rota.csv"), ["ward", "day"])
    expected = frame.merge(other, how="left", on=["ward", "day"]).fee_y
    assert np.array_equal(prepared.table["fee (rota)"].values, expected, equal_nan=True)
    assert f"No match in rota.csv for {expected.isna().sum()} rows" in prepared.notices[0].message


def test_repeated_keys_multiply_no_row_and_settle_no_dispute():
    source = table({"shop": ["a", "B", "c", None, "d"]})
    other = {"shop": ["a", "a", "b", "b", "c", None], "size": [1.5, 1.5, 2.5, 3.5, 4.5, 5.5], "town": list("xxyyzw")}
    prepared = looked_up(source, table(other))
    assert cells(prepared.table["size"]) == [1.5, None, 4.5, None, None]
    assert cells(prepared.table["town"]) == ["x", "y", "z", None, None]
    assert [notice.code for notice in prepared.notices] == ["keys_unmatched", "keys_repeated"]


def test_keys_match_across_types_and_names():
    source = table({"store": [7, 12, 30], "n": [1.5, 2.5, 3.5]}, numbers=["store"])
    other = table({"code": ["7", "12", "X1"], "town": ["Ayr", "Bath", "Cork"]})
    assert cells(looked_up(source, other).table["town"]) == ["Ayr", "Bath", None]


def test_appending_equals_reading_the_rows_together():
    frame = visits()
    later = frame[200:].assign(ward=frame.ward[200:].str.upper().replace("WEST", "south"), note="x")
    whole = append(visit_table(frame[:200]), table(later[later.columns[::-1]], "later.csv"))
    expected = visit_table(pd.concat([frame[:200], later.assign(ward=later.ward.str.lower())]).drop(columns="note"))
    assert [(c.name, c.role, cells(c)) for c in whole.columns] == [(c.name, c.role, cells(c)) for c in expected.columns]
    assert [each.code for each in whole.notices[-2:]] == ["appended", "appended_columns"]
    assert "already has 50 rows" in append(visit_table(frame[:200]), visit_table(frame[150:])).notices[-1].message
    with pytest.raises(InputError, match="lacks “fee”"):
        append(visit_table(frame), table(frame.drop(columns="fee")))


def test_later_steps_follow_a_renamed_column():
    steps = AddColumn("a", "[fee]"), KeepRows('AND(A > 1, [ward] <> "[a]")'), LabelLevels("a")
    recipe = Recipe(steps, {"a": Role.IGNORED}).changing(0, AddColumn("b", "[fee]"))
    assert recipe.steps[1:] == (KeepRows('AND([b] > 1, [ward] <> "[a]")'), LabelLevels("b"))
    assert recipe.roles == {"b": Role.IGNORED}
