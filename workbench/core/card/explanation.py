"""How the model works, with no case drawn and no rare level named."""

from dataclasses import replace
from itertools import batched, islice

from workbench.core.base import Progress
from workbench.core.explain import (
    ASSOCIATIONS,
    CurveStory,
    PublicTreeStory,
    Section,
    best_pair,
    boundary_chart,
    class_keys,
    importance,
    importance_chart,
    members_chart,
    odds_chart,
    odds_ratios,
    planes,
    words_chart,
)
from workbench.core.models import GivesCurves, GivesMembers, GivesOdds, GivesTree
from workbench.core.presentation.charts import Chart
from workbench.core.presentation.documents import Block, Paragraph, listed_height, note, plots
from workbench.core.project import Project
from workbench.core.study import Development, Result
from workbench.core.subgroups import LEAST_NAMED, Holdings, holders, rare_levels
from workbench.core.table import ColumnType

_MOST_RATIOS, _MOST_PAIRED, _CELLS = 18, 20, 64
_MOST_CURVES, _MOST_PAIRS, _MOST_TEXTS = 6, 2, 2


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
    for text in predictor.encoder.texts[:_MOST_TEXTS]:
        words = words_chart(development, text.column, progress, predictor)
        blocks.append(plots(words, height=listed_height(words)))
    if predictor.able(GivesMembers):
        members = members_chart(result)
        blocks.append(plots(members, height=listed_height(members)))
    if predictor.able(GivesCurves):
        blocks += _curve_blocks(result, development)
    if predictor.able(GivesTree):
        blocks.append(
            plots(PublicTreeStory(result, development, _rare_labels(result, development)).chart(), height=520)
        )
    if predictor.able(GivesOdds):
        odds, hidden = odds_ratios(study, result, 1, False, progress), _rare_labels(result, development)
        sparse = {each.column for each in odds.ratios if not each.levels and _held(development, each.column).is_sparse}
        odds = replace(odds, ratios=tuple(each for each in odds.ratios if each.levels or each.column not in sparse))
        forest = odds_chart(odds, _MOST_RATIOS, hidden)
        blocks += [plots(forest, height=listed_height(forest)), note(*odds.notes)] if odds.ratios else []
    return blocks


def _curve_blocks(result: Result, development: Development) -> list[Block]:
    story = CurveStory(result, development, LEAST_NAMED, _rare_labels(result, development))
    blocks: list[Block] = []
    for size, most in ((1, _MOST_CURVES), (2, _MOST_PAIRS)):
        curves = islice((each for each in story.curves if len(each.inputs) == size and story.is_drawable(each)), most)
        for charts in batched(map(story.chart, curves), 3 - size, strict=False):
            blocks.append(plots(*charts, height=max(300, *map(listed_height, charts))))
    return [*blocks, note("The model adds up its curves and pairs. These move its score most.")]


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
    kind = development.table[name].type
    return kind is not ColumnType.TEXT if kind.has_levels else _held(development, name).inner is not None


def _rare_labels(result: Result, development: Development) -> dict[str, set[str]]:
    """By column, the model's levels that too few hold: be they names, numbers, months or gaps."""
    assert result.predictor
    encoder, units = result.predictor.encoder, development.units
    named = {each.column for each in encoder.numbers if each.kind == "rank"}
    named |= {each.column for each in encoder.categories if each.reading == "level"}
    hidden = {name: rare_levels(development.table[name], LEAST_NAMED, units) for name in named}
    for category in encoder.categories:
        sizes = holders(category.encode(development.table[category.column]).astype(int), units, len(category.labels))
        rare = {label for label, size in zip(category.labels, sizes, strict=True) if size < LEAST_NAMED}
        hidden.setdefault(category.column, set()).update({category.choice} if category.choice and rare else rare)
    return hidden
