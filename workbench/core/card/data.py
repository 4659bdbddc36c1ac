"""The rows and columns behind the model."""

from collections.abc import Sequence
from itertools import chain

from workbench.core.card.withholding import public_recipe
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.documents import Block, Facts, Paragraph, Subheading, note, tabulation
from workbench.core.project import Project
from workbench.core.recipe import Step, StepReport
from workbench.core.study import Development
from workbench.core.table import Column, Role

_MOST_COLUMNS = 150
_PREPARATION = (
    "Encoding is learned from the training rows of each fold. A missing number takes the median and sets a flag, "
    "and numbers are scaled, with wild ones held near the rest. "
    "A category has an input for each level, rare levels are pooled, and missing is a level."
)


def training_blocks(project: Project) -> list[Block]:
    development = project.trained_study.development
    table, split, target = development.table, development.split, development.target
    used = sum(split.development) + sum(split.test)
    left_out = [f"{formats.counted(count, 'row')} with {reason}" for reason, count in split.left_out.items()]
    if faults := sum(row.is_fault for row in project.source.skipped):
        left_out.append(f"{formats.counted(faults, 'line')} with too many or too few fields")
    facts = [("File", table.name), ("SHA-256", table.checksum), ("Rows used", f"{used:,}")]
    facts.append(("Rows left out", "; ".join(left_out) or "None"))
    if target.positive:
        facts.append(
            ("Prevalence", f"{formats.percent((split.development[1] + split.test[1]) / used)} are “{target.positive}”")
        )
    columns = tuple(_described(column, development) for column in table.columns[:_MOST_COLUMNS])
    more = len(table.columns) - len(columns)
    return [
        Facts(tuple(facts)),
        *_recipe_blocks(project),
        Subheading("Columns"),
        tabulation(TextTable(("Column", "Type", "Role", "Missing"), columns)),
        note(
            f"{more:,} more columns are not listed." if more else "",
            "Missing counts are of the development rows.",
            _PREPARATION,
        ),
    ]


def _recipe_blocks(project: Project) -> list[Block]:
    preparation = project.run and project.run.preparation
    if not preparation:
        return []
    stages = preparation.stages(project.trained_study.plan)
    recipe, reports = public_recipe(project), [r for r in stages[-1].reports if r.step.enabled]
    steps = [(f"Append the rows of {name}", "") for name in recipe.appended]
    steps += [(step.words, _effect(step, report)) for step, report in zip(recipe.steps, reports, strict=True)]
    rows = tuple((f"{number}. {words}", effect) for number, (words, effect) in enumerate(steps, 1))
    timing = ""
    if stages[-1].recalls_outcomes:
        delay = (
            f"{formats.counted(recipe.outcome_delay, 'day')} after its row"
            if recipe.outcome_delay
            else "by the next row"
        )
        timing = f"History takes each outcome to be known {delay}."
    return (
        [
            Subheading("Recipe"),
            tabulation(TextTable(("Step", "Formula or effect"), rows)),
            note("Scoring replays these steps on the raw file.", timing),
        ]
        if rows
        else []
    )


def _effect(step: Step, report: StepReport) -> str:
    if report.unmatched is not None:
        return f"No match for {formats.counted(report.unmatched.sum(), 'row')}"
    return ". ".join(filter(None, (getattr(step, "formula", ""), report.counts)))


def _described(column: Column, development: Development) -> tuple[str, ...]:
    role = "set aside" if column.role is Role.IGNORED else str(column.role)
    if column.role is Role.FEATURE and column.name not in development.features:
        role = "set aside: it gives the target away"
    return column.name, str(column.type), role, f"{int(column.missing.sum()):,}"


def evaluation_blocks(project: Project) -> list[Block]:
    development = project.trained_study.development
    split, parts = development.split, [development.split.development, development.split.test]

    def share(count: int, part: Sequence[int]) -> str:
        return formats.percent(count / sum(part)) if sum(part) else ""

    rows = [
        (name, *chain.from_iterable((f"{part[k]:,}", share(part[k], part)) for part in parts))
        for k, name in enumerate(development.classes)
    ]
    rows.append(("All", f"{sum(split.development):,}", "", f"{sum(split.test):,}", ""))
    way = "on one validation split" if split.comparison == "validation" else f"in {len(development.folds)} folds"
    sealed = "The test rows were set aside first." if sum(split.test) else "No test set was set aside."
    judged = f"Models were compared {way} of the development rows, each on the same {len(development.held_out):,}."
    return [
        Paragraph(f"{split.description} {sealed} {judged}"),
        tabulation(TextTable(("Class", "Development rows", "Share", "Test rows", "Share"), tuple(rows))),
    ]
