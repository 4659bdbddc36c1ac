"""Finding rows that were made from other rows, by a little noise or, as SMOTE does, by a step towards a neighbour."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.base import Bools, Floats, Ints, Notice, Progress
from workbench.core.presentation import formats
from workbench.core.table import Column

_LEAST_ROWS, _MOST_ROWS = 100, 60_000
_ASKED = 200  # rows of each class
_MOST_COLUMNS, _MOST_CLASSES = 24, 6
_NEAR, _FAR = 16, 100  # neighbours
_LEAST_IN_KNOTS, _LEAST_IN_LINE = 0.3, 0.2  # shares of a class


def near_copy_notices(features: Sequence[Column], truth: Ints, units: Ints | None, progress: Progress) -> list[Notice]:
    """Rows that stay together anyway are not compared with each other."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(truth))
    if units is not None:
        codes = np.where(units < 0, -1 - np.arange(len(units)), units)
        rows = rows[np.sort(np.unique(codes[rows], return_index=True)[1])]
    rows = rows[:_MOST_ROWS]
    counts = np.bincount(truth[rows])
    classes = [each for each in np.argsort(-counts, kind="stable")[:_MOST_CLASSES] if counts[each] >= 30]
    if len(rows) < _LEAST_ROWS or not classes:
        return []
    share = _share_finer(features, [rows[truth[rows] == each][:_ASKED] for each in classes])
    share = share or _share_by_neighbours(features, rows, truth[rows], classes, progress)
    if not share:
        return []
    message = (
        f"Many rows ({formats.figure(100 * share, 0)}% or more of one class) are near-copies of others, as SMOTE or "
        "oversampling makes them. They fall on both sides of every split, so every figure may be far too good. "
        "Use the rows as they were collected, or name the column that links them as the entity."
    )
    return [Notice("near_copies", message, None, "warning")]


def _share_finer(features: Sequence[Column], classes: list[Ints]) -> float:
    """The share of one class with decimals that another class never has, as when 3 and 4 children give 3.6."""
    shares = [0.0]
    for column in (each for each in features if each.type.is_numeric):
        known = [values[~np.isnan(values)] for values in (column.values[rows] for rows in classes)]
        for scale in (1, 10, 100, 1000, 10_000):
            finer = [values[abs(values * scale - np.round(values * scale)) > 1e-6] for values in known]
            if any(
                len(np.unique(values)) > 2 and len(values) >= 30 and not len(fine)
                for values, fine in zip(known, finer, strict=True)
            ):
                shares += [len(np.unique(fine)) / len(rows) for fine, rows in zip(finer, classes, strict=True)]
    return max(shares) if max(shares) >= _LEAST_IN_LINE else 0.0


