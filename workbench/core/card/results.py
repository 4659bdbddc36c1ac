"""What the model and its rule did: on the test rows, or in a draft on the development rows."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.card.checks import development_summary
from workbench.core.decision import (
    class_grid,
    confusion_chart,
    curves,
    headline,
    pr_marks,
    roc_marks,
    uncertainty,
    wording,
)
from workbench.core.evaluation import FIGURES, Series, calibration_chart, class_series, pr_chart, roc_chart
from workbench.core.models import label_of
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.documents import (
    Block,
    Bullets,
    Facts,
    Headlines,
    Paragraph,
    Subheading,
    listed_height,
    note,
    plots,
    tabulation,
)
from workbench.core.project import Look, Project, proxies_of
from workbench.core.study import cohort_grid
from workbench.core.subgroups import LEAST_NAMED, SMALL_NOTE, GroupReport, gap_sentences, group_chart, group_grid

_MOST_CURVES = 8  # with more classes, only the mean curve is drawn


def metric_blocks(project: Project) -> list[Block]:
    decision, summary = project.decision, project.result.summary
    meanings = [(each.label, each.help) for each in headline(decision) if each.key != "cost"]
    meanings += [FIGURES[key] for key, value in summary.values.items() if value is not None and key != "accuracy"]
    entity = project.trained_study.development.split.entity
    method = "Intervals are 95%: Wilson’s for rates, "
    method += "from DeLong’s variance for ROC AUC, and by each row’s influence otherwise."
    return [Facts(tuple(meanings)), note(method, f"They allow for rows that share a “{entity}”." if entity else "")]


def result_blocks(current: Project) -> list[Block]:
    project = current.as_tested()
    (_, scored, decision), classes = project.judged(on_test=True), project.trained_study.classes
    summary = project.final.summary if project.final else development_summary(project)
    sure = replace(uncertainty(scored, decision), cheapest=None)
    figures = [(each.label, each.value, each.interval) for each in headline(decision, sure)]
    figures += [
        (FIGURES[key][0], formats.figure(value), formats.interval(summary.intervals[key]))
        for key, value in summary.values.items()
        if value is not None and key != "accuracy"
    ]
    blocks: list[Block] = [
        Subheading("The final test" if project.final else "Development figures, in place of a final test"),
        Paragraph(f"On {formats.counted(len(scored), 'case')}. {looks_sentence(current)}"),
        Headlines(tuple(figures)),
        Bullets(tuple(wording.findings(scored, decision, classes, sure))),
    ]
    own = [Series(project.result.label, "accent", scored, chosen=True)]
    confusion = confusion_chart(decision, classes)
    if decision.is_binary:
        charts = [confusion, curves.cost_chart(own, decision)]
        charts += [
            replace(roc_chart(own), moving=roc_marks(decision)),
            replace(pr_chart(own), moving=pr_marks(decision)),
        ]
        charts += [calibration_chart(own)] if scored.is_probability else []
        charts += [curves.capacity_chart(own, decision)] if decision.usage else []
        charts += [curves.gains_chart(own, decision)] if len(charts) % 2 else []
    else:
        blocks += [plots(confusion, height=min(280 + 16 * len(classes), 760))]
        blocks += [tabulation(class_grid(decision, classes, sure))]
        each_class = class_series(scored, classes) if len(classes) <= _MOST_CURVES else own
        charts = [roc_chart(each_class), pr_chart(each_class), calibration_chart(own)]
        charts.append(replace(calibration_chart(class_series(scored, classes)), title="Calibration of each class"))
        charts[-1] = replace(charts[-1], legend=len(classes) <= _MOST_CURVES)
    blocks += [plots(*charts[start : start + 2]) for start in range(0, len(charts), 2)]
    return blocks + _cohorts(project) + _looks(project)


def _cohorts(project: Project) -> list[Block]:
    if not (cohorts := project.cohorts(on_test=True, least=LEAST_NAMED)):
        return []
    study = project.trained_study
    entity = study.development.split.entity or ""
    return [
        Subheading(f"New and returning “{entity}”"),
        tabulation(cohort_grid(cohorts, entity, study.classes)),
        note("A returning one has earlier rows that the model learned from, as it will have in use."),
    ]


def looks_sentence(project: Project) -> str:
    count = len(project.looks)
    if not count:
        return "No test set has been looked at."
    if project.is_independent:
        return "The test set was looked at once, after the model and the rule were fixed."
    if count == 1 and project.final:
        after = "and the model or the rule was changed afterwards. This card describes the one that was tested"
        return f"The test set was looked at once, {after}; no later choice has an independent estimate."
    times = "once" if count == 1 else f"{count} times"
    return (
        f"A test set of this data was looked at {times}, with changes since, so the estimate is no longer independent."
    )


def _looks(project: Project) -> list[Block]:
    rows = tuple(
        (look.when[:16].replace("T", " "), label_of(look.model), f"{look.rows:,}", *_seed_and_rule(look))
        for look in project.looks
    )
    grid = TextTable(("When (UTC)", "Model", "Rows", "Seed", "Rule"), rows)
    return [Subheading("Every look at the test set"), tabulation(grid)] if rows else []


def _seed_and_rule(look: Look) -> tuple[str, str]:
    if not (look.plan and look.policy):
        return "not kept", "not kept"
    if look.threshold is None and not look.policy.capacity:
        return str(look.plan.seed), "least expected cost"
    cutoff = f"cut-off {formats.threshold(look.threshold)}"
    return str(look.plan.seed), f"{cutoff}, {look.policy.capacity}" if look.policy.capacity else cutoff


def subgroup_blocks(project: Project, reports: Sequence[GroupReport]) -> list[Block]:
    development, blocks = project.trained_study.development, list[Block]()

    for report in reports:
        blocks.append(Subheading(f"By {report.grouping.title}"))
        if report.groups:
            chart = group_chart(report)
            blocks += [tabulation(group_grid(report)), plots(chart, height=listed_height(chart))]
        blocks.append(Paragraph(" ".join([*gap_sentences(report), proxies_of(development, report.grouping.columns)])))
        blocks.append(note(report.grouping.note, SMALL_NOTE if any(group.small for group in report.groups) else ""))
    return blocks
