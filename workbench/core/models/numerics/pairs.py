"""Finding the pairs of inputs whose joint effect an additive model's curves leave over."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.models.numerics.smoothing import Basis, level_basis, ordered_basis

_STRETCHES, _LEVELS = 16, 32  # the most along one side of a pair's table
_SEARCH_ROWS = 20_000
_SHARE, _VARIANCE = 0.15, 0.5  # in a true pair, this share of the shapes are taken to have weights of this variance
_LEAST_EVIDENCE = 2.5  # the log of a Bayes factor


@dataclass(frozen=True, eq=False)
class Side:
    """One input, as coarsely as a pair's table takes it."""

    groups: Ints  # for each code: a stretch of a number's bins, or its gap; a common level, or all the others
    basis: Basis

    @classmethod
    def of(cls, counts: Floats, is_ordered: bool) -> Self:
        if not is_ordered:
            groups = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _LEVELS - 1)
            return cls(groups, level_basis(np.bincount(groups, counts)))
        known = counts[:-1]
        groups = np.arange(len(known))
        if len(known) > _STRETCHES:
            along = ((np.cumsum(known) - known / 2) / max(known.sum(), 1) + (groups + 0.5) / len(known)) / 2
            groups = np.unique((along * _STRETCHES).astype(int), return_inverse=True)[1]
        groups = np.append(groups, groups[-1] + 1)
        return cls(groups, ordered_basis(np.bincount(groups, counts), None))


def best_pairs(
    pairs: Sequence[tuple[int, int]],
    sides: Mapping[int, Side],
    codes: Ints,
    slopes: Floats,
    curvatures: Floats,
    progress: Progress,
) -> Iterator[tuple[int, int]]:
    """In turn, the pair that explains most of what the curves and the earlier pairs leave, while that beats chance."""
    rows = slice(None, None, 1 + len(slopes) // _SEARCH_ROWS)
    slopes, curvatures = slopes[rows].T.copy(), curvatures[rows].T.copy()
    groups = {place: side.groups.take(codes[place, rows]) for place, side in sides.items()}

    def assess(pair: tuple[int, int]) -> tuple[float, Floats, Ints]:
        """Its evidence, its table, and each row's cell."""
        progress.check()
        down, across = (sides[place].basis.shapes for place in pair)
        cells, shape = groups[pair[0]] * len(across) + groups[pair[1]], (-1, len(down), len(across))
        pull, weight = (
            np.reshape([np.bincount(cells, row, len(down) * len(across)) for row in each], shape)
            for each in (slopes, curvatures)
        )
        pull, weight = down.T @ pull @ across, down.T**2 @ weight @ across**2
        best = pull / (weight + 1 / _VARIANCE)
        if_real = np.log(_SHARE) + (pull * best - np.log1p(weight * _VARIANCE)) / 2
        evidence = np.logaddexp(np.log1p(-_SHARE), if_real)
        table = down @ (best * np.exp(if_real - evidence)) @ across.T
        return evidence.sum(), table.reshape(len(table), -1), cells

    waiting = [(evidence, pair) for pair in pairs if (evidence := assess(pair)[0]) > _LEAST_EVIDENCE]
    heapq.heapify_max(waiting)
    while waiting:
        pair = heapq.heappop_max(waiting)[1]
        evidence, table, cells = assess(pair)
        if evidence <= _LEAST_EVIDENCE:
            continue
        if waiting and evidence < waiting[0][0]:
            heapq.heappush_max(waiting, (evidence, pair))
        else:
            change = curvatures * table[:, cells]
            slopes -= change * np.vdot(slopes, table[:, cells]) / np.vdot(change, table[:, cells])
            yield pair
