"""Fewer points to draw. Figures are always computed on every row."""

import numpy as np

from workbench.core.arrays import Floats, Ints


def thin(x: Floats, y: Floats, limit: int = 600) -> Ints:
    """The indices of at most `limit` points that trace the same curve: `keep = thin(x, y)`, then `x[keep], y[keep]`.

    The curve is cut into stretches of equal length, and each keeps its ends and its lowest and highest point.
    """
    if len(x) <= limit:
        return np.arange(len(x))
    travelled = np.concatenate([[0.0], np.cumsum(_steps(x) + _steps(y))])
    starts = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], limit // 4, endpoint=False)))
    heights = np.nan_to_num(y)
    kept = [
        (start, start + heights[start:stop].argmin(), start + heights[start:stop].argmax(), stop - 1)
        for start, stop in zip(starts, [*starts[1:], len(x)], strict=True)
    ]
    return np.unique(kept)


def _steps(values: Floats) -> Floats:
    """Each step's share of the whole distance travelled, so that a jagged stretch cannot starve the other axis."""
    finite = np.where(np.isfinite(values), values, np.nan)
    steps = np.nan_to_num(np.abs(np.diff(finite)))
    return steps / (steps.sum() or 1.0)
