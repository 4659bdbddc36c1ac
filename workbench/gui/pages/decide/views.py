"""The what-if charts: how each is built, what it depends on, and which of its marks follow a drag."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from workbench.core.decision import Decision, Policy, curves, plots
from workbench.core.evaluation import Series, pr_chart, roc_chart
from workbench.core.presentation.charts import Chart, Mark


@dataclass(frozen=True)
class View:
    name: str
    help: str
    build: Callable[[Sequence[Series], Decision], Chart]
    marks: Callable[[Decision], tuple[Mark, ...]]
    depends: Callable[[Policy], object] = lambda policy: policy.prevalence
    lacks: Callable[[Policy], str] = lambda _: ""  # what must be set before there is a chart


def _needs_capacity(policy: Policy) -> str:
    return "" if policy.capacity else "Type how many cases you can act on, under Capacity."


def _needs_periods(policy: Policy) -> str:
    is_periodic = policy.capacity and policy.capacity.per != "cases"
    return "" if is_periodic else "Set a capacity by day, week or month to see how its cut-off varies."


VIEWS = {
    "cost": View(
        "Cost",
        "Total cost against the threshold, for every model.",
        curves.cost_chart,
        curves.cost_marks,
        lambda policy: (policy.costs, policy.capacity, policy.prevalence, policy.volume),
    ),
    "capacity": View(
        "Capacity",
        "How many positive cases each capacity would catch.",
        curves.capacity_chart,
        curves.capacity_marks,
        lambda policy: policy.capacity,
        _needs_capacity,
    ),
    "cutoffs": View(
        "Cut-offs",
        "The lowest score that got a slot, period by period.",
        lambda _, decision: plots.cutoff_chart(decision),
        lambda _: (),
        lambda policy: policy,
        _needs_periods,
    ),
    "gains": View("Gains", "Recall against the share of cases flagged.", curves.gains_chart, curves.gains_marks),
    "lift": View("Lift", "How much better than flagging at random.", curves.lift_chart, curves.lift_marks),
    "roc": View(
        "ROC",
        "Recall against false alarms.",
        lambda series, decision: roc_chart(series, decision.rule.restated),
        plots.roc_marks,
    ),
    "pr": View(
        "PR",
        "Precision against recall, as observed.",
        lambda series, decision: pr_chart(series, decision.rule.restated),
        plots.pr_marks,
    ),
    "benefit": View(
        "Net benefit",
        "Whether using a model beats flagging all or none, at each level of risk.",
        curves.net_benefit_chart,
        curves.net_benefit_marks,
        lambda policy: (policy.prevalence, bool(policy.capacity)),
    ),
    "ratios": View(
        "Cost ratios",
        "Which model is cheapest, whatever a miss costs against a false alarm.",
        curves.cost_ratio_chart,
        curves.cost_ratio_marks,
        lambda policy: (policy.prevalence, bool(policy.capacity)),
    ),
}
