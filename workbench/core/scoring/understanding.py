"""Refusing a column of which most cells are not understood: every row would be scored on a stand-in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.core.base import Bools, InputError
from workbench.core.reading import find_changes
from workbench.core.scoring.spellings import calendar_name
from workbench.core.table import Column, ColumnType

_LEAST = 3  # one or two odd cells are a matter for their rows' warnings, even in a tiny batch
_FEW_ROWS, _MOST_IN_RARE_LEVELS = 10, 1 / 3


def unreadable(column: Column) -> Bools:
    """The cells that hold something, but no number, date or missing mark."""
    rows = np.zeros(len(column.values), bool)
    for change in () if column.type.has_levels else find_changes(column):
        rows[change.rows] = change.kind == "unreadable"
    return rows


def strange_levels(column: Column, known: Sequence[str]) -> Bools:
    """The rows with a level that training did not have. A month that it did not reach is new, but understood."""
    levels, is_calendar = set(known), all(map(calendar_name, known))
    is_strange = [level not in levels and not (is_calendar and calendar_name(level)) for level in column.levels]
    return np.array([*is_strange, False])[column.values]


def is_open_ended(column: Column, withholds_rare: bool = False) -> bool:
    """Whether a training column has so many rare levels that most of a later file's may well be unknown."""
    if not column.type.has_levels or (len(column.levels) <= _FEW_ROWS and not withholds_rare):
        return False
    counts = np.bincount(column.values[~column.missing])
    return bool(counts[counts < _FEW_ROWS].sum() >= _MOST_IN_RARE_LEVELS * counts.sum())


@dataclass
class Understanding:
    """Counts over a whole file, so that the verdict does not depend on where it is cut into chunks."""

    allows_drift: bool = False  # new levels may be most, so long as the old ones are still there beside them
    gone: dict[str, tuple[int, set[str]]] = field(default_factory=dict)  # how many levels are known; those not met yet
    filled: Counter[str] = field(default_factory=Counter)
    odd: Counter[str] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)

    def add(self, column: Column, odd: Bools, known: Sequence[str]) -> None:
        self.filled[column.name] += int(np.count_nonzero(odd | ~column.missing))
        self.odd[column.name] += int(np.count_nonzero(odd))
        if self.allows_drift and column.type.has_levels:
            met = (column.levels[code] for code in np.unique(column.values[~column.missing]).tolist())
            self.gone.setdefault(column.name, (len(known), set(known)))[1].difference_update(met)
        if odd.any() and column.name not in self.faults:
            self.faults[column.name] = _fault(column, odd, known)

    def _has_drifted(self, name: str) -> bool:
        known, gone = self.gone.get(name, (0, set()))
        return 2 * len(gone) < known

    def require_most(self) -> None:
        refused = [
            f"In “{name}”, {odd:,} of {self.filled[name]:,} filled cells are {self.faults[name]}."
            for name, odd in self.odd.items()
            if odd >= _LEAST and 2 * odd > self.filled[name] and not self._has_drifted(name)
        ]
        if refused:
            more = [f"The same holds for {len(refused) - 5:,} more."] if len(refused) > 5 else []
            way_out = "Write them as in the training file, check how the file is read, or train without the column."
            raise InputError(" ".join([*refused[:5], *more, way_out]))


def _fault(column: Column, odd: Bools, known: Sequence[str]) -> str:
    rows = np.flatnonzero(odd)[:1000]
    if column.type.has_levels:
        texts = [column.levels[code] for code in column.values[rows].tolist()]
        return f"levels that the model does not know, such as {_some(texts)}; it knows {_some(known)}"
    kind = "dates" if column.type is ColumnType.DATE else "numbers"
    return f"not {kind}, such as {_some(column.cells.strings(rows) if column.cells else ())}"


def _some(texts: Iterable[str]) -> str:
    counts = Counter(texts)
    shown = ", ".join(f"“{text[:40]}”" for text, _ in counts.most_common(3))
    return f"{shown} and more" if len(counts) > 3 else shown
