"""A decision's main figures, each with its label and interval."""

from dataclasses import dataclass

from workbench.core.decision.decision import AVERAGED, Decision
from workbench.core.decision.intervals import Uncertainty
from workbench.core.evaluation import RATES
from workbench.core.presentation import formats

_FOR_TWO_CLASSES = ("recall", "precision", "specificity", "f1", "selection_rate", "accuracy")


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
