"""Finds the columns that a model was trained on in another file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import pyarrow as pa

from workbench.core.base import InputError
from workbench.core.reading.layout import Layout, distinct_names
from workbench.core.reading.sources import as_text
from workbench.core.table import Column, ColumnSpec, level_key, tidy_spaces

SET_ASIDE = " (input)"  # ends the name of a column that gave way to one that scoring added


def with_namesakes(columns: Sequence[Column], header: Sequence[str]) -> list[Column]:
    """Notes where the file repeats a name, so that another file may do the same."""
    counts = Counter(map(tidy_spaces, header))
    return [
        replace(column, spec=replace(column.spec, has_namesake=True)) if counts[column.name] > 1 else column
        for column in columns
    ]


def absent_columns(specs: Sequence[ColumnSpec], layout: Layout) -> list[str]:
    return [name for name, places in _candidates(specs, layout).items() if not places]


def find_columns(specs: Sequence[ColumnSpec], layout: Layout, columns: Sequence[pa.Array]) -> dict[str, int]:
    places, candidates = {}, _candidates(specs, layout)
    for spec in specs:
        first, *others = candidates[spec.name] or [-1]
        rivals = [at for at in others if not as_text(columns[at]).equals(as_text(columns[first]))]
        if rivals and not spec.has_namesake:
            raise InputError(
                f"Columns {first + 1} and {rivals[0] + 1} could both be “{spec.name}”, and they differ. Rename or "
                "remove the one that is not meant."
            )
        if first >= 0:
            places[spec.name] = first
    return places


def _candidates(specs: Sequence[ColumnSpec], layout: Layout) -> dict[str, list[int]]:
    """Where each column may be. A model may know a survey's columns by another of its rows of names, such as Q1."""
    places = _by_name(specs, layout.header)
    if all(places.values()):
        return places
    others = (_by_name(specs, header) for header in _other_headers(layout))
    return next((each for each in others if all(each.values())), places)


def _other_headers(layout: Layout) -> Iterator[Sequence[str]]:
    for upper, lower in pairwise(layout.headings):  # as the first release joined two rows
        own = {name for name, count in Counter(lower).items() if count == 1 and not name.endswith("Response")} - {""}
        yield [below if below in own or not above.strip() else above for above, below in zip(upper, lower, strict=True)]
    yield from layout.headings


def _by_name(specs: Sequence[ColumnSpec], header: Sequence[str]) -> dict[str, list[int]]:
    """Each column is under its own name or, failing that, in other case or spacing."""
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


def _key(name: str) -> str:
    return level_key(name.replace("_", " "))
