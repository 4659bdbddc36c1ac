"""The words of a text that tell the classes apart, over all cases and in one."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.core.base import Ints, Progress
from workbench.core.features import (
    LEAST_HOLDERS,
    Design,
    Outcomes,
    Sparse,
    as_written,
    text_inputs,
    word_spans,
    words_in,
)
from workbench.core.models import GivesWords, Predictor, against_others
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Bars, Chart, Rule, class_color
from workbench.core.study import Development
from workbench.core.table import Table

_ROWS, _MOST_BARS, _MOST_CLASSES = 4_000, 20, 10


@dataclass(frozen=True)
class MarkedText:
    column: str
    pieces: tuple[tuple[str, float], ...]  # the whole text in order, each piece with its push toward the class


def words_alone(development: Development, name: str, progress: Progress) -> tuple[Design | None, Ints]:
    """A sample's design from this text alone, if it has any common word, and the sample's rows."""
    rows = development.sample(_ROWS)
    outcomes = Outcomes(development.truth[rows], None if development.units is None else development.units[rows], 0)
    column = development.table[name].take(rows)
    found = text_inputs(column, outcomes, _ROWS, progress)
    return found.design(column) if found else None, rows


def words_chart(development: Development, name: str, progress: Progress, predictor: Predictor | None = None) -> Chart:
    """As the model weighs them, or with none, as the text alone tells. No rare word is named."""
    title, classes = f"The telling words of {name}", development.classes
    if predictor is None:
        design = words_alone(development, name, progress)[0]
    else:
        design = predictor.encoder.encode(development.feature_table.take(development.sample(_ROWS)), progress)
    texts = [each.column for each in design.encoder.texts] if design else []
    if design is None or name not in texts:
        hidden, why = Axis(limits=(0, 1), visible=False), "Its words tell the classes apart no better than chance."
        return Chart(title, hidden, hidden, (), subtitle=why)
    text = texts.index(name)
    words = design.encoder.texts[text].words
    counts = np.maximum(design.words[text].marks(len(words)).sum(axis=0), 1)
    shown = [1, 0] if len(classes) == 2 else np.argsort(-np.bincount(development.truth), kind="stable")[:_MOST_CLASSES]
    marks, labels = [], list[str]()
    for index in shown:
        pushes = _pushes(design, text, index, len(classes), predictor).sum(axis=0)[: len(words)] / counts
        strongest = np.argsort(-pushes * np.sqrt(counts), kind="stable")[: _MOST_BARS // len(shown)]
        strongest = sorted(strongest[pushes[strongest] > 0], key=lambda word: -pushes[word])
        values = pushes[strongest]
        if len(classes) == 2 and index == 0:
            strongest, values = strongest[::-1], -values[::-1]
        places, color = len(labels) + np.arange(len(values), dtype=float), class_color(index)
        marks.append(Bars(places, values, 0, 0.62, True, color=color, label=f"Toward “{classes[index]}”"))
        labels += [as_written(words[word]) for word in strongest]
    subtitle = f"Common words that push hardest. None that fewer than {formats.counted(LEAST_HOLDERS, 'case')} hold."
    x, y = Axis("Mean push in a text that has it"), Axis(categories=tuple(labels) or ("none",))
    return Chart(title, x, y, (*marks, Rule(x=0, dash="solid", color="muted")), subtitle=subtitle)


def marked_texts(predictor: Predictor, case: Table, index: int) -> tuple[MarkedText, ...]:
    design, marked = predictor.encoder.encode(case), []
    for place, vocabulary in enumerate(design.encoder.texts):
        column = case[vocabulary.column]
        if not column.missing[0]:
            parts = _pushes(design, place, index, len(predictor.classes), predictor)
            pushes = {design.words[place].tokens[k]: push for k, push in zip(parts.indices, parts.data, strict=True)}
            marked.append(MarkedText(column.name, _pieces(column.levels[int(column.values[0])], pushes)))
    return tuple(marked)


def _pieces(text: str, pushes: dict[str, float]) -> tuple[tuple[str, float], ...]:
    """A pair's push is shared by its two words, and a repeated word's by its places."""
    words = words_in(text)
    pairs = list(map(" ".join, pairwise(words)))
    times = Counter([*words, *pairs])
    halves = [0.0, *(pushes.get(pair, 0) / times[pair] / 2 for pair in pairs), 0.0]
    pieces, done = [], 0
    for place, (word, (start, end)) in enumerate(zip(words, word_spans(text), strict=True)):
        push = pushes.get(word, 0) / times[word] + halves[place] + halves[place + 1]
        pieces += [(text[done:start], 0.0), (text[start:end], float(push))]
        done = end
    return (*pieces, (text[done:], 0.0))


def _pushes(design: Design, text: int, index: int, classes: int, predictor: Predictor | None) -> Sparse:
    """Rows x tokens, toward one class: in the model's own score, or else in the lean that it is given."""
    model = predictor and predictor.able(GivesWords)
    if model and (parts := model.word_parts(design, text, against_others(index, classes))) is not None:
        return parts
    vocabulary = design.encoder.texts[text]
    leans = {
        each.derived.of: each.derived.values
        for each in design.encoder.numbers
        if each.derived and each.column == vocabulary.column
    }
    weights = -leans[1] if classes == 2 and index == 0 else leans.get(index, np.zeros(len(vocabulary.idf)))
    return design.words[text].parts(weights)
