"""A model's plane as a picture: shading, cases, errors and the line where the decision changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.decision import Policy, Rule, cost_table, decisions
from workbench.core.explain.canonical import class_points
from workbench.core.explain.surfaces import Plane
from workbench.core.presentation.charts import Axis, Bars, Chart, Contour, Line, Mark, Points, Shading, class_color
from workbench.core.study import Result

_MOST_OUTLINED = 8  # with more classes, the shading shows the regions well enough


def boundary_chart(plane: Plane, result: Result, classes: Sequence[str], policy: Policy, threshold: float) -> Chart:
    """Without any case, and so fit to be shared."""
    surface, colors = plane.surfaces[result.name], tuple(map(class_color, range(len(classes))))
    smooth = not (plane.x.categories or plane.y.categories)
    marks: list[Mark] = [
        Shading(plane.across, plane.up, surface.probabilities, colors, tuple(classes), smooth, threshold)
    ]
    if surface.margins is not None:
        marks += [
            Contour(plane.across, plane.up, surface.margins, side, "dashed", 1, color="muted", label="Margin")
            for side in (-1, 1)
        ]
    if len(classes) > 2 and (policy.class_costs or len(classes) <= _MOST_OUTLINED):
        costs = surface.probabilities @ cost_table(policy, len(classes))
        for k in np.unique(costs.argmin(axis=2)):
            lead = np.delete(costs, k, axis=2).min(axis=2) - costs[..., k]
            marks.append(Contour(plane.across, plane.up, lead, 0, width=1.25))
    return Chart(result.label, plane.x, plane.y, tuple(marks), threshold_contour(plane, result.name, threshold))


def threshold_contour(plane: Plane, name: str, threshold: float) -> tuple[Mark, ...]:
    probabilities = plane.surfaces[name].probabilities
    return (Contour(plane.across, plane.up, probabilities[..., 1], threshold),) if probabilities.shape[2] == 2 else ()


def case_marks(
    plane: Plane, result: Result, classes: Sequence[str], policy: Policy, threshold: float
) -> tuple[Mark, ...]:
    """An error is the evaluated model's, on all the case's features and when it had not seen the case."""
    scored, (x, y) = result.scored.take(plane.cases), plane.places.T
    wrong = decisions(scored, Rule(Policy(class_costs=policy.class_costs), threshold)) != scored.truth
    marks: list[Mark] = [*class_points(x, y, scored.truth, classes, 4.5)]
    if (support := plane.surfaces[result.name].support) is not None:
        marks.append(Points(x[support], y[support], "square", 7, True, 0.45, color="muted", label="Support vector"))
    return (*marks, Points(x[wrong], y[wrong], "circle", 7, True, 0.5, color="ink", label="Error"))


def legend_chart(marks: Iterable[Mark]) -> Chart:
    """The keys of these marks and nothing else, for charts that share one legend."""
    nothing = np.empty(0)
    keys = [
        replace(mark, x=nothing, y=nothing)
        if isinstance(mark, Points)
        else Line(nothing, nothing, dash="dashed", color=mark.color, label=mark.label)
        for mark in marks
    ]
    hidden = Axis(limits=(0, 1), visible=False)
    return Chart("", hidden, hidden, tuple(sorted(keys, key=lambda mark: not mark.color.startswith("class"))))


def class_keys(classes: Sequence[str]) -> tuple[Mark, ...]:
    """A legend for the shading, where no cases are drawn."""
    return tuple(
        Bars(np.empty(0), np.empty(0), opacity=0.4, color=class_color(k), label=n) for k, n in enumerate(classes)
    )
