"""New rows are prepared as they would have been in the training table."""

import numpy as np
import pandas as pd
import pytest

from tests.core.recipe.support import cells, table, visit_table, visits
from workbench.core.base import InputError
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, LookUp, Recipe, Replay, prepare
from workbench.core.table import Role

WARDS = {"wards.csv": table({"ward": ["east", "west"], "beds": [10.5, 20.5], "head": ["Ann", "Bo"]}, "wards.csv")}
RECIPE = Recipe(
    (
        LookUp("wards.csv", (("ward", "ward"),), (("beds", "beds"), ("head", "head"))),
        LabelLevels("missed", (("yes", "misses"), ("no", "comes"))),
        KeepRows("[fee] > 5"),
        AddColumn("count", "EARLIER_COUNT()"),
        AddColumn("misses", 'EARLIER_COUNT([missed] = "misses")'),
        AddColumn("load", "EARLIER_SUM([fee] / [beds])"),
        AddColumn("unused", "[head] & [ward]"),
    ),
    outcome_delay=2,
)
USED = ("count", "misses", "load", "beds")
FRAME = visits(400, days=40).dropna(subset="day").sort_values("day", ignore_index=True)
FRAME["visit_id"] = [f"V{number + 1000}" for number in FRAME.index]
WHOLE = prepare(visit_table(FRAME), RECIPE, WARDS)


def replay_of(frame):
    return Replay.of(visit_table(frame), RECIPE, WARDS, USED)


def assert_as_in_training(replayed, rows):
    for name in USED:
        np.testing.assert_allclose(replayed.table[name].values, WHOLE.table[name].values[rows], err_msg=name)
    assert np.array_equal(replayed.left_out == "", WHOLE.kept[rows])


@pytest.mark.parametrize(
    ("project", "earlier", "new"),
    [
        (slice(300), None, slice(300, None)),
        (slice(300), None, slice(201, None)),
        (slice(150), slice(100, 330), slice(300, None)),
        (slice(None), slice(None), slice(None, None, -3)),
        (slice(None), None, slice(77, 78)),
    ],
)
def test_no_row_counts_twice_however_the_files_overlap(project, earlier, new):
    history = [table(FRAME[earlier], numbers=["fee"])] if earlier else []
    assert_as_in_training(replay_of(FRAME[project]).given(history).run(table(FRAME[new], numbers=["fee"])), new)


def test_rows_without_an_identifier_are_matched_by_what_they_hold():
    plain = FRAME.drop(columns="visit_id")
    assert_as_in_training(replay_of(plain).given([table(plain[::2])]).run(table(plain[::-3])), slice(None, None, -3))


def test_the_project_supplies_outcomes_that_the_new_file_lacks():
    assert_as_in_training(replay_of(FRAME).run(table(FRAME.drop(columns="missed"))), slice(None))


def test_a_corrected_row_takes_the_place_of_the_old_one():
    old = pd.DataFrame({"patient": "P1", "day": pd.to_datetime(["2025-01-01", "2025-01-02"]), "fee": [10.5, 20.5]})
    replay = Replay.of(visit_table(old), Recipe((AddColumn("paid", "EARLIER_SUM([fee])"),)), {}, ["paid"])
    new = old.assign(day=pd.to_datetime(["2025-01-02", "2025-06-01"]), fee=[25.5, 1.5])
    assert cells(replay.run(visit_table(new)).table["paid"]) == [10.5, 36]
    assert [notice.code for notice in replay.run(visit_table(new[1:])).notices] == ["history_gap"]


def test_only_what_the_model_needs_is_kept():
    replay = Replay.of(visit_table(FRAME), RECIPE, WARDS, ["count", "beds"])
    assert [column.name for column in replay.history.columns] == ["patient", "day", "fee", "visit_id"]
    assert [column.name for column in replay.lookups["wards.csv"].columns] == ["ward", "beds"]
    assert Replay.of(visit_table(FRAME), RECIPE, WARDS, ["beds"]).history is None


def test_without_data_it_asks_for_history_and_tables_and_does_not_guess():
    bare, new, earlier = replay_of(FRAME[:300]).without_data(), table(FRAME[300:]), table(FRAME[:300])
    with pytest.raises(InputError, match="earlier rows"):
        bare.given([], WARDS).run(new)
    with pytest.raises(InputError, match=r"looks values up in “wards\.csv”"):
        bare.given([earlier]).run(new)
    with pytest.raises(InputError, match="“fee”, which the new data lacks"):
        bare.given([earlier], WARDS).run(table(FRAME.drop(columns="fee")))
    assert_as_in_training(bare.given([earlier], WARDS).run(new), slice(300, None))


def test_a_row_that_is_left_out_keeps_its_place_and_says_why():
    new = FRAME[:3].assign(fee=[1.5, 50.5, 60.5], ward=["east", "south", "west"])
    replayed = replay_of(FRAME).run(table(new))
    assert replayed.left_out.tolist() == ["Keep rows where fee is over 5", "", ""]
    assert replayed.unmatched["wards.csv"].tolist() == [False, True, False]


def test_a_new_level_keeps_its_name_and_has_no_place_in_an_order():
    order = LabelLevels("size", (("1", "small"), ("2", "large")), ("small", "large"))
    recipe = Recipe((order, AddColumn("big", '[size] > "small"')))
    replay = Replay.of(table({"size": [1, 2, 2]}, numbers=["size"]), recipe, {}, ["size", "big"])
    replayed = replay.run(table({"size": [2, 9, 2]}, numbers=["size"])).table
    assert (cells(replayed["size"]), cells(replayed["big"])) == (["large", "9", "large"], ["TRUE", None, "TRUE"])


def test_a_made_target_is_unknown_in_a_file_without_its_source():
    days = pd.date_range("2025-01-01", periods=5)
    frame = pd.DataFrame({"patient": "P1", "day": days, "claim": [5.5, None, 7.5, None, None]})
    steps = AddColumn("claimed", "NOT(ISBLANK([claim]))"), AddColumn("rate", "EARLIER_MEAN([claimed])")
    source = table(frame[:2], numbers=["claim"], entity="patient", time="day")
    replay = Replay.of(source, Recipe(steps, {"claimed": Role.TARGET}), {}, ["rate"])
    assert cells(replay.run(table(frame[2:].drop(columns="claim"))).table["rate"]) == [0.5] * 3
