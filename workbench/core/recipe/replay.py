"""Prepares new rows exactly as the training rows were, with each entity's history from wherever it is known."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
lazy import pandas as pd

from workbench.core.base import Bools, InputError, Ints, Notice
from workbench.core.recipe.appending import blank, listed, stack
from workbench.core.recipe.formula.values import pairs
from workbench.core.recipe.history import times_of
from workbench.core.recipe.lineage import Lineage
from workbench.core.recipe.preparing import Prepared
from workbench.core.recipe.steps import LookUp, Recipe
from workbench.core.table import Column, ColumnSpec, ColumnType, Role, Table, is_index_name, write_dates

_LONG_GAP = 31  # days


@dataclass(frozen=True, eq=False)
class Replayed:
    table: Table  # one row for each new row
    left_out: np.ndarray  # by row, why a filter leaves it out; empty if it is kept
    unmatched: dict[str, Bools]  # by look-up table
    notices: tuple[Notice, ...]

    def take(self, rows: slice) -> Replayed:
        unmatched = {name: each[rows] for name, each in self.unmatched.items()}
        return Replayed(self.table.take(rows), self.left_out[rows], unmatched, self.notices)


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
    earlier: tuple[Table, ...] = ()  # more history, which is newer than the project's

    @classmethod
    def of(cls, source: Table, recipe: Recipe, lookups: Mapping[str, Table], columns: Iterable[str]) -> Replay:
        outcomes = Lineage(recipe, source.schema).outcomes
        specs = {name: table.schema for name, table in lookups.items()}
        return cls(recipe, source.schema, outcomes, specs, lookups, source, _row_id(source)).only(columns)

    def only(self, columns: Iterable[str]) -> Replay:
        """Without the steps, columns and tables that these columns do not need."""
        short, needed = self.lineage.needed_for(columns)
        fetched: dict[str, set[str]] = {}
        for step in short.steps:
            if isinstance(step, LookUp):
                fetched.setdefault(step.table, set()).update((there for _, there in step.keys), dict(step.columns))
        has_history = Lineage(short, self.specs).has_history
        row_id = self.row_id if has_history and self.row_id not in needed else None
        replay = Replay(
            short,
            tuple(spec for spec in self.specs if spec.name in needed or spec.name == row_id),
            self.outcomes & needed,
            {name: tuple(s for s in self.lookup_specs[name] if s.name in used) for name, used in fetched.items()},
            {name: _among(self.lookups[name], used) for name, used in fetched.items() if name in self.lookups},
            row_id=row_id,
        )
        if not has_history:
            return replay
        names = {spec.name for spec in replay.history_specs}
        history = None if self.history is None else _among(self.history, names)
        return replace(replay, history=history, earlier=tuple(_among(each, names) for each in self.earlier))

    def given(self, earlier: Sequence[Table] = (), lookups: Mapping[str, Table] | None = None) -> Replay:
        """With more history, the oldest first, and with tables that take the place of the project's."""
        for table in earlier:
            _require(table, [spec for spec in self.history_specs if spec.name != self.row_id], table.name)
        tables = {name: self._conformed(name, table) for name, table in (lookups or {}).items()}
        return replace(self, lookups={**self.lookups, **tables}, earlier=(*reversed(earlier), *self.earlier))

    @property
    def required_specs(self) -> list[ColumnSpec]:
        return [spec for spec in self.specs if spec.name not in self.outcomes and spec.name != self.row_id]

    @property
    def lacks_history(self) -> bool:
        return self.lineage.has_history and self.history is None and not self.earlier

    @property
    def lacking_tables(self) -> list[str]:
        return [name for name in self.lookup_specs if name not in self.lookups]

    def can_make(self, column: str, absent: Collection[str]) -> bool:
        """Whether a file that lacks these source columns gives this one."""
        least, needed = self.only([column]), self.lineage.needed_for([column], with_filters=False)[1]
        return not (needed.intersection(absent) or least.lacks_history or least.lacking_tables)

    def require_data(self) -> None:
        if self.lacks_history:
            raise InputError(
                "This model uses each case’s earlier rows, and the project holds none. Give a file of earlier rows, "
                "which may be the new file itself if it holds them all.",
                settings=("history",),
            )
        if lacking := self.lacking_tables:
            message = (
                f"This model looks values up in {listed(lacking)}, which the project does not hold. Give the file."
            )
            raise InputError(message, settings=("join",))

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

    def run(self, new: Table) -> Replayed:
        _require(new, self.required_specs, "the new data")
        self.require_data()
        tables, notices = self.lookups, list[Notice]()
        parts = [new, *self.earlier, *([] if self.history is None else [self.history])]
        table, undecided = self._stacked(parts)
        if len(parts) > 1:
            table, undecided, notices = self._pooled(table, undecided, [len(part) for part in parts], tables)
        prepared, rows = self._prepared(self.recipe, table, tables, undecided), slice(len(new))
        reasons = np.array([*(step.words for step in self.recipe.steps), ""], object)
        unmatched: dict[str, Bools] = {}
        for report in prepared.reports:
            if isinstance(report.step, LookUp) and report.unmatched is not None:
                unmatched[report.step.table] = report.unmatched[rows] | unmatched.get(report.step.table, False)
        notices += [notice for notice in prepared.notices if notice.code == "keys_repeated"]
        return Replayed(prepared.table.take(rows), reasons[prepared.left_out_by[rows]], unmatched, tuple(notices))

    def _conformed(self, name: str, table: Table) -> Table:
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


def _among(table: Table, names: Collection[str]) -> Table:
    return Table(tuple(column for column in table.columns if column.name in names), table.name)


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
