"""A recipe, and what goes with it, to its record and back."""

from collections.abc import Mapping
from dataclasses import asdict, replace

import msgspec

from workbench.core.recipe import AddColumn, KeepRows, LabelLevels, LookUp, Recipe, Replay, Step
from workbench.core.storage import schema
from workbench.core.storage.archive import Arrays
from workbench.core.storage.schema import copied
from workbench.core.storage.tables import restore_table, store_table
from workbench.core.study import Preparation
from workbench.core.table import ColumnSpec, Role, Table

_RECORDS: dict[type[Step], type[schema.Step]] = {
    AddColumn: schema.AddColumn,
    KeepRows: schema.KeepRows,
    LabelLevels: schema.LabelLevels,
    LookUp: schema.LookUp,
}
_STEPS = {record: step for step, record in _RECORDS.items()}


def store_recipe(recipe: Recipe) -> schema.Recipe:
    return schema.Recipe(
        steps=tuple(_RECORDS[type(step)](**asdict(step)) for step in recipe.steps),
        roles=copied(recipe.roles, dict[str, schema.Role]),
        outcome_delay=recipe.outcome_delay,
        appended=recipe.appended,
    )


def restore_recipe(record: schema.Recipe) -> Recipe:
    steps = tuple(_STEPS[type(step)](**msgspec.structs.asdict(step)) for step in record.steps)
    return Recipe(steps, copied(record.roles, dict[str, Role]), record.outcome_delay, record.appended)


def store_lookups(lookups: Mapping[str, Table], arrays: Arrays) -> dict[str, schema.Table]:
    return {name: store_table(table, arrays) for name, table in lookups.items()}


def restore_lookups(records: dict[str, schema.Table], arrays: Arrays) -> dict[str, Table]:
    return {name: restore_table(record, arrays) for name, record in records.items()}


def store_preparation(own: Preparation, present: Preparation, arrays: Arrays) -> schema.Preparation:
    """A run's, with only the tables that the project no longer holds."""
    others = {name: table for name, table in own.lookups.items() if table is not present.lookups.get(name)}
    return schema.Preparation(
        source=None if own.source is present.source else store_table(own.source, arrays),
        recipe=store_recipe(own.recipe),
        lookups=store_lookups(others, arrays),
    )


def restore_preparation(record: schema.Preparation, present: Preparation, arrays: Arrays) -> Preparation:
    recipe, lookups = restore_recipe(record.recipe), {**present.lookups, **restore_lookups(record.lookups, arrays)}
    if record.source is None and not record.lookups and recipe == present.recipe:
        return present
    source = present.source if record.source is None else restore_table(record.source, arrays)
    return replace(present, source=source, recipe=recipe, lookups={name: lookups[name] for name in recipe.tables})


def store_replay(replay: Replay) -> schema.Replay:
    """Never its rows or tables."""
    return schema.Replay(
        recipe=store_recipe(replay.recipe),
        specs=copied(replay.specs, tuple[schema.ColumnSpec, ...]),
        outcomes=tuple(sorted(replay.outcomes)),
        lookup_specs=copied(replay.lookup_specs, dict[str, tuple[schema.ColumnSpec, ...]]),
        row_id=replay.row_id,
    )


def restore_replay(record: schema.Replay) -> Replay:
    return Replay(
        restore_recipe(record.recipe),
        copied(record.specs, tuple[ColumnSpec, ...]),
        frozenset(record.outcomes),
        copied(record.lookup_specs, dict[str, tuple[ColumnSpec, ...]]),
        row_id=record.row_id,
    )
