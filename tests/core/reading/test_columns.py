"""What single columns are read as."""

import pytest
from pytest import approx

from workbench.core.base import InputError
from workbench.core.project import Project, remedied
from workbench.core.reading import (
    find_changes,
    read_pasted,
    require_settled,
    set_format,
    set_kept_apart,
    set_order,
    set_type,
)
from workbench.core.table import ColumnType, ReadOptions, names_a_trait, texts_of


def table(cells, name="x", separator=";", **options):
    lines = [f"{cell}{separator}{('a', 'b')[row % 2]}" for row, cell in enumerate(cells)]
    return read_pasted("\n".join([f"{name}{separator}other", *lines]), ReadOptions(**options))


def column(cells, name="x", **options):
    return table(cells, name, **options)[name]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,435", "2,87", "1,250"], [0.435, 2.87, 1.25]),
        (["1,234,567", "2,870", "15"], [1234567, 2870, 15]),
        ([" $-   ", " $1,200.50 ", " $3.25 "], [0, 1200.5, 3.25]),
        (["12%", "7.5%", "100%"], [0.12, 0.075, 1]),
        (["(1,200.50)", "£30.25", "-£4.10"], [-1200.5, 30.25, -4.1]),
        (["120,- €", "80,-", "10,50 €"], [120, 80, 10.5]),
        (["120.-", "1'250.–", "15.20-"], [120, 1250, -15.2]),
        (["５１．５", "４8", "2.5"], [51.5, 48, 2.5]),
        (["1'234.5", "−2.5", "1e-3"], [1234.5, -2.5, 0.001]),
    ],
)
def test_a_column_has_one_number_format(cells, values):
    assert column(cells * 4).values.tolist() == approx(values * 4)


def test_a_few_errors_become_missing_and_are_listed():
    read = column([*(f"{row}.5" for row in range(40)), "#DIV/0!", "n/a", "inf", "oops"])
    assert read.type == "number" and read.missing.sum() == 4
    assert {change.text: change.rows.tolist() for change in find_changes(read)}["oops"] == [43]


@pytest.mark.parametrize(
    ("name", "cells", "missing"),
    [
        ("x", ["1.5", "2.5", "3.5", "NA"], 5),
        ("sex", ["male", "female", "male", "NA"], 5),
        ("country", ["DE", "FR", "US", "NA"], 0),
        ("region", ["EMEA", "APAC", "EMEA", "NA"], 0),
        ("test", ["High", "Normal", "Low", "None"], 0),
        ("job", ["clerk", "nurse", "?", " "], 10),
        ("x", ["1.5", "2.5", "3.5", "-999"], 5),
        ("x", ["1.5", "2.5", ".a", ".B"], 10),
        ("smoker", ["SI", "NO", "NA", "#N/D"], 10),
    ],
)
def test_missing_marks_depend_on_the_column(name, cells, missing):
    assert column(cells * 5, name).missing.sum() == missing


AGES = [*range(20, 100)]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*AGES, 999], {999}),
        ([*AGES, 998, 999, 999], {998, 999}),
        ([*AGES, -9, -9, -8, 9999], {-9, -8, 9999}),
        ([1, 2, 3, 4, 5] * 9 + [98, 99], {98, 99}),
        ([0, 1] * 20 + [99], {99}),
        ([age / 3 for age in AGES] + [999.9], {999.9}),
        ([*range(1, 400, 7)] + [-1] * 90, {-1}),
        ([*range(-30, 40), -999], {-999}),
        (AGES, set()),
        ([*range(100, 1000, 31), 999], set()),
        ([49, 99, 149, 199, 299] * 9 + [999] * 3, set()),
        ([0] * 90 + [*range(100, 42_000, 3000)] + [99_999] * 3, set()),
        ([-1] * 40 + [1, 2, 3, 4] * 9, set()),
        ([*range(-9, 60)], set()),
    ],
)
def test_a_code_far_outside_the_other_values_is_missing(values, codes):
    missing = column([str(value) for value in values]).missing
    assert {value for value, is_missing in zip(values, missing, strict=True) if is_missing} == codes


def test_a_code_is_listed_and_one_click_brings_it_back():
    project = Project(table([*map(str, AGES), "998", "999"]))
    (notice,) = project.notices
    assert "“998”" in notice.message and "“999”" in notice.message
    undone = remedied(project, notice.remedies[0])
    assert undone.table["x"].values.max() == 999 and not undone.notices


@pytest.mark.parametrize("codes", [["00501", "01234", "", "90210"], [str(2**63 - k) for k in (1, 2, 3)] + [""]])
def test_codes_stay_exact(codes):
    assert texts_of(column(codes * 3)) == codes * 3


def test_long_ids_that_passed_through_a_float_stay_apart():
    assert len(column([f"{10**18 + row}.0" for row in range(12)]).levels) == 12


@pytest.mark.parametrize("prefix", ["TL", "Ft", "R ", "TRY"])
def test_a_code_that_starts_like_a_currency_is_no_number(prefix):
    assert column([f"{prefix}{number}" for number in (11, 18, 25)] * 4).type == "category"


def test_diagnoses_are_codes():
    assert column(["008.45", "250.1", "401.9"] * 4, "icd9").levels == ("008.45", "250.1", "401.9")


