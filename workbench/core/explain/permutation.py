"""Permutation importance: how much worse a model does when one column is shuffled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.evaluation import Interval, mean_of, normal
from workbench.core.explain.separation import separations
from workbench.core.features import Design
from workbench.core.models import Predictor
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Chart, Points, bar_thickness
from workbench.core.study import Study, encode

ASSOCIATIONS = "These are associations that the models found, not causes: changing a value need not change the outcome."
_ROWS = 1500  # fewer rows are shuffled several times
_MOST_TRIED, _MOST_SHOWN = 40, 15


@dataclass(frozen=True)
class Importance:
    rises: dict[str, tuple[float, Interval]]  # in log loss, the greatest first
    rows: int
    untried: int  # features that separate too little to be worth the time


def importance(study: Study, name: str, progress: Progress) -> Importance:
    """Judged on rows that the model has not seen, so it is fitted again without them."""
    development, result = study.development, study[name]
    assert result.predictor
    tried = development.features
    if len(tried) > _MOST_TRIED:
        tried = tuple(separations(development, progress))[:_MOST_TRIED]
    parts, rows, random = [], [], np.random.default_rng(study.plan.seed)
    wanted = min(_ROWS, len(development.held_out))
    for fold in reversed(development.folds):
        fold = replace(fold, held_out=random.permutation(fold.held_out)[:_ROWS])
        encoded_fold = encode(development, study.plan, progress, fold)
        predictor = result.predictor.refitted(encoded_fold.training, result.settings)
        truth, repeats = development.truth[fold.held_out], min(10, _ROWS // wanted)
        parts.append(_rises(predictor, encoded_fold.held_out, truth, tried, repeats, random, progress))
        rows += fold.held_out.tolist()
        if len(rows) >= wanted / 2:
            break
    entities = development.units
    clusters = None
    if entities is not None:
        own = np.where(entities[rows] < 0, -1 - np.arange(len(rows)), entities[rows])
        clusters = np.unique(own, return_inverse=True)[1]
    means = dict(zip(tried, map(mean_of, np.hstack(parts)), strict=True))
    ranked = sorted(means.items(), key=lambda item: -item[1].value)
    rises = {column: (each.value, normal(each.value, each.variance(clusters))) for column, each in ranked}
    return Importance(rises, len(rows), len(development.features) - len(tried))


def _rises(
    predictor: Predictor,
    design: Design,
    truth: Ints,
    columns: Sequence[str],
    repeats: int,
    random: np.random.Generator,
    progress: Progress,
) -> Floats:
    """Columns x rows."""

    def losses(rows: Design) -> Floats:
        probabilities = predictor.from_scores(predictor.design_scores(rows, progress, quick=True))
        return -np.log(probabilities[np.arange(len(rows)), np.resize(truth, len(rows))]).reshape(-1, len(truth)).mean(0)

    usual, rises = losses(design), []
    copies = design.take(np.tile(np.arange(len(design)), repeats))
    mixed = design.take(np.concatenate([random.permutation(len(design)) for _ in range(repeats)]))
    for place, column in enumerate(columns):
        progress.report(place / len(columns), column)
        rises.append(losses(copies.with_column_of(mixed, column)) - usual)
    return np.array(rises)


def importance_chart(found: Importance, label: str, color: str) -> Chart:
    shown = dict(islice(found.rises.items(), _MOST_SHOWN))
    rises, places = np.array([rise for rise, _ in shown.values()]), np.arange(len(shown), dtype=float)
    low, high = np.transpose([bounds for _, bounds in shown.values()])
    hover = tuple(f"{name}: {formats.with_interval(*figures)}" for name, figures in shown.items())
    marks = (
        Bars(
            places, rises, thickness=bar_thickness(len(shown)), horizontal=True, opacity=0.35, hover=hover, color=color
        ),
        Points(rises, places, "circle", 6, x_interval=(low, high), hover=hover, color=color),
    )
    subtitle = f"{label}, on {found.rows:,} rows that it had not seen. Features that say the same share their credit."
    if found.untried:
        subtitle += f" The {found.untried:,} features that separate least were not tried."
    x = Axis("Rise in log loss when the feature is shuffled")
    return Chart("What the model relies on", x, Axis(categories=tuple(shown)), marks, subtitle=subtitle)
