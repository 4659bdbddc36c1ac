"""Finding the nearest rows, exactly or among those near a cell's centre."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Floats, Ints, Progress, library
from workbench.core.models.numerics.arithmetic import (
    row_blocks,
    squared_distances,
    squared_norms,
)

_ROUNDING = 2e-6  # float32 distances this close, relative to the rows' size, are a tie


@dataclass(frozen=True, eq=False)
class Found:
    """The neighbours of some queries as flat lists, since ties make their number vary."""

    queries: Ints  # which queries these are
    radii: Floats  # queries x k: how far the 1st to kth neighbour is, with room for rounding
    owner: Ints  # for each neighbour, its query's place in `queries`
    point: Ints
    distance: Floats  # squared, when Euclidean


@dataclass(frozen=True, eq=False)
class NeighbourIndex:
    points: Floats
    euclidean: bool  # otherwise Manhattan
    centres: Floats  # a query is compared with the members of its nearest centre's cell
    members: Ints  # centres x points; cells overlap

    @classmethod
    def build(cls, points: Floats, euclidean: bool, cell_size: int) -> NeighbourIndex:
        """The points must come in no meaningful order: the first few seed the cells."""
        if len(points) <= cell_size:
            return cls(points, euclidean, points[:1], np.arange(len(points), dtype=np.int32)[None])
        count = min(256, 8 * len(points) // cell_size)
        sample, centres = points[: 40 * count], points[:count]
        for _ in range(4):
            belongs = squared_distances(sample, centres).argmin(axis=1) == np.arange(count)[:, None]
            centres = (belongs.astype(np.float32) @ sample + centres) / (belongs.sum(axis=1)[:, None] + 1)
            centres = centres.astype(np.float32)
        norms = squared_norms(points)
        members = [
            np.argpartition(norms - 2 * centres[block] @ points.T, cell_size, axis=1)[:, :cell_size].astype(np.int32)
            for block in row_blocks(count, len(points))
        ]
        return cls(points, euclidean, centres, np.vstack(members))

    @property
    def is_exact(self) -> bool:
        return len(self.centres) == 1

    @cached_property
    def _norms(self) -> Floats:
        return squared_norms(self.points)

    def search(self, queries: Floats, k: int, progress: Progress | None = None) -> Iterator[Found]:
        """Each query's k nearest points and all that tie with the kth."""
        k = min(k, self.members.shape[1])
        cells = squared_distances(queries, self.centres.astype(queries.dtype)).argmin(axis=1)
        for cell in np.unique(cells):
            asking, members = np.flatnonzero(cells == cell), self.members[cell]
            asked, points = queries[asking], self.points.take(members, axis=0).astype(queries.dtype, copy=False)
            norms = self._norms[members] if points.dtype == self.points.dtype else squared_norms(points)
            own_norms = squared_norms(asked)[:, None]
            for block in row_blocks(len(asking), len(members)):
                if progress:
                    progress.check()
                if self.euclidean:
                    distances = (-2 * asked[block]) @ points.T
                    distances += norms
                    distances += own_norms[block]
                else:
                    distances = library("scipy.spatial.distance").cdist(asked[block], points, "cityblock")
                radii = np.sort(np.partition(distances, k - 1, axis=1)[:, :k], axis=1)
                radii += _ROUNDING * (1 + own_norms[block] + radii)
                near = np.flatnonzero(distances <= radii[:, -1:])
                owner, place = np.divmod(near, len(members))
                yield Found(asking[block], radii, owner, members[place], np.maximum(distances.ravel()[near], 0))
