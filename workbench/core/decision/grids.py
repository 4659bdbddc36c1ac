"""A decision's figures as text, ready for a table in the window or on the card."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.core import formats
from workbench.core.decision.decide import AVERAGED, Decision, decide
from workbench.core.decision.policy import Scenario
from workbench.core.decision.uncertainty import Uncertainty, uncertainty
from workbench.core.decision.wording import cost_sentence, rule_sentence
from workbench.core.errors import InputError
from workbench.core.evaluation.counts import RATES
from workbench.core.evaluation.plots import Series

_FOR_TWO_CLASSES = ("recall", "precision", "specificity", "f1", "selection_rate", "accuracy")
_FIGURE = re.compile(r"([−+<>]?[\d.,]+%?|undefined)?( \(\S+ to \S+\))?")
_BY_CLASS = (*AVERAGED, "specificity")


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @property
    def numeric(self) -> tuple[bool, ...]:
        """Which columns hold only figures, each perhaps with its interval. The first holds names."""
        places = range(len(self.header))
        return tuple(place > 0 and all(_FIGURE.fullmatch(row[place]) for row in self.rows) for place in places)


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    help: str
    value: str
    interval: str

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


def rate_format(key: str) -> formats.Format:
    return formats.figure if key == "f1" else formats.percent


def mean_label(key: str) -> str:
    return "Mean F1" if key == "f1" else f"Mean {key}"


def headline(decision: Decision, sure: Uncertainty | None = None) -> list[Figure]:
    intervals, figures = sure.intervals if sure else {}, []
    for key in _FOR_TWO_CLASSES if decision.is_binary else ("accuracy", *AVERAGED):
        rate, value, write = RATES[key], decision.rates[key], rate_format(key)
        label, meaning = rate.label, rate.help
        if not decision.is_binary and key in AVERAGED:
            label, meaning = mean_label(key), f"{meaning} Each class is taken against the rest, and all count alike."
        if value is None:
            meaning += f" It is undefined here, because {rate.undefined}."
        figures.append(Figure(key, label, meaning, write(value), formats.interval(intervals.get(key), write)))
    if decision.cost is not None:
        meaning = f"The cost of all decisions on {formats.counted(round(decision.restated.sum()), 'case')}."
        bounds = formats.interval(intervals.get("cost"), formats.amount)
        figures.append(Figure("cost", "Total cost", meaning, formats.amount(decision.cost), bounds))
    return figures


def class_grid(decision: Decision, classes: Sequence[str], sure: Uncertainty | None = None) -> Grid:
    """Each class against the rest, then their plain mean."""
    rows = []
    for index, (name, counts) in enumerate(zip(classes, decision.class_counts, strict=True)):
        bounds = sure.class_intervals[index] if sure else {}
        rates = (formats.with_interval(counts.rate(key), bounds.get(key), rate_format(key)) for key in _BY_CLASS)
        rows.append((name, formats.amount(counts.positives), *rates))
    means = {figure.key: str(figure) for figure in headline(decision, sure)}
    rows.append(("Mean of the classes", "", *(means.get(key, "") for key in _BY_CLASS)))
    return Grid(("Class, against the rest", "Cases", *(RATES[key].label for key in _BY_CLASS)), tuple(rows))


def scenario_grid(
    scenarios: Sequence[Scenario], series: Mapping[str, Series], chosen: str, classes: Sequence[str]
) -> Grid:
    """A scenario that no longer fits the study keeps its row, which says why."""
    if len(classes) == 2:
        columns = {key: RATES[key].label for key in ("selection_rate", "recall", "precision")}
    else:
        columns = {"accuracy": RATES["accuracy"].label} | {key: mean_label(key) for key in AVERAGED[:2]}
    columns["cost"] = "Total cost"
    rows = []
    for scenario in scenarios:
        model, figures = series.get(scenario.model or chosen), {}
        try:
            if model is None:
                raise InputError("Its model is no longer on the leaderboard.")
            decision = decide(model.scored, scenario.policy)
            figures = {each.key: str(each) for each in headline(decision, uncertainty(model.scored, decision))}
            rule = _terms(decision, classes, model.scored.is_probability)
        except InputError as error:
            rule = str(error)
        label = model.label if model else scenario.model
        rows.append((scenario.name, label, *(figures.get(key, "") for key in columns), rule))
    return Grid(("Scenario", "Model", *columns.values(), "Rule"), tuple(rows))


def _terms(decision: Decision, classes: Sequence[str], is_probability: bool) -> str:
    policy, terms = decision.policy, [rule_sentence(decision.rule, classes, is_probability)]
    if decision.is_binary:
        terms.append(cost_sentence(policy))
        terms.append(f"Supposes {formats.percent(policy.prevalence)} are “{classes[1]}”." if policy.prevalence else "")
    terms.append(f"For {formats.counted(policy.volume, 'case')}." if policy.volume else "")
    return " ".join(filter(None, terms))
