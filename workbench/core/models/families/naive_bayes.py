"""Naive Bayes: a likelihood for each column by its type, summed in log space."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.features import Design, Sparse
from workbench.core.models.abilities import GivesEvidence, GivesWords
from workbench.core.models.model import CutRounder, Model, ParameterGrid, Training
from workbench.core.models.settings import Setting, Settings, choice

_VARIANCE_FLOOR = 1e-6  # of the column's own variance, so that its units change nothing
SMOOTHING = Setting("smoothing", "Smoothing", "Imagined cases added to each level of each class.", 1.0, minimum=1e-9)


@dataclass(frozen=True, eq=False)
class NumberLikelihood:
    """Binned where there are `edges`, multinomial where there are `rates`, and otherwise Gaussian."""

    edges: Floats | None = None
    table: Floats | None = None  # bins x classes
    rates: Floats | None = None
    means: Floats | None = None
    variances: Floats | None = None

    def __call__(self, values: Floats) -> Floats:
        if self.edges is not None and self.table is not None:
            return self.table.take(np.searchsorted(self.edges, values), axis=0)
        if self.means is not None and self.variances is not None:
            return -((values[:, None] - self.means) ** 2 / self.variances + np.log(2 * np.pi * self.variances)) / 2
        return values[:, None] * self.rates


@dataclass(frozen=True, eq=False)
class NaiveBayes(Model, GivesEvidence, GivesWords):
    name = "naive_bayes"
    label = "Naive Bayes"
    help = "Weighs each feature's evidence as if the features were independent."
    complexity = 3
    color = 2
    turn = 1
    readable = True
    settings = (
        choice(
            "numbers", "Numbers", "A bell curve for each class, or counts in bins.", "gaussian", "binned", tuned=True
        ),
        Setting("bins", "Bins", "How many bins a binned number is cut into.", 10, "integer", minimum=2, maximum=1000),
        choice(
            "counts", "Counts", "Multinomial suits counts of parts of a whole, such as words.", "numbers", "multinomial"
        ),
        SMOOTHING,
    )

    log_priors: Floats
    numbers: tuple[NumberLikelihood, ...]
    categories: tuple[Floats, ...]  # levels x classes; with two levels this is the Bernoulli likelihood
    words: tuple[Floats, ...] = ()  # for each text, words x classes of multinomial log likelihoods

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {"numbers": ("gaussian", "binned") if len(training.design.numbers) else ("gaussian",)}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        design, smoothing = training.design, settings["smoothing"]
        counted = _multinomial(training, smoothing) if settings["counts"] == "multinomial" else {}
        numbers = []
        for place, values in enumerate(design.numbers):
            training.progress.check()
            known = ~np.isnan(values)
            sample = values[known], training.truth[known], len(training.classes)
            if place in counted:
                numbers.append(counted[place])
            elif settings["numbers"] == "binned":
                numbers.append(_binned(*sample, settings["bins"], smoothing))
            else:
                numbers.append(_gaussian(*sample))
        return cls(
            np.log(training.shares),
            tuple(numbers),
            category_tables(training, smoothing),
            tuple(_word_tables(training, smoothing)),
        )

    def evidence(self, design: Design) -> Iterator[Floats]:
        """Each input's log likelihoods, rows x classes: numbers, then categories. A missing number says nothing."""
        texts = zip(design.encoder.texts, design.words, self.words, strict=True)
        by_text = {text.column: bag.marks(len(table)) @ table for text, bag, table in texts}
        for likelihood, number, values in zip(self.numbers, design.encoder.numbers, design.numbers, strict=True):
            if number.kind == "words":  # the words themselves speak, in the place of the text's first lean
                yield by_text.pop(number.column, np.zeros((len(design), len(self.log_priors))))
                continue
            logs = likelihood(values if likelihood.rates is None else number.restore(values))
            logs[np.isnan(values)] = 0
            yield logs
        yield from category_evidence(self.categories, design)

    def scores(self, design: Design) -> Floats:
        return sum(self.evidence(design), self.log_priors)

    def word_parts(self, design: Design, text: int, contrast: Floats) -> Sparse:
        return (design.words[text].marks(len(self.words[text])) * (self.words[text] @ contrast)).tocsr()

    def withholding(self, rounded: CutRounder) -> Self:
        likelihoods = (
            each if each.edges is None else replace(each, edges=rounded(place, each.edges, 1 / np.e, float))
            for place, each in enumerate(self.numbers)
        )
        return replace(self, numbers=tuple(likelihoods))


