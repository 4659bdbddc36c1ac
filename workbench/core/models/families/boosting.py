"""Gradient boosting: the mean of two series of trees, one with the best cuts and one with random cuts."""

from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.features import Design
from workbench.core.models.abilities import GivesContributions
from workbench.core.models.constraints import LOWERS, RAISES, check_directions, directions
from workbench.core.models.model import Cost, CutRounder, Model, ParameterGrid, Training
from workbench.core.models.numerics.arithmetic import row_blocks
from workbench.core.models.numerics.binning import Binning
from workbench.core.models.numerics.ensemble import MOST_LEAVES, Ensemble
from workbench.core.models.numerics.lightgbm import Booster, booster
from workbench.core.models.rounds import GrowsInRounds
from workbench.core.models.settings import Setting, Settings

_MOST_TREES = 1500  # in one series
_MOST_WORK = 500_000  # rows x trees in a round, so that one is over soon
_MOST_INPUTS, _INPUTS_TRIED = 150, 60  # on a wide table: those that are kept, and that one tree tries


def _rounds(name: str, label: str, help: str) -> Setting:
    return Setting(name, label, help, None, "integer", minimum=1, maximum=100_000)


@dataclass(frozen=True, eq=False)
class Boosting(Model, GivesContributions, GrowsInRounds):
    name = "boosting"
    label = "Gradient boosting"
    help = "Adds up many small trees, each mending the errors of those before. Accurate, but cannot be read."
    complexity = 10
    color, turn, cost = 12, 30, Cost(per_cell=15.0)
    settings = (
        RAISES,
        LOWERS,
        Setting("rate", "Learning rate", "Smaller steps need more rounds.", minimum=1e-3, maximum=1),
        Setting("leaves", "Leaves", "The most in a tree with the best cuts.", 20, "integer", minimum=2, maximum=64),
        _rounds("rounds", "Rounds", "Of trees with the best cuts."),
        _rounds("random_rounds", "Random rounds", "Of trees with random cuts, which give smoother effects."),
        Setting("random_share", "Random share", "The weight of the trees with random cuts.", maximum=1),
    )
    series, share = ("rounds", "random_rounds"), "random_share"
    fitting_rows = 250_000

    binning: Binning
    trees: Ensemble
    is_constrained: bool = False

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        """Larger tables take longer steps, which costs them little and saves most of the time."""
        check_directions(training.design.encoder, len(training.classes), fixed)
        work = min(len(training), cls.row_limit(training)) * _outputs(training) ** 1.2
        rate = (
            0.06
            if training.exact
            else np.clip(0.07 * (work / 5000) ** 0.4, 0.07, 0.25 if _outputs(training) == 1 else 0.4)
        )
        return {"rate": (round(float(rate), 2),)}

    @classmethod
    def row_limit(cls, training: Training) -> int:
        inputs = len(training.design.numbers) + len(training.design.codes)
        return min(cls.fitting_rows, max(10_000, min(_MOST_WORK // _outputs(training), 10_000_000 // inputs)))

    @classmethod
    def shortcut_notes(cls, training: Training) -> list[str]:
        is_wide = len(training.design.numbers) + len(training.design.codes) > _MOST_INPUTS
        note = f"Grown on the {_MOST_INPUTS} inputs that say most by themselves."
        return [note] if is_wide and not training.exact else []

    @classmethod
    def most_rounds(cls, training: Training) -> int:
        return _MOST_TREES if training.exact else max(25, _MOST_TREES // _outputs(training))

    @classmethod
    def stages(
        cls, training: Training, held_out: Design, settings: Settings, series: str
    ) -> Generator[tuple[int, Floats]]:
        binning = _binning(training)
        matrix, scores = binning.matrix(held_out), np.zeros((len(held_out), len(training.classes)))
        for place, median in enumerate(binning.medians(held_out.encoder)):
            if not np.isnan(training.design.numbers[place]).any():  # as the fitted trees take an unforeseen gap
                np.nan_to_num(matrix[:, place], copy=False, nan=median)
        with _booster(training, binning, settings, series == cls.series[1]) as growing:
            done = 0
            for rounds in _checkpoints(settings.get(series, cls.most_rounds(training))):
                start = growing.rounds
                _grow(growing, rounds - done, training)
                for rows in row_blocks(len(matrix), (rounds - done) * _outputs(training)):
                    training.progress.check()
                    scores[rows, -_outputs(training) :] += growing.scores(matrix[rows], start)
                done = rounds
                yield rounds, scores.copy()

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        binning, encoder = _binning(training), training.design.encoder
        gaps, parts, weights = [len(edges) + 1 for edges in binning.edges], [], []
        for series, weight in zip(cls.series, (1 - settings[cls.share], settings[cls.share]), strict=True):
            if weight:
                with _booster(training, binning, settings, series == cls.series[1]) as growing:
                    _grow(growing, settings[series], training)
                    parts.append(growing.trees(gaps, binning.medians(encoder)))
                    weights.append(weight)
        return cls(binning, Ensemble.joined(parts, weights), any(directions(encoder, settings)))

    def scores(self, design: Design) -> Floats:
        return _for_each_class(self.trees(self.binning(design)))

    def contributions(self, design: Design) -> tuple[Floats, Floats]:
        return _for_each_class(self.trees.base), _for_each_class(self.trees.contributions(self.binning(design)))

    @property
    def notes(self) -> tuple[str, ...]:
        note = "Some features can only raise or only lower its risk. No other model is held to that, nor is the blend."
        return (note,) if self.is_constrained else ()

    def withholding(self, rounded: CutRounder) -> Self:
        return replace(self, binning=self.binning.withholding(rounded))


def _outputs(training: Training) -> int:
    return 1 if len(training.classes) == 2 else len(training.classes)


def _for_each_class(outputs: Floats) -> Floats:
    return np.concatenate([np.zeros_like(outputs), outputs], axis=-1) if outputs.shape[-1] == 1 else outputs


def _binning(training: Training) -> Binning:
    return Binning.learn(training.design, int(np.clip(2 * np.sqrt(len(training)), 16, 250)))


def _checkpoints(last: int) -> Iterator[int]:
    rounds = 1
    while rounds < last:
        yield rounds
        rounds += max(3, rounds // 8)
    yield last


def _grow(growing: Booster, rounds: int, training: Training) -> None:
    for _ in range(rounds):
        training.progress.check()
        growing.grow()


def _weakest(matrix: Floats, training: Training) -> Ints:
    """The inputs beyond the most that are kept, by the chi-squared statistic of a few groups against the classes."""
    if matrix.shape[1] <= _MOST_INPUTS:
        return np.empty(0, int)
    classes, strengths = len(training.classes), []
    for place, column in enumerate(matrix.T):
        groups = np.nan_to_num(column, nan=-1).astype(int)
        if place < len(training.design.numbers):
            groups = groups * 4 // max(groups.max() + 1, 1)
        cells = np.bincount((groups + 1) * classes + training.truth, minlength=(groups.max() + 2) * classes)
        counts = cells.reshape(-1, classes)
        expected = counts.sum(axis=1, keepdims=True) * training.shares
        freedom = max((np.count_nonzero(counts.any(axis=1)) - 1) * (classes - 1), 1)
        strengths.append((((counts - expected) ** 2 / (expected + 1e-9)).sum() - freedom) / np.sqrt(freedom))
    return np.argsort(strengths, kind="stable")[:-_MOST_INPUTS]


def _booster(
    training: Training, binning: Binning, settings: Settings, is_random: bool
) -> AbstractContextManager[Booster]:
    encoder = training.design.encoder
    held, rate = directions(encoder, settings), settings["rate"]
    by_level = [place for place, each in enumerate(encoder.categories, len(encoder.numbers)) if len(each.labels) > 2]
    matrix, tried = binning.matrix(training.design), 1.0
    if not training.exact:
        tried = _INPUTS_TRIED / min(len(held), _MOST_INPUTS)
        matrix[:, _weakest(matrix, training)] = 0  # LightGBM passes over a constant column
    matrix[:, [place for place in by_level if held[place]]] = 0  # its rank stands in, which has an order
    by_level = [place for place in by_level if not held[place]]
    parameters: dict[str, object] = {
        "seed": training.seed,
        "min_data_in_bin": 1,
        "bin_construct_sample_cnt": 50_000,
        "max_delta_step": 3,  # a rare class's first steps would otherwise be huge
        "categorical_feature": ",".join(map(str, by_level)),
    }
    if any(held):
        parameters["monotone_constraints"] = ",".join(map(str, held))
    if is_random:
        parameters |= {
            "extra_trees": True,
            # A random cut gains less, so on a large table these trees take longer steps.
            "learning_rate": max(rate, min(rate**2 / 0.07, 1.5 * rate, 0.4)),
            "num_leaves": int(np.clip(len(training) // 40, 8, MOST_LEAVES * 3 // 4)),
            "feature_fraction": min(1, tried),
            "min_data_in_leaf": 2,
            "lambda_l2": 0.3,
            "max_cat_to_onehot": 255,
        }
    else:
        parameters |= {
            "learning_rate": rate,
            "num_leaves": min(settings["leaves"], max(4, len(training) // 100)),
            "feature_fraction": min(0.5, tried) if len(held) > 3 else 1,
            "min_data_in_leaf": 5,
            "lambda_l2": 3,
            "min_data_per_group": 20,
            "cat_smooth": 20,
        }
    return booster(matrix, training.truth, len(training.classes), parameters)
