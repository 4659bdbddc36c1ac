"""Finding the few cells that lie so far from the rest that they would set a column's scale."""

import numpy as np

from workbench.core.base import Floats

_GAP = 3.0  # an empty stretch this many times the range of the other values sets a cell apart
_MOST_APART = 0.05  # of the cells that differ from the median; more than that are a real part of the column


def usual_range(ordered: Floats) -> tuple[float, float]:
    """The ends of sorted values, leaving out those that stand apart. A long tail has no gap, and stays."""
    median = ordered[len(ordered) // 2]
    at_median = ordered.searchsorted(median, "right") - ordered.searchsorted(median)
    most = max(1, int(_MOST_APART * (len(ordered) - at_median)))
    if len(ordered) < 10:
        return float(ordered[0]), float(ordered[-1])
    lowest = -_last_before_gap(-ordered[most::-1], -ordered[-1 - most])
    return lowest, _last_before_gap(ordered[-1 - most :], ordered[most])


def _last_before_gap(tail: Floats, start: float) -> float:
    spans = tail[:-1] - start
    gaps = np.flatnonzero((np.diff(tail) > _GAP * spans) & (spans > 0))
    return float(tail[gaps[0] if len(gaps) else -1])
