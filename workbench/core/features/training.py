"""Encoding the rows that models learn from, with what their outcomes say about texts and about many levels."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.features.crossfitting import Outcomes, level_leans, word_leans
from workbench.core.features.encoding import Design, Encoder
from workbench.core.features.inputs import CategoryInput, Derived, NumberInput, learn_inputs
from workbench.core.features.text import Bag, Vocabulary
from workbench.core.table import Column, ColumnType, Table

TEXT_ROWS = 30_000  # a vocabulary and its leans are learned from at most these
_POOLED_LEVELS, _POOLED_SHARE = 10, 0.03  # a pool with fewer levels, or of fewer rows, has little to lose


@dataclass(frozen=True, eq=False)
class TextInputs:
    vocabulary: Vocabulary
    bag: Bag
    leans: dict[NumberInput, Floats]  # with the training rows' own values
    has_signal: bool

    def design(self, column: Column) -> Design:
        """Of this text alone."""
        encoder = Encoder.of(list(self.leans), (self.vocabulary,))
        return encoder.assemble(Table((column,)), (self.bag,), self.leans, Progress())


def training_design(
    table: Table,
    features: Sequence[str],
    truth: Ints,
    entities: Ints | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    exact: bool = False,
) -> Design:
    """Its encoder is for other rows. These rows' leans are cross-fitted, and encoding them again would leak."""
    outcomes, progress = Outcomes(truth, entities, seed), progress or Progress()
    inputs: list[NumberInput | CategoryInput] = []
    own: dict[NumberInput, Floats] = {}
    for name in features:
        progress.check()
        inputs += (learned := learn_inputs(table[name]))
        own.update(_rates(table[name], learned, outcomes))
    texts = []
    for column in (table[name] for name in features if table[name].type is ColumnType.TEXT):
        found = text_inputs(column, outcomes, len(table) if exact else TEXT_ROWS, progress)
        if found and (found.has_signal or column.spec.confirmed or not inputs):
            texts.append(found)
            own |= found.leans
    encoder = Encoder.of([*inputs, *own], tuple(each.vocabulary for each in texts))
    return encoder.assemble(table, tuple(each.bag for each in texts), own, progress)


def text_inputs(column: Column, outcomes: Outcomes, most_rows: int, progress: Progress) -> TextInputs | None:
    """None where no word is common enough to learn from."""
    rows = outcomes.sample(most_rows)
    vocabulary = Vocabulary.learn(column.take(rows), np.unique(outcomes.units[rows], return_inverse=True)[1], progress)
    if not vocabulary.words:
        return None
    bag = vocabulary.encode(column, progress)
    leans = word_leans(bag, rows, outcomes, progress)
    inputs = {
        _lean(column, Derived("words", weights.copy(), of=of), values): values
        for of, weights, values in zip(outcomes.classes, leans.weights.T, leans.own.T, strict=True)
    }
    return TextInputs(vocabulary, bag, inputs, outcomes.are_told_by(leans.own))


def _rates(
    column: Column, learned: Sequence[NumberInput | CategoryInput], outcomes: Outcomes
) -> Iterator[tuple[NumberInput, Floats]]:
    if column.type is not ColumnType.CATEGORY:
        return
    named = {level for each in learned if isinstance(each, CategoryInput) for level in each.levels}
    counts = np.bincount(column.values + 1)[1:]
    seen = np.flatnonzero(counts)
    pooled = [code for code in seen if column.levels[code] not in named]
    if len(pooled) < _POOLED_LEVELS or counts[pooled].sum() < _POOLED_SHARE * len(column.values):
        return
    leans = level_leans(column.values, len(column.levels), outcomes)
    if outcomes.are_told_by(leans.own):
        levels = tuple(column.levels[code] for code in seen)
        for of, weights, values in zip(outcomes.classes, leans.weights.T, leans.own.T, strict=True):
            yield _lean(column, Derived("rate", weights[seen], levels, of), values), values


def _lean(column: Column, derived: Derived, values: Floats) -> NumberInput:
    low, high = float(math.floor(values.min())), float(math.ceil(values.max()))
    centre, scale = float(values.mean()), float(values.std()) or 1.0
    return NumberInput(column.name, False, 0.0, centre, scale, low, high, derived=derived)
