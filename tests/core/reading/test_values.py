"""Limits, units, times and lists of choices, and what only looks like them."""

import csv
import io
from datetime import date

import numpy as np
import pytest
from pytest import approx

from workbench.core.project import Project, remedied
from workbench.core.reading import column_from_cells, find_changes, read_pasted, set_missing_marks, set_type
from workbench.core.table import Cells, ColumnSpec, ColumnType, texts_of


def table(separator=",", **columns):
    text, rows = io.StringIO(), len(next(iter(columns.values())))
    columns["y"] = [("no", "yes")[row % 2] for row in range(rows)]
    csv.writer(text, delimiter=separator).writerows([columns, *zip(*columns.values(), strict=True)])
    return read_pasted(text.getvalue())


def column(cells, name="x", separator=","):
    return table(separator, **{name: cells * 4})[name]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["<0.5", "0.5", "2.75", "6", "> 6"], [0.4, 0.5, 2.75, 6, 7]),
        (["<0,05", "0,5", "2,75", "≥90"], [0.04, 0.5, 2.75, 90]),
        ([*map(str, range(70, 90)), "90+", ">90"], [*range(70, 91), 91]),
        (["70.1 kg", "82 kg", "64.5kg", "90"], [70.1, 82, 64.5, 90]),
        (["1.5 kg", "2 kg", "3 KG", "800 g"], [1.5, 2, 3, 0.8]),
        (["< 1 year", "1 year", "2 years", "10+ years"], [0, 1, 2, 10]),
        (["5,5 mmol/L", "4,2 mmol/L", "<3,0 mmol/L"], [5.5, 4.2, 2.9]),
        (["-3.5 °C", "12°C", "20 °C"], [-3.5, 12, 20]),
        (["55 m2", "120 m²", "71 m2"], [55, 120, 71]),
        ([f"{count} rooms" for count in range(2, 20)], [*range(2, 20)]),
        (["08:00", "9:30", "23:45"], [8, 9.5, 23.75]),
        (["8:00 AM", "12:30 am", "12:15 PM", "5pm"], [8, 0.5, 12.25, 17]),
        (["08:00:00", "13:30:00", "17:00:36"], [8, 13.5, 17.01]),
        (["0:00:00", "0:01:30", "0:12:15.6"], [0, 1.5, 12.26]),
        (["59:30", "1:02:00", "26:00:00"], [59.5, 62, 1560]),
        (["1h 30m", "2h 5m", "45 min", "1 day, 0:00:30", "PT2M30S"], [90, 125, 45, 1440.5, 2.5]),
    ],
)
def test_numbers(cells, values):
    read = column(cells)
    assert read.type.is_numeric and read.values.tolist() == approx(values * 4)
    for cell, value in zip(cells, values, strict=True):  # as a model reads one new row
        assert column_from_cells(read.spec, Cells.of([cell])).values[0] == approx(value)


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K"],
        ["<30", ">30", "NO"],
        ["0", "1", "2", ">2"],
        ["0", "1", "2", "3+"],
        ["<18", "18-39", "40-64", "65+"],
        ["3G", "4G", "5G"],
        ["20s", "30s", "40s"],
        ["1st", "2nd", "3rd"],
        ["36 months", "60 months"],
        [f"{seat}A" for seat in range(1, 16)],
        ["1:20", "1:40", "1:80", "1:160"],
        ["Austin, TX", "Salem, OR", "Dallas, TX"],
        ["Yes", "Yes, often", "Yes, rarely", "No"],
        ["Married, spouse present", "Married, spouse absent", "Single"],
    ],
    ids=lambda cells: cells[-1],
)
def test_levels(cells):
    read = column(cells)
    assert read.type in ("category", "binary") and set(read.levels) == set(cells)


def test_a_limit_is_listed_and_can_be_made_missing():
    read = table(x=["<0.5", "0.7", "1.5", "2.5"] * 3)
    assert [(each.kind, each.text, each.level) for each in find_changes(read["x"])] == [("limit", "<0.5", "0.4")]
    assert set_missing_marks(read, "x", ["<0.5"])["x"].missing.sum() == 3


def test_a_spec_that_knows_no_limits_leaves_them_unread():
    assert column_from_cells(ColumnSpec("x", ColumnType.NUMBER), Cells.of(["<0.5", "2 kg"])).missing.all()