def category_tables(training: Training, smoothing: float) -> tuple[Floats, ...]:
    """A category that has a lean says nothing here, or it would count twice."""
    design, classes = training.design, len(training.classes)
    leaning = {number.column for number in design.encoder.numbers if number.kind == "rate"}
    return tuple(
        np.zeros((len(category.labels), classes))
        if category.column in leaning
        else _log_frequencies(codes, len(category.labels), training.truth, classes, smoothing)
        for codes, category in zip(design.codes, design.encoder.categories, strict=True)
    )


def _word_tables(training: Training, smoothing: float) -> Iterator[Floats]:
    """A word counts once in a text, however often it is repeated."""
    marks = np.eye(len(training.classes))[training.truth] if training.design.words else None
    for text, bag in zip(training.design.encoder.texts, training.design.words, strict=True):
        counts = bag.marks(len(text.words)).T @ marks + smoothing
        yield np.log(counts / counts.sum(axis=0))


def category_evidence(tables: tuple[Floats, ...], design: Design) -> Iterator[Floats]:
    return (table.take(codes, axis=0) for table, codes in zip(tables, design.codes, strict=True))


def _log_frequencies(codes: Ints, levels: int, truth: Ints, classes: int, smoothing: float) -> Floats:
    counts = np.bincount(codes.astype(int) * classes + truth, minlength=levels * classes).reshape(levels, classes)
    return np.log((counts + smoothing) / (counts + smoothing).sum(axis=0))


def _gaussian(values: Floats, truth: Ints, classes: int) -> NumberLikelihood:
    counts = np.bincount(truth, minlength=classes)
    means = np.bincount(truth, values, classes) / np.maximum(counts, 1)
    variances = np.bincount(truth, (values - means[truth]) ** 2, classes) / np.maximum(counts - 1, 1)
    return NumberLikelihood(means=means, variances=np.where(counts > 1, np.maximum(variances, _VARIANCE_FLOOR), 1))


def _binned(values: Floats, truth: Ints, classes: int, bins: int, smoothing: float) -> NumberLikelihood:
    distinct, counts = np.unique(values, return_counts=True)
    # A value that fills many bins' worth, such as zero, takes one and leaves the others to the rest.
    crowded = counts > len(values) / bins
    room = max(1, counts[~crowded].sum()) / max(1, bins - crowded.sum())
    filled = np.cumsum(np.where(crowded, room, counts))
    cuts = np.searchsorted(filled, np.arange(1, bins) * filled[-1] / bins - 1e-6)
    cuts = np.union1d(cuts, np.flatnonzero(crowded)[:, None] - [0, 1])
    cuts = cuts[(cuts >= 0) & (cuts < len(distinct) - 1)]
    edges = distinct[cuts] + np.diff(distinct)[cuts] / np.e  # off the midpoint, where round values would tie
    table = _log_frequencies(np.searchsorted(edges, values), len(edges) + 1, truth, classes, smoothing)
    return NumberLikelihood(edges=edges, table=table)


def _multinomial(training: Training, smoothing: float) -> dict[int, NumberLikelihood]:
    design = training.design
    totals = {
        place: smoothing + np.bincount(training.truth, np.nan_to_num(number.restore(design.numbers[place])))
        for place, number in enumerate(design.encoder.numbers)
        if number.is_count and number.low >= 0
    }
    overall = sum(totals.values())
    return {place: NumberLikelihood(rates=np.log(total / overall)) for place, total in totals.items()}
