"""Finding features that tell the target on their own, which usually means that they were recorded after it."""

import numpy as np

from workbench.core import formats
from workbench.core.arrays import Bools, Floats, Ints
from workbench.core.data.table import Column, Role, Table
from workbench.core.errors import InputError
from workbench.core.notices import Notice, Remedy
from workbench.core.progress import Progress
from workbench.core.study.splits import Splitter

_GIVEAWAY_ERROR, _SUSPECT_ERROR = 0.01, 0.15
_MAX_SUSPECTS = 3  # where more columns are this strong, the problem is simply easy
_LEAST_ROWS = 30
_FEW_VALUES = 50


def screen_features(table: Table, splitter: Splitter, progress: Progress) -> tuple[tuple[str, ...], list[Notice]]:
    """The features to train on, and what there is to say about them."""
    features = table.having(Role.FEATURE)
    if not features:
        raise InputError("No column is left to predict from. Make at least one column a feature.")
    errors = _lone_errors(features, splitter, progress) if len(table) >= _LEAST_ROWS else {}
    giveaways = [each for each in features if errors.get(each.name, 1) <= _GIVEAWAY_ERROR]
    suspects = [each for each in features if _GIVEAWAY_ERROR < errors.get(each.name, 1) <= _SUSPECT_ERROR]
    aside = [each for each in giveaways if not each.spec.confirmed and len(giveaways) < len(features)]
    notices = [_giveaway(each.name, each in aside) for each in giveaways]
    if len(suspects) <= _MAX_SUSPECTS:
        notices += [_suspect(each.name, errors[each.name]) for each in suspects if not each.spec.confirmed]
    return tuple(each.name for each in features if each not in aside), notices


def _lone_errors(features: tuple[Column, ...], splitter: Splitter, progress: Progress) -> dict[str, float]:
    """Each feature's error when it alone predicts, on a sample with the classes about level."""
    counts = np.bincount(splitter.truth)
    wanted = np.clip(counts.min(), 200, 1500)
    rows = np.flatnonzero(np.random.default_rng(splitter.seed).random(counts.sum()) * counts[splitter.truth] < wanted)
    sample = splitter.take(rows)
    half, errors = sample.shuffled_places() < 0.5, {}
    for column in features if half.any() and not half.all() else ():
        progress.check()
        errors[column.name] = _lone_error(column.take(rows), sample.truth, half)
    return errors


def _lone_error(column: Column, truth: Ints, half: Bools) -> float:
    """The mean of the classes' error rates, when each half of the rows is looked up in the other."""
    values, counts = np.nan_to_num(column.values, nan=-1e300), np.bincount(truth)
    if not column.type.has_levels:
        distinct, likeliest = _likeliest(values, truth, counts)
        changes = np.count_nonzero(np.diff(likeliest))
        if changes < len(counts) and counts.min() >= 10 and (likeliest[distinct.searchsorted(values)] == truth).all():
            return 0.0
        if len(distinct) > _FEW_VALUES and changes > len(distinct) / 4:
            return 1.0  # the classes alternate along the scale, so any success would come from repeated rows
    wrong = np.empty(len(truth), bool)
    for known in (half, ~half):
        distinct, likeliest = _likeliest(values[known], truth[known], counts)
        nearest = np.searchsorted(distinct[:-1] + np.diff(distinct) / 2, values[~known])
        wrong[~known] = likeliest[nearest] != truth[~known]
    return float((np.bincount(truth, wrong) / np.maximum(counts, 1)).mean())


def _likeliest(values: Floats, truth: Ints, counts: Ints) -> tuple[Floats, Ints]:
    distinct, places = np.unique(values, return_inverse=True)
    votes = np.bincount(places * len(counts) + truth, 1 / counts[truth], len(distinct) * len(counts))
    return distinct, votes.reshape(len(distinct), -1).argmax(axis=1)


def _giveaway(name: str, set_aside: bool) -> Notice:
    finding = f"“{name}” by itself gives the target away"
    if set_aside:
        message = f"{finding}, so it is set aside. Use it only if it is known before the outcome."
        return Notice(
            "gives_target_away", message, name, "warning", (Remedy("Use it", "set_role", name, (Role.FEATURE,)),)
        )
    message = f"{finding}, and is in use. Unless it is known before the outcome, every figure is too good."
    return Notice("giveaway_in_use", message, name, "warning", (_set_aside(name),))


def _suspect(name: str, error: float) -> Notice:
    message = (
        f"“{name}” by itself gets {formats.percent(1 - error)} of each class right, on average. "
        "Check that it is known before the outcome."
    )
    keep = Remedy("It is known before", "set_role", name, (Role.FEATURE,))
    return Notice("suspiciously_strong", message, name, "warning", (_set_aside(name), keep))


def _set_aside(name: str) -> Remedy:
    return Remedy("Set it aside", "set_role", name, (Role.IGNORED,))
