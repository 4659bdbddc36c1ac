"""A project as text for a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap

from workbench.core.decision import Decision, headline, uncertainty, wording
from workbench.core.evaluation import METRICS, Scored
from workbench.core.models import label_of
from workbench.core.presentation import TextTable, formats
from workbench.core.project import Project, audits
from workbench.core.study import Study, board_sentences, board_table, cohort_grid, decision_board, price_of_readability
from workbench.core.subgroups import group_grid

_WIDTH = 100


def summary_lines(project: Project) -> Iterator[str]:
    study, final = project.trained_study, project.final
    development, split = study.development, study.development.split
    target = development.target
    outcome = f"“{target.positive}” is positive" if target.positive else f"{len(target.classes)} classes"
    features = formats.counted(len(development.features), "feature")
    yield f"{development.table.name}: predicting “{target.column}” ({outcome}) from {features}"
    if preparation := project.runs[-1].preparation:
        for number, report in enumerate(preparation.stages(study.plan)[-1].reports, 1):
            yield from _prose(". ".join(filter(None, (str(number), report.step.words, report.counts))))
    yield from _prose(f"{len(development):,} development rows and {sum(split.test):,} test rows. {split.description}")
    yield from _leaderboard(study, project.result.name)
    if board := decision_board(study, project.policy):
        yield from grid_lines(board_table(study, board))
        yield from _prose(" ".join(board_sentences(study, project.policy, board)))
    if price := price_of_readability(study, project.policy):
        yield from _prose(price.sentence)
    yield from ("", f"Decision with {project.result.label}, on {len(project.scored):,} held-out development rows")
    yield from _decision(project, project.scored, project.decision, on_test=False)
    if final:
        yield from ("", f"Final test, on {len(final.rows):,} rows")
        values, intervals = final.summary.values, final.summary.intervals
        yield from _table(
            [
                (each.label, formats.with_interval(values[key], intervals[key]))
                for key, each in METRICS.items()
                if key != "accuracy"
            ]
        )
        yield from _decision(project, final.scored, final.decision, on_test=True)
        for notice in final.decision.messages:
            if notice.severity == "warning" and notice not in project.decision.messages:
                yield from _prose(f"Warning: {notice.message}")
    if study.nested or not final:
        yield from ("", *_prose(study.optimism))


def _leaderboard(study: Study, chosen: str) -> Iterator[str]:
    rows = [("Model", *(metric.label for metric in METRICS.values()), "Standing", "Settings")]
    for result in study.ranked:
        figures = (formats.figure(result.summary.values[key]) for key in METRICS)
        name = result.name + (" *" if result.name == chosen else "")
        rows.append((name, *figures, study.standing(result.name), result.chosen_settings))
    yield from ("", *_table(rows), *_prose(f"* selected. {study.selection}"))
    for shortcut in study.shortcuts:
        yield from _prose(shortcut)
    for name, why in study.failures.items():
        yield from _prose(f"{label_of(name)} failed: {why}")


def _decision(project: Project, scored: Scored, decision: Decision, on_test: bool) -> Iterator[str]:
    classes, sure = project.trained_study.classes, uncertainty(scored, decision)
    sure = replace(sure, cheapest=None) if on_test else sure
    yield from _table(
        [
            (each.label, each.value + (f" ({each.interval})" if each.interval else ""))
            for each in headline(decision, sure)
        ]
    )
    rule = [] if on_test else [wording.rule_sentence(decision.rule, classes, scored.is_probability)]
    for sentence in (
        *rule,
        wording.outcome_sentence(decision, classes),
        *wording.findings(scored, decision, classes, sure),
    ):
        yield from _prose(sentence)
    if on_test or not project.final:
        if cohorts := project.cohorts(on_test):
            yield from grid_lines(cohort_grid(cohorts, project.trained_study.development.split.entity or "", classes))
        for report in audits(project, on_test):
            yield from grid_lines(group_grid(report))


def grid_lines(grid: TextTable) -> list[str]:
    return ["", *_table([grid.header, *grid.rows])]


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def _prose(text: str) -> list[str]:
    return wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="  ")
