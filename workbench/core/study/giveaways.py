"""Finding features that tell the target on their own, which usually means that they were recorded after it."""

from collections.abc import Sequence

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints, Notice, Progress, Remedy
from workbench.core.presentation import formats
from workbench.core.study.splits import Splitter
from workbench.core.table import Column, ColumnType, Role, Table

_GIVEAWAY_ERROR, _SUSPECT_ERROR = 0.01, 0.15
_MOST_APART = 3  # more suspects than these share one notice
_MOST_NAMED = 12
_NOTHING = {"none", "no", "not applicable", "0"}
_LEAST_ROWS = 30
_FEW_VALUES = 50


def screen_features(
    table: Table, features: Sequence[Column], splitter: Splitter, progress: Progress
) -> tuple[tuple[str, ...], list[Notice]]:
    """The features to train on, and what there is to say about them."""
    if not features:
        raise InputError("No column is left to predict from. Make at least one column a feature.")
    errors = _lone_errors(features, splitter, progress) if len(table) >= _LEAST_ROWS else {}
    giveaways = [each for each in features if errors.get(each.name, 1) <= _GIVEAWAY_ERROR]
    rest = [each for each in features if each not in giveaways]
    one_sided = [each for each in rest if _is_one_sided(~each.missing, splitter.truth)]
    leaks = [*giveaways, *one_sided]
    aside = [each for each in leaks if not each.spec.confirmed and len(leaks) < len(features)]
    notices = [_giveaway(each.name, each in aside) for each in giveaways]
    notices += [_one_sided(each.name, each in aside) for each in one_sided]
    unjudged = [each for each in rest if each not in one_sided and not each.spec.confirmed]
    suspects = {each.name: errors[each.name] for each in unjudged if errors.get(each.name, 1) <= _SUSPECT_ERROR}
    notices += _suspects(suspects)
    for column in (each for each in unjudged if each.name not in suspects):
        progress.check()
        if _is_one_sided(_says_something(column), splitter.truth):
            notices.append(_one_sided_values(column.name))
    return tuple(each.name for each in features if each not in aside), notices


def _is_one_sided(filled: Bools, truth: Ints) -> bool:
    """Whether the filled rows are all of one class, but for slips, and too many for that to be chance."""
    total = np.count_nonzero(filled)
    if not 10 <= total < len(filled):
        return False
    counts = np.bincount(truth[filled])
    share = np.count_nonzero(truth == counts.argmax()) / len(truth)
    strays = total - counts.max()
    return bool(strays <= total * (1 - share) / 50 and total * np.log(share) < np.log(1e-8))


def _says_something(column: Column) -> Bools:
    """The cells that hold more than a stand-in for an empty one, such as 0 or “none”."""
    if column.type is ColumnType.BINARY or column.type is ColumnType.DATE:
        return np.ones(len(column.values), bool)
    nothing = [k for k, level in enumerate(column.levels) if level.casefold() in _NOTHING] if column.levels else [0]
    return ~column.missing & ~np.isin(column.values, nothing)


def _lone_errors(features: Sequence[Column], splitter: Splitter, progress: Progress) -> dict[str, float]:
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


def _one_sided(name: str, set_aside: bool) -> Notice:
    finding = f"“{name}” is filled in for one class only, as if after the outcome"
    if set_aside:
        message = f"{finding}, so it is set aside. Use it only if it is known before the outcome."
        remedy = Remedy("Use it", "set_role", name, (Role.FEATURE,))
    else:
        message = f"{finding}, and is in use. Unless it is known before the outcome, every figure is too good."
        remedy = _set_aside(name)
    return Notice("filled_only_for_one_class", message, name, "warning", (remedy,))


def _one_sided_values(name: str) -> Notice:
    message = f"“{name}” is zero or empty in all classes but one. Check that it is known before the outcome."
    return Notice("filled_only_for_one_class", message, name, "warning", strong_remedies([name]))


def _suspects(errors: dict[str, float]) -> list[Notice]:
    names = sorted(errors, key=errors.__getitem__)
    notices = []
    for group in [names] if len(names) > _MOST_APART else [[name] for name in names]:
        listed, right = ", ".join(f"“{name}”" for name in group[:_MOST_NAMED]), formats.percent(1 - errors[group[-1]])
        if len(group) == 1:
            message = f"{listed} by itself gets {right} of each class right, on average. Check that it is"
        else:
            more = f" and {len(group) - _MOST_NAMED} more" if len(group) > _MOST_NAMED else ""
            message = f"Each of {listed}{more} by itself gets at least {right} of each class right. Check that they are"
        message += " known before the outcome."
        notices.append(Notice("suspiciously_strong", message, group[0], "warning", strong_remedies(group)))
    return notices


def strong_remedies(names: Sequence[str]) -> tuple[Remedy, Remedy]:
    """The two answers to whether these columns are known before the outcome."""
    first, *more = names
    return (
        Remedy("Set them aside" if more else "Set it aside", "set_role", first, (Role.IGNORED, *more)),
        Remedy("They are known before" if more else "It is known before", "set_role", first, (Role.FEATURE, *more)),
    )


def _set_aside(name: str) -> Remedy:
    return strong_remedies([name])[0]
