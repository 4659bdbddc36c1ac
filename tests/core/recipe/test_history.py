"""History equals a search through every pair of rows, and cannot leak."""

import numpy as np
import pandas as pd
import pytest

from tests.core.recipe.support import cells, table, visit_table, visits, worked_out
from workbench.core.base import InputError
from workbench.core.reading import set_role
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, LookUp, Recipe, Seal, prepare
from workbench.core.table import Role

FORMULAS = {
    "count": "EARLIER_COUNT()",
    "east": 'EARLIER_COUNT([ward] = "east")',
    "sum": "EARLIER_SUM([fee])",
    "mean": "EARLIER_MEAN([fee])",
    "last ward": "PREVIOUS([ward])",
    "since": "DAYS_SINCE_LAST()",
    "misses": 'EARLIER_COUNT([missed] = "yes")',
    "rate": "EARLIER_MEAN([missed])",
    "last outcome": "PREVIOUS([missed])",
}
STEPS = tuple(AddColumn(*each) for each in FORMULAS.items())


def brute_force(frame, delay, kept):
    rows = [{key: None if pd.isna(cell) else cell for key, cell in row.items()} for row in frame.to_dict("records")]
    dated = sorted((row for row, keep in zip(rows, kept, strict=True) if keep and row["day"]), key=lambda r: r["day"])
    for row in rows:
        if not (row["patient"] and row["day"]):
            yield [None] * len(FORMULAS)
            continue
        earlier = [each for each in dated if each["patient"] == row["patient"] and each["day"] < row["day"]]
        fees = [each["fee"] for each in earlier if each["fee"] is not None]
        known = [each["missed"] for each in earlier if each["missed"] and (row["day"] - each["day"]).days >= delay]
        yield [
            len(earlier),
            sum(each["ward"] == "east" for each in earlier),
            sum(fees),
            sum(fees) / len(fees) if fees else None,
            earlier[-1]["ward"] if earlier else None,
            (row["day"] - earlier[-1]["day"]).days if earlier else None,
            known.count("yes"),
            known.count("yes") / len(known) if known else None,
            known[-1] if known else None,
        ]


def history(prepared, names=FORMULAS):
    return [list(row) for row in zip(*(cells(prepared.table[name]) for name in names), strict=True)]


@pytest.mark.parametrize(("seed", "delay", "least_fee"), [(0, 0, None), (1, 7, None), (2, 1, 30), (3, 500, None)])
def test_against_brute_force(seed, delay, least_fee):
    frame = visits(seed=seed)
    filters = () if least_fee is None else (KeepRows(f"[fee] > {least_fee}"),)
    kept = frame.fee > least_fee if filters else [True] * len(frame)
    prepared = prepare(visit_table(frame), Recipe((*filters, *STEPS), outcome_delay=delay))
    assert history(prepared) == list(brute_force(frame, delay, kept))


DEVIOUS = Recipe(
    (
        *STEPS,
        AddColumn("second hand", "EARLIER_SUM([misses]) + EARLIER_COUNT(PREVIOUS([missed]))"),
        KeepRows("[misses] < 3"),
        AddColumn("after the filter", "EARLIER_COUNT()"),
    )
)
MADE = [step.name for step in DEVIOUS.steps if isinstance(step, AddColumn)]


def flipped(frame, rows):
    return frame.assign(missed=frame.missed.mask(rows, frame.missed.map({"yes": "no", "no": "yes"})))


def test_an_outcome_changes_nothing_at_or_before_its_own_time():
    frame = visits()
    cut = pd.Timestamp("2025-02-01")
    changed = flipped(frame, frame.day >= cut).assign(fee=frame.fee.mask(frame.day >= cut, 1e18))
    before, after = (np.array(history(prepare(visit_table(each), DEVIOUS), MADE)) for each in (frame, changed))
    assert (before == after)[frame.day <= cut].all()
    assert (before != after).any()


def test_a_sealed_outcome_reaches_no_open_row_even_if_it_is_earlier():
    frame = visits()
    seal = Seal(np.arange(len(frame)) % 4 == 0, by_time=True)
    one, other = (prepare(visit_table(each), DEVIOUS, seal=seal) for each in (frame, flipped(frame, seal.test)))
    assert (np.array(history(one, MADE)) == np.array(history(other, MADE)))[~seal.test].all()
    assert np.array_equal(one.open_rows, other.open_rows)


def test_earlier_outcomes_need_a_split_by_time_and_other_history_does_not():
    source, seal = visit_table(visits()), Seal(np.zeros(300, bool), by_time=False)
    assert "sum" in prepare(source, Recipe(STEPS[:6]), seal=seal).table
    with pytest.raises(InputError, match="need a split by time"):
        prepare(source, Recipe(STEPS), seal=seal)
    with pytest.raises(InputError, match="needs an entity column"):
        prepare(set_role(source, ["patient"], Role.IGNORED), Recipe(STEPS))


@pytest.mark.parametrize(
    "step",
    [
        AddColumn("x", 'IF([MISSED] = "yes", 1, 0)'),
        AddColumn("x", "EARLIER_COUNT() + missed"),
        AddColumn("x", "ISBLANK([missed])"),
        KeepRows('[missed] = "no"'),
        LookUp("costs", (("missed", "missed"),), (("cost", "cost"),)),
    ],
)
def test_any_other_use_of_the_target_is_refused(step):
    costs = table({"missed": ["yes", "no"], "cost": [9.5, 0.5]})
    with pytest.raises(InputError, match="is the target"):
        prepare(visit_table(visits()), Recipe((LabelLevels("missed"), step)), {"costs": costs})


def test_what_a_target_is_made_from_is_guarded_like_the_target():
    source = table(visits().drop(columns="missed"), entity="patient", time="day")
    steps = AddColumn("double", "2 * [fee]"), AddColumn("dear", "[double] > 100")
    recipe = Recipe((*steps, AddColumn("mean", "EARLIER_MEAN([fee])")), {"dear": Role.TARGET}, outcome_delay=500)
    prepared = prepare(source, recipe).table
    assert [column.name for column in prepared.having(Role.IGNORED)] == ["fee", "double", "mean"]
    assert prepared["mean"].missing.all()  # as the delay holds for it too
    with pytest.raises(InputError, match="what the target is made from"):
        prepare(source, recipe.adding(AddColumn("log", "LN([fee])")))


def test_a_year_and_a_month_order_history_as_they_order_the_split():
    frame = {"customer": ["a"] * 3, "year": [2024, 2023, 2024], "month": [5, 11, 2]}
    source = table(frame, numbers=["year", "month"], entity="customer", time="year")
    assert worked_out(source, "EARLIER_COUNT()") == [2, 0, 1]


def test_a_delay_holds_to_the_second():
    at = pd.to_datetime(["2025-01-01 09:10:11", "2025-01-03 09:10:10", "2025-01-03 09:10:11"])
    source = table({"id": ["a"] * 3, "at": at, "y": ["yes", "no", "no"]}, entity="id", time="at", target="y")
    assert worked_out(source, "EARLIER_SUM([y])", outcome_delay=2) == [0, 0, 1]
