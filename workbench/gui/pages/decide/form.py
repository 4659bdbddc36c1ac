"""The controls of a two-class policy."""

from collections.abc import Callable
from dataclasses import asdict, astuple, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal

from workbench.core.base import InputError
from workbench.core.decision import (
    LARGEST,
    Capacity,
    Costs,
    Goal,
    Policy,
    goal_sentence,
    with_capacity,
    with_costs,
    with_goal,
    with_prevalence,
    with_threshold,
    without_aim,
)
from workbench.core.evaluation import Per, Scored
from workbench.core.presentation import formats
from workbench.gui.widgets import Banner, Card, Choice, Disclosure, Form, Label, NumberField, add, explain

_NO_AIM = "none"
_GOALS = {
    _NO_AIM: "No aim yet",
    Goal.THRESHOLD: "A threshold that I set",
    Goal.COST: "The lowest cost",
    Goal.CAPACITY: "Using the whole capacity",
    Goal.RECALL: "A least recall",
    Goal.PRECISION: "A least precision",
    Goal.SPECIFICITY: "A least specificity",
    Goal.F1: "The best F1",
    Goal.YOUDEN: "The best Youden index",
}
_COSTS = {
    "fp": ("A false alarm", "What it costs to flag a case that turns out negative. Clear it to drop all costs."),
    "fn": ("A miss", "What it costs to leave a positive case unflagged. Clear it to drop all costs."),
    "tp": (
        "A caught case",
        "What a positive case still costs once it is flagged. Type a benefit as a negative number.",
    ),
    "tn": ("Rightly left alone", "What a negative case costs when it is not flagged. A benefit is a negative number."),
    "intervention": ("Acting on a flag", "Paid for every flagged case, such as the cost of a call."),
    "success": (
        "Acting works",
        "The share of interventions that work. Where one fails, the case costs as a miss does.",
    ),
}
_MAIN_COSTS = ("fp", "fn")
_PERIODS = [("week", "week"), ("day", "day"), ("month", "month")]
_PER_CASES = ("cases", "number of cases")


def volume_field() -> NumberField:
    help = "Restate counts and costs for this many cases, such as 1,000 or a year’s worth."
    return NumberField("Volume", 1, LARGEST, whole=True, step=1000, empty="these rows", help=help)


