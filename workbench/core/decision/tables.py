"""A decision's figures as text, ready for a table in the window or on the card."""

from collections.abc import Mapping, Sequence

from workbench.core.decision.decision import AVERAGED, Decision
from workbench.core.decision.figures import headline, mean_label, rate_format
from workbench.core.decision.intervals import Uncertainty
from workbench.core.decision.policy import Pinned, Scenario
from workbench.core.decision.scenarios import is_from_earlier_run, with_figures
from workbench.core.evaluation import RATES, Series
from workbench.core.presentation import TextTable, formats

_BY_CLASS = (*AVERAGED, "specificity")


def class_grid(decision: Decision, classes: Sequence[str], sure: Uncertainty | None = None) -> TextTable:
    """Each class against the rest, then their plain mean."""
    rows = []
    for index, (name, counts) in enumerate(zip(classes, decision.class_counts, strict=True)):
        bounds = sure.class_intervals[index] if sure else {}
        rates = (formats.with_interval(counts.rate(key), bounds.get(key), rate_format(key)) for key in _BY_CLASS)
        rows.append((name, formats.amount(counts.positives), *rates))
    means = {figure.key: str(figure) for figure in headline(decision, sure)}
    rows.append(("Mean of the classes", "", *(means.get(key, "") for key in _BY_CLASS)))
    return TextTable(("Class, against the rest", "Cases", *(RATES[key].label for key in _BY_CLASS)), tuple(rows))


def scenario_grid(
    scenarios: Sequence[Scenario], series: Mapping[str, Series], chosen: str, classes: Sequence[str]
) -> TextTable:
    """Each with the figures that it was pinned with. One that has none, and does not fit the study, says why."""
    if len(classes) == 2:
        columns = {key: RATES[key].label for key in ("selection_rate", "recall", "precision")}
    else:
        columns = {"accuracy": RATES["accuracy"].label} | {key: mean_label(key) for key in AVERAGED[:2]}
    columns["cost"] = "Total cost"
    rows = []
    for scenario in with_figures(scenarios, series, chosen, classes):
        pinned = scenario.pinned or Pinned(scenario.model, {}, "Its model or its dates are no longer in the study.", "")
        label, terms = pinned.label, pinned.terms
        if is_from_earlier_run(scenario, series):
            label, terms = f"Earlier run: {label}", f"As pinned, before the models were trained again. {terms}"
        rows.append((scenario.name, label, *(pinned.figures.get(key, "") for key in columns), terms))
    return TextTable(("Scenario", "Model", *columns.values(), "Rule"), tuple(rows))
