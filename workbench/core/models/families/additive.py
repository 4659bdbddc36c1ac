"""An additive model: one curve for each input, and a table for each of a few pairs."""

from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.features import Design
from workbench.core.models.abilities import GivesContributions, GivesCurves
from workbench.core.models.model import Cost, CutRounder, Model, ParameterGrid, Training
from workbench.core.models.numerics.binning import Binning
from workbench.core.models.numerics.pairs import Side, best_pairs
from workbench.core.models.numerics.smoothing import AdditiveFit, Basis, level_basis, ordered_basis, pair_basis
from workbench.core.models.settings import Setting, Settings

_MOST_BINS = 128
_PAIRED_INPUTS = 24  # the strongest, among which pairs are sought
_MOST_WORK = 12_000_000  # rows x inputs x classes


@dataclass(frozen=True, eq=False)
class Effect:
    """A curve, or a pair's table."""

    inputs: tuple[int, ...]
    offsets: tuple[Ints, ...]  # for each input, by code; their sum is the row of the table
    table: Floats  # cells x classes

    def cells(self, codes: Ints) -> Ints:
        return np.sum([each.take(codes[place]) for place, each in zip(self.inputs, self.offsets, strict=True)], axis=0)

    def __call__(self, codes: Ints) -> Floats:
        return self.table.take(self.cells(codes), axis=0)


@dataclass(frozen=True, eq=False)
class Additive(Model, GivesContributions, GivesCurves):
    name = "additive"
    label = "Additive model"
    help = "Adds up one curve for each feature and a few pairs. Flexible, and every part can be plotted."
    complexity = 4
    color, turn, cost, readable = 11, 20, Cost(per_cell=2.0), True
    settings = (
        Setting("pairs", "Pairs", "The most pairs of features whose joint effect is added.", 10, "integer", maximum=50),
        Setting("freedom", "Freedom", "Smaller values make the curves flatter.", 1.3, minimum=1e-3, maximum=1e3),
    )
    fitting_rows = 200_000

    binning: Binning
    intercept: Floats
    effects: tuple[Effect, ...]

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        return {}  # each curve's smoothness is learned in the fit

    @classmethod
    def row_limit(cls, training: Training) -> int:
        inputs = len(training.design.numbers) + len(training.design.codes)
        return min(cls.fitting_rows, max(10_000, _MOST_WORK // (inputs * (len(training.classes) - 1))))

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        design, classes = training.design, len(training.classes)
        binning = Binning.learn(design, int(np.clip(np.sqrt(len(design)), 8, _MOST_BINS)))
        codes, sizes = binning(design), binning.sizes(design.encoder)
        counts = [np.bincount(row, minlength=size).astype(float) for row, size in zip(codes, sizes, strict=True)]
        effects = [Effect((place,), (np.arange(size),), np.empty(0)) for place, size in enumerate(sizes)]
        for place, median in enumerate(binning.medians(design.encoder)):
            if not counts[place][-1]:  # an unforeseen gap counts as the median, as in every model
                effects[place].offsets[0][-1] = median
        fit = AdditiveFit(training.truth, classes, training.progress)
        fit.add(list(codes), [_basis(training, place, codes[place], each) for place, each in enumerate(counts)])
        fit.solve(7)
        if settings["pairs"] and (pairs := _pairs(training, fit, codes, counts, effects, settings["pairs"])):
            fit.add([effect.cells(codes) for effect, _ in pairs], [basis for _, basis in pairs])
            fit.solve(4)
            effects += [effect for effect, _ in pairs]
        fit.solve(2, settings["freedom"])
        intercept, *tables = (np.pad(each, ((0, 0), (classes - each.shape[1], 0))) for each in fit.tables())
        fitted = (replace(effect, table=table) for effect, table in zip(effects, tables, strict=True))
        return cls(binning, intercept[0], tuple(fitted))

    def scores(self, design: Design) -> Floats:
        codes, scores = self.binning(design), np.tile(self.intercept, (len(design), 1))
        for effect in self.effects:
            scores += effect(codes)
        return scores

    def contributions(self, design: Design) -> tuple[Floats, Floats]:
        """A pair's effect is shared equally between its two."""
        codes = self.binning(design)
        parts = np.zeros((len(design), len(codes), len(self.intercept)))
        for effect in self.effects:
            parts[:, effect.inputs] += effect(codes)[:, None] / len(effect.inputs)
        return self.intercept, parts

    @property
    def curves(self) -> tuple[tuple[int, ...], ...]:
        return tuple(effect.inputs for effect in self.effects)

    def curve_scores(self, curve: int, design: Design) -> Floats:
        return self.effects[curve](self.binning(design, self.effects[curve].inputs))

    def withholding(self, rounded: CutRounder) -> Self:
        return replace(self, binning=self.binning.withholding(rounded))


def _basis(training: Training, place: int, codes: Ints, counts: Floats) -> Basis:
    training.progress.check()
    if place >= len(training.design.numbers):
        return level_basis(counts)
    means = np.bincount(codes, training.design.numbers[place], len(counts))[:-1] / np.maximum(counts[:-1], 1)
    # Rounded, so that a bin's own mean cannot be read back from a straight curve.
    return ordered_basis(counts, means.clip(-4, 4).round(1))


def _pairs(
    training: Training, fit: AdditiveFit, codes: Ints, counts: list[Floats], curves: list[Effect], most: int
) -> list[tuple[Effect, Basis]]:
    encoder = training.design.encoder
    spreads = [(own @ table**2).sum() for own, table in zip(counts, fit.tables()[1:], strict=True)]
    strongest = sorted(np.argsort(np.negative(spreads), kind="stable")[:_PAIRED_INPUTS].tolist())
    columns = [each.column for inputs in encoder.kinds for each in inputs]
    sought = [(a, b) for a, b in combinations(strongest, 2) if columns[a] != columns[b]]
    sides = {k: Side.of(counts[k], k < len(encoder.numbers)) for k in strongest}
    groups = {k: side.groups[curves[k].offsets[0]] for k, side in sides.items()}
    return [
        (
            Effect((a, b), (groups[a] * len(sides[b].basis.shapes), groups[b]), np.empty(0)),
            pair_basis(sides[a].basis, sides[b].basis),
        )
        for a, b in islice(best_pairs(sought, sides, codes, *fit.residuals(), training.progress), most)
    ]
