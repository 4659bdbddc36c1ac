"""A plan's classes when a recipe renames the target's levels. The plan may name a level in either way."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from workbench.core.base import InputError
from workbench.core.recipe import find_name
from workbench.core.study.classes import define_target, says_yes_and_no
from workbench.core.study.plan import Plan
from workbench.core.table import Column


def in_source_terms(plan: Plan, renamed: Mapping[str, str]) -> Plan:
    """A source level means itself, whatever is merged into it, so that labels cannot change the seal."""

    def olds(value: str) -> list[str]:
        new = None if find_name(value, renamed) else find_name(value, set(renamed.values()))
        return [old for old in renamed if renamed[old] == new] or [value]

    return _translated(plan, olds)


def labelled_plan(plan: Plan, renamed: Mapping[str, str], source: Column | None) -> Plan:
    """New names leave the positive class as it was, unless they themselves say yes and no."""
    labels = set(renamed.values()) - {""}

    def news(value: str) -> list[str]:
        old = None if find_name(value, labels) else find_name(value, renamed)
        return list(filter(None, [value if old is None else renamed[old]]))

    labelled = _translated(plan, news)
    if source and not plan.positive and len(labels) == 2 and not says_yes_and_no(*labels):
        with suppress(InputError):
            if (target := define_target(source, in_source_terms(plan, renamed))).positive:
                return replace(labelled, positive=tuple(renamed[value] for value in target.members[1]))
    return labelled


def _translated(plan: Plan, translate: Callable[[str], list[str]]) -> Plan:
    def each(values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(new for value in values for new in translate(value)))

    merged, dropped = tuple(map(each, plan.merged_classes)), each(plan.dropped_classes)
    return replace(plan, positive=each(plan.positive), merged_classes=merged, dropped_classes=dropped)
