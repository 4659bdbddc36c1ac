"""Early stopping that flatters no figure: the rounds that score a row are chosen on other rows."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.base import Floats, Ints
from workbench.core.models import Settings, log_softmax
from workbench.core.study.tasks import EncodedFold

_PATIENCE, _LEAST_PATIENCE = 0.25, 12  # idle rounds: a share of those that helped, and at least this many
_LEAST_GAIN = 2e-4  # in log loss; a round that gains less is idle
_SHARES = (0.5, 0.25, 0.75)  # of equals, the earliest wins


@dataclass(frozen=True, eq=False)
class Path:
    """How one series of rounds went on some held-out rows."""

    rounds: list[int]
    scores: list[Floats]
    losses: Floats  # summed over the rows

    def at(self, rounds: int) -> Floats | None:
        return self.scores[self.rounds.index(rounds)] if rounds in self.rounds else None

    def extended(self, rounds: Sequence[int]) -> Floats:
        """Its losses at more rounds than it ran, if they went on rising as they had."""
        best = int(self.losses.argmin())
        slope = (self.losses[-1] - self.losses[best]) / max(self.rounds[-1] - self.rounds[best], 1)
        return np.append(
            self.losses, self.losses[-1] + slope * (np.array(rounds[len(self.rounds) :]) - self.rounds[-1])
        )


@dataclass(frozen=True, eq=False)
class Watched:
    """Some held-out rows, with each series' path on them."""

    paths: Sequence[Path]
    truth: Ints


def follow(
    family: Any, fold: EncodedFold, truth: Ints, parts: Sequence[Ints], settings: Settings, series: str
) -> list[Path]:
    """A path for each part of the held-out rows, until all have been idle for long, or to a fixed number of rounds."""
    training = fold.training.sample(family.row_limit(fold.training))
    rounds, scores, losses = [], [], []
    best, gained_at = np.full(len(parts), np.inf), 0
    with closing(family.stages(training, fold.held_out, settings, series)) as stages:
        for done, found in stages:
            rounds.append(done)
            scores.append([found[rows].astype(np.float32) for rows in parts])
            losses.append([_summed_loss(found[rows], truth[rows]) for rows in parts])
            means = np.divide(losses[-1], [len(rows) for rows in parts])
            if (means < best - _LEAST_GAIN).any():
                best, gained_at = np.minimum(best, means), done
            if series not in settings and done - gained_at >= max(_LEAST_PATIENCE, _PATIENCE * gained_at):
                break
    return [Path(rounds, [each[part] for each in scores], own) for part, own in enumerate(np.array(losses).T)]


def last_stage(family: Any, fold: EncodedFold, settings: Settings, series: str) -> Floats:
    """The held-out scores of one series, after as many rounds as the settings say."""
    training = fold.training.sample(family.row_limit(fold.training))
    return deque(family.stages(training, fold.held_out, settings, series), maxlen=1)[0][1]


def best_settings(family: Any, watched: Sequence[Watched], given: Settings) -> Settings:
    """What is not given, as these rows would choose it."""
    chosen = dict(given)
    for place, series in enumerate(family.series):
        rounds = max((each.paths[place].rounds for each in watched), key=len)
        losses = np.sum([each.paths[place].extended(rounds) for each in watched], axis=0)
        chosen.setdefault(series, rounds[int(losses.argmin())])
    losses = np.zeros(len(_SHARES))
    for each in watched:
        both = [
            path.at(min(chosen[name], path.rounds[-1])) for path, name in zip(each.paths, family.series, strict=True)
        ]
        losses += [_summed_loss(np.average(np.array(both), 0, weights(share)), each.truth) for share in _SHARES]
    chosen.setdefault(family.share, _SHARES[int(losses.argmin())])
    return chosen


def weights(share: float) -> tuple[float, float]:
    return 1 - share, share


def _summed_loss(scores: Floats, truth: Ints) -> float:
    return float(-log_softmax(scores)[np.arange(len(truth)), truth].sum())