def test_integers_can_be_retyped_as_a_category():
    retyped = set_type(table(["10", "200", "3"] * 5), ["x"], ColumnType.CATEGORY)
    assert retyped["x"].levels == ("3", "10", "200")


def test_spellings_are_merged_and_the_merge_can_be_undone():
    read = table(["Yes", "Yes", "yes", " YES ", "No", "maybe"] * 3)
    assert read["x"].levels == ("maybe", "No", "Yes")
    assert {change.text for change in find_changes(read["x"])} == {"yes", " YES "}
    assert set(set_kept_apart(read, "x", ["yes"])["x"].levels) == {"maybe", "No", "Yes", "yes"}


def test_one_and_one_point_zero_are_one_class():
    assert column(["1", "1.0", "0", "0.0"] * 5).levels == ("0", "1")


def test_levels_can_be_put_in_order():
    ordered = set_order(table(["high", "low", "medium"] * 4), "x", ["low", "medium", "high"])["x"]
    assert ordered.type == "ordered" and ordered.values[:3].tolist() == [2, 0, 1]


def test_spreadsheet_day_numbers_are_dates():
    read = column(["45292", "45323.25", "45400"] * 3, "visit date")
    assert texts_of(read)[:2] == ["2024-01-01T00:00:00", "2024-02-01T06:00:00"]
    assert "45292 is 2024-01-01" in read.notices[0].message


def test_other_programs_day_numbers_stay_numbers():
    assert column(["23376", "23380", "23400"] * 3, "visit date").type == "number"
    assert column(["2024-01-05", "2024-02-20", "2024-03-01", "99999"] * 3).missing.sum() == 3


@pytest.mark.parametrize(("name", "first"), [("date_of_birth", "1935-03-13"), ("maturity", "2035-03-13")])
def test_nobody_is_born_in_the_future(name, first):
    assert texts_of(column(["13/03/35", "14/04/62", "15/05/04"] * 3, name))[0] == first


def test_dates_that_lie_together_only_with_the_year_first_are_asked_about():
    assert column([f"24/03/{day:02d}" for day in range(1, 31)]).spec.unsettled == ("dmy", "ymd")
    assert column([f"{day:02d}/03/24" for day in range(1, 31)]).spec.unsettled == ()


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["Mar-23", "Dec-22", "Jan-24"], "2023-03-01"),
        (["Mar '23", "Dec '22", "Jan '24"], "2023-03-01"),
        (["Jan-85", "Apr-01", "Nov-19"], "1985-01-01"),
        (["Mar-01", "Mar-15", "Apr-30"], "Mar-01"),
        (["Mar-01", "Mar-02", "Mar-05"], "Mar-01"),
    ],
)
def test_a_month_and_two_digits_is_a_date_unless_they_range_like_days(cells, first):
    assert texts_of(column(cells * 3))[0] == first


@pytest.mark.parametrize("null", ["9999-12-31", "9999-12-31 23:59:59", "0001-01-01", "0000-00-00", "31/12/9999"])
def test_a_databases_stand_in_for_no_date_is_missing(null):
    read = column(["2024-01-15", "2024-02-20", null] * 4)
    assert read.spec.missing_marks == (null,)
    assert texts_of(read)[:3] == ["2024-01-15", "2024-02-20", ""]
    assert [notice.code for notice in read.notices] == ["missing_marks"]


def test_times_are_in_the_columns_usual_zone():
    cells = ["2024-01-01T08:00+10:00", "2024-01-02T08:00+10:00", "2024-01-02T22:00Z"]
    assert texts_of(column(cells * 3))[:3] == [f"2024-01-0{day}T08:00:00" for day in (1, 2, 3)]


def test_ambiguous_dates_are_asked_about():
    cells = ["01/02/2024", "03/04/2024", "05/06/2024"] * 3
    with pytest.raises(InputError, match=r"2024-02-01 \(day first\) or 2024-01-02"):
        require_settled(table(cells))
    assert texts_of(column(cells, date_order="mdy"))[0] == "2024-01-02"
    assert texts_of(set_format(table(cells), "x", "dmy")["x"])[0] == "2024-02-01"


@pytest.mark.parametrize(("written", "separator"), [("{},500", ";"), ("{}.500", "\t"), ("{}.500 €", ",")])
def test_an_ambiguous_decimal_mark_is_asked_about(written, separator):
    with pytest.raises(InputError, match="decimal comma"):
        require_settled(table(map(written.format, range(20, 40)), separator=separator))


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("x", ["same"] * 40, "ignored"),
        ("ticket", [f"T-{row}" for row in range(40)], "ignored"),
        ("patient_id", [str(1000 + row // 2) for row in range(40)], "entity"),
        ("weight", [str(60 + row * 1.5) for row in range(40)], "feature"),
    ],
)
def test_default_roles(name, cells, role):
    read = column(cells, name)
    assert read.role == role and bool(read.spec.reason) == (role != "feature")


def test_a_trait_is_named_by_a_whole_word():
    assert all(map(names_a_trait, ["Sex", "patientAge", "age_band", "agegroup", "ethnicity"]))
    assert not any(map(names_a_trait, ["mortgage", "language", "trace", "Essex"]))
