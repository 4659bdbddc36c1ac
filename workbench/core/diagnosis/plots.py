"""The learning curve and the elimination of columns as charts."""

import numpy as np

from workbench.core.diagnosis.columns import FewerColumns
from workbench.core.diagnosis.learning import LearningCurve
from workbench.core.evaluation import Metric
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Band, Chart, Line, Mark, Points, Rule

_MOST_ON_LINEAR = 30


def learning_chart(curve: LearningCurve, color: str) -> Chart:
    rows, values = np.array([(each.rows, each.value) for each in curve.points]).T
    low, high = np.array([each.interval or (np.nan, np.nan) for each in curve.points]).T
    hover = tuple(f"{each.rows:,} rows: {formats.with_interval(each.value, each.interval)}" for each in curve.points)
    marks = (
        Band(rows, low, high, color=color),
        Line(rows, values, dash="solid", color=color),
        Points(rows, values, "circle", 7, hover=hover, color=color),
    )
    x, subtitle = (
        Axis("Rows learned from", limits=(0, 1.04 * rows[-1])),
        f"{_direction(curve.metric)} The band is the 95% interval.",
    )
    return Chart("Learning curve", x, Axis(curve.metric.label), marks, subtitle=subtitle, legend=False)


def columns_chart(found: FewerColumns, color: str) -> Chart:
    tried = found.tried
    sizes, values = np.array([(len(each.columns), each.value) for each in tried]).T
    hover = tuple(f"{formats.counted(len(each.columns), 'column')}: {formats.figure(each.value)}" for each in tried)
    marks: tuple[Mark, ...] = (
        Rule(x=len(found.columns), text=f"keep {len(found.columns):,}", color="muted"),
        Line(sizes, values, dash="solid", color=color),
        Points(sizes, values, "circle", 7, hover=hover, color=color),
    )
    x = Axis("Columns", "log") if sizes[-1] > _MOST_ON_LINEAR else Axis("Columns", limits=(0, sizes[-1] + 1))
    subtitle = f"{_direction(found.metric)} On the rows that chose the columns."
    return Chart("Fewer columns", x, Axis(found.metric.label), marks, subtitle=subtitle, legend=False)


def _direction(metric: Metric) -> str:
    return "Higher is better." if metric.higher_is_better else "Lower is better."
