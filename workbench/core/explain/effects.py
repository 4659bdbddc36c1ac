"""Effect curves (partial dependence): the mean probability when every case is given the same value of one feature."""

from dataclasses import replace

import numpy as np

from workbench.core.base import Floats, Progress
from workbench.core.decision import Rule
from workbench.core.explain.axes import FeatureAxis
from workbench.core.explain.cases import varied
from workbench.core.explain.words import words_chart
from workbench.core.presentation.charts import Axis, Chart, Line, Points, class_color
from workbench.core.study import Study
from workbench.core.table import ColumnType

_CASES, _STEPS = 150, 30


def effect_chart(study: Study, chosen: str, feature: str, progress: Progress, rule: Rule | None = None) -> Chart:
    """With two classes, a curve for every model; with more, one for each class under the chosen model.

    The probabilities are at the prevalence that the rule supposes.
    """
    development, classes = study.development, study.classes
    column = development.table[feature]
    if column.type is ColumnType.TEXT:
        return words_chart(development, feature, progress, study[chosen].predictor)
    along = FeatureAxis.of(column)
    places = along.positions(_STEPS if along.levels is None else len(along.levels))
    if along.levels is None and not column.missing.all():
        places = np.unique(np.clip(places, np.nanmin(column.values), np.nanmax(column.values)))
    cases = development.feature_table.take(development.sample(_CASES))
    grid = varied(cases, {feature: along.values_at(places)})

    def means(name: str) -> Floats:
        probabilities = study[name].probabilities(grid, progress)
        restated = rule.restate(probabilities) if rule else probabilities
        return restated.reshape(len(places), len(cases), -1).mean(axis=1)

    if len(classes) == 2:
        models = sorted(study.models, key=lambda each: each.name == chosen)
        curves = [(each.label, study.color(each.name), means(each.name)[:, 1], each.name == chosen) for each in models]
        measure = f"Mean probability of “{classes[1]}”"
    else:
        curves = [(classes[k], class_color(k), curve, False) for k, curve in enumerate(means(chosen).T)]
        measure = "Mean probability"
    y = Axis(measure, "percent", (0, min(1.0, 1.1 * max(curve.max() for _, _, curve, _ in curves))))
    subtitle = f"{len(cases):,} real cases are each given this value and keep their others."
    if along.levels is None:
        lines = (Line(places, ys, width=2.5 if bold else 1.4, color=c, label=name) for name, c, ys, bold in curves)
        return Chart(f"The effect of {feature}", along.axis, y, tuple(lines), subtitle=subtitle)
    dots = (Points(ys, places, size=10 if bold else 7, color=c, label=name) for name, c, ys, bold in curves)
    return Chart(f"The effect of {feature}", y, replace(along.axis, title=""), tuple(dots), subtitle=subtitle)
