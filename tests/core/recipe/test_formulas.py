"""Formulas give what a spreadsheet would, and say where they are wrong."""

import datetime as dt
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.recipe.support import table, worked_out
from workbench.core.base import InputError
from workbench.core.reading import set_order
from workbench.core.recipe import (
    COMPARISONS,
    MAX_DEPTH,
    MAX_LENGTH,
    MAX_NESTING,
    NAMED,
    AddColumn,
    FormulaError,
    Recipe,
    bracketed,
    check,
    complete,
    forms,
    in_words,
    prepare,
    quoted,
)

T, F = "TRUE", "FALSE"
ROWS = set_order(
    table(
        {
            "income": [10.5, -4, 0, None],
            "Ward name": ["East", "north wing", None, "East"],
            "sms": [1, 0, 1, None],
            "size": ["small", "large", "medium", None],
            "booked": pd.to_datetime(["2024-02-28 23:30", "2024-12-31 08:00", None, "1969-12-31 13:00"]),
            "seen": pd.to_datetime(["2024-03-01", "2024-12-31", "2025-01-01", "1970-01-01"]),
        },
        numbers=["income"],
    ),
    "size",
    ["small", "medium", "large"],
)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=1 + 2 * 3 - 2^3^2 / 8", [-1] * 4),
        ("-2^2 + 50% + 2^-1", [5] * 4),
        ("21 / [income]", [2, -5.25, None, None]),
        ("income ^ 0", [1, 1, 1, None]),
        ("sqrt(-[INCOME])", [None, 2, 0, None]),
        ("LN([income] / 10.5)", [0, None, None, None]),
        ("MIN([income], 1; 5) + MAX([sms], 0.5)", [2, -3.5, 1, None]),
        ("ABS([income]) + INT(-0.5) + MOD(-1, 3)", [11.5, 5, 1, None]),
        ("ROUND([income]) + ROUND(1250, -2)", [1311, 1296, 1300, None]),
        ('[Ward name] = "EAST"', [T, F, None, T]),
        ('[Ward name] = ""', [F, F, T, F]),
        ('[Ward name] & ": " & [income] & ""', ["East: 10.5", "north wing: -4", None, None]),
        ('"say ""hi"""', ['say "hi"'] * 4),
        ("LEFT([Ward name], 2) & RIGHT([Ward name]) & MID([Ward name], 3, 1)", ["Eats", "nogr", None, "Eats"]),
        ("RIGHT([Ward name], 0)", [None] * 4),
        ("LEN([Ward name])", [4, 10, None, 4]),
        ('CONTAINS([Ward name], "WING")', [F, T, None, F]),
        ('CONTAINS([Ward name], ".*")', [F, F, None, F]),
        ('IF([income] > 0, "in", [Ward name])', ["in", "north wing", None, None]),
        ('IF([sms], [income], "")', [10.5, None, 0, None]),
        ("IF([income] < 0, 7, [sms])", [1, 7, 1, None]),
        ("IF(ISBLANK([income]), 0, [income])", [10.5, -4, 0, 0]),
        ("OR(ISBLANK([income]), [income] > 5)", [T, F, F, T]),
        ("AND([sms] = 1, NOT([income]))", [F, F, T, None]),
        ("([income] > 0) + TRUE", [2, 1, 1, None]),
        ('[size] >= "Medium"', [F, T, T, None]),
        ("BINS([income], 0, 10.5)", ["10.5 and over", "under 0", "0 to under 10.5", None]),
        ("DAYS([seen], [booked])", [2, 0, None, 1]),
        ("[seen] + 1", ["2024-03-02", "2025-01-01", "2025-01-02", "1970-01-02"]),
        ("[seen] + 1e9", [None] * 4),
        ('[seen] > "2024-12-31"', [F, F, T, F]),
        ("HOUR([booked])", [23, 8, None, 13]),
        ("DATE(YEAR([booked]), MONTH([booked]) + 1, 1)", ["2024-03-01", "2025-01-01", None, "1970-01-01"]),
    ],
)
def test_values(formula, expected):
    assert worked_out(ROWS, formula) == expected


@given(st.lists(st.datetimes(dt.datetime(1800, 1, 1), dt.datetime(2200, 1, 1)), min_size=3, max_size=3, unique=True))
@settings(max_examples=15)
def test_parts_of_dates_agree_with_the_calendar(moments):
    moments = [each.replace(microsecond=0) for each in moments]
    source = table({"at": pd.to_datetime(moments)})
    formula = "YEAR([at]) * 1e8 + MONTH([at]) * 1e6 + DAY([at]) * 1e4 + HOUR([at]) * 100"
    formula += " + WEEKDAY([at]) * 10 + WEEKDAY([at], 2)"
    expected = [int(f"{each:%Y%m%d%H}{each.isoweekday() % 7 + 1}{each.isoweekday()}") for each in moments]
    assert worked_out(source, formula) == expected


def test_halves_round_away_from_zero():
    numbers = [Decimal(thousandths) / 1000 for thousandths in range(-3005, 3005, 5)]
    expected = [float(each.quantize(Decimal("0.01"), ROUND_HALF_UP)) for each in numbers]
    assert worked_out(table({"x": list(map(float, numbers))}), "ROUND([x], 2)") == expected


