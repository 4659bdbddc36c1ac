"""Suggestions find what was planted, and nothing in noise."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.core.recipe.support import developed, table
from workbench.core.base import resource
from workbench.core.reading import read_table, set_role
from workbench.core.recipe import LabelLevels, Recipe, prepare
from workbench.core.study import Plan
from workbench.core.suggestions import suggest
from workbench.core.table import Role


def loans(effect, rows=3000, seed=0):
    """Every kind of candidate is on offer. `effect` gives the log odds."""
    random = np.random.default_rng(seed)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(300, size=rows), "D")
    frame = pd.DataFrame(
        {
            "customer": [f"C{number}" for number in random.integers(rows // 5, size=rows)],
            "day": day,
            "applied": day - pd.to_timedelta(random.integers(60, size=rows), "D"),
            "debt": random.lognormal(0, 0.7, rows).round(3),
            "income": random.lognormal(0, 0.7, rows).round(3),
            "age": random.integers(18, 70, rows),
            "branch": random.integers(1, 9, rows),
        }
    )
    return frame.assign(y=np.where(random.random(rows) < expit(effect(frame)), "yes", "no"))


def suggested(frame, plan=None):
    source = table(frame, numbers=["branch"], target="y", entity="customer", time="day")
    return suggest(*developed(source, plan))


def said(suggestions):
    return [each.step.column if isinstance(each.step, LabelLevels) else each.step.formula for each in suggestions]


@pytest.mark.parametrize(
    ("effect", "expected"),
    [
        (lambda f: 0.8 * f.debt / f.income - 2, ["[debt] / [income]"]),
        (lambda f: (f.day - f.applied).dt.days / 30 - 2, ["DAYS([day], [applied])"]),
        (lambda f: f.branch.isin([2, 5, 7]) - 1.5, ["branch"]),
        (lambda f: 0.5 * f.debt + f.age / 30 - 3, []),
        (lambda f: ((f.age - 44) / 15) ** 2 - 2, []),  # a curve is no code
        (lambda f: 0.8 / f.income - 2, []),  # and no ratio
        (lambda f: 50.0 * ((f.day - f.applied).dt.days - 30.5), []),  # it gives the target away
    ],
)
def test_what_was_planted_is_found_and_nothing_else(effect, expected):
    assert said(suggested(loans(effect))) == expected


@pytest.mark.parametrize("rows", [200, 600, 3000])
def test_noise_gives_nothing(rows):
    assert [said(suggested(loans(lambda f: -1.0, rows, seed))) for seed in range(4)] == [[]] * 4


def test_the_months_of_one_year_are_no_codes():
    frame = loans(lambda f: 2.0 * (f.day.dt.month % 2) - 2)
    assert said(suggested(frame.assign(branch=frame.day.dt.month, day=frame.day.rank(), applied=0))) == []


def test_test_rows_have_no_say():
    frame = loans(lambda f: 0.8 * f.debt / f.income - 2)
    changed = frame.assign(y=frame.y.mask(frame.day > "2024-09-15", frame.y[::-1].to_numpy()))
    assert suggested(frame) == suggested(changed) != ()


def test_the_appointments_sample_needs_its_wait_and_its_history():
    source = set_role(read_table(resource("samples", "appointments.csv")), ["no_show"], Role.TARGET)
    prepared, development = developed(source)
    found = suggest(prepared, development)
    assert said(found) == ["DAYS([appointment_date], [booked_at])", 'EARLIER_MEAN([no_show] = "1")', "visit_type"]
    assert found[-1].auc_after > found[0].auc_before + 0.1
    accepted = prepare(source, Recipe(tuple(each.step for each in found)), seal=prepared.seal)
    assert accepted.table["visit_type"].type.is_categorical
    assert not any("no_show" in each for each in said(suggest(*developed(source, Plan(split="random")))))
