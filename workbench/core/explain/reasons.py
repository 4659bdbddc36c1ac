"""Why a case got its probability, in each model's own terms."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.explain.cases import value_text
from workbench.core.explain.trees import TreeStory
from workbench.core.explain.words import MarkedText, marked_texts
from workbench.core.features import Design, NumberInput
from workbench.core.models import (
    GivesContributions,
    GivesEvidence,
    GivesNeighbours,
    GivesTree,
    Predictor,
    against_others,
)
from workbench.core.presentation import TextTable, formats
from workbench.core.presentation.charts import Axis, Bars, Chart, Rule, bar_thickness, class_color
from workbench.core.study import Result
from workbench.core.table import Table

_CELLS, _TEXT_CELLS = 2_000_000, 200
_PATH = ("Step", "Training cases", "Of them")
_MOST_BARS, _MOST_NEIGHBOURS, _NEIGHBOUR_COLUMNS = 12, 25, 12


@dataclass(frozen=True, eq=False)
class Reasons:
    chart: Chart
    title: str = ""
    grid: TextTable | None = None  # the tree's path, or the neighbours
    texts: tuple[MarkedText, ...] = ()


def contributions(predictor: Predictor, table: Table, classes: Ints, progress: Progress) -> Floats:
    """Rows x the predictor's columns: how far each value moves the row's score for its class.

    They are the model's own parts, where it has them. Otherwise they are the changes from a typical value, which add
    up exactly where the model is a sum over columns, as a two-class logistic regression is.
    """
    encoder, design = predictor.encoder, predictor.encoder.encode(table, progress)
    if model := predictor.able(GivesContributions):
        step, found = max(1, _CELLS // len(encoder.inputs) // len(predictor.classes)), []
        for start in range(0, len(table), step):
            progress.check()
            found.append(_own_parts(model, design.take(slice(start, start + step)), classes[start : start + step])[1])
        return np.vstack(found)
    places, versions = {name: place for place, name in enumerate(encoder.columns)}, len(encoder.columns) + 1
    typical: tuple[list[Any], ...] = (
        [each.standardise(each.median) for each in encoder.numbers],
        [each.commonest for each in encoder.categories],
    )
    step, found = max(1, _CELLS // versions // (encoder.width + _TEXT_CELLS * len(encoder.texts))), []
    for start in range(0, len(table), step):
        block, arrays = slice(start, start + step), []
        for values, inputs, usual in zip((design.numbers, design.codes), encoder.kinds, typical, strict=True):
            copies = np.repeat(values[:, block, None], versions, axis=2)
            copies[np.arange(len(inputs)), :, [places[each.column] for each in inputs]] = np.reshape(usual, (-1, 1))
            arrays.append(copies.reshape(len(inputs), copies.shape[1] * versions))
        rows = np.repeat(np.arange(len(table))[block], versions)
        words = tuple(
            bag.take(rows).emptied(np.arange(len(rows)) % versions == places[text.column])
            for text, bag in zip(encoder.texts, design.words, strict=True)
        )
        scores = predictor.design_scores(Design(encoder, arrays[0], arrays[1], words), progress)
        odds = _log_odds(scores, np.repeat(classes[block], versions)).reshape(-1, versions)
        found.append(odds[:, -1:] - odds[:, :-1])
    return np.vstack(found)


def _own_parts(model: GivesContributions, design: Design, classes: Ints) -> tuple[Floats, Floats]:
    """For each row, its base score and its columns' parts, both for its class against the others."""
    (base, parts), encoder = model.contributions(design), design.encoder
    contrasts = np.array([against_others(k, len(base)) for k in range(len(base))])[classes]
    places = {name: place for place, name in enumerate(encoder.columns)}
    by_column = np.zeros((len(places), len(design)))
    np.add.at(by_column, [places[each.column] for each in encoder.inputs], np.einsum("rik,rk->ir", parts, contrasts))
    return contrasts @ base, by_column.T


def _log_odds(scores: Floats, classes: Ints) -> Floats:
    own = np.arange(scores.shape[1]) == classes[:, None]
    return scores[own] - np.logaddexp.reduce(np.where(own, -np.inf, scores), axis=1)


def main_reasons(
    predictor: Predictor, table: Table, decided: Ints, progress: Progress, count: int = 3
) -> list[list[str]]:
    """For each rank from the first, each row's value that most favours its decision; empty where none does."""
    moves, columns = contributions(predictor, table, decided, progress), [table[n] for n in predictor.columns]
    reasons = [[""] * len(table) for _ in range(count)]
    for texts, places in zip(reasons, np.argsort(-moves, axis=1, kind="stable").T, strict=False):
        for row in np.flatnonzero(moves[np.arange(len(table)), places] > 1e-6).tolist():
            texts[row] = f"{columns[places[row]].name}: {value_text(columns[places[row]], row)}"
    return reasons


