"""Where a grid of values crosses a level, by marching squares."""

from collections import defaultdict

import numpy as np

from workbench.core.base import Floats


def crossings(x: Floats, y: Floats, values: Floats, level: float) -> Floats:
    """Short straight pieces of the contour, one to a row of x0, y0, x1, y1."""
    above = values >= level
    corners_above = above[:-1, :-1].astype(np.int8) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
    row, column = np.nonzero(corners_above % 4)
    # A cell's four sides in turn, each from its lower index to its higher, so that neighbours agree to the last bit.
    rows0, columns0 = np.add.outer(row, [0, 0, 1, 0]), np.add.outer(column, [0, 1, 0, 0])
    rows1, columns1 = np.add.outer(row, [0, 1, 1, 1]), np.add.outer(column, [1, 1, 1, 0])
    crossed = above[rows0, columns0] != above[rows1, columns1]
    rows0, columns0, rows1, columns1 = (index[crossed] for index in (rows0, columns0, rows1, columns1))
    share = (level - values[rows0, columns0]) / (values[rows1, columns1] - values[rows0, columns0])
    across = x[columns0] + share * (x[columns1] - x[columns0])
    up = y[rows0] + share * (y[rows1] - y[rows0])
    return np.column_stack([across, up]).reshape(-1, 4)


def joined(pieces: Floats) -> tuple[Floats, Floats]:
    """The pieces as long lines with NaN between them, which a dash pattern needs."""
    neighbours = defaultdict(list)
    for x0, y0, x1, y1 in pieces[np.isfinite(pieces).all(axis=1)].tolist():
        neighbours[x0, y0].append((x1, y1))
        neighbours[x1, y1].append((x0, y0))
    path = [(np.nan, np.nan)]
    for point in sorted(neighbours, key=lambda point: len(neighbours[point])):  # loose ends first, then loops
        if neighbours[point]:
            path += [(np.nan, np.nan), point]
        while neighbours[point]:
            following = neighbours[point].pop()
            neighbours[following].remove(point)
            path.append(point := following)
    x, y = np.array(path).T
    return x, y
