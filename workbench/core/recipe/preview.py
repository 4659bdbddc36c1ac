"""What a step would do, shown while it is being written. A previewer holds no sealed row."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Bools, Floats, Ints, Notice
from workbench.core.presentation import formats
from workbench.core.recipe.browsing import shown_texts
from workbench.core.recipe.forms import round_edges
from workbench.core.recipe.formula.operations import bin_names
from workbench.core.recipe.formula.parsing import parse
from workbench.core.recipe.formula.tree import Kind, history_in, names_in
from workbench.core.recipe.formula.values import Values
from workbench.core.recipe.history import times_of
from workbench.core.recipe.labels import level_rows
from workbench.core.recipe.lookups import column_named
from workbench.core.recipe.preparing import Prepared, StepReport
from workbench.core.recipe.steps import AddColumn, KeepRows, LabelLevels, LookUp, Step, made_by
from workbench.core.table import Column, ColumnSpec, ColumnType, Role, Table

MOST_ROWS = 30_000
_MOST_GROUPS, _EXAMPLES, _MOST_INPUTS = 10, 8, 4


@dataclass(frozen=True)
class Group:
    label: str
    rows: int
    rate: float | None  # of the outcome, among the rows that have one


@dataclass(frozen=True)
class Preview:
    summary: str
    outcome: str  # the class whose rate is given; empty with no target
    groups: tuple[Group, ...]
    header: tuple[str, ...]
    examples: tuple[tuple[str, ...], ...]
    notices: tuple[Notice, ...]


@dataclass(frozen=True, eq=False)
class Sample:
    prepared: Prepared
    hits: Floats  # 1 for the outcome, 0 for another, NaN for none
    is_whole: bool


@dataclass(frozen=True, eq=False)
class Previewer:
    """Slow to make on a large table, and then quick for every keystroke."""

    rows: Sample
    entities: Sample  # with all earlier rows of each row, so that its history is exact
    outcome: str

    @classmethod
    def of(cls, before: Prepared, target: Column | None = None, positive: tuple[str, ...] = ()) -> Previewer:
        """`target` is that of the finished table, whose `positive` levels are counted; by default the rarest is."""
        rows, random = before.open_rows, np.random.default_rng(0)
        hits = np.full(len(before.table), np.nan)
        if target is not None and len(target.levels):
            counts = np.bincount(target.values[rows] + 1, minlength=len(target.levels) + 1)[1:]
            positive = positive or (target.levels[int(np.where(counts, counts, np.inf).argmin())],)
            hits = Values.of(target).by_level(lambda level: level in positive)
        outcome = "" if target is None else " or ".join(positive)
        if len(rows) <= MOST_ROWS:
            every = _sample(before, rows, hits, True)
            return cls(every, every, outcome)
        plain = whole = _sample(before, np.sort(random.choice(rows, MOST_ROWS, replace=False)), hits, False)
        entity, time = before.table.only(Role.ENTITY), before.table.only(Role.TIME)
        if entity and time:
            turns = random.permutation(len(entity.levels) + 1)[entity.values[rows]]
            rows = rows[turns <= np.partition(turns, MOST_ROWS)[MOST_ROWS]]
            earliest = np.argsort(times_of(before.table, time.name)[rows], kind="stable")[: 2 * MOST_ROWS]
            whole = _sample(before, np.sort(rows[earliest]), hits, False)
        return cls(plain, whole, outcome)

    @property
    def table(self) -> Table:
        return self.rows.prepared.table

    def preview(self, step: Step) -> Preview:
        """Raises what the step would."""
        has_history = isinstance(step, AddColumn | KeepRows) and bool(history_in(parse(step.formula)))
        sample = self.entities if has_history else self.rows
        before = sample.prepared
        if isinstance(step, LabelLevels):
            level_rows(column_named(before.table, step.column))
            before = replace(before, is_replay=True)  # a level that these rows lack may be among the others
        after = before.then(replace(step, enabled=True))
        report, rows = after.reports[-1], len(before.table)
        scope = formats.counted(rows, "development row" if before.seal else "row")
        scope = scope if sample.is_whole else f"a sample of {scope}"
        made = [after.table[name] for name in made_by(step)[:_MOST_INPUTS]]
        if isinstance(step, KeepRows):
            made = [grouping := _either("Row", ~after.kept, "Kept", "Left out")]
            summary = f"Keeps {report.after:,} of {scope} ({formats.percent(report.after / rows if rows else None)})."
        elif report.unmatched is not None:
            grouping = _either("Key", report.unmatched, "Matched", "No match")
            summary = f"Finds a match for {int((~report.unmatched).sum()):,} of {scope}."
        else:
            made = [column_named(after.table, step.column)] if isinstance(step, LabelLevels) else made
            grouping = made[0]
            gaps = int(grouping.missing.sum())
            summary = (
                f"{_TYPES.get(grouping.type, 'Categories')}, missing in {f'{gaps:,}' if gaps else 'none'} of {scope}."
            )
        codes, labels = _grouped(Values.of(grouping))
        shown, picked = [*_inputs(before, report, has_history), *made], _examples(codes)
        examples = tuple(zip(*(shown_texts(each, picked) for each in shown), strict=True))
        groups = _groups(codes, labels, sample.hits)
        return Preview(summary, self.outcome, groups, tuple(each.name for each in shown), examples, report.notices)


def _either(name: str, is_second: Bools, *levels: str) -> Column:
    return Column(ColumnSpec(name, ColumnType.BINARY), is_second.astype(np.int32), levels)


def _inputs(before: Prepared, report: StepReport, has_history: bool) -> list[Column]:
    """The columns that a step reads."""
    names = list(filter(None, map(before.lineage.holder, (Role.ENTITY, Role.TIME)))) if has_history else []
    if report.tree:
        names += [name.column for name in names_in(report.tree)]
    elif isinstance(report.step, LookUp):
        names = [key for key, _ in report.step.keys]
    elif isinstance(report.step, LabelLevels):
        names = [report.step.column]
    return [column_named(before.table, name) for name in list(dict.fromkeys(names))[:_MOST_INPUTS]]


_TYPES = {
    ColumnType.NUMBER: "Numbers",
    ColumnType.COUNT: "Counts",
    ColumnType.DATE: "Dates",
    ColumnType.ORDERED: "Ordered categories",
    ColumnType.IDENTIFIER: "Identifiers",
}


def _sample(before: Prepared, rows: Ints, hits: Floats, is_whole: bool) -> Sample:
    few, columns = before.among(rows), []
    for column in few.table.columns:
        values = Values.of(column) if column.type.is_categorical else Values.of(column).compacted()
        columns.append(replace(column, values=values.data, levels=values.levels))
    return Sample(replace(few, table=Table(tuple(columns))), hits[rows], is_whole)


def _grouped(values: Values) -> tuple[Ints, list[str]]:
    """A few groups of like values, with -1 for missing."""
    if values.kind is not Kind.TEXT and len(np.unique(values.data[~values.missing])) > _MOST_GROUPS:
        edges = round_edges(values.data - np.nanmin(values.data) if values.kind is Kind.DATE else values.data, 8)
        labels = list(bin_names(edges))
        if values.kind is Kind.DATE:
            edges = np.unique(np.floor(np.nanmin(values.data) + edges)).tolist()
            days = Values(Kind.DATE, np.array(edges)).as_text().levels
            labels = [f"before {days[0]}", *(f"from {day}" for day in days)]
        return np.where(values.missing, -1, np.searchsorted(edges, values.data, "right")), labels
    text = values.as_text().compacted()
    if len(text.levels) <= _MOST_GROUPS:
        return text.data, list(text.levels)
    commonest = np.sort(np.argsort(-np.bincount(text.data + 1)[1:], kind="stable")[: _MOST_GROUPS - 1])
    few = text.reordered(commonest.tolist())
    others = formats.counted(len(text.levels) - len(commonest), "other")
    return np.where(few.missing & ~text.missing, len(commonest), few.data), [*few.levels, f"({others})"]


def _groups(codes: Ints, labels: list[str], hits: Floats) -> tuple[Group, ...]:
    places = np.where(codes < 0, len(labels), codes)
    rows, known, found = (
        np.bincount(places, weights, len(labels) + 1) for weights in (None, ~np.isnan(hits), np.nan_to_num(hits))
    )
    return tuple(
        Group(label, int(rows[at]), float(found[at] / known[at]) if known[at] else None)
        for at, label in enumerate([*labels, "(missing)"])
        if rows[at]
    )


def _examples(codes: Ints) -> Ints:
    """Rows from as many groups as there is room for."""
    firsts = np.unique(codes, return_index=True)[1].tolist()
    return np.sort(list(dict.fromkeys([*firsts, *range(min(len(codes), _EXAMPLES))]))[:_EXAMPLES]).astype(int)
