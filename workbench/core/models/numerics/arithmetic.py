"""Small pieces of arithmetic that several families share."""

from collections.abc import Iterator

import numpy as np

from workbench.core.base import Floats


def row_blocks(rows: int, width: int, cells: int = 250_000) -> Iterator[slice]:
    """Slices of rows whose rows x width intermediate stays in the processor's cache."""
    size = max(64, cells // max(width, 1))
    return (slice(start, start + size) for start in range(0, rows, size))


def squared_norms(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def distance_factors(queries: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Two matrices whose product is the squared distances, so that these cost one pass."""
    left = np.column_stack([queries, squared_norms(queries), np.ones(len(queries), queries.dtype)])
    right = np.column_stack([-2 * points, np.ones(len(points), points.dtype), squared_norms(points)])
    return left, right.T


def squared_distances(queries: Floats, points: Floats) -> Floats:
    return np.matmul(*distance_factors(queries, points))


def log_softmax(scores: Floats) -> Floats:
    by_class = np.ascontiguousarray(scores.T)  # NumPy reduces a short last axis slowly
    shifted = by_class - by_class.max(axis=0)
    return (shifted - np.log(np.exp(shifted).sum(axis=0))).T


def against_zero(scores: Floats) -> Floats:
    """One score for the second of two classes, as a score for each."""
    return np.column_stack([np.zeros_like(scores), scores])