def test_a_unit_of_another_kind_is_unreadable():
    read = column([*(f"{weight} kg" for weight in range(60, 90)), "170 cm"])
    assert [(change.kind, change.text) for change in find_changes(read)] == [("unreadable", "170 cm")]


def test_levels_with_a_unit_can_be_made_numbers():
    assert set_type(table(x=["36 months", "60 months"] * 4), ["x"], ColumnType.NUMBER)["x"].values[1] == 60


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2", "3", "1,2"],
        ["1", "2", "3", "1,2", "2,3", "1,3"],
        ["1", "5", "1,5", "3,1,5"],
        ["1;2", "2", "10;1"],
        ["bus", "train", "bus, train", "Other (boat, plane), bus"],
        ["red|green", "green|blue", "blue"],
    ],
    ids=lambda cells: cells[-1],
)
def test_lists_of_choices(cells):
    read = column(cells)
    assert read.type == "choices" and texts_of(read) == cells * 4


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "1,5", "2", "2,5", "3", "4,5", "5"],
        ["1", "1,3", "1,7", "2", "2,3", "2,7", "3", "3,3"],
        [f"{value:.1f}".replace(".", ",") for value in np.random.default_rng(0).uniform(1, 9, 15)],
        ["0,2", "1", "2"],
    ],
    ids=range(4),
)
def test_decimal_commas_are_no_lists(cells):
    assert column(cells, separator=";").values.tolist() == [float(cell.replace(",", ".")) for cell in cells * 4]


@pytest.mark.parametrize("answer", ["1,2", "1,5", "2,1", "3,3", "2,12"])
def test_one_columns_guess_never_changes_another(answer):
    read = table(bikes=["1", "2", "3", answer] * 3, income=[f"{25 + row},250" for row in range(12)])
    assert read["income"].values[0] == 25_250


def test_a_decimal_mark_that_is_borrowed_against_the_separator_is_pointed_out():
    read = table(rate=["0,25", "13,75", "2,5"] * 4, weight=[f"{25 + row},250" for row in range(12)])
    assert read["weight"].values[0] == 25.25 and [notice.code for notice in read.notices] == ["borrowed_decimal"]


NOW = date.today().year


@pytest.mark.parametrize(
    "years",
    [
        [NOW - 99, NOW - 98, NOW - 70, NOW - 40],
        [NOW - 101, NOW - 98, NOW - 90],
        [NOW - 80, NOW - 40, NOW - 9, NOW - 1],
        [NOW - 5, NOW - 1, NOW],
    ],
)
def test_two_digit_years_of_birth(years):
    read = column([f"1-Jan-{year % 100:02}" for year in years], "birth_date")
    assert texts_of(read)[: len(years)] == [f"{year}-01-01" for year in years]


def test_notices_of_one_kind_are_one_notice():
    read = table(**{f"x{place}": ["1.5", "NA", "2.5", "4"] * 3 for place in range(20)})
    (notice,) = read.notices
    assert "“NA”" in notice.message and "19 other columns" in notice.message


def test_the_codes_of_every_column_come_back_together():
    read = table(**{name: [*map(str, range(20, 60)), "999"] for name in "abc"})
    (notice,) = read.notices
    assert [part.column for part in notice.parts] == ["a", "b", "c"]
    assert [each.values.max() for each in remedied(Project(read), notice.remedies[0]).table.columns[:3]] == [999] * 3


FIRST, LAST = ["Ann", "José", "Wei", "Olga", "Sam", "Noor"], ["Ng", "van Dijk", "O'Brien", "Smith", "Rossi"]
PEOPLE = [f"{first} {last}" for first in FIRST for last in LAST]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("v1", [f"{who} says the parcel came late" for who in PEOPLE], "feature"),
        ("v1", [f"leaks after {days} days" for days in range(30)], "feature"),
        ("v1", [f"这个产品用了{days}天就坏了很失望" for days in range(30)], "feature"),
        ("product_name", [f"Steel Pan {size} Inch" for size in range(30)], "feature"),
        ("v1", PEOPLE, "ignored"),
        ("v1", [f"{number} Elm Street, Leeds" for number in range(1, 31)], "ignored"),
        ("v1", [f"+44 20 7946 00{number}" for number in range(10, 40)], "ignored"),
        ("customer_name", [who.lower() for who in PEOPLE], "ignored"),
    ],
    ids=range(8),
)
def test_text_is_a_feature_unless_it_says_who(name, cells, role):
    read = table(**{name: cells})[name]
    assert (read.type, read.role) == ("text", role)
