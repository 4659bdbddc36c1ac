"""The difference between two set-ups, in words: what changed, from what, to what.

These words may quote a level or a mark. They are for the log and the list of runs, which never leave a full project.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from typing import Any

from workbench.core.decision import Policy
from workbench.core.models import label_of
from workbench.core.project.ledger import Setup
from workbench.core.recipe import Recipe
from workbench.core.study import Plan, Preparation
from workbench.core.table import AUTOMATIC, ColumnSpec, Table

_LISTED = 8
_COLUMN = {
    "role": "Role",
    "type": "Type",
    "decimal": "Decimal mark",
    "date_order": "Date order",
    "kept_apart": "Spellings kept apart",
}
_NAMES = {
    "positive": "Positive class",
    "class_costs": "Table of costs",
    "prevalence": "Supposed prevalence",
    "outcome_delay": "Days until an outcome is known",
    "fp": "Cost of a false alarm",
    "fn": "Cost of a miss",
    "tp": "Cost of a catch",
    "tn": "Cost of a case rightly left alone",
    "intervention": "Cost of an intervention",
    "success": "Success rate",
}


def data_key(table: Table) -> str:
    return f"{table.checksum}:{len(table)}"


def setup_of(preparation: Preparation, plan: Plan, policy: Policy) -> Setup:
    source, recipe = preparation.source, preparation.recipe
    options = source.reading.asked if source.reading else AUTOMATIC
    return Setup(source.name, data_key(source), options, source.schema, recipe, plan, policy)


def setup_changes(old: Setup, new: Setup) -> list[str]:
    data = [f"Data: from {old.file} to {new.file}" if old.file != new.file else f"Other rows of {new.file}"]
    return [
        *(data if old.data != new.data else ()),
        *_field_changes(old.options, new.options, unset="automatic"),
        *_column_changes(old.specs, new.specs),
        *_recipe_changes(old.recipe, new.recipe),
        *_plan_changes(old.plan, new.plan),
        *_policy_changes(old.policy, new.policy),
    ]


def _column_changes(old: Sequence[ColumnSpec], new: Sequence[ColumnSpec]) -> Iterator[str]:
    """Columns that changed in the same way are named together."""
    if old == new:
        return
    before = {spec.name: spec for spec in old}
    yield from membership("Columns", _quoted(before), _quoted([spec.name for spec in new]))
    alike: dict[tuple[str, str], list[str]] = {}
    for spec in new:
        for change in _spec_changes(before.get(spec.name, spec), spec):
            alike.setdefault(change, []).append(spec.name)
    for (what, how), names in alike.items():
        yield f"{what} of {_listed(_quoted(names))}: {how}"


def _spec_changes(old: ColumnSpec, new: ColumnSpec) -> Iterator[tuple[str, str]]:
    for name, what in _COLUMN.items():
        before, after = getattr(old, name), getattr(new, name)
        if before != after and (name in ("role", "type") or old.type is new.type):
            write = _marked if name == "decimal" else _written
            yield what, f"from {write(before)} to {write(after)}"
    if new.confirmed and not old.confirmed and old.role is new.role:
        yield "Role", f"confirmed as {new.role}"
    if how := _added_and_removed(_quoted(old.missing_marks), _quoted(new.missing_marks)):
        yield "Missing marks", how
    if new.type == "ordered" and old.levels != new.levels:
        yield "Order", f"from {_listed(old.levels) or 'none'} to {_listed(new.levels)}"


def _recipe_changes(old: Recipe, new: Recipe) -> Iterator[str]:
    if old == new:
        return
    before, after = ([step for step in each.steps if step.enabled] for each in (old, new))
    yield from (f"Step removed: {step.words}" for step in before if step not in after)
    yield from (f"Step added: {step.words}" for step in after if step not in before)
    if [step for step in before if step in after] != [step for step in after if step in before]:
        yield "Steps reordered"
    for name in old.roles | new.roles:
        if old.roles.get(name) != new.roles.get(name):
            yield from_to(f"Role of “{name}”", old.roles.get(name), new.roles.get(name), "automatic")
    yield from _field_changes(old, new, skipped=("steps", "roles"))


def _plan_changes(old: Plan, new: Plan) -> Iterator[str]:
    yield from membership("Models", list(map(label_of, old.models)), list(map(label_of, new.models)))
    for model in old.settings | new.settings:
        before, after = old.settings.get(model, {}), new.settings.get(model, {})
        for name in before | after:
            if before.get(name) != after.get(name):
                yield from_to(f"{label_of(model)}, {name}", before.get(name), after.get(name), "automatic")
    yield from _field_changes(old, new, skipped=("models", "settings"))


def _policy_changes(old: Policy, new: Policy) -> Iterator[str]:
    yield from _field_changes(old, new, skipped=("costs", "is_legacy"))
    before, after = (asdict(each.costs) if each.costs else {} for each in (old, new))
    for name in before | after:
        if before.get(name) != after.get(name) and (name in ("fp", "fn") or (before and after)):
            yield from_to(_NAMES[name], before.get(name), after.get(name))


def _field_changes(old: Any, new: Any, skipped: Sequence[str] = (), unset: str = "none") -> Iterator[str]:
    """Goes by the dataclass's own fields, so a setting that is added later is logged too."""
    for name in (each.name for each in fields(old) if each.name not in skipped):
        if (before := getattr(old, name)) != (after := getattr(new, name)):
            yield from_to(_NAMES.get(name, name.replace("_", " ").capitalize()), before, after, unset)


def from_to(what: str, before: object, after: object, unset: str = "none") -> str:
    return f"{what}: from {_written(before, unset)} to {_written(after, unset)}"


def _written(value: object, unset: str = "none") -> str:
    match value:
        case None | "" | ():
            return unset
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.6g}"
        case tuple():
            return _listed([f"({_written(each)})" if isinstance(each, tuple) else _written(each) for each in value])
    return str(value)


def _marked(mark: str) -> str:
    return {".": "point", ",": "comma"}.get(mark, "none")


def membership(what: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    return [f"{what}: {how}"] if (how := _added_and_removed(old, new)) else []


def _added_and_removed(old: Sequence[str], new: Sequence[str]) -> str:
    before, after = set(old), set(new)
    parts = {"added": [each for each in new if each not in before], "removed": [e for e in old if e not in after]}
    return " and ".join(f"{verb} {_listed(items)}" for verb, items in parts.items() if items)


def _quoted(names: Any) -> list[str]:
    return [f"“{name}”" for name in names]


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