def case_reasons(result: Result, case: Table, index: int, progress: Progress) -> Reasons:
    """For class `index`."""
    predictor = result.predictor
    assert predictor
    reasons = Reasons(_reasons_chart(predictor, case, index, progress), texts=marked_texts(predictor, case, index))
    if predictor.able(GivesTree):
        story = TreeStory(result)
        steps = story.path(story.leaf_of(case))
        rows = tuple((story.condition(node), formats.amount(story.sizes[node]), story.outcome(node)) for node in steps)
        return replace(reasons, title="Its path through the tree", grid=TextTable(_PATH, rows))
    if voters := predictor.able(GivesNeighbours):
        title, grid = _neighbours(voters, predictor, case)
        return replace(reasons, title=title, grid=grid)
    return reasons


def _reasons_chart(predictor: Predictor, case: Table, index: int, progress: Progress) -> Chart:
    name, design = f"“{predictor.classes[index]}”", predictor.encoder.encode(case)
    if model := predictor.able(GivesEvidence):
        subtitle = f"How much likelier each value is among {name} than among the rest. The model adds these up."
        moves = _evidence(model, design, index)
        return _bars("Evidence from each feature", subtitle, "Log likelihood ratio", case, moves, name)
    found = contributions(predictor, case, np.array([index]), progress)[0]
    subtitle = "How far each value moves the model from where a typical value would leave it, before calibration."
    if parted := predictor.able(GivesContributions):
        base = _own_parts(parted, design, np.array([index]))[0][0]
        start, end = (formats.figure(each, 2) for each in (base, base + found.sum()))
        subtitle = f"They add up exactly: from {start} for an average case to {end} for this one, before calibration."
    measure = f"Change in the {'log odds' if predictor.probabilistic else 'model’s score'}"
    moves = dict(zip(predictor.columns, found, strict=True))
    return _bars("Contributions", subtitle, measure, case, moves, name, parted is not None)


def _evidence(model: GivesEvidence, design: Design, index: int) -> dict[str, float]:
    moves, own = dict.fromkeys(design.encoder.columns, 0.0), np.array([index])
    for source, logs in zip(chain(*design.encoder.kinds), model.evidence(design), strict=True):
        moves[source.column] += (_log_odds(logs + model.log_priors, own) - _log_odds(model.log_priors[None], own))[0]
    return moves


def _bars(
    title: str, subtitle: str, measure: str, case: Table, moves: Mapping[str, float], outcome: str, whole: bool = False
) -> Chart:
    """With `whole`, one last bar stands for the features that have no room."""
    names = sorted(moves, key=lambda name: -abs(moves[name]))
    shown = {f"{name}: {value_text(case[name])}": moves[name] for name in names[:_MOST_BARS]}
    if whole and (rest := names[_MOST_BARS:]):
        shown[formats.counted(len(rest), "other feature")] = sum(moves[name] for name in rest)
    values, places = np.array(list(shown.values())), np.arange(len(shown), dtype=float)
    thickness = bar_thickness(len(shown))
    bars = [
        Bars(
            places[side],
            values[side],
            thickness=thickness,
            horizontal=True,
            color=class_color(k),
            label=f"{word} {outcome}",
        )
        for k, word, side in ((1, "Toward", values > 0), (0, "Away from", values <= 0))
    ]
    reach, labels = max(1.08 * np.abs(values).max(), 0.1), tuple(shown)
    x, marks = Axis(measure, limits=(-reach, reach)), (*bars, Rule(x=0, dash="solid", color="muted"))
    return Chart(title, x, Axis(categories=labels), marks, subtitle=subtitle)


def _neighbours(model: GivesNeighbours, predictor: Predictor, case: Table) -> tuple[str, TextTable]:
    """Their values are read back from the model, so a gap shows as the median that filled it."""
    encoder = predictor.encoder
    found = model.nearest(encoder.encode(case))
    points, columns = found.points[:_MOST_NEIGHBOURS], {}
    for place, number in enumerate(encoder.numbers):
        columns[number.label_among(predictor.classes)] = _written(number, number.restore(points[:, place]).tolist())
    start = len(encoder.numbers)
    for category in encoder.categories:
        marks, start = points[:, start : start + len(category.indicated)], start + len(category.indicated)
        codes = (marks[:, 0] > 0.5).astype(int) if marks.shape[1] == 1 else marks.argmax(axis=1)
        columns[category.label] = [category.labels[code] for code in codes]
    shown = dict(islice(columns.items(), _NEIGHBOUR_COLUMNS))
    classes = [predictor.classes[k] for k in found.truth]
    rows = zip(classes, map(formats.figure, found.distances.tolist()), *shown.values(), strict=False)
    votes = ", ".join(f"{count} {name}" for name, count in Counter(classes).most_common(3))
    title = f"Its {len(classes)} nearest neighbours: {votes}"
    return title, TextTable(("Class", "Distance", *shown), tuple(rows))


def _written(number: NumberInput, values: list[float]) -> list[str]:
    if number.derived and number.kind == "rank":
        return list(map(number.derived.level_at, values))
    return [formats.measurement(round(value, 4 - math.floor(math.log10(number.scale)))) for value in values]
