"""Page one: what a manager needs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.card.caveats import Review
from workbench.core.card.checks import development_summary
from workbench.core.decision import Decision, headline, uncertainty, wording
from workbench.core.evaluation import METRICS, Interval
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.documents import (
    Bullets,
    Headlines,
    Paragraph,
    Section,
    Subheading,
    note,
    section,
    tabulation,
)
from workbench.core.project import Project

_VOLUME = 1000
_NESTED = "ROC AUC and log loss are nested estimates, from rows that had no part in tuning or choosing the model."


def summary_section(project: Project, review: Review) -> Section:
    study, (_, scored, decision) = project.trained_study, project.judged(on_test=True)
    classes, target = study.classes, study.development.target
    volume = decision.policy.volume or _VOLUME
    typical = replace(decision, rule=replace(decision.rule, policy=replace(decision.policy, volume=volume)))
    sure = uncertainty(scored, typical)
    summary = project.final.summary if project.final else development_summary(project)
    is_nested = not project.final and summary is not project.result.summary
    tiles = [(each.label, each.value, each.interval) for each in headline(typical, sure) if each.key != "cost"]
    for key in ("roc_auc", "log_loss"):
        if (value := summary.values[key]) is not None:
            tiles.append((METRICS[key].label, formats.figure(value), formats.interval(summary.intervals[key])))
    outcome = f"whether a case’s “{target.column}” is “{target.positive}”"
    outcome = outcome if target.positive else f"which of {len(classes)} classes of “{target.column}” a case is in"
    means = f"The existing score “{project.result.label}” judges"
    if project.result.predictor:
        features = formats.counted(len(project.result.predictor.columns), "feature")
        means = f"From {features}, the model ({project.result.label}) estimates"
    rows = "test cases that it was not trained on" if project.final else "held-out development cases"
    reading = "Recall is the share of real cases caught; precision is the share of flags that are right."
    more, supposed = len(review.caveats) - review.page_one, wording.supposition(scored, decision, classes)
    return section(
        "Summary",
        Paragraph(f"{means} {outcome}."),
        Paragraph(wording.rule_sentence(decision.rule, classes, scored.is_probability), "lead"),
        Subheading(f"What happens in {formats.counted(volume, 'case')}"),
        Paragraph(wording.outcome_sentence(decision, classes)),
        tabulation(_alternatives(typical, classes, sure.intervals.get("cost"))),
        note(wording.cost_sentence(decision.policy) if decision.is_binary else ""),
        Paragraph(supposed and f"{supposed} Only ROC AUC and log loss are as observed."),
        Subheading("How well it does"),
        Headlines(tuple(tiles)),
        note(
            f"Measured on {len(scored):,} {rows}, with 95% intervals.",
            _NESTED if is_nested else "",
            reading if decision.is_binary else "",
        ),
        Subheading("Before you rely on it"),
        Bullets(review.caveats[: review.page_one]),
        note(f"{more} more under “Caveats”." if more else ""),
    )


def _alternatives(decision: Decision, classes: Sequence[str], cost_bounds: Interval | None) -> TextTable:
    """The rule beside giving every case the same decision."""
    cells, sizes = decision.restated, decision.restated.sum(axis=1)
    header: tuple[str, ...]
    if decision.is_binary:
        (_, fp), (fn, tp) = wording.typical_counts(decision)
        header, blankets = ("Flagged", "Caught", "Missed", "False alarms"), [0, 1]
        options = {
            "This rule": (fp + tp, tp, fn, fp),
            "Flag none (do nothing)": (0, 0, tp + fn, 0),
            "Flag all (beyond the capacity)" if decision.usage else "Flag all": (
                sizes.sum(),
                tp + fn,
                0,
                sizes.sum() - tp - fn,
            ),
        }
        counts = [(name, *map(formats.amount, np.round(row, 1))) for name, row in options.items()]
    else:
        best = int(np.argmin(decision.blanket_costs or -sizes))
        header, blankets = ("Right", "Wrong"), [best]
        rights = {"This rule": cells.trace(), f"Call every case “{classes[best]}”": sizes[best]}
        counts = [
            (name, f"{round(right):,}", f"{round(sizes.sum()) - round(right):,}") for name, right in rights.items()
        ]
    if decision.cost is None:
        return TextTable(("", *header), tuple(counts))
    costs = [formats.with_interval(decision.cost, cost_bounds, formats.amount)]
    costs += [formats.amount(decision.blanket_costs[index]) for index in blankets]
    return TextTable(("", *header, "Cost"), tuple((*row, cost) for row, cost in zip(counts, costs, strict=True)))
