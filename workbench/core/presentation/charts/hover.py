"""What to say about the place under the pointer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench.core.presentation.charts import chart as marks
from workbench.core.presentation.charts.chart import Chart, Mark
from workbench.core.presentation.charts.drawing import bar_areas, centred_area
from workbench.core.presentation.charts.layout import Layout
from workbench.core.presentation.charts.scales import number_text, value_text

_REACH = 22.0  # pixels


class Hover(NamedTuple):
    text: str
    spot: tuple[float, float] | None = None  # the pixel of the point that is meant
    distance: float = _REACH


def hover_at(chart: Chart, layout: Layout, x: float, y: float) -> Hover | None:
    if not layout.plot.grown(6).holds(x, y):
        return None
    found = [hover for mark in reversed((*chart.marks, *chart.moving)) for hover in _hovers(mark, layout, x, y)]
    return min(found, key=lambda hover: hover.distance, default=None)


def _hovers(mark: Mark, layout: Layout, x: float, y: float) -> Iterator[Hover]:
    match mark:
        case marks.Line() | marks.Points() if len(mark.x):
            across, down = layout.x.pixels(mark.x), layout.y.pixels(mark.y)
            distances = np.nan_to_num(np.hypot(across - x, down - y), nan=np.inf)
            if distances[index := int(distances.argmin())] < _REACH:
                yield Hover(_point_text(mark, index, layout), (across[index], down[index]), distances[index])
        case marks.Bars():
            for index, area in enumerate(bar_areas(mark, layout)):
                if area.grown(2).holds(x, y):
                    length = mark.end[index] - np.broadcast_to(mark.start, len(mark.end))[index]
                    place = (length, mark.at[index]) if mark.horizontal else (mark.at[index], length)
                    yield Hover(mark.hover[index] if mark.hover else _lines(mark.label, *_position(layout, *place)))
        case marks.Box() if centred_area(mark.x, mark.y, mark.width, mark.height, layout).holds(x, y):
            yield Hover(mark.hover or _lines(*mark.lines))
        case marks.Cells() if mark.texts:
            rows, columns = mark.strength.shape
            row, column = min(round(layout.y.value(y)), rows - 1), min(round(layout.x.value(x)), columns - 1)
            yield Hover(_lines(*_position(layout, column, row), mark.texts[row][column]))
        case marks.Shading():
            row, column = np.abs(mark.y - layout.y.value(y)).argmin(), np.abs(mark.x - layout.x.value(x)).argmin()
            shares = mark.probabilities[row, column]
            likeliest = [f"{mark.names[k]}: {shares[k]:.1%}" for k in np.argsort(-shares)[:3] if mark.names]
            yield Hover(_lines(*_position(layout, mark.x[column], mark.y[row]), *likeliest))


def _point_text(mark: marks.Line | marks.Points, index: int, layout: Layout) -> str:
    across, up = _position(layout, mark.x[index], mark.y[index])
    if isinstance(mark, marks.Line):
        details = (f"{name}: {number_text(values[index])}" for name, values in mark.details.items())
        return _lines(mark.label, across, up, *details)
    if mark.hover:
        return mark.hover[index]
    x_range, y_range = (
        " ({} to {})".format(*(value_text(ruler.axis, end[index]) for end in interval)) if interval else ""
        for ruler, interval in ((layout.x, mark.x_interval), (layout.y, mark.y_interval))
    )
    return _lines(mark.label, across + x_range, up + y_range)


def _position(layout: Layout, x: float, y: float) -> list[str]:
    pairs = ((layout.x.axis, x), (layout.y.axis, y))
    return [(f"{axis.title}: " if axis.title else "") + value_text(axis, value) for axis, value in pairs]


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