def _share_by_neighbours(
    features: Sequence[Column], rows: Ints, truth: Ints, classes: list[int], progress: Progress
) -> float:
    measured = _measurements(features, rows)
    if measured.shape[1] < 2:
        return 0.0
    points = _whitened(measured)
    shares, kinds = [], [each for each in features if each.type.is_categorical]
    for each in classes:
        progress.check()
        asked = np.flatnonzero(truth == each)[:_ASKED]
        neighbours = np.vstack(list(_nearest(points, asked, min(_FAR, len(rows) // 4))))
        steps = points[neighbours] - points[asked, None]
        agree = truth[neighbours] == each
        changed = (measured[neighbours] != measured[asked, None]).sum(axis=2)
        is_alike = _are_alike(kinds, rows[asked], rows[neighbours[:, 0]]) & (changed[:, 0] >= 2)
        in_line = _share_in_line(steps[:, :_NEAR], changed[:, :_NEAR] >= min(3, measured.shape[1]))
        shares.append((_share_beside(steps, is_alike, agree), in_line))
    beside, in_line = np.transpose(shares)
    # Coarse rounding, and columns that are functions of each other, put the rows of every class in line alike.
    lined_up = np.ptp(in_line) if in_line.max() > 2 * in_line.min() else 0
    is_found = beside.max() >= _LEAST_IN_KNOTS or lined_up >= _LEAST_IN_LINE
    return float(max(beside.max(), lined_up)) if is_found else 0.0


def _measurements(features: Sequence[Column], rows: Ints) -> Floats:
    """Rows x the columns of many different numbers, with the median in the gaps."""
    columns: list[Floats] = []
    for column in (each for each in features if each.type.is_numeric):
        values = column.values[rows]
        known = values[:2000][~np.isnan(values[:2000])]
        if len(np.unique(known)) >= 30 and np.ptp(np.quantile(known, [0.25, 0.75])):
            columns.append(np.where(np.isnan(values), np.median(known), values))
        if len(columns) == _MOST_COLUMNS:
            break
    return np.column_stack(columns) if columns else np.empty((len(rows), 0))


def _whitened(values: Floats) -> Floats:
    """On independent axes of equal spread, which keeps straight lines straight. Wild cells are drawn in first."""
    low, middle, high = np.quantile(values[:2000], [0.05, 0.5, 0.95], axis=0)
    scaled = np.clip((values - middle) / (high - low), -5, 5)
    spreads, axes = np.linalg.eigh(np.cov(scaled, rowvar=False))
    kept = spreads > 1e-4 * spreads[-1]
    return scaled @ (axes[:, kept] / np.sqrt(spreads[kept]))


def _nearest(points: Floats, asked: Ints, count: int) -> Iterator[Ints]:
    """Each asked row's neighbours, nearest first."""
    points = points.astype(np.float32)
    lengths = (points**2).sum(axis=1)
    for part in np.array_split(asked, 1 + len(asked) // 25):
        distances = lengths - 2 * points[part] @ points.T
        distances[np.arange(len(part)), part] = np.inf
        nearest = np.argpartition(distances, count, axis=1)[:, :count]
        yield np.take_along_axis(nearest, np.argsort(np.take_along_axis(distances, nearest, 1), axis=1), 1)


def _are_alike(kinds: Sequence[Column], rows: Ints, others: Ints) -> Bools:
    differences = sum((each.values[rows] != each.values[others] for each in kinds), np.zeros(len(rows)))
    return differences <= len(kinds) / 10


def _share_beside(steps: Floats, is_alike: Bools, agree: Bools) -> float:
    """The share of rows in a tight knot of their own class, where the rows just outside it are of any class."""
    distances, rows = np.maximum(np.linalg.norm(steps, axis=2), 1e-12), np.arange(len(steps))
    leaps = distances[:, 1:] / distances[:, :-1]
    outside = leaps.argmax(axis=1) + 1
    is_knot = is_alike & (leaps.max(axis=1) > (2.5 if steps.shape[2] > 2 else 4))
    near, far = (~agree[is_knot, 0]).sum(), (~agree[rows, outside][is_knot]).sum()
    return float(is_knot.mean()) if far >= 8 and near < far / 5 else 0.0


def _share_in_line(steps: Floats, eligible: Bools) -> float:
    """The share of rows that lie on one straight line with two of their neighbours."""
    axes = steps.shape[2]
    if axes < 2:
        return 0.0
    lengths = np.maximum(np.linalg.norm(steps, axis=2, keepdims=True), 1e-12)
    directions = steps / lengths * eligible[:, :, None]
    cosines = directions @ directions.transpose(0, 2, 1)
    # Two neighbours close together are nearly in line with any row.
    apart = np.linalg.norm(steps[:, :, None] - steps[:, None], axis=3) > np.maximum(lengths, lengths.mT) / 2
    # More axes leave room for the rounding of the cells.
    tolerance = 2e-7 if axes == 2 else 1e-4 if axes < 5 else 2e-3
    return float(((abs(cosines) > 1 - tolerance) & apart).any(axis=(1, 2)).mean())
