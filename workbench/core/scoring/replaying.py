"""A raw file as the model's columns: read as the training file was, then put through its recipe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from workbench.core.base import InputError, Progress
from workbench.core.reading import Chunk, Frame, absent_columns, joined
from workbench.core.recipe import AddColumn, LookUp, Replay, Replayed
from workbench.core.scoring.carryover import Habits
from workbench.core.scoring.new_rows import NewRows
from workbench.core.scoring.prepared_chunk import PreparedChunk
from workbench.core.scoring.scorer import Scorer
from workbench.core.scoring.understanding import Understanding, strange_levels, unreadable
from workbench.core.table import AUTOMATIC, ColumnSpec, ReadOptions, Table

type Rows = str | Path | Frame
_FEW_LEVELS = 10  # in a column with more, new ones are usual


def read_new(
    rows: Rows,
    scorer: Scorer,
    specs: Sequence[ColumnSpec] = (),
    options: ReadOptions = AUTOMATIC,
    progress: Progress | None = None,
) -> NewRows | PreparedRows:
    """`specs` are the columns that are wanted, if there are more than the model's."""
    if scorer.replay is None:
        return NewRows(rows, scorer, specs, options, progress)
    return PreparedRows(rows, scorer, scorer.replay, specs, options, progress)


class PreparedRows:
    def __init__(
        self,
        rows: Rows,
        scorer: Scorer,
        replay: Replay,
        specs: Sequence[ColumnSpec],
        options: ReadOptions,
        progress: Progress | None,
    ) -> None:
        self._scorer, self._notices = scorer, dict[str, None]()
        self._wanted = [spec.name for spec in scorer.specs]
        least = replay.only(self._wanted)
        least.require_data()
        self._raw = NewRows(rows, _reading(scorer, least.required_specs), replay.specs, options, progress)
        self.body = self._raw.body
        absent = set(absent_columns(replay.specs, self.body.layout))
        optional = [spec.name for spec in specs or filter(None, [scorer.entity]) if spec.name not in self._wanted]
        self._wanted += [name for name in optional if replay.can_make(name, absent)]
        self._replay = replay.only(self._wanted)
        self._raw.specs = self._replay.specs

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self._raw.notes, *self._notices)

    def chunks(self, allows_drift: bool = False) -> Iterator[Chunk]:
        understanding, start = Understanding(allows_drift), 0
        known = {spec.name: spec.levels for spec in self._scorer.specs}
        for chunk in self._raw.chunks(allows_drift):
            if not len(chunk.lines):
                yield replace(chunk, table=Table(()))
                continue
            rows, start = slice(start, start + len(chunk.lines)), start + len(chunk.lines)
            replayed = self._whole.take(rows) if self._replay.lineage.has_history else self._replay.run(chunk.table)
            self._notices |= dict.fromkeys(notice.message for notice in replayed.notices)
            prepared = self._prepared(chunk, replayed, understanding)
            for name, odd in self._scorer.not_understood(prepared.table).items():
                if prepared.table[name].type.has_levels and name not in self._made:
                    understanding.add(prepared.table[name], odd, known[name])
            yield prepared
        understanding.require_most()

    @cached_property
    def _whole(self) -> Replayed:
        """History needs every row before any is scored."""
        return self._replay.run(joined(self._raw.chunks(), ""))

    @cached_property
    def _made(self) -> set[str]:
        return set(self._wanted) - {spec.name for spec in self._replay.specs}

    def _prepared(self, chunk: Chunk, replayed: Replayed, understanding: Understanding) -> PreparedChunk:
        raw, links = chunk.table, self._replay.lineage.links
        changed = {name for link in links for name in link.changes}
        in_formulas = {name for link in links if isinstance(link.step, AddColumn) for name in link.reads | link.recalls}
        # A column that no step changed keeps its cells, which tell what was unreadable.
        table = Table(tuple((replayed.table if name in changed else raw)[name] for name in self._wanted))
        doubts = [(rows, f"no match in {name}") for name, rows in replayed.unmatched.items()]
        for spec in (each for each in self._replay.specs if each.name in raw):
            column = raw[spec.name]
            if column not in table.columns:
                doubts.append((unreadable(column), f"{spec.name} is unreadable"))
            if (
                spec.name in in_formulas - self._replay.outcomes - set(self._wanted)
                and 0 < len(spec.levels) <= _FEW_LEVELS
            ):
                odd = strange_levels(column, spec.levels)
                understanding.add(column, odd, spec.levels)
                doubts.append((odd, f"{spec.name} has a new level"))
        return PreparedChunk(**vars(replace(chunk, table=table)), left_out=replayed.left_out, doubts=tuple(doubts))


def supplied(
    scorer: Scorer,
    history: Sequence[Rows],
    joins: Sequence[tuple[Path, Sequence[str]]],
    progress: Progress | None = None,
) -> Scorer:
    """With more earlier rows, and with newer look-up tables, each given with its keys."""
    replay = scorer.replay
    if history and not (replay and replay.lineage.has_history):
        raise InputError("This model uses no earlier rows. Leave them out.", settings=("history",))
    if joins and not (replay and replay.lookup_specs):
        raise InputError("This model looks nothing up. Leave the table out.", settings=("join",))
    if replay is None:
        return scorer
    needed = [spec for spec in replay.history_specs if spec.name != replay.row_id]
    earlier = [_table(rows, _reading(scorer, needed), replay.history_specs, progress) for rows in history]
    tables = {}
    for path, keys in joins:
        name = _replaced_table(replay, path, keys)
        specs = replay.lookup_specs[name]
        tables[name] = _table(path, replace(_reading(scorer, specs), habits=Habits(), codes={}), specs, progress)
    return replace(scorer, replay=replay.given(earlier, tables))


def _replaced_table(replay: Replay, path: Path, keys: Sequence[str]) -> str:
    if path.name in replay.lookup_specs:
        return path.name
    steps, typed = [step for step in replay.recipe.steps if isinstance(step, LookUp)], {key.casefold() for key in keys}
    fitting = {step.table for step in steps if not keys or typed == {here.casefold() for here, _ in step.keys}}
    if len(fitting) != 1:
        known = "; ".join(f"{step.table} by {', '.join(here for here, _ in step.keys)}" for step in steps)
        message = f"It is not clear which table {path.name} replaces. The model looks up {known}."
        raise InputError(message, settings=("join",))
    return fitting.pop()


def _reading(scorer: Scorer, specs: Sequence[ColumnSpec]) -> Scorer:
    """Fit only to read these columns."""
    return replace(scorer, specs=tuple(specs), predictor=None, entity=None, replay=None)


def _table(rows: Rows, reading: Scorer, specs: Sequence[ColumnSpec], progress: Progress | None) -> Table:
    name = Path(rows).name if isinstance(rows, str | Path) else "the table"
    try:
        return joined(NewRows(rows, reading, specs, AUTOMATIC, progress).chunks(), name)
    except InputError as error:
        raise InputError(f"In {name}: {error}") from error
