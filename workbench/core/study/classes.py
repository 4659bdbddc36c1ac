"""From the target column's values to the classes that are predicted."""

from dataclasses import dataclass

import numpy as np

from workbench.core.base import InputError, Ints, Remedy
from workbench.core.presentation import formats
from workbench.core.study.plan import Plan
from workbench.core.table import MAX_CLASSES, Column, level_key

MIN_CLASS_ROWS = 5
_YES = {"yes", "y", "true", "t", "1", "+1", "positive", "pos", "ja", "j", "oui", "si", "sí", "sì", "sim", "tak", "да"}
_YES |= {"wahr", "vrai", "verdadero", "vero", "waar"}
_NO = {"no", "n", "false", "f", "0", "-1", "negative", "neg", "nein", "nee", "nej", "non", "não", "nao", "nie", "нет"}
_NO |= {"falsch", "faux", "falso", "onwaar"}


@dataclass(frozen=True)
class Target:
    """With two classes, the second is the positive one."""

    column: str
    classes: tuple[str, ...]
    members: tuple[tuple[str, ...], ...]  # the column's values in each class

    @property
    def positive(self) -> str | None:
        return self.classes[1] if len(self.classes) == 2 else None

    def truth(self, column: Column) -> Ints:
        """Each row's class, or -1 where its value is missing or in no class."""
        places = {value: place for place, members in enumerate(self.members) for value in members}
        return np.array([places.get(value, -1) for value in column.levels] + [-1])[column.values]


def target_counts(column: Column) -> dict[str, int]:
    counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:]
    return {level: int(count) for level, count in zip(column.levels, counts, strict=True) if count}


def define_target(column: Column, plan: Plan) -> Target:
    counts = target_counts(column)
    for dropped in _found(plan.dropped_classes, counts, column.name):
        del counts[dropped]
    if len(counts) < 2:
        has = f"only one class, “{next(iter(counts))}”" if counts else "no values"
        raise InputError(f"“{column.name}” has {has}. A classifier needs at least two classes: pick another target.")
    groups: list[tuple[str, ...]] = [(value,) for value in counts]
    for merged in plan.merged_classes:
        groups = _joined(
            groups, _found([each for each in merged if each not in plan.dropped_classes], counts, column.name)
        )
    positive = _found(plan.positive, counts, column.name)
    groups = _joined(groups, positive)
    if len(groups) < 2:
        raise InputError(f"Every value of “{column.name}” is now in one class. Leave at least one value out of it.")
    if positive or len(groups) == 2:
        target = _two_classes(column.name, groups, positive, counts)
    else:
        target = Target(column.name, tuple(map(_named, groups)), tuple(groups))
    _check_sizes(target, counts)
    return target


def _two_classes(column: str, groups: list[tuple[str, ...]], positive: list[str], counts: dict[str, int]) -> Target:
    chosen = next(group for group in groups if positive[0] in group) if positive else _proposed(groups, counts)
    rest = tuple(value for value in counts if value not in chosen)
    negative = _named(rest) if len(groups) == 2 else f"not {_named(chosen)}"
    return Target(column, (negative, _named(chosen)), (rest, chosen))


def _proposed(groups: list[tuple[str, ...]], counts: dict[str, int]) -> tuple[str, ...]:
    """The class that says yes where the other says no, and otherwise the rarer."""
    for group, other in (groups, groups[::-1]):
        if _YES.intersection(map(_loosely, group)) and _NO.intersection(map(_loosely, other)):
            return group
    return min(reversed(groups), key=lambda group: sum(counts[value] for value in group))


def says_yes_and_no(one: str, other: str) -> bool:
    pair = {_loosely(one), _loosely(other)}
    return bool(pair & _YES and pair & _NO)


def _named(group: tuple[str, ...]) -> str:
    return " or ".join(group)


def _joined(groups: list[tuple[str, ...]], values: list[str]) -> list[tuple[str, ...]]:
    touched = [group for group in groups if set(group) & set(values)]
    return [sum(touched, ()) if group in touched else group for group in groups if group not in touched[1:]]


def _found(typed: tuple[str, ...] | list[str], counts: dict[str, int], column: str) -> list[str]:
    """The column's own spelling of each typed value."""
    spellings = {_loosely(value): value for value in counts}
    for value in typed:
        if _loosely(value) not in spellings:
            shown = ", ".join(list(counts)[:30])
            raise InputError(f"“{column}” has no class “{value}”. Its classes are: {shown}.")
    return list(dict.fromkeys(value if value in counts else spellings[_loosely(value)] for value in typed))


def _loosely(value: str) -> str:
    return level_key(value).removesuffix(".0")


def _check_sizes(target: Target, counts: dict[str, int]) -> None:
    if len(target.classes) > MAX_CLASSES:
        raise InputError(
            f"“{target.column}” has {len(target.classes):,} classes, and the limit is {MAX_CLASSES}. "
            "Name a positive class, merge classes, or pick another target."
        )
    sizes = [sum(counts[value] for value in members) for members in target.members]
    small = [place for place, size in enumerate(sizes) if size < MIN_CLASS_ROWS]
    if small:
        listed = ", ".join(f"“{target.classes[k]}” has {formats.counted(sizes[k], 'row')}" for k in small)
        raise too_small(target, small, sizes, f"{listed}, and each class needs at least {MIN_CLASS_ROWS}")


def too_small(target: Target, small: list[int], sizes: list[int], why: str) -> InputError:
    """The error for classes that cannot be split, with an offer to merge or drop them."""
    message = f"A class of “{target.column}” is too small to split: {why}."
    others = sorted(set(range(len(sizes))) - set(small), key=lambda k: sizes[k])
    if len(others) < 2:
        return InputError(f"{message} Add rows, or pick another target.")
    # Small classes that are too few even together join the smallest of the others.
    alone = len(small) > 1 and sum(sizes[k] for k in small) >= MIN_CLASS_ROWS
    merged, dropped = (tuple(v for k in ks for v in target.members[k]) for ks in (small + others[: not alone], small))
    remedies = (
        Remedy(f"Merge {', '.join(merged)}", "merge_classes", target.column, merged),
        Remedy(f"Drop {', '.join(dropped)}", "drop_class", target.column, dropped),
    )
    return InputError(f"{message} Merge it with another class, or drop its rows.", remedies)
