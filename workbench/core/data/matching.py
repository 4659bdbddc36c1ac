"""Finds the columns that a model was trained on in another file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.core.base.errors import InputError
from workbench.core.data.cells import Cells
from workbench.core.data.layout import distinct_names
from workbench.core.data.levels import level_key, tidy_spaces
from workbench.core.data.table import Column, ColumnSpec

SET_ASIDE = " (input)"  # ends the name of a column that gave way to one that scoring added


def with_namesakes(columns: Sequence[Column], header: Sequence[str]) -> list[Column]:
    """Notes where the file repeats a name, so that another file may do the same."""
    counts = Counter(map(tidy_spaces, header))
    return [
        replace(column, spec=replace(column.spec, has_namesake=True)) if counts[column.name] > 1 else column
        for column in columns
    ]


def absent_columns(specs: Sequence[ColumnSpec], header: Sequence[str]) -> list[str]:
    return [name for name, places in _candidates(specs, header).items() if not places]


def _candidates(specs: Sequence[ColumnSpec], header: Sequence[str]) -> dict[str, list[int]]:
    """Where each column may be: under its own name or, failing that, in other case or spacing."""
    names, wanted = distinct_names(header), {spec.name for spec in specs}
    exact: dict[str, list[int]] = {name: [place] for place, name in enumerate(names)}
    loose: dict[str, list[int]] = {}
    for place, (name, written) in enumerate(zip(names, map(tidy_spaces, header), strict=True)):
        if name not in wanted:
            loose.setdefault(_key(written or name), []).append(place)
            if written and written != name:
                exact[written].append(place)
    return {
        name: loose.get(_key(name + SET_ASIDE)) or exact.get(name) or loose.get(_key(name)) or []
        for name in (spec.name for spec in specs)
    }


def find_columns(specs: Sequence[ColumnSpec], header: Sequence[str], cells: Sequence[Cells]) -> dict[str, int]:
    places, candidates = {}, _candidates(specs, header)
    for spec in specs:
        first, *others = candidates[spec.name] or [-1]
        if not spec.has_namesake and (rivals := [at for at in others if cells[at].strings() != cells[first].strings()]):
            raise InputError(
                f"Columns {first + 1} and {rivals[0] + 1} could both be “{spec.name}”, and they differ. Rename or "
                "remove the one that is not meant."
            )
        if first >= 0:
            places[spec.name] = first
    return places


def _key(name: str) -> str:
    return level_key(name.replace("_", " "))
