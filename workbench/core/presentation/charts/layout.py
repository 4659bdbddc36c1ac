"""Where a chart's title, legend, axes and plot go, so that no label is clipped or overlaps another."""

import math
from dataclasses import dataclass, replace

from workbench.core.presentation.charts.canvas import Lettering, Rectangle
from workbench.core.presentation.charts.chart import Chart, Mark, Text
from workbench.core.presentation.charts.extent import ranges
from workbench.core.presentation.charts.lettering import elide, text_width, wrap
from workbench.core.presentation.charts.scales import Range, Ruler

TITLE_SIZE, LABEL_SIZE, TICK_SIZE = 13.0, 11.5, 11.0
KEY_WIDTH = 24.0  # of a legend entry's sample
_PAD, _LINE, _GAP = 10.0, 15.0, 7.0


@dataclass(frozen=True)
class Layout:
    plot: Rectangle
    x: Ruler
    y: Ruler
    x_grid: list[float]
    y_grid: list[float]
    letterings: list[Lettering]  # their colours are still names
    keys: list[tuple[Mark, float, float]]  # each legend sample, with its left end


def lay_out(chart: Chart, width: float, height: float, view: tuple[Range, Range] | None = None) -> Layout:
    x_range, y_range = view or ranges(chart)
    letterings, top = _headings(chart, width)
    share = 0.32 if chart.x.visible or chart.y.visible else 1  # a chart with no axes may be all legend
    keys, names, top = _legend(chart, width, top, room=max(_LINE, (height - top) * share))
    top += _GAP
    x_title, y_title = (axis.title if axis.visible else "" for axis in (chart.x, chart.y))
    floor = height - _PAD - (_LINE + 3 if x_title else 0)

    # The labels of each axis take room from the other, so y is placed twice.
    y = Ruler(chart.y, y_range, max(floor - _LINE - _GAP, top + 1), top)
    label_room = width * (0.45 if width > 480 and not chart.x.categories else 0.3)
    left = _PAD + (_LINE + 5 if y_title else 0)
    if chart.y.visible:
        widest = max((text_width(text, TICK_SIZE) for _, text in y.ticks(20 if chart.y.categories else 34)), default=0)
        label_room = min(label_room, widest + (0 if chart.y.categories else 4))
        left += label_room + _GAP
    x = Ruler(chart.x, x_range, left, max(width - _PAD - (0 if chart.x.categories else 8), left + 1))
    x_grid, x_labels, depth = _labels_below(x, width, room=(floor - top) * 0.36)
    bottom = max(floor - depth, top + 1)
    y = replace(y, start=top, end=bottom) if chart.y.categories else replace(y, start=bottom)
    y_grid, y_labels = _labels_beside(y, left - _GAP, label_room)

    plot = Rectangle.between(x.start, x.end, top, bottom)
    letterings += names + y_labels + [label._replace(y=label.y + bottom) for label in x_labels]
    if x_title:
        text = elide(x_title, width - 2 * _PAD, LABEL_SIZE)
        centre = min((x.start + x.end) / 2, width - _PAD - text_width(text, LABEL_SIZE) / 2)
        letterings.append(Lettering(centre, height - _PAD - 6, text, LABEL_SIZE, "muted", "middle"))
    if y_title:
        text = elide(y_title, height - top - 4, LABEL_SIZE)
        centre = max((top + bottom) / 2, top + text_width(text, LABEL_SIZE) / 2)
        letterings.append(Lettering(_PAD + 6, centre, text, LABEL_SIZE, "muted", "middle", angle=-90))
    return Layout(plot, x, y, x_grid, y_grid, letterings, keys)


def _headings(chart: Chart, width: float) -> tuple[list[Lettering], float]:
    letterings, top = [], _PAD
    for line in wrap(chart.title, (width - 2 * _PAD - 20) / 1.04, TITLE_SIZE, 2):
        letterings.append(Lettering(_PAD, top + 8, line, TITLE_SIZE, "ink", bold=True))
        top += _LINE + 3
    for line in wrap(chart.subtitle, width - 2 * _PAD, LABEL_SIZE, 3):
        letterings.append(Lettering(_PAD, top + 8, line, LABEL_SIZE, "muted"))
        top += _LINE
    return letterings, top + (3 if letterings else 0)


