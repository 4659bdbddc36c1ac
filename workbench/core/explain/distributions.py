"""One feature's distribution in each class."""

from dataclasses import replace

import numpy as np

from workbench.core.base import Floats, Progress
from workbench.core.evaluation import share_axis
from workbench.core.explain.axes import FeatureAxis
from workbench.core.explain.words import words_chart
from workbench.core.features import MISSING
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Band, Bars, Chart, Line, Mark, Points, class_color
from workbench.core.study import Development
from workbench.core.table import Column, ColumnType

_MOST_OVERLAID = 4  # with more classes, histograms hide one another
_BINS = 36


def distribution_chart(development: Development, name: str, progress: Progress | None = None) -> Chart:
    column = development.table[name]
    if column.type is ColumnType.TEXT:
        return words_chart(development, name, progress or Progress())
    along, gaps = FeatureAxis.of(column), int(column.missing.sum())
    if along.levels is not None:
        chart = _shares(development, column, along)
    elif len(development.classes) > _MOST_OVERLAID:
        chart = _quartiles(development, column, along.axis)
    else:
        chart = _histograms(development, column, along.axis)
    missing = f" Missing in {formats.counted(gaps, 'row')}." if gaps else ""
    return replace(chart, title=f"{name} by class", subtitle=chart.subtitle + missing)


def _by_class(development: Development, column: Column) -> list[Floats]:
    known = ~column.missing
    return [column.values[known & (development.truth == k)] for k in range(len(development.classes))]


def _histograms(development: Development, column: Column, x: Axis) -> Chart:
    assert x.limits
    (low, high), marks = x.limits, list[Mark]()
    edges = np.linspace(low, high, int(np.clip(np.sqrt(len(development)) * 1.5, 10, _BINS)) + 1)
    if not (column.values % 1 > 0).any():  # bins must hold equally many whole numbers
        width = np.ceil(edges[1] - edges[0])
        edges = np.arange(np.ceil(low) - 0.5, np.floor(high) + 0.5 + width, width)
    for index, values in enumerate(_by_class(development, column)):
        shares = np.append(np.histogram(values, edges)[0] / max(len(values), 1), 0)
        color, steps, heights = class_color(index), np.append(edges[0], edges), np.append(0, shares)
        marks.append(Band(edges, np.zeros(len(edges)), shares, step=True, color=color))
        marks.append(Line(steps, heights, step=True, color=color, label=development.classes[index]))
    x, y = replace(x, limits=(float(edges[0]), float(edges[-1]))), Axis("Share of the class", "percent")
    return Chart("", x, y, tuple(marks), subtitle="The less the outlines overlap, the better it separates.")


def _quartiles(development: Development, column: Column, x: Axis) -> Chart:
    shares = (0.05, 0.25, 0.5, 0.75, 0.95)
    parts = [np.quantile(values if len(values) else [np.nan], shares) for values in _by_class(development, column)]
    (lowest, low, median, high, highest), places = np.transpose(parts), np.arange(len(parts), dtype=float)
    marks = (
        Bars(places, high, low, 0.6, horizontal=True, opacity=0.3),
        Points(median, places, "circle", 7, x_interval=(lowest, highest)),
    )
    subtitle = "Dots are medians, bars hold the middle half of each class, and lines hold nine in ten."
    return Chart("", x, Axis(categories=development.classes), marks, subtitle=subtitle)


def _shares(development: Development, column: Column, along: FeatureAxis) -> Chart:
    names, classes = along.axis.categories, development.classes
    places = np.nan_to_num(along.place(column), nan=len(names)).astype(int)
    counts = np.bincount(places * len(classes) + development.truth, minlength=(len(names) + 1) * len(classes))
    counts = counts.reshape(-1, len(classes))
    if counts[-1].any():
        names += (MISSING if counts[-1].sum() == column.missing.sum() else "(all others)",)
    sizes = counts[: len(names)].sum(axis=1)
    marks, start = [], np.zeros(len(names))
    for index in (1, 0) if len(classes) == 2 else range(len(classes)):
        shares = counts[: len(names), index] / np.maximum(sizes, 1)
        texts, at = tuple(map(formats.percent, shares)), np.arange(len(names), dtype=float)
        hover = tuple(f"{name}: {text} are “{classes[index]}”" for name, text in zip(names, texts, strict=True))
        color, label = class_color(index), classes[index]
        marks.append(
            Bars(at, start + shares, start, 0.7, True, 0.9, texts, hover, stacked=True, color=color, label=label)
        )
        start = start + shares
    y = Axis(categories=tuple(f"{name} ({size:,})" for name, size in zip(names, sizes, strict=True)))
    subtitle = "Each level’s mix of classes, with its number of cases. The more the mixes differ, the better."
    return Chart("", share_axis("Share of the level"), y, tuple(marks), subtitle=subtitle)
