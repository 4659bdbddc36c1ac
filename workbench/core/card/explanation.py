"""How the model works, with no case drawn and no rare level named."""

from dataclasses import replace
from itertools import islice

from workbench.core.base.progress import Progress
from workbench.core.explain.boundaries import boundary_chart, class_keys
from workbench.core.explain.importance import ASSOCIATIONS, importance, importance_chart
from workbench.core.explain.odds import odds_chart, odds_ratios
from workbench.core.explain.planes import Section, planes
from workbench.core.explain.separation import best_pair
from workbench.core.explain.trees import PublicTreeStory
from workbench.core.models.abilities import GivesOdds, GivesTree
from workbench.core.presentation.charts.chart import Chart
from workbench.core.presentation.documents.content import Block, Paragraph, listed_height, note, plots
from workbench.core.project.project import Project
from workbench.core.study.development import Development
from workbench.core.study.study import Result
from workbench.core.subgroups.rarity import LEAST_NAMED, Holdings, holders, rare_levels

_MOST_RATIOS, _MOST_PAIRED, _CELLS = 18, 20, 64


def working_blocks(project: Project, progress: Progress) -> list[Block]:
    study, result = project.trained_study, project.result
    if not (predictor := result.predictor):
        return [Paragraph("The score was supplied with the data, so how it works is not known here.")]
    development = study.development
    found = importance(study, result.name, progress)
    relied = importance_chart(found, result.label, "accent")
    blocks: list[Block] = [note(ASSOCIATIONS), plots(relied, height=listed_height(relied))]
    if drawable := list(islice((name for name in found.rises if _is_drawable(development, name)), _MOST_PAIRED)):
        blocks.append(plots(_boundary(project, best_pair(development, drawable), progress), height=400))
    if predictor.able(GivesTree):
        blocks.append(
            plots(PublicTreeStory(result, development, _rare_labels(result, development)).chart(), height=520)
        )
    if predictor.able(GivesOdds):
        odds, hidden = odds_ratios(study, result, 1, False, progress), _rare_labels(result, development)
        sparse = {each.column for each in odds.ratios if not each.levels and _held(development, each.column).is_sparse}
        odds = replace(odds, ratios=tuple(each for each in odds.ratios if each.levels or each.column not in sparse))
        forest = odds_chart(odds, _MOST_RATIOS, hidden)
        blocks += [plots(forest, height=listed_height(forest)), note(*odds.notes)]
    return blocks


def _boundary(project: Project, pair: tuple[str, str], progress: Progress) -> Chart:
    study, result = project.trained_study, project.result
    (plane,) = planes(study, Section(pair), [result], progress, [_CELLS], LEAST_NAMED)
    chart = boundary_chart(plane, result, study.classes, project.policy, project.cutoff)
    reading = (
        f"Colour shows the {'decision' if chart.moving else 'likeliest class'}, and is stronger where it is surer."
    )
    if plane.holds_others:
        reading += " Other features are held at typical values."
    marks = (*chart.marks, *class_keys(study.classes))
    return replace(chart, title="Where the decision changes", subtitle=reading, marks=marks)


def _held(development: Development, name: str) -> Holdings:
    return Holdings.of(development.table[name].values, development.units)


def _is_drawable(development: Development, name: str) -> bool:
    """An axis for a number that few people have would be drawn around their values."""
    return development.table[name].type.has_levels or _held(development, name).inner is not None


def _rare_labels(result: Result, development: Development) -> dict[str, set[str]]:
    """By column, the model's levels that too few hold: be they names, numbers, months or gaps."""
    assert result.predictor
    hidden: dict[str, set[str]] = {}
    for category in result.predictor.encoder.categories:
        column = development.table[category.column]
        sizes = holders(category.encode(column).astype(int), development.units, len(category.labels))
        rare = hidden.setdefault(column.name, rare_levels(column, LEAST_NAMED, development.units))
        rare.update(label for label, size in zip(category.labels, sizes, strict=True) if size < LEAST_NAMED)
    return hidden
