import csv
import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.presentation import delimited, inert
from workbench.core.presentation.charts import (
    DARK,
    LIGHT,
    Axis,
    Chart,
    Ruler,
    channels,
    chart_rows,
    class_color,
    crossings,
    elide,
    hover_at,
    joined,
    lay_out,
    shape_of,
    text_width,
    to_svg,
)
from workbench.core.presentation.charts import chart as marks

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '<b>&"患'
UNIT = np.array([0.0, 0.5, 1.0])


def every_mark(values, name):
    grid = np.outer(UNIT, UNIT)
    return (
        marks.Shading(UNIT, UNIT, np.dstack([grid, 1 - grid]), (class_color(0), class_color(1)), (name, "other")),
        marks.Line(values, values, label=name, step=True),
        marks.Band(values, values, values),
        marks.Bars(values, values, texts=(name,) * len(values)),
        marks.Points(values, values, x_interval=(values, values), label=name, color="model:1"),
        marks.Rule(x=0.5, y=0.5, text=name),
        marks.Span(x=(0, 0.5)),
        marks.Text(0.5, 0.5, name),
        marks.Contour(UNIT, UNIT, grid, 0.3, dash="dashed"),
        marks.Link((0, 0), (1, 1), name),
        marks.Box(0.5, 0.5, 0.5, 0.5, (name,)),
    )


def test_markup_in_names_stays_text_in_the_svg():
    root = ElementTree.fromstring(to_svg(Chart(MARKUP, Axis(MARKUP), Axis(MARKUP), every_mark(UNIT, MARKUP))))
    assert {element.tag.removeprefix(SVG) for element in root.iter()}.isdisjoint({"b", "script"})
    assert [text.text for text in root.iter(f"{SVG}text")].count(MARKUP) >= 8


@given(
    st.lists(st.floats(-1e18, 1e18) | st.sampled_from([np.nan, np.inf, -np.inf]), max_size=5),
    st.sampled_from(["linear", "log", "percent"]),
    st.text(max_size=12),
    st.integers(30, 900),
)
def test_any_values_give_a_well_formed_svg_of_finite_numbers(values, scale, name, size):
    chart = Chart(name, Axis(name, scale), Axis(name, scale), every_mark(np.array(values), name))
    root = ElementTree.fromstring(to_svg(chart, size, size))
    geometry = [element.get(key, "") for element in root.iter() for key in ("d", "x", "y", "cx", "points", "width")]
    assert not any("nan" in text or "inf" in text for text in geometry)


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e9), st.sampled_from(["linear", "percent"]))
def test_ticks_lie_in_range_and_read_differently(low, span, scale):
    ticks = Ruler(Axis(scale=scale), (low, low + span), 0, 400).ticks(40)
    assert 3 <= len(ticks) <= 11
    assert len({text for _, text in ticks}) == len(ticks)
    assert all(low - span / 100 <= value <= low + 1.01 * span for value, _ in ticks)


def test_date_ticks_fall_on_the_first_of_the_month():
    days = np.array(["2023-01-01", "2023-12-31"], dtype="datetime64[D]").astype(float)
    ticks = Ruler(Axis(scale="date"), tuple(days), 0, 400).ticks(80)
    assert [text for _, text in ticks] == ["Jan 2023", "Apr 2023", "Jul 2023", "Oct 2023"]
    assert ticks[1][0] == days[0] + 90


@pytest.mark.parametrize("size", [(300, 240), (560, 380), (1100, 560)])
def test_long_names_of_many_classes_neither_leave_the_picture_nor_overlap(size):
    names = [f"A class with a remarkably long name, number {index}" for index in range(26)]
    lines = tuple(marks.Line(UNIT, UNIT, color=class_color(index), label=name) for index, name in enumerate(names))
    chart = Chart(names[0], Axis(names[1]), Axis(categories=tuple(names)), lines, subtitle=names[2] * 3)
    boxes = []
    for each in lay_out(chart, *size).letterings:
        width = text_width(each.text, each.size)
        left = each.x - width * {"start": 0, "middle": 0.5, "end": 1}[each.align]
        boxes.append((left, each.y - each.size / 2, left + width, each.y + each.size / 2))
    assert all(box[0] >= 0 and box[1] >= 0 and box[2] <= size[0] and box[3] <= size[1] for box in boxes)
    assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(boxes, 2))


def test_a_shortened_name_keeps_its_end():
    short = elide("diagnosis at admission, code 250", 110, 11)
    assert short.startswith("diag") and short.endswith("250") and text_width(short, 11) <= 110


def test_the_contour_of_a_cone_is_one_closed_circle():
    grid = np.linspace(-2, 2, 80)
    x, y = joined(crossings(grid, grid, np.hypot(*np.meshgrid(grid, grid)), 1.0))
    known = np.isfinite(x)
    assert np.hypot(x[known], y[known]) == pytest.approx(1, abs=1e-3)
    assert np.nansum(np.hypot(np.diff(x), np.diff(y))) == pytest.approx(2 * np.pi, rel=1e-3)


def test_hover_names_the_nearest_point_and_nothing_far_from_one():
    line = marks.Line(UNIT, UNIT**2, label="Tree", details={"Threshold": np.array([0.9, 0.125, 0.0])})
    chart = Chart("", Axis("Alarms", "percent"), Axis("Recall", "percent"), (line,))
    layout = lay_out(chart, 500, 400)
    near = hover_at(chart, layout, layout.x.pixel(0.5) + 3, layout.y.pixel(0.25))
    assert near.text == "Tree\nAlarms: 50.0%\nRecall: 25.0%\nThreshold: 0.125"
    assert hover_at(chart, layout, layout.x.pixel(0.1), layout.y.pixel(0.9)) is None


def test_a_chart_is_tabulated_at_full_precision_with_its_names():
    third = np.array([1 / 3])
    points = marks.Points(third, np.array([1.0]), x_interval=(third / 2, third * 2), label="=cmd()")
    chart = Chart("", Axis("Odds"), Axis("Level", categories=("a", "b")), (points,))
    header, row = csv.reader(io.StringIO(delimited(chart_rows(chart))))
    assert header == ["Series", "Odds", "Level", "Odds (low)", "Odds (high)"]
    assert row == ["'=cmd()", str(1 / 3), "b", str(1 / 6), str(2 / 3)]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1"])
def test_formulas_are_disarmed(text):
    assert inert(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-1.5", "+3", "-1e-9", "-", "a=b", "-4%"])
def test_numbers_and_plain_text_are_left_alone(text):
    assert inert(text) == text


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_text_colours_have_the_contrast_that_wcag_asks_for(palette):
    def luminance(color):
        values = np.array(list(channels(color))) / 255
        return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]

    for ink in ("ink", "muted", "accent", "good", "warning", "bad"):
        for ground in ("surface", "window"):
            darker, lighter = sorted((luminance(palette[ink]), luminance(palette[ground])))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_no_two_of_a_hundred_classes_look_alike():
    assert len({(LIGHT[class_color(index)], shape_of(class_color(index))) for index in range(100)}) == 100


@pytest.mark.parametrize("stacked", [False, True])
def test_a_narrow_bars_text_follows_it_unless_another_bar_does(stacked):
    bars = marks.Bars(np.zeros(1), np.array([0.01]), horizontal=True, texts=("narrow",), stacked=stacked)
    chart = Chart("Shares", Axis(limits=(0, 1)), Axis(categories=("level",)), (bars,))
    texts = [text.text for text in ElementTree.fromstring(to_svg(chart)).iter(f"{SVG}text")]
    assert ("narrow" in texts) is not stacked
