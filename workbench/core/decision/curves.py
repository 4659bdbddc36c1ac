"""What other thresholds, costs and capacities would do, for the models side by side.

Each chart's `*_marks` are the few that follow the decision, so that a drag need not rebuild the curves.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from workbench.core.base import Floats
from workbench.core.decision.capacity import lined_up
from workbench.core.decision.decision import Decision
from workbench.core.decision.intervals import Uncertainty
from workbench.core.decision.plots import dot, score_axis, score_range, threshold_marks
from workbench.core.decision.policy import Costs, shift_odds
from workbench.core.decision.search import Search, open_search, search
from workbench.core.evaluation import Series, drawable, share_axis
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Chart, Line, Mark, Points, Rule, Span, diagonal

_POINTS = 200
_RATIOS = np.geomspace(0.1, 200, 100)
_STRIP = (-0.2, -0.1)  # where the cheapest model's colour runs, under the curves


def cost_chart(series: Sequence[Series], decision: Decision, sure: Uncertainty | None = None) -> Chart:
    """Only models on the chosen one's scale can share its axis. With no costs, each error counts 1."""
    chosen, costs, volume = _chosen(series), decision.policy.costs or Costs(), decision.restated.sum()
    low, high = score_range(chosen.scored, decision.rule)
    lines = []
    for each in drawable(series):
        if each is chosen or (each.scored.is_probability and chosen.scored.is_probability):
            among = search(each.scored, decision.rule)
            ranking = replace(among.ranking, scores=decision.rule.restated(among.ranking.scores))
            steps = ranking.scores if len(ranking.scores) <= _POINTS else np.empty(0)
            thresholds = np.unique([*np.linspace(low, high, _POINTS), *steps, *np.nextafter(steps, np.inf)])
            lines.append(each.line(thresholds, volume * among.cost_per_case(ranking.cuts(thresholds), costs)))
    blanket = decision.restated.sum(axis=1) @ np.reshape(costs.cells, (2, 2))
    rules = [
        Rule(y=cost, text=f"flag {who}", color="muted") for who, cost in zip(("none", "all"), blanket, strict=True)
    ]
    what = "Total cost" if decision.policy.costs else "Errors"
    subtitle = f"For {formats.counted(round(volume), 'case')}"
    subtitle += f", held to {decision.policy.capacity}." if decision.policy.capacity else "."
    x, moving = score_axis(chosen.scored, decision, "Threshold"), cost_marks(decision, sure)
    return Chart(f"{what} by threshold", x, Axis(what), (*rules, *lines), moving, f"{subtitle} Lower is better.")


def cost_marks(decision: Decision, sure: Uncertainty | None = None) -> tuple[Mark, ...]:
    cost = decision.restated_counts.weigh((decision.policy.costs or Costs()).cells)
    marks = (*threshold_marks(decision), *dot(decision.threshold, cost))
    if not sure or not (cheapest := sure.cheapest):
        return marks
    lowest = Points(np.array([cheapest.threshold]), np.array([cheapest.cost]), "diamond", 11, True, color="ink")
    return (Span(x=(cheapest.low, cheapest.high), color="good"), lowest, *marks)


def gains_chart(series: Sequence[Series], decision: Decision) -> Chart:
    lines = [each.line(*_gains(each, decision)) for each in drawable(series)]
    subtitle = "The share of positive cases caught by flagging the highest scores first."
    x, y = share_axis("Cases flagged"), share_axis("Recall")
    return Chart("Gains", x, y, (diagonal("At random"), *lines), gains_marks(decision), subtitle)


def gains_marks(decision: Decision) -> tuple[Mark, ...]:
    return dot(decision.rates["selection_rate"], decision.rates["recall"])


def lift_chart(series: Sequence[Series], decision: Decision) -> Chart:
    marks: list[Mark] = [Rule(y=1, color="muted", label="At random")]
    for each in drawable(series):
        flagged, recall = _gains(each, decision)
        steady = flagged >= 0.005  # the first few cases give only noise
        marks.append(each.line(flagged[steady], recall[steady] / flagged[steady]))
    subtitle = "How many times more positive cases the flags hold than a random pick would."
    return Chart("Lift", share_axis("Cases flagged"), Axis("Lift"), tuple(marks), lift_marks(decision), subtitle)


def lift_marks(decision: Decision) -> tuple[Mark, ...]:
    flagged, recall = decision.rates["selection_rate"], decision.rates["recall"]
    return dot(flagged, recall / flagged) if flagged and recall is not None else ()


def net_benefit_chart(series: Sequence[Series], decision: Decision) -> Chart:
    prevalence = decision.rates["prevalence"] or 0
    thresholds = np.linspace(0, min(max(6 * prevalence, 0.05), 0.99), _POINTS)
    odds = thresholds / (1 - thresholds)
    marks: list[Mark] = [
        Rule(y=0, color="muted", label="Flag none"),
        Line(thresholds, prevalence - (1 - prevalence) * odds, dash="dotted", color="muted", label="Flag all"),
    ]
    for each in drawable(series):
        if each.scored.is_probability:
            among = open_search(each.scored, decision.policy)
            fp, tp = among.shares(among.ranking.cuts(np.array([among.on_model_scale(t) for t in thresholds])))
            marks.append(each.line(thresholds, tp - fp * odds))
    x = Axis("Risk at which acting is worthwhile", "percent", (0, thresholds[-1]))
    y = Axis("Net benefit per case", limits=(-0.12 * prevalence, 1.05 * prevalence))
    subtitle = "Caught cases less false alarms, weighed as each risk implies. A useful model is above both grey lines."
    subtitle += _unlimited(decision)
    return Chart("Net benefit", x, y, tuple(marks), net_benefit_marks(decision), subtitle)


