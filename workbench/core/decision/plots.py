"""Pictures of one model's decision, and the marks that put it on other charts."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbench.core.decision import policy
from workbench.core.decision.actions import actions_of
from workbench.core.decision.decision import Decision
from workbench.core.evaluation import Scored, date_text
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Cells, Chart, Line, Mark, Points, Rule, Span, class_color

OUTCOMES = (("Rightly left alone", "False alarms"), ("Missed", "Caught"))  # [true class][flagged]
_BINS = 50
_HEADROOM = 1.3  # above the tallest bar, for the threshold's label
_MOST_CLASSES_WITH_SHARES = 6


def confusion_chart(decision: Decision, classes: Sequence[str]) -> Chart:
    counts = decision.restated
    shares = counts / np.where(sizes := counts.sum(axis=1, keepdims=True), sizes, 1)

    def text(truth: int, decided: int) -> str:
        count = formats.amount(counts[truth, decided])
        if len(classes) > _MOST_CLASSES_WITH_SHARES:
            return count if counts[truth, decided] else ""
        name = OUTCOMES[truth][decided] + "\n" if decision.is_binary else ""
        return f"{name}{count}\n{formats.percent(shares[truth, decided])}"

    texts = tuple(tuple(text(truth, decided) for decided in range(len(classes))) for truth in range(len(classes)))
    # Errors are usually few; the root keeps them in sight beside the diagonal.
    strength = 0.6 * np.where(np.eye(len(classes), dtype=bool), shares, -np.sqrt(shares))
    x = Axis("Decision", categories=tuple(action.label for action in actions_of(classes)))
    y = Axis("True class", categories=tuple(classes))
    subtitle = "Right decisions lie on the diagonal. Shading follows the share of each true class."
    return Chart("Confusion matrix", x, y, (Cells(strength, texts),), subtitle=subtitle)


def score_range(scored: Scored, rule: policy.Rule) -> tuple[float, float]:
    """The stretch of the rule's scale that holds every score, and the threshold."""
    lowest, highest = rule.restated(scored.ranking.scores[[-1, 0]]).tolist()
    threshold = rule.threshold
    if scored.is_probability:
        needed = max(highest, threshold or 0)
        return 0.0, next((top for top in (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8) if needed <= top), 1.0)
    margin = (highest - lowest) / (_BINS - 1) / 2 or 0.5
    inside = lowest if threshold is None else threshold
    return min(lowest - margin, inside), max(highest + margin, inside)


def score_axis(scored: Scored, decision: Decision, title: str) -> Axis:
    return Axis(title, limits=score_range(scored, decision.rule))


def score_chart(scored: Scored, decision: Decision, classes: Sequence[str]) -> Chart:
    """Positives stand above the axis and negatives hang below it, so the threshold cuts out the four outcomes."""
    x = score_axis(scored, decision, f"Probability of “{classes[1]}”" if scored.is_probability else "Score")
    edges = np.linspace(*score_range(scored, decision.rule), _BINS + 1)
    cuts = np.append(scored.ranking.cuts(policy.shift_odds(edges[:-1], 1 / decision.rule.odds_factor)), 0)
    bars = []
    for index, flagged in ((1, scored.ranking.tp), (0, scored.ranking.fp)):
        counts = -np.diff(flagged[cuts])
        hover = tuple(
            f"{classes[index]}: {formats.counted(count, 'case')} from {formats.interval(bounds, formats.threshold)}"
            for count, bounds in zip(counts.tolist(), pairwise(edges), strict=True)
        )
        bars.append(
            Bars(
                (edges[:-1] + edges[1:]) / 2,
                counts / max(counts.max(), 1) * (1 if index else -1),
                thickness=0.88 * (edges[1] - edges[0]),
                opacity=0.85,
                hover=hover,
                color=class_color(index),
                label=classes[index],
            )
        )
    y = Axis("Height within the class", limits=(-1.04, _HEADROOM), visible=False)
    subtitle = "Cases in the shade are " + ("typically flagged." if decision.usage else "flagged.")
    subtitle += " Each class is drawn to its own height."
    return Chart("Scores by class", x, y, tuple(bars), score_marks(scored, decision), subtitle)


def score_marks(scored: Scored, decision: Decision) -> tuple[Mark, ...]:
    high, marks = score_range(scored, decision.rule)[1], list[Mark]()
    edge = decision.cutoff if decision.usage else decision.threshold
    if edge != decision.threshold:
        marks.append(Rule(x=edge, text=f"typical cut-off {formats.threshold(edge)}", color="muted"))
    if edge is not None and edge < high:
        marks.insert(0, Span(x=(edge, high), color="muted"))
    return (*marks, *threshold_marks(decision))


def threshold_marks(decision: Decision) -> tuple[Mark, ...]:
    """The line to drag. Where only the capacity limits, it stands at the typical cut-off."""
    if (threshold := decision.threshold) is None:
        return ()
    name = "typical cut-off " if decision.rule.threshold is None else ""
    return (Rule(x=threshold, text=name + formats.threshold(threshold), draggable=True),)


def dot(x: float | None, y: float | None) -> tuple[Mark, ...]:
    """The decision's place on a curve, where it has one."""
    if x is None or y is None:
        return ()
    return (Points(np.array([x]), np.array([y]), shape="circle", size=11, color="ink"),)


def roc_marks(decision: Decision) -> tuple[Mark, ...]:
    return dot(decision.counts.rate("false_positive_rate"), decision.counts.rate("recall"))


def pr_marks(decision: Decision) -> tuple[Mark, ...]:
    return dot(decision.counts.rate("recall"), decision.counts.rate("precision"))


def cutoff_chart(decision: Decision) -> Chart:
    usage, capacity = decision.usage, decision.policy.capacity
    assert usage and capacity
    hover = tuple(
        f"From {date_text(day)}: cut-off {formats.threshold(None if math.isnan(cutoff) else cutoff)}\n"
        f"{flagged:,} flagged of {formats.counted(slots, 'slot')}; {caught:,} caught"
        for day, cutoff, flagged, slots, caught in zip(
            usage.first_days, usage.cutoffs, usage.flagged, usage.slots, usage.caught, strict=True
        )
    )
    days = usage.first_days
    marks: list[Mark] = [Line(days, usage.cutoffs, width=1.25), Points(days, usage.cutoffs, size=5, hover=hover)]
    if decision.threshold is not None:
        name = "typical" if decision.rule.threshold is None else "threshold"
        marks.append(Rule(y=decision.threshold, text=f"{name} {formats.threshold(decision.threshold)}", color="muted"))
    subtitle = f"The lowest score that still got a slot. It rises in a busy or a risky {capacity.per}."
    return Chart(f"Cut-off by {capacity.per}", Axis(scale="date"), Axis("Cut-off"), tuple(marks), subtitle=subtitle)