def _legend(
    chart: Chart, width: float, top: float, room: float
) -> tuple[list[tuple[Mark, float, float]], list[Lettering], float]:
    """Entries flow in rows. Where they need too many, their names are shortened, and at last the rest are counted."""
    labelled = [mark for mark in (*chart.marks, *chart.moving) if mark.label and not isinstance(mark, Text)]
    entries = list({(mark.label, mark.color): mark for mark in labelled}.values()) if chart.legend else []
    most_rows = int(room // (_LINE + 1))
    for longest in (width - 2 * _PAD - KEY_WIDTH, 200, 140, 100, 70):
        places, left, row = [], _PAD, 0
        for mark in entries:
            name = elide(mark.label, min(longest, width - 2 * _PAD - KEY_WIDTH), TICK_SIZE)
            needed = KEY_WIDTH + text_width(name, TICK_SIZE)
            if left > _PAD and left + needed > width - _PAD:
                left, row = _PAD, row + 1
            places.append((mark, name, left, top + 8 + row * (_LINE + 1), row))
            left += needed + 11
        if row < most_rows:
            break
    shown = [place for place in places if place[-1] < max(most_rows, 1)]
    names = [Lettering(x + KEY_WIDTH, y, name, TICK_SIZE, "ink") for _, name, x, y, _ in shown]
    if len(shown) < len(places):
        _, _, x, y, _ = shown.pop()
        names[-1] = Lettering(x, y, f"+{len(places) - len(shown)}", TICK_SIZE, "muted")
    return [(mark, x, y) for mark, _, x, y, _ in shown], names, names[-1].y + 9 if names else top


def _crowding(ruler: Ruler) -> tuple[float, int]:
    """The type size for category names set side by side, and how many categories go to one name."""
    pitch = abs(ruler.unit)
    size = min(TICK_SIZE, max(8.0, pitch - 1.5))
    return size, math.ceil((size + 0.5) / pitch)


def _labels_beside(y: Ruler, right: float, room: float) -> tuple[list[float], list[Lettering]]:
    ticks = y.ticks(34)
    size, stride = _crowding(y) if y.axis.categories else (TICK_SIZE, 1)
    color, most_lines = ("ink", 2 if abs(y.unit) >= 28 else 1) if y.axis.categories else ("muted", 1)
    letterings = []
    for value, text in ticks[::stride]:
        lines = wrap(text, room + 0.01, size, most_lines) if y.axis.categories else [text]
        first = y.pixel(value) - (len(lines) - 1) * 6.5
        letterings += [Lettering(right, first + 13 * n, line, size, color, "end") for n, line in enumerate(lines)]
    return [y.pixel(value) for value, _ in ticks[::stride]], letterings


def _labels_below(x: Ruler, width: float, room: float) -> tuple[list[float], list[Lettering], float]:
    """The grid, the labels with y counted from the plot's lower edge, and the depth that they take."""
    if not x.axis.visible:
        return [], [], 0.0
    if x.axis.categories:
        return [], *_names_below(x, room)
    ticks = x.ticks(48)
    ticks = x.ticks(max([48, *(text_width(text, TICK_SIZE) + 22 for _, text in ticks)]))
    letterings = [
        Lettering(
            min(x.pixel(value), width - 2 - text_width(text, TICK_SIZE) / 2), 13, text, TICK_SIZE, "muted", "middle"
        )
        for value, text in ticks
    ]
    return [x.pixel(value) for value, _ in ticks], letterings, _LINE + 5


def _names_below(x: Ruler, room: float) -> tuple[list[Lettering], float]:
    """Level where they fit, on up to three lines; otherwise turned."""
    ticks, pitch = x.ticks(1), abs(x.unit)
    wrapped = [wrap(name, pitch - 3, TICK_SIZE, 3 if room > 50 else 2) for _, name in ticks]
    if pitch > 90 or not any("…" in line for lines in wrapped for line in lines):
        letterings = [
            Lettering(x.pixel(place), 13 + 13 * n, line, TICK_SIZE, "ink", "middle")
            for (place, _), lines in zip(ticks, wrapped, strict=True)
            for n, line in enumerate(lines)
        ]
        return letterings, 7 + 13 * max(map(len, wrapped), default=1)
    size, stride = _crowding(x)
    angle = 45 if pitch >= 18 else 90
    rise, run = math.sin(math.radians(angle)), math.cos(math.radians(angle))
    letterings = []
    for place, name in ticks[::stride]:
        centre = x.pixel(place)
        text = elide(name, min((room - 12) / rise, (centre - 6) / run), size)
        letterings.append(Lettering(centre, 8, text, size, "ink", "end", angle=-angle))
    return letterings, 12 + rise * max(text_width(lettering.text, size) for lettering in letterings)
