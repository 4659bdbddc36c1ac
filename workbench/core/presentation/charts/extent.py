"""The range of each axis: its stated limits, or whatever holds the still marks."""

import numpy as np
from numpy.typing import ArrayLike

from workbench.core.presentation.charts import chart as marks
from workbench.core.presentation.charts.chart import Axis, Chart, Mark
from workbench.core.presentation.charts.scales import Range, linearised

_MARGIN = 0.04
type Reach = list[ArrayLike]


def ranges(chart: Chart) -> tuple[Range, Range]:
    reaches = [_reach(mark) for mark in chart.marks]
    flush = [_flush(mark) for mark in chart.marks]
    return (
        _range(chart.x, [part for x, _ in reaches for part in x], [part for x, _ in flush for part in x]),
        _range(chart.y, [part for _, y in reaches for part in y], [part for _, y in flush for part in y]),
    )


def _range(axis: Axis, padded: Reach, flush: Reach) -> Range:
    if axis.categories and not axis.limits:
        return -0.5, len(axis.categories) - 0.5
    values = _finite(axis, [axis.limits] if axis.limits else padded + flush)
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    if high - low <= 1e-12 * abs(high):
        return low - max(0.5, abs(low) * 0.05), high + max(0.5, abs(high) * 0.05)
    if axis.limits:
        return low, high
    edges, margin = _finite(axis, flush), (high - low) * _MARGIN
    return low if low in edges else low - margin, high if high in edges else high + margin


def _finite(axis: Axis, parts: Reach) -> np.ndarray:
    values = linearised(axis, np.concatenate([np.empty(0), *(np.ravel(part) for part in parts)]))
    return values[np.isfinite(values)]


def cell_edges(centres: np.ndarray) -> tuple[float, float]:
    half = (centres[1] - centres[0]) / 2 if len(centres) > 1 else 0.5
    return centres[0] - half, centres[-1] + half


def _flush(mark: Mark) -> tuple[Reach, Reach]:
    """Values that may lie on the plot's very edge."""
    match mark:
        case marks.Bars():
            return ([mark.start], []) if mark.horizontal else ([], [mark.start])
        case marks.Band(step=True):
            return [mark.x], [mark.low]
        case marks.Shading():
            return [cell_edges(mark.x)], [cell_edges(mark.y)]
    return [], []


def _reach(mark: Mark) -> tuple[Reach, Reach]:
    match mark:
        case marks.Line() | marks.Contour() | marks.Text():
            return [mark.x], [mark.y]
        case marks.Band():
            return [mark.x], [mark.low, mark.high]
        case marks.Points():
            return [mark.x, *(mark.x_interval or ())], [mark.y, *(mark.y_interval or ())]
        case marks.Bars():
            across: Reach = [np.add(mark.at, side * np.asarray(mark.thickness)) for side in (-0.5, 0.5)]
            room_for_texts = 1.14 if mark.texts and not np.any(mark.start) else 1.0
            along: Reach = [np.multiply(mark.end, room_for_texts)]
            return (along, across) if mark.horizontal else (across, along)
        case marks.Rule() | marks.Span():
            return [] if mark.x is None else [mark.x], [] if mark.y is None else [mark.y]
        case marks.Box():
            halves = np.array([-0.5, 0.5])
            return [mark.x + halves * mark.width], [mark.y + halves * mark.height]
    return [], []