@pytest.mark.parametrize(
    ("formula", "marked", "says", "mended"),
    [
        ("1 + [incme] * 2", "[incme]", "Did you mean “income”", "1 + [income] * 2"),
        ("SQRTT([income])", "SQRTT", "Did you mean “SQRT”", "SQRT([income])"),
        ("[income] == 2", "==", "single =", "[income] = 2"),
        ('[size] < "larg"', '"larg"', "no place", '[size] < "large"'),
        ("[Ward name] * 2", "[Ward name]", "is text, and a number is needed", None),
        ("YEAR([income])", "[income]", "a date is needed", None),
        ("[seen] * 2", "[seen]", "Use DAYS", None),
        ('[seen] > "01/02/2024"', '"01/02/2024"', "year first", None),
        ("1 + IF([sms], 1)", "IF([sms], 1)", "too few", None),
        ("ABS((1 + 2)", "(", "never closed", None),
        ("1 + 2)", ")", "closes nothing", None),
        ('1 & "abc', '"', "closing quote", None),
        ("[income] >", ">", "stops too soon", None),
        ("1 < [income] < 3", "<", "one comparison at a time", None),
        ("[sms] and [sms]", "and", "AND(one, other)", None),
        ("Ward name", "name", "square brackets", None),
        ("BINS([income], 5, 1)", "5, 1", "greater than the one before", None),
        ("__import__('os')", "'", "double quotes", None),
        ('EVAL("1")', "EVAL", "no function", None),
    ],
)
def test_an_error_points_at_its_place(formula, marked, says, mended):
    with pytest.raises(FormulaError) as caught:
        check(formula, ROWS)
    error = caught.value
    assert (formula[slice(*error.span)], says in str(error)) == (marked, True), str(error)
    assert error.pointer(formula).splitlines()[1] == " " * error.span[0] + "^" * len(marked)
    assert mended is None or error.mended(formula) == mended


def test_a_level_that_no_row_has_is_doubted():
    (doubt,) = check('[Ward name] <> "Eest"', ROWS).doubts
    assert doubt.replacement == '"East"'


def test_formulas_work_up_to_their_limits_and_no_further():
    def nested(depth):
        return "NOT(1*" * depth + "[sms]" + ")" * depth

    assert worked_out(ROWS, nested(MAX_NESTING))[0] == T
    assert worked_out(ROWS, "+".join(["[sms]"] * MAX_DEPTH))[0] == MAX_DEPTH
    for formula in (nested(MAX_NESTING + 1), "1+" * 1500 + "1", "-" * 3000 + "1", quoted("a" * MAX_LENGTH)):
        with pytest.raises(FormulaError, match=r"(?i)at most"):
            check(formula, ROWS)
    doubling = [AddColumn("t0", "[size]"), *(AddColumn(f"t{n + 1}", f"[t{n}] & [t{n}]") for n in range(60))]
    with pytest.raises(InputError, match="Joined text"):
        prepare(ROWS, Recipe(tuple(doubling)))


LEAVES = st.sampled_from([*map(bracketed, (c.name for c in ROWS.columns)), "0", "2", "-1e308", '""', '"a"', "TRUE"])


def grown(parts):
    calls = st.builds(
        lambda f, given: f"{f}({', '.join(given)})", st.sampled_from(list(NAMED)), st.lists(parts, max_size=3)
    )
    return calls | st.builds("({} {} {})".format, parts, st.sampled_from([*"+-*/^&", *COMPARISONS]), parts)


@given(st.recursive(LEAVES, grown, max_leaves=5) | st.text('[]()",=<>+-&1a. ', max_size=12))
@settings(max_examples=200)
def test_any_formula_gives_a_column_or_a_plain_refusal(formula):
    assert isinstance(in_words(formula), str)
    with suppress(InputError):
        values = worked_out(ROWS, formula)
        assert len(values) == len(ROWS)
        assert not any(isinstance(each, float) and np.isinf(each) for each in values)


def test_names_and_text_survive_the_forms():
    source = table({'a]"[b': ['x"), 1', "y", None], "n": [1.5, 2.5, 3.5]})
    odd = source.columns[0]
    assert worked_out(source, forms.if_then(odd, "=", 'x"), 1', "=1+1", "0.50").formula) == ["=1+1", "0.5", None]
    assert worked_out(source, forms.condition(odd, "<>", "y")) == [T, F, T]
    assert worked_out(source, forms.contains(odd.name, '"').formula) == [T, F, None]


def test_a_day_stands_for_all_its_hours_in_a_form():
    assert worked_out(ROWS, forms.condition(ROWS["booked"], "<=", "2024-02-28")) == [T, F, None, T]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("1 + [wa|", "1 + [Ward name]"),
        ("[in|co] + 1", "[income] + 1"),
        ("days_s|", "DAYS_SINCE_LAST()"),
        ('[size] = "m|', '[size] = "medium"'),
        ('"[in|', None),
        ("[income]|", None),
    ],
)
def test_completion(typed, first):
    formula, offers = typed.replace("|", ""), complete(typed.replace("|", ""), typed.index("|"), ROWS)
    assert next((formula[: each.span[0]] + each.text + formula[each.span[1] :] for each in offers), None) == first


def test_words():
    assert in_words('AND(DAYS([b], [a]) > 0, [c] <> "x")') == "the days from a to b is over 0 and c is not “x”"
    assert in_words("([a] + 1) / [b]") == "(a plus 1) divided by b"
    assert all(function.help for function in NAMED.values())
