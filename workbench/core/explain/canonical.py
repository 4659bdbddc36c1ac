"""Canonical discriminant analysis: the directions along which the classes lie furthest apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.explain.axes import usual_range
from workbench.core.features import Encoder, training_design
from workbench.core.models import Training, pooled_covariance
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Chart, Points, class_color
from workbench.core.study import Development

_ROWS, _CELLS, _SHOWN = 50_000, 10_000_000, 1500
_ROWS_PER_INPUT = 10  # with fewer, the axes would fit the noise unless they were shrunk


@dataclass(frozen=True, eq=False)
class Canonical:
    encoder: Encoder
    centre: Floats
    directions: Floats  # terms x axes. With one canonical axis, the second is the widest spread that remains.
    shares: Floats  # of the separation, for each canonical axis
    loadings: Floats  # terms x axes: each term's correlation with the axis
    is_crowded: bool
    rows: Ints  # that it was learned from
    own_places: Floats  # theirs, with cross-fitted leans

    @classmethod
    def of(cls, development: Development, progress: Progress | None = None) -> Canonical:
        rows = development.sample(min(_ROWS, _CELLS // len(development.features)))
        table, truth = development.feature_table.take(rows), development.truth[rows]
        units = None if development.units is None else development.units[rows]
        design = training_design(table, development.features, truth, units, progress=progress)
        encoder, training = design.encoder, Training(design, truth, development.classes)
        means, pooled = pooled_covariance(training)
        centre, crowding = training.shares @ means, encoder.width / len(rows)
        is_crowded = crowding > 1 / _ROWS_PER_INPUT
        shrinkage = min(crowding, 0.9) if is_crowded else 0.01 * bool(encoder.categories)
        between = (means - centre).T * np.sqrt(training.shares)
        whitened = pooled.shrunk(shrinkage, pooled.variances.sum() / encoder.width).solve(between)
        strengths, mixes = np.linalg.eigh(between.T @ whitened)
        count = max(1, min(len(means) - 1, int((strengths > 1e-9 * strengths[-1]).sum())))
        strengths, mixes = np.maximum(strengths[::-1][:count], 1e-12), mixes[:, ::-1][:, :count]
        directions = whitened @ mixes / np.sqrt(strengths)
        directions *= np.where((means[-1] - centre) @ directions < 0, -1, 1)
        centred = training.matrix - centre
        if count == 1:
            directions = np.column_stack([directions, _widest_spread(centred, centred @ directions[:, 0])])
        scores = centred @ directions
        loadings = (
            centred.T @ scores / (np.outer(np.linalg.norm(centred, axis=0), np.linalg.norm(scores, axis=0)) + 1e-12)
        )
        return cls(encoder, centre, directions, strengths / strengths.sum(), loadings, is_crowded, rows, scores)

    @property
    def names(self) -> list[str]:
        names = [f"Canonical axis {k + 1} ({formats.percent(share)})" for k, share in enumerate(self.shares)]
        return names if len(names) > 1 else [*names, "Widest remaining spread"]

    def places(self, development: Development, rows: Ints) -> Floats:
        places = self.own_places[np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)]
        if (others := ~np.isin(rows, self.rows)).any():
            design = self.encoder.encode(development.feature_table.take(rows[others]))
            places[others] = np.vstack([(block.matrix - self.centre) @ self.directions for block in design.blocks()])
        return places


def _widest_spread(centred: Floats, first: Floats) -> Floats:
    """The first principal component of what the canonical axis does not explain, by power iteration."""
    shared = centred.T @ first
    shared /= np.linalg.norm(shared) + 1e-12
    direction = np.asarray(np.random.default_rng(0).normal(size=centred.shape[1]))
    for _ in range(20):
        direction = centred.T @ (centred @ direction)
        direction -= shared * (shared @ direction)
        direction /= np.linalg.norm(direction) + 1e-12
    return direction


def canonical_chart(canonical: Canonical, development: Development, across: int = 0, up: int = 1) -> Chart:
    rows = development.sample(_SHOWN)
    places, truth = canonical.places(development, rows), development.truth[rows]
    marks = class_points(places[:, across], places[:, up], truth, development.classes)
    subtitle = "Each axis is the blend of features that sets the classes furthest apart; its share of that is given."
    if len(rows) < len(development):
        subtitle += f" A sample of {len(rows):,} cases is drawn."
    if canonical.is_crowded:
        subtitle += " With so many features for these rows, it flatters the separation."
    x, y = (Axis(canonical.names[k], limits=usual_range(places[:, k])) for k in (across, up))
    return Chart("Canonical discriminant plot", x, y, marks, subtitle=subtitle)


def class_points(x: Floats, y: Floats, truth: Ints, classes: Sequence[str], size: float = 6) -> tuple[Points, ...]:
    return tuple(
        Points(x[truth == k], y[truth == k], size=size, opacity=0.7, color=class_color(k), label=name)
        for k, name in enumerate(classes)
    )
