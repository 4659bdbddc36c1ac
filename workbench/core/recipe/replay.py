"""Prepares new rows exactly as the training rows were, with each entity's history from wherever it is known."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
lazy import pandas as pd

from workbench.core.base.arrays import Bools, Ints
from workbench.core.base.errors import InputError
from workbench.core.base.notices import Notice
from workbench.core.recipe.appending import blank, listed, stack
from workbench.core.recipe.formula.values import pairs
from workbench.core.recipe.history import times_of
from workbench.core.recipe.lineage import Lineage
from workbench.core.recipe.lookups import column_named
from workbench.core.recipe.preparing import Prepared
from workbench.core.recipe.steps import LookUp, Recipe
from workbench.core.table import Column, ColumnSpec, ColumnType, Role, Table, write_dates
from workbench.core.table.names import is_index_name

_LONG_GAP = 31  # days


@dataclass(frozen=True, eq=False)
class Replayed:
    table: Table  # one row for each new row
    left_out: np.ndarray  # by row, why a filter leaves it out; empty if it is kept
    unmatched: dict[str, Bools]  # by look-up table
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class Replay:
    """Only what some columns need. `history` and `lookups` are data: a project that holds none leaves them out."""

    recipe: Recipe
    specs: tuple[ColumnSpec, ...]  # of the source columns that are read
    outcomes: frozenset[str] = frozenset()  # a new file may lack these
    lookup_specs: Mapping[str, tuple[ColumnSpec, ...]] = field(default_factory=dict)
    lookups: Mapping[str, Table] = field(default_factory=dict)
    history: Table | None = None
    row_id: str | None = None  # tells apart an entity's rows of one time, where every file has it

    @classmethod
    def of(cls, source: Table, recipe: Recipe, lookups: Mapping[str, Table], columns: Iterable[str]) -> Replay:
        lineage = Lineage(recipe, source.schema)
        short, needed = lineage.needed_for(columns)
        fetched: dict[str, dict[str, Column]] = {}
        for step in short.steps:
            if isinstance(step, LookUp):
                names = [*(key for _, key in step.keys), *(name for name, _ in step.columns)]
                found = [column_named(lookups[step.table], name) for name in names]
                fetched.setdefault(step.table, {}).update({column.name: column for column in found})
        tables = {name: Table(tuple(found.values()), name) for name, found in fetched.items()}
        row_id = _row_id(source) if Lineage(short, source.schema).has_history else None
        specs = tuple(spec for spec in source.schema if spec.name in needed or spec.name == row_id)
        replay = cls(
            short, specs, lineage.outcomes & needed, {name: each.schema for name, each in tables.items()}, tables
        )
        replay = replace(replay, row_id=None if row_id in needed else row_id)
        earlier = tuple(source[spec.name] for spec in replay.history_specs)
        return replace(replay, history=Table(earlier, source.name) if earlier else None)

    def without_data(self) -> Replay:
        return replace(self, lookups={}, history=None)

    @cached_property
    def lineage(self) -> Lineage:
        return _Pruned(self.recipe, self.specs, self.outcomes)

    @cached_property
    def history_specs(self) -> tuple[ColumnSpec, ...]:
        """The columns that are read from a file of earlier rows."""
        needed = self.lineage.history_columns() | {self.row_id}
        return tuple(spec for spec in self.specs if spec.name in needed)

    def run(self, new: Table, history: Table | None = None, lookups: Mapping[str, Table] | None = None) -> Replayed:
        """`history` adds earlier rows to the project's own, and `lookups` take the place of its tables."""
        _require(new, [spec for spec in self.specs if spec.name not in {*self.outcomes, self.row_id}], "the new data")
        tables = {**self.lookups, **{name: self._conformed(name, each) for name, each in (lookups or {}).items()}}
        parts, notices = [new], list[Notice]()
        if self.lineage.has_history:
            if history is not None:
                _require(
                    history,
                    [spec for spec in self.history_specs if spec.name != self.row_id],
                    "the file of earlier rows",
                )
            parts += [each for each in (history, self.history) if each is not None]
            if len(parts) == 1:
                raise InputError(
                    "This model uses each case’s earlier rows, and the project holds none. Give a file of earlier "
                    "rows, which may be the new file itself if it holds them all.",
                    settings=("history",),
                )
        table, undecided = self._stacked(parts)
        if len(parts) > 1:
            table, undecided, notices = self._pooled(table, undecided, [len(part) for part in parts], tables)
        prepared, rows = self._prepared(self.recipe, table, tables, undecided), slice(len(new))
        reasons = np.array([*(f"left out by the step: {step.words}" for step in self.recipe.steps), ""], object)
        unmatched: dict[str, Bools] = {}
        for report in prepared.reports:
            if isinstance(report.step, LookUp) and report.unmatched is not None:
                unmatched[report.step.table] = report.unmatched[rows] | unmatched.get(report.step.table, False)
        notices += [notice for notice in prepared.notices if notice.code == "keys_repeated"]
        return Replayed(prepared.table.take(rows), reasons[prepared.left_out_by[rows]], unmatched, tuple(notices))

    def _conformed(self, name: str, table: Table) -> Table:
        if name not in self.lookup_specs:
            raise InputError(f"This model looks nothing up in {name}.")
        _require(table, self.lookup_specs[name], table.name or "the look-up table")
        return Table(tuple(stack(spec, [table[spec.name]]) for spec in self.lookup_specs[name]), table.name)

    def _stacked(self, parts: Sequence[Table]) -> tuple[Table, Bools]:
        columns = [
            stack(spec, [part[spec.name] if spec.name in part else blank(spec, len(part)) for part in parts])
            for spec in self.specs
        ]
        outcomes = [spec.name for spec in self.history_specs if spec.name in self.outcomes]
        lacking = [any(name not in part for name in outcomes) for part in parts]
        return Table(tuple(columns), parts[0].name), np.repeat(lacking, [len(part) for part in parts])

    def _prepared(self, recipe: Recipe, table: Table, lookups: Mapping[str, Table], undecided: Bools) -> Prepared:
        prepared = replace(Prepared.start(table, self.lineage, lookups), is_replay=True, undecided=undecided)
        for step in recipe.steps:
            prepared = prepared.then(step)
        return prepared

    def _pooled(
        self, table: Table, undecided: Bools, sizes: list[int], lookups: Mapping[str, Table]
    ) -> tuple[Table, Bools, list[Notice]]:
        """The new rows, then their entities' others, each once. A newer file wins, unless it lacks an outcome."""
        steps = self.lineage.needed_for(self.lineage.history_keys, with_filters=False)[0]
        keyed = self._prepared(steps, table, lookups, undecided).table
        entity, time = (keyed[self.lineage.holder(role) or ""] for role in (Role.ENTITY, Role.TIME))
        parts, moments = np.repeat(np.arange(len(sizes)), sizes), pd.factorize(times_of(keyed, time.name))[0]
        keys = pairs(entity.values, moments)[0]
        if self.row_id and not table[self.row_id].missing.any():
            keys = pairs(keys, table[self.row_id].values)[0]
        wanted = (parts == 0) | ((keys >= 0) & np.isin(entity.values, entity.values[parts == 0]))
        columns = [table[spec.name] for spec in self.history_specs]
        for part in range(1, len(sizes)):
            newer, older = (np.flatnonzero(wanted & side & (keys >= 0)) for side in (parts < part, parts == part))
            newer, older = _same_rows(keys, newer, older, columns, self.outcomes)
            wanted[older] = False
            undecided[newer] &= undecided[older]
            for column in columns:
                if column.name in self.outcomes:  # the stacked arrays are this run's own
                    column.values[newer] = column.values[np.where(column.missing[newer], older, newer)]
        return table.take(np.flatnonzero(wanted)), undecided[wanted], _gap(time, parts == 0)


