"""The numbers behind a chart, as rows for a CSV file."""

from collections.abc import Iterator

import numpy as np

from workbench.core.presentation.charts import chart as marks
from workbench.core.presentation.charts.chart import Axis, Chart, Mark
from workbench.core.presentation.charts.scales import value_text

type Columns = dict[str, object]  # each a value, or one value to a row


def chart_rows(chart: Chart) -> Iterator[list[object]]:
    """A header, then one row to a point, bar, cell or node."""
    tables = [
        {"Series": mark.label, **columns}
        for mark in (*chart.marks, *chart.moving)
        if (columns := _columns(mark, chart))
    ]
    header = list(dict.fromkeys(name for table in tables for name in table))
    titles = {"x": chart.x.title or "x", "y": chart.y.title or "y"}
    yield [titles.get(name) or _bound_title(name, titles) for name in header]
    for table in tables:
        cells = np.broadcast_arrays(*(np.atleast_1d(np.array(table.get(name), dtype=object)) for name in header))
        yield from map(list, zip(*cells, strict=True))


def _bound_title(name: str, titles: dict[str, str]) -> str:
    axis, _, bound = name.partition(" ")
    return f"{titles[axis]} ({bound})" if axis in titles and bound in ("low", "high", "start") else name


def _named(axis: Axis, values: np.ndarray) -> object:
    return [value_text(axis, value) for value in values] if axis.categories or axis.scale == "date" else values


def _columns(mark: Mark, chart: Chart) -> Columns:
    def place(x: np.ndarray, y: np.ndarray) -> Columns:
        return {"x": _named(chart.x, np.ravel(x)), "y": _named(chart.y, np.ravel(y))}

    match mark:
        case marks.Line():
            return {**place(mark.x, mark.y), **mark.details}
        case marks.Band():
            return {"x": _named(chart.x, mark.x), "y low": mark.low, "y high": mark.high}
        case marks.Points():
            ends = zip(("x low", "x high"), mark.x_interval or (), strict=False)
            return {
                **place(mark.x, mark.y),
                **dict(ends),
                **dict(zip(("y low", "y high"), mark.y_interval or (), strict=False)),
            }
        case marks.Bars():
            start = {"x start" if mark.horizontal else "y start": mark.start} if np.any(mark.start) else {}
            return {**(place(mark.end, mark.at) if mark.horizontal else place(mark.at, mark.end)), **start}
        case marks.Cells():
            rows, columns = np.indices(mark.strength.shape).reshape(2, -1)
            return {
                **place(columns, rows),
                "Value": [text for row in mark.texts for text in row] or mark.strength.ravel(),
            }
        case marks.Shading():
            names = mark.names or [str(index) for index in range(len(mark.colors))]
            shares = {f"Probability of {name}": mark.probabilities[..., k].ravel() for k, name in enumerate(names)}
            return {**place(*np.meshgrid(mark.x, mark.y)), **shares}
        case marks.Box():
            return {"x": mark.x, "y": mark.y, "Node": "; ".join(mark.lines)}
    return {}
