"""The units of work in training. Each is pure, so it can run on any thread or on another computer."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.evaluation import METRICS, Scored
from workbench.core.features import Design
from workbench.core.models import Calibrator, Model, Settings, Training, scaling_method, score_blocks

TRIAL_ROWS = 10_000  # the most held-out rows of one fold that settings are judged on


@dataclass(frozen=True, eq=False)
class EncodedFold:
    """One fold, encoded once for every model."""

    training: Training
    held_out: Design

    def trial_rows(self) -> slice:
        return slice(None, None, 1 if self.training.exact else 1 + len(self.held_out) // TRIAL_ROWS)


def try_settings(family: type[Model], fold: EncodedFold, candidates: Sequence[Settings]) -> list[Floats]:
    training = fold.training.sample(min(family.tuning_rows, family.row_limit(fold.training)))
    rows = fold.trial_rows()
    held_out = fold.held_out if rows.step == 1 else fold.held_out.take(rows)
    return list(family.trials(training, held_out, candidates))


def best_trial(
    family: type[Model], trials: list[list[Floats]], truth: Ints, metric_key: str, progress: Progress
) -> int:
    """Which candidate did best over all the folds' trials."""
    metric, losses, calibrator = METRICS[metric_key], [], Calibrator()
    for folds in zip(*trials, strict=True):
        progress.check()
        scores = np.vstack(folds)
        if family.tuned_as_calibrated:
            calibrator = Calibrator.fit(scaling_method(scores.shape[1]), scores, truth, calibrator)
        logs = calibrator(scores)
        value = metric.compute(Scored(truth, np.exp(logs))) or 0.0
        losses.append(-value if metric.higher_is_better else value)
    return int(np.nanargmin(np.round(losses, 7)))


def fit(family: type[Model], training: Training, settings: Settings) -> Model:
    return family.fit(training.sample(family.row_limit(training)), settings)


def fit_and_score(family: type[Model], fold: EncodedFold, settings: Settings) -> Floats:
    return score_blocks(fit(family, fold.training, settings).quick_scores, fold.held_out, fold.training.progress)


def refit(family: type[Model], training: Training, settings: Settings) -> tuple[Model, float]:
    """The model, and the seconds that it takes to score 1,000 cases."""
    model, cases = fit(family, training, settings), training.design.take(slice(1000))
    model.scores(training.design.take(slice(1)))  # what a model sets up once is no part of that time
    start = thread_time()
    model.scores(cases)
    return model, (thread_time() - start) * 1000 / len(cases)