@dataclass(frozen=True, eq=False)
class _Pruned(Lineage):
    """The step that makes the target may be gone, so what counts as an outcome is remembered."""

    remembered: frozenset[str]

    @cached_property
    def outcomes(self) -> frozenset[str]:
        return self.remembered


def _row_id(source: Table) -> str | None:
    """A column that names each row, and is not a count of rows, which would start again in the next file."""
    for column in source.having(Role.IGNORED):
        if column.type is ColumnType.IDENTIFIER and len(column.levels) == len(source):
            is_count = is_index_name(column.name) or column.levels[column.values[0]] in ("0", "1")
            if not is_count:
                return column.name
    return None


def _same_rows(
    keys: Ints, newer: Ints, older: Ints, columns: Sequence[Column], outcomes: frozenset[str]
) -> tuple[Ints, Ints]:
    """Pairs rows of the same entity and time one to one: first those that are alike, then those that were corrected."""
    newer, older = newer[np.isin(keys[newer], keys[older])], older[np.isin(keys[older], keys[newer])]

    def numbered(rows: Ints, compared: Sequence[Column]) -> pd.DataFrame:
        cells = pd.DataFrame(dict(enumerate([keys[rows], *(column.values[rows] for column in compared)])))
        digests = pd.util.hash_pandas_object(cells, index=False)
        return pd.DataFrame({"digest": digests, "copy": digests.groupby(digests).cumcount(), "row": rows})

    found = []
    for compared in (columns, [column for column in columns if column.name not in outcomes], []):
        matched = numbered(newer, compared).merge(numbered(older, compared), on=["digest", "copy"])
        found.append(matched[["row_x", "row_y"]].to_numpy())
        newer, older = np.setdiff1d(newer, matched.row_x), np.setdiff1d(older, matched.row_y)
    return tuple(np.concatenate(found).T)


def _gap(time: Column, is_new: Bools) -> list[Notice]:
    if time.type is not ColumnType.DATE:
        return []
    first = np.fmin.reduce(time.values[is_new], initial=np.inf)
    known = np.unique(time.values[~is_new & ~time.missing])
    if not len(known) or not max(_LONG_GAP, 2 * np.diff(known).max(initial=0)) < first - known[-1] < np.inf:
        return []
    last, start = write_dates(np.floor([known[-1], first]))
    message = (
        f"The earlier rows end on {last} and the new ones start on {start}, so what happened between is not counted. "
        "Give a file of the rows in between."
    )
    return [Notice("history_gap", message, severity="warning")]


def _require(table: Table, specs: Iterable[ColumnSpec], what: str) -> None:
    if absent := [spec.name for spec in specs if spec.name not in table]:
        raise InputError(f"The model needs {listed(absent)}, which {what} lacks. Add or rename the columns.")
