"""Finding rows that are copies of one another, as opposed to different cases that happen to look alike."""

from collections.abc import Iterable, Sequence

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from workbench.core.base import Floats, Ints
from workbench.core.table import Column

_UNEXPECTED, _IMPLAUSIBLE = 0.5, 0.001  # twins that a row would have by chance
_LEAST_PATTERNS = 20
_SAMPLE = 5_000


def row_digests(columns: Iterable[Column], rows: int) -> np.ndarray:
    """64 bits for each row, from its values in these columns."""
    digests = np.zeros(rows, np.uint64)
    for column in columns:
        digests ^= _comparable(column).view(np.uint64)
        digests ^= digests >> np.uint64(32)
        digests *= np.uint64(0x9E3779B97F4A7C15)
    return digests


def find_copies(features: Sequence[Column], truth: Ints) -> Ints | None:
    """For each row that has copies, the first of them, and otherwise -1. None if no row has any."""
    rows = len(truth)
    for columns in (features[:4], features):  # a few measurements tell most tables' rows apart
        digests = row_digests(columns, rows)
        if np.diff(np.sort(digests)).all():
            return None
    _, first, patterns, sizes = np.unique(digests, True, True, True)
    if len(sizes) < _LEAST_PATTERNS:
        return None
    repeated = np.flatnonzero(sizes > 1)
    crowds = sizes[repeated] > max(20, rows / 50)
    if crowds.sum() < 5:  # a lone crowd is a state that many are in, such as no activity at all
        repeated = repeated[~crowds]
    sample = np.random.default_rng(0).choice(rows, min(rows, _SAMPLE), replace=False)
    asked = np.concatenate([first[repeated], sample])
    chance, usual = np.split(_twins_by_chance(features, asked, sizes[patterns[asked]]), [len(repeated)])

    def coded(chosen: Ints) -> Ints:
        return np.where(np.isin(patterns, chosen, kind="table"), first[patterns], -1)

    # Copies show in twins far beyond chance that share their outcome, or in rows too detailed to recur at all.
    unexpected, implausible = repeated[chance < _UNEXPECTED], repeated[chance < _IMPLAUSIBLE]
    expected = rows * np.where(usual < _UNEXPECTED, -np.expm1(-usual), 0).mean()
    if sizes[unexpected].sum() > 2 * expected + 4 * np.sqrt(expected) and share_outcomes(coded(unexpected), truth):
        return coded(unexpected)
    return coded(implausible) if len(implausible) and sizes[implausible].mean() < 10 else None


def copies_among(copies: Ints | None, rows: Ints) -> Ints | None:
    """The codes of some of the rows, counted among those rows."""
    if copies is None:
        return None
    _, first, patterns, sizes = np.unique(copies[rows], True, True, True)
    has_copy = (copies[rows] >= 0) & (sizes[patterns] > 1)
    return np.where(has_copy, first[patterns], -1) if has_copy.any() else None


def share_outcomes(copies: Ints, truth: Ints) -> bool:
    """Whether twins differ in their class far less often than any two rows do."""
    rows = np.flatnonzero(copies >= 0)
    rows = rows[np.argsort(copies[rows], kind="stable")]
    differ = np.diff(truth[rows])[np.diff(copies[rows]) == 0] != 0
    by_chance = 1 - ((np.bincount(truth) / len(truth)) ** 2).sum()
    return bool(differ.sum() <= len(differ) * by_chance / 4)


def joined(entities: Ints | None, copies: Ints) -> Ints:
    """Codes of the rows that an entity or a copy links, directly or through others."""
    if entities is None:
        return copies
    rows = np.arange(len(copies))
    starts = [np.flatnonzero(each >= 0) for each in (entities, copies)]
    ends = [len(rows) + entities[starts[0]], copies[starts[1]]]  # a copy's code is a row
    size, links = len(rows) + entities.max() + 1, (np.concatenate(starts), np.concatenate(ends))
    return connected_components(coo_array((np.ones(len(links[0]), bool), links), (size, size)), False)[1][rows]


def _twins_by_chance(features: Sequence[Column], rows: Ints, sizes: Ints) -> Floats:
    """How many twins each of these rows would have if the columns were independent, going by the other rows."""
    total = len(features[0].values)
    logs = np.full(len(rows), np.log(total))
    for column in features:
        values = _comparable(column)
        distinct, counts = np.unique(values, return_counts=True)
        logs += np.log((counts[distinct.searchsorted(values[rows])] - sizes + 1) / total)
        if logs.max() < np.log(_IMPLAUSIBLE) - 10:
            break
    return np.exp(logs)


def _comparable(column: Column) -> Floats:
    """One bit pattern for each value: a missing one equals another, and 0 equals -0."""
    values = column.values + 0.0
    values[np.isnan(values)] = np.inf
    return values