class PolicyForm(Card):
    edited = Signal(str, object)  # what was done, and the new policy

    def __init__(self) -> None:
        super().__init__()
        self._policy = Policy()
        self._threshold: float | None = None
        self._shown: tuple = ()
        self.problem = Banner(narrow=True)
        self.goal = Choice("Aim", _GOALS.items())
        self.goal.edited.connect(self._set_goal)
        self._aim, self._limit, prices, more, suppose = (Form() for _ in range(5))
        self._undated = Label("To plan by week, give a date column the time role on the Data page.", "small")

        cut = "A case at or above it is flagged. Type it, use the arrow keys, or drag the line on a chart."
        self.threshold = NumberField("Threshold", 0, 1, step=0.01, help=cut)
        self.score_threshold = NumberField("Threshold", -LARGEST, LARGEST, help=cut)
        for field in (self.threshold, self.score_threshold):
            self._place(self._aim, field, "Set the threshold", with_threshold)
        self.floor = NumberField("At least", 0, 1, percent=True, help="The lowest rate that you will accept.")
        self._place(self._aim, self.floor, "Set the floor", lambda policy, floor: replace(policy, floor=floor))
        sure = "How sure the floor is to hold on new cases. Clear it to meet the floor only on these rows."
        self.confidence = NumberField("Confidence", 0.5, 0.999, percent=True, step=0.05, empty="these rows", help=sure)
        self._place(self._aim, self.confidence, "Set the confidence", lambda policy, c: replace(policy, confidence=c))

        most = "How many cases you can act on. The highest scores get the slots, and ties are decided by lot."
        self.slots = NumberField("Flag at most", 1, LARGEST, whole=True, step=10, empty="no limit", help=most)
        self.per = Choice("In each", help="The period of the time column, or a number of cases.")
        self.cases = NumberField("Cases", 1, LARGEST, whole=True, step=100, help="The capacity holds in so many cases.")
        self.cases.set_value(Capacity(1).cases)
        for control in (self.slots, self.per, self.cases):
            self._place(self._limit, control, "Set the capacity", self._with_capacity)

        self.costs = {name: _cost_field(name) for name in _COSTS}
        for name, field in self.costs.items():
            self._place(prices if name in _MAIN_COSTS else more, field, "Set the costs", partial(_with_cost, name))
        self._more = Disclosure("Benefits and interventions", more)

        self.prevalence = NumberField("The real rate is", 1e-6, 1 - 1e-6, percent=True, empty="as observed")
        self.volume = volume_field()
        self._place(suppose, self.prevalence, "Suppose a rate", with_prevalence)
        self._place(suppose, self.volume, "Set the volume", lambda policy, volume: replace(policy, volume=volume))

        add(self.body, Label("Aim for", "strong"), self.goal, self._aim)
        add(self.body, Label("Capacity", "strong"), self._limit, self._undated)
        add(self.body, Label("Costs", "strong"), prices, self._more, self.problem)
        add(self.body, Label("What if", "strong"), suppose, None)

    def show_policy(self, policy: Policy, scored: Scored) -> None:
        self._policy, capacity = policy, policy.capacity
        self.goal.set_value(policy.goal if policy.has_aim else _NO_AIM)
        self.confidence.set_value(policy.confidence)
        self.floor.set_value(policy.floor)
        self.per.set_options([_PER_CASES] if scored.time is None else [*_PERIODS, _PER_CASES])
        self.slots.set_value(capacity.slots if capacity else None)
        if capacity:
            self.per.set_value(capacity.per)
            self.cases.set_value(capacity.cases)
        for name, cost in asdict(policy.costs or Costs()).items():
            self.costs[name].set_value(cost if policy.costs or name not in _MAIN_COSTS else None)
        self.prevalence.set_value(policy.prevalence)
        self.volume.set_value(policy.volume)
        self.problem.hide()
        self._arrange(scored)

    def show_threshold(self, threshold: float | None) -> None:
        self._threshold = threshold
        for field in (self.threshold, self.score_threshold):
            field.set_value(threshold)

    def _arrange(self, scored: Scored) -> None:
        policy = self._policy
        has_more = policy.costs is not None and astuple(policy.costs)[2:] != astuple(Costs())[2:]
        shown = scored, goal_sentence(policy), bool(policy.capacity), self.per.value, has_more
        if shown == self._shown:
            return
        self._shown = shown
        explain(self.goal, goal_sentence(policy))
        self._aim.set_shown(self.threshold, scored.is_probability)
        self._aim.set_shown(self.score_threshold, not scored.is_probability)
        self._aim.set_shown(self.floor, policy.goal.has_floor)
        self._aim.set_shown(self.confidence, policy.goal.has_floor)
        self._limit.set_shown(self.cases, self.per.value == "cases")
        self._undated.setVisible(scored.time is None and bool(policy.capacity))
        self.prevalence.setEnabled(not policy.capacity)
        observed = formats.percent(scored.ranking.positives / len(scored))
        supposing = (
            f"Restate probabilities and figures for another share of positives than the {observed} in these rows."
        )
        explain(self.prevalence, "A capacity is filled from the cases at hand." if policy.capacity else supposing)
        if has_more:
            self._more.set_open(True)

    def _place(
        self, form: Form, field: NumberField | Choice, label: str, change: Callable[[Policy, Any], Policy]
    ) -> None:
        form.add(field.accessibleName(), field)
        field.edited.connect(partial(self._edit, label, change))

    def _edit(self, label: str, change: Callable[[Policy, Any], Policy], value: object) -> None:
        try:
            self.edited.emit(label, change(self._policy, value))
        except InputError as error:
            self.problem.say(f"{error} The last change is not applied.", "warning")

    def _set_goal(self, goal: Goal | str) -> None:
        if goal == _NO_AIM:
            policy = without_aim(self._policy)
            self.goal.set_value(policy.goal if policy.has_aim else _NO_AIM)
        else:
            policy = with_goal(self._policy, Goal(goal), self._threshold, self.per.value or "cases")
        self.edited.emit("Set the aim", policy)

    def _with_capacity(self, policy: Policy, _: object) -> Policy:
        self._limit.set_shown(self.cases, self.per.value == "cases")
        if self.slots.value is None:
            return with_capacity(policy, None)
        per: Per = self.per.value or "cases"
        cases = int(self.cases.value or 1) if per == "cases" else Capacity(1).cases
        return with_capacity(policy, Capacity(int(self.slots.value), per, cases))


def _cost_field(name: str) -> NumberField:
    label, help = _COSTS[name]
    if name == "success":
        return NumberField(label, 0, 1, percent=True, step=0.05, help=help)
    if name in _MAIN_COSTS:
        return NumberField(label, 0, LARGEST, empty="not set", help=help)
    return NumberField(label, -LARGEST, LARGEST, help=help)


def _with_cost(name: str, policy: Policy, cost: float | None) -> Policy:
    return with_costs(policy, None if cost is None else replace(policy.costs or Costs(), **{name: float(cost)}))