def net_benefit_marks(decision: Decision) -> tuple[Mark, ...]:
    if (threshold := decision.rule.model_threshold) is None or not 0 <= threshold < 1 or decision.usage:
        return ()
    risk, counts = shift_odds(threshold, decision.weights[1] / decision.weights[0]), decision.restated_counts
    return dot(risk, (counts.tp - counts.fp * risk / (1 - risk)) / counts.total)


def cost_ratio_chart(series: Sequence[Series], decision: Decision) -> Chart:
    shown = drawable(series)
    savings = np.array([_savings(each, open_search(each.scored, decision.policy)) for each in shown])
    marks: list[Mark] = [
        Rule(y=0, color="muted"),
        *(each.line(_RATIOS, saved) for each, saved in zip(shown, savings, strict=True)),
    ]
    winners = np.where(savings.max(axis=0) > 0.001, savings.argmax(axis=0), -1) if shown else np.empty(0, int)
    half_step = (_RATIOS[1] / _RATIOS[0]) ** 0.5
    for winner, run in groupby(range(len(winners)), lambda index: winners[index]):
        if winner >= 0:
            ratios, model = _RATIOS[list(run)], shown[winner]
            hover = f"{model.label} is cheapest from {formats.interval((ratios[0], ratios[-1]), formats.amount)}"
            start, end = ratios[0] / half_step, np.array([ratios[-1] * half_step])
            at, thickness = np.array([np.mean(_STRIP)]), _STRIP[1] - _STRIP[0]
            marks.append(
                Bars(
                    at,
                    end,
                    start,
                    thickness,
                    True,
                    texts=(model.label,),
                    hover=(hover,),
                    stacked=True,
                    color=model.color,
                )
            )
    x = Axis("False alarms that one miss is worth", "log", (_RATIOS[0], _RATIOS[-1]))
    y = Axis("Cost saved", "percent", (_STRIP[0], min(savings.max(initial=0.1) * 1.1, 1.02)))
    subtitle = "The saving on the cheaper of flagging none and flagging all. The strip names the cheapest model."
    subtitle += _unlimited(decision)
    return Chart("Cheapest model by cost ratio", x, y, tuple(marks), cost_ratio_marks(decision), subtitle)


def cost_ratio_marks(decision: Decision) -> tuple[Mark, ...]:
    costs = decision.policy.costs
    if not costs or costs.gain <= 0 or not costs.loss:
        return ()
    return (Rule(x=costs.gain / costs.loss, text=f"yours: {formats.amount(costs.gain / costs.loss)}"),)


def capacity_chart(series: Sequence[Series], decision: Decision) -> Chart:
    capacity, lines, most = decision.policy.capacity, [], 1.0
    assert capacity
    for each in drawable(series):
        ranking = lined_up(each.scored, decision.rule)[0].by_capacity
        if len(ranking.scores):
            cuts = ranking.outline[1:]
            slots = np.append(0, -ranking.scores[cuts - 1] / capacity.scale(len(each.scored)))
            recall = np.append(0, ranking.tp[cuts] / each.scored.ranking.positives)
            lines.append(each.line(slots, recall))
            most = max(most, slots[np.searchsorted(recall, 0.995 * recall[-1])])
    x = Axis(f"Capacity: cases {capacity.period}", limits=(0, max(most, capacity.slots * 1.05)))
    subtitle = "The share of positive cases caught when every slot is used."
    return Chart("Recall by capacity", x, share_axis("Recall"), tuple(lines), capacity_marks(decision), subtitle)


def capacity_marks(decision: Decision) -> tuple[Mark, ...]:
    if (capacity := decision.policy.capacity) is None:
        return ()
    return (Rule(x=capacity.slots, text=str(capacity), draggable=True), *dot(capacity.slots, decision.rates["recall"]))


def _chosen(series: Sequence[Series]) -> Series:
    return max(series, key=lambda each: each.chosen)


def _unlimited(decision: Decision) -> str:
    return " The capacity is left out." if decision.usage else ""


def _gains(series: Series, decision: Decision) -> tuple[Floats, Floats]:
    among = open_search(series.scored, decision.policy)
    fp, tp = among.shares(among.ranking.outline)
    return fp + tp, tp / among.prevalence


def _savings(series: Series, among: Search) -> Floats:
    """At each ratio a probability is cut where the costs imply, and a score where it cost least."""
    savings = []
    for ratio in _RATIOS.tolist():
        costs = Costs(fn=ratio)
        implied = among.on_model_scale(costs.threshold)
        cut = among.ranking.cut(implied) if series.scored.is_probability else among.cheapest(costs)
        blanket = min(ratio * among.prevalence, 1 - among.prevalence)
        savings.append(1 - among.cost_per_case(np.array([cut]), costs)[0] / blanket)
    return np.array(savings)
