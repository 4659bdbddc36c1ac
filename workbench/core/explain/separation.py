"""How well each feature by itself tells the classes apart."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from workbench.core.base import Ints, Progress
from workbench.core.explain.words import words_alone
from workbench.core.study import Development
from workbench.core.subgroups import levels_of
from workbench.core.table import ColumnType

SEPARATION_HELP = (
    "The share of the doubt about the class that this feature alone removes (mutual information over the target’s "
    "entropy), less what chance would give."
)
_CELLS = 4_000_000
_MOST_LEVELS = 20  # an axis shows too little of a category with more
_PAIRED = 8  # the strongest features, among which the best pair is sought


def separations(development: Development, progress: Progress) -> dict[str, float]:
    """The strongest first."""
    rows = development.sample(min(50_000, _CELLS // len(development.features)))
    truth, shares = development.truth[rows], {}
    bands = int(np.clip(np.sqrt(len(rows)) / 2, 3, 16))
    for column in development.feature_table.columns:
        progress.check()
        if column.type is ColumnType.TEXT:
            shares[column.name] = _explained_by_words(development, column.name, bands, progress)
        else:
            shares[column.name] = _explained(levels_of(column.take(rows), bands)[0], truth)
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def best_pair(development: Development, ranked: Sequence[str]) -> tuple[str, str]:
    """The two features that together say most. With only one feature, it comes twice."""
    rows = development.sample(20_000)
    columns = [development.table[name] for name in ranked]
    drawable = [each.name for each in columns if each.type is not ColumnType.DATE and len(each.levels) <= _MOST_LEVELS]
    names = (drawable if len(drawable) > 1 else ranked)[:_PAIRED]
    codes = {name: levels_of(development.table[name].take(rows), 5)[0] for name in names}

    def merit(pair: tuple[str, str]) -> float:
        first, second = (codes[name] for name in pair)
        numbers = sum(development.table[name].type.is_numeric for name in pair)
        # Numbers make the more telling picture, so they win a near tie.
        return _explained(first * (second.max() + 1) + second, development.truth[rows]) * (1 + 0.1 * numbers)

    pair = max(combinations(names, 2), key=merit, default=(names[0], names[0]))
    across, up = sorted(pair, key=lambda name: development.table[name].type.has_levels)  # names read best beside y
    return across, up


def _explained_by_words(development: Development, name: str, bands: int, progress: Progress) -> float:
    """By bands of the text's cross-fitted lean, or with several classes by the one that it leans to most."""
    design, rows = words_alone(development, name, progress)
    if design is None:
        return 0.0
    leans = design.numbers
    codes = (
        leans.argmax(axis=0)
        if len(leans) > 1
        else np.digitize(leans[0], np.quantile(leans, np.arange(1, bands) / bands))
    )
    return _explained(codes, development.truth[rows])


def _explained(codes: Ints, truth: Ints) -> float:
    codes = np.unique(codes, return_inverse=True)[1]
    doubt, chance = _entropy(truth), np.random.default_rng(0).permutation(truth)
    joint, by_chance = (_entropy(codes * (int(truth.max()) + 1) + each) for each in (truth, chance))
    most = by_chance - _entropy(codes)  # what a feature of these levels could gain on chance
    return float(np.clip((by_chance - joint) / max(most, doubt / 2), 0, 1))


def _entropy(codes: Ints) -> float:
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(-shares @ np.log(shares))
