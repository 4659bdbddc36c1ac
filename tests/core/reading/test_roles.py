"""The entity and the event time are found unasked, and what only looks like them is left alone."""

import numpy as np
import pandas as pd
import pytest

from workbench.core.reading import read_pasted, table_from_frame
from workbench.core.table import Role, moments

ROWS = 600
RANDOM = np.random.default_rng(0)
WHO = RANDOM.integers(150, size=ROWS)
VISITS = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 90, 150)[WHO],
        "sex": RANDOM.choice(["f", "m"], 150)[WHO],
        "pulse": RANDOM.normal(70, 9, ROWS).round(1),
        "y": RANDOM.choice(["no", "yes"], ROWS),
    }
)
LONG_IDS = RANDOM.integers(10**14, 10**15, 150).astype(str).astype(object)
LONG_IDS[:3] = ["93779.52927", "537615.28476", "39217.84439"]
DAYS = pd.Series(pd.Timestamp("2022-01-01") + pd.to_timedelta(RANDOM.integers(900, size=ROWS), "D"))
BIRTHS = pd.Timestamp("1940-01-01") + pd.to_timedelta(RANDOM.integers(22_000, size=ROWS), "D")


def holder(frame, role):
    found = [each.only(role) for each in (read_pasted(frame.to_csv(index=False)), table_from_frame(frame))]
    (name,) = {each and each.name for each in found}
    return name


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("household", WHO + 1000),
        ("device", [f"D-{each:03}" for each in WHO]),
        ("RID", WHO * 7 + 2),
        ("Kundennummer", WHO * 131 + 40_000),
        ("PatientId", LONG_IDS[WHO]),
        ("v17", WHO + 1),
        ("v17", RANDOM.integers(10**7, 10**8, 150)[WHO]),
        ("who", [f"{chr(65 + each % 26)}. {['Ng', 'Li', 'Oz', 'Wu', 'Ba', 'Fo'][each // 26]}" for each in WHO]),
    ],
)
def test_an_entity_is_found(name, values):
    assert holder(VISITS.assign(**{name: values}), Role.ENTITY) == name


@pytest.mark.parametrize(
    "columns",
    [
        {"region": [f"R{each}" for each in WHO]},
        {"product_code": WHO + 1000},
        {"SKU": [f"A{each:04}" for each in WHO]},
        {"Artikelnummer": WHO + 500_000},
        {"device": np.array(["phone", "tablet", "desktop"])[WHO % 3]},
        {"income": RANDOM.integers(20_000, 90_000, 150)[WHO]},
        {"months": (months := RANDOM.integers(120, size=ROWS)), "years": months // 12, "left": 120 - months},
        {"v17": RANDOM.integers(150, size=ROWS)},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_what_unrelated_cases_share_is_no_entity(columns):
    assert holder(VISITS.assign(**columns), Role.ENTITY) is None


@pytest.mark.parametrize(
    "columns",
    [
        {"when": DAYS, "birth_date": BIRTHS},
        {"v3": DAYS.dt.year * 100 + DAYS.dt.month},
        {"period": DAYS.dt.strftime("%Y-%m")},
        {"quarter": "Q" + DAYS.dt.quarter.astype(str) + " " + DAYS.dt.year.astype(str)},
        {"year": DAYS.dt.year, "month": DAYS.dt.month},
        {"arrival_year": DAYS.dt.year, "arrival_month": DAYS.dt.month_name()},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_an_event_time_is_found_and_orders_the_rows(columns):
    frame = VISITS.assign(**columns)
    assert holder(frame, Role.TIME) == next(iter(columns))
    table = table_from_frame(frame)
    order = moments(table.only(Role.TIME), table.columns)[np.argsort(DAYS)]
    assert (np.diff(order) >= 0).all() and len(set(order)) >= 10


def test_the_visit_is_preferred_to_the_day_that_its_patient_joined():
    frame = VISITS.assign(patient_id=WHO, joined=DAYS.to_numpy()[WHO], seen=DAYS)
    assert holder(frame, Role.TIME) == "seen"


@pytest.mark.parametrize(
    "columns",
    [
        {"DOB": DAYS},
        {"d1": BIRTHS},
        {"birth_year": BIRTHS.year, "birth_month": BIRTHS.month},
        {"last_login": DAYS},
        {"refunded": DAYS.where(VISITS.y == "yes")},
        {"year": DAYS.dt.year},
        {"price": RANDOM.integers(195_000, 205_000, ROWS)},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_other_dates_are_no_event_time(columns):
    assert holder(VISITS.assign(**columns), Role.TIME) is None
