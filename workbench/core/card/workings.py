"""How the model works, with no case drawn and no rare level named."""

from dataclasses import replace

from workbench.core.analysis import Analysis
from workbench.core.document.content import Block, Paragraph, listed_height, note, plots
from workbench.core.explain.boundaries import boundary_chart, class_keys
from workbench.core.explain.importance import ASSOCIATIONS, importance, importance_chart
from workbench.core.explain.odds import odds_chart, odds_ratios
from workbench.core.explain.planes import Section, planes
from workbench.core.explain.separation import best_pair
from workbench.core.explain.trees import TreeStory
from workbench.core.progress import Progress
from workbench.core.study.sealing import entities_of
from workbench.core.subgroups.grouping import LEAST_NAMED, rare_levels

_MOST_RATIOS, _CELLS = 18, 64


def working_blocks(analysis: Analysis, progress: Progress) -> list[Block]:
    study, result = analysis.trained_study, analysis.result
    if result.kind != "model":
        return [Paragraph("The score was supplied with the data, so how it works is not known here.")]
    development = study.development
    found = importance(study, result.name, progress)
    relied = importance_chart(found, result.label, "accent")
    (plane,) = planes(
        study, Section(best_pair(development, list(found.rises))), [result], progress, [_CELLS], LEAST_NAMED
    )
    chart = boundary_chart(plane, result, study.classes, analysis.policy, analysis.cutoff)
    reading = (
        f"Colour shows the {'decision' if chart.moving else 'likeliest class'}, and is stronger where it is surer."
    )
    held = " Other features are held at typical values." * (len(development.features) > 2)
    marks = (*chart.marks, *class_keys(study.classes))
    boundary = replace(chart, title="Where the decision changes", subtitle=reading + held, marks=marks)
    blocks: list[Block] = [note(ASSOCIATIONS), plots(relied, height=listed_height(relied)), plots(boundary, height=400)]
    entities = entities_of(development.table)
    hidden = {column.name: rare_levels(column, LEAST_NAMED, entities) for column in development.feature_table.columns}
    if result.name == "tree":
        return [*blocks, plots(TreeStory(result, hidden, LEAST_NAMED).chart(), height=520)]
    if result.name == "logistic":
        odds = odds_ratios(study, 1, False, progress)
        forest = odds_chart(odds, _MOST_RATIOS, hidden)
        blocks += [plots(forest, height=listed_height(forest)), note(*odds.notes)]
    return blocks
