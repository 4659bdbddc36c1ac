"""A feature laid along an axis, in the data's own units."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.features import RARE
from workbench.core.presentation.charts import Axis, Scale
from workbench.core.subgroups import Holdings, rare_levels
from workbench.core.table import Column, ColumnType, level_counts, spread

_MOST_LEVELS = 12
_TAIL = 0.005  # of the values are left off each end, so that one wild value cannot squash the rest


@dataclass(frozen=True, eq=False)
class FeatureAxis:
    axis: Axis
    levels: Ints | None = None  # the codes that stand at 0, 1, 2...

    @classmethod
    def of(cls, column: Column, least: int = 1, entities: Ints | None = None) -> FeatureAxis:
        """Levels, and ends of the range, that fewer than `least` rows or entities hold are left off."""
        if not column.type.has_levels:
            scale: Scale = "date" if column.type is ColumnType.DATE else "linear"
            inner = Holdings.of(column.values, entities, least).inner if least > 1 else None
            return cls(
                Axis(column.name, scale, usual_range(np.clip(column.values, *inner) if inner else column.values))
            )
        hidden = rare_levels(column, least, entities)
        counts = level_counts(column) * [level not in hidden for level in column.levels]
        levels = np.sort(np.argsort(-counts, kind="stable")[: min(_MOST_LEVELS, int(np.count_nonzero(counts)) or 1)])
        names = tuple(RARE if column.levels[code] in hidden else column.levels[code] for code in levels)
        return cls(Axis(column.name, categories=names), levels)

    def positions(self, count: int) -> Floats:
        """The centres of so many equal cells."""
        low, high = self.axis.limits or (-0.5, len(self.axis.categories) - 0.5)
        return low + (np.arange(count) + 0.5) * (high - low) / count

    def values_at(self, positions: Floats) -> np.ndarray:
        return positions if self.levels is None else self.levels[np.rint(positions).astype(int)]

    def place(self, column: Column) -> Floats:
        """NaN for a value that the axis does not show."""
        if self.levels is None:
            return column.values
        places = np.full(len(column.levels) + 1, np.nan)
        places[self.levels] = np.arange(len(self.levels))
        return places[column.values]


def usual_range(values: Floats) -> tuple[float, float]:
    known = spread(values[~np.isnan(values)], 50_000)
    if not len(known):
        return 0.0, 1.0
    low, high = np.quantile(known, [_TAIL, 1 - _TAIL]) if len(known) > 1 / _TAIL else (known.min(), known.max())
    low, high = (low, high) if low < high else (known.min(), known.max())
    margin = 0.04 * (high - low) or 0.5
    return float(low - margin), float(high + margin)
