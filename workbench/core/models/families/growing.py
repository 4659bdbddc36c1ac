"""Growing a tree's nodes: with scikit-learn or, on many rows, a whole level at a time from counts in bins."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Bools, Floats, Ints, library
from workbench.core.features import Design
from workbench.core.models.abilities import Nodes
from workbench.core.models.model import Training
from workbench.core.models.settings import Settings

BINS = 128
_BINNED_ROWS = 4_000
WIDE_TERMS, SCREENED_TERMS = 500, 200
_MOST_CELLS = 8_000  # bins × classes in one node's counts


def is_worth_binning(training: Training) -> bool:
    if len(training) < _BINNED_ROWS or len(training.design.numbers) * 2 > _MOST_CELLS:
        return False
    design = training.design.take(slice(None, None, len(training) // _BINNED_ROWS))
    bins = sum(min(len(np.unique(values)), BINS) for values in design.numbers)
    bins += sum(len(category.labels) for category in design.encoder.categories)
    return bins * len(training.classes) <= _MOST_CELLS


def grow(training: Training, settings: Settings) -> tuple[Nodes, bool]:
    """The nodes, and whether some number could be split only at its quantiles."""
    training.progress.check()
    if settings.get("binned"):
        bins = _Bins.of(training.design)
        return _by_level(bins, training, settings), bins.is_coarse
    grower = library("sklearn.tree").DecisionTreeClassifier(
        criterion=settings["criterion"],
        max_depth=settings["max_depth"],
        min_samples_leaf=settings["min_leaf"],
        min_impurity_decrease=settings["min_reduction"],
        random_state=training.seed,
    )
    terms = _most_telling(training) if settings.get("screened") else np.arange(training.matrix.shape[1])
    nodes = grower.fit(np.asfortranarray(training.matrix[:, terms]), training.truth, check_input=False).tree_
    children = np.column_stack([nodes.children_left, nodes.children_right])
    counts = np.rint(nodes.value[:, 0] * nodes.n_node_samples[:, None])
    return Nodes(terms[nodes.feature.clip(0)], nodes.threshold.copy(), children, counts, nodes.impurity.copy()), False


def _most_telling(training: Training) -> Ints:
    """The terms whose best single question, among a few, has the greatest chi-square."""
    matrix, shares = training.matrix, training.shares
    marks, best = (training.truth == np.arange(len(shares))[:, None]).astype(np.float32), np.zeros(matrix.shape[1])
    for cut in (-1.5, -0.8, -0.3, 0.05, 0.4, 0.9, 1.6):  # in standard deviations; an indicator is cut by several
        training.progress.check()
        above = marks @ (matrix > cut).astype(np.float32)
        sizes = above.sum(axis=0)
        excess = ((above - np.outer(shares, sizes)) ** 2 / shares[:, None]).sum(axis=0)
        best = np.maximum(best, excess / np.maximum(sizes * (1 - sizes / len(matrix)), 1))
    return np.sort(np.argsort(-best, kind="stable")[:SCREENED_TERMS])


@dataclass(frozen=True, eq=False)
class _Bins:
    """The bins of all inputs, numbered straight through. Each offers one split: up to it, or it against the rest."""

    cells: Ints  # rows × inputs
    input: Ints
    is_level: Bools
    term: Ints
    threshold: Floats
    is_coarse: bool

    @classmethod
    def of(cls, design: Design) -> _Bins:
        codes, terms, thresholds, is_coarse = [], [], [], False
        for term, values in enumerate(np.ascontiguousarray(design.filled_numbers().T, np.float32)):
            ordered = np.sort(values)
            tops = distinct = np.unique(ordered)
            if len(distinct) > BINS:
                tops, is_coarse = np.unique(ordered[np.linspace(0, len(values) - 1, BINS + 1).astype(int)[1:]]), True
            following = distinct[np.minimum(np.searchsorted(distinct, tops) + 1, len(distinct) - 1)]
            codes.append(np.searchsorted(tops, values))
            terms.append(np.full(len(tops), term))
            thresholds.append((tops.astype(float) + following) / 2)
        numbers = start = len(terms)
        for own, category in zip(design.codes, design.encoder.categories, strict=True):
            codes.append(own)
            terms.append(start + np.maximum(np.arange(len(category.labels)) - category.indicated[0], 0))
            thresholds.append(np.full(len(category.labels), 0.5))
            start += len(category.indicated)
        sizes = np.array(list(map(len, terms)))
        inputs = np.repeat(np.arange(len(sizes)), sizes)
        cells = (np.array(codes, np.int16).T + (np.cumsum(sizes) - sizes)).astype(np.int16, order="C")
        # Of two levels only the second has a term, so they split as a number does.
        is_level = (inputs >= numbers) & (sizes[inputs] > 2)
        return cls(cells, inputs, is_level, np.concatenate(terms), np.concatenate(thresholds), is_coarse)


def _by_level(bins: _Bins, training: Training, settings: Settings) -> Nodes:
    whole = np.arange(len(training) + 1)
    x_log_x = whole * np.log2(np.maximum(whole, 1))

    def disorder(counts: Ints) -> Floats:
        """Impurity times size, from classes × nodes."""
        sizes = counts.sum(axis=0)
        if settings["criterion"] == "gini":
            return sizes - (counts**2).sum(axis=0) / np.maximum(sizes, 1)
        return x_log_x.take(sizes) - x_log_x.take(counts).sum(axis=0)

    rows, node_of, counts = whole[:-1], np.zeros(len(training), int), training.counts[:, None]
    levels, made, least = list[tuple[np.ndarray, ...]](), 1, settings["min_leaf"]
    while counts.size:
        training.progress.check()
        sizes, own, chosen = counts.sum(axis=0), disorder(counts), np.zeros(counts.shape[1], int)
        splits = (sizes >= 2 * least) & (counts.max(axis=0) < sizes) & (len(levels) < settings["max_depth"])
        rows, node_of = rows[kept := splits[node_of]], node_of[kept]
        if len(rows):
            places = (np.cumsum(splits) - 1)[node_of]
            chosen[splits], remaining = _best(
                bins, rows, training.truth[rows], places, counts[:, splits], least, disorder
            )
            splits[splits] = own[splits] - remaining >= settings["min_reduction"] * len(training) - 1e-9
            rows, node_of = rows[kept := splits[node_of]], node_of[kept]
        lefts, at = 2 * (np.cumsum(splits) - 1), chosen[node_of]
        children = np.where(splits[:, None], made + lefts[:, None] + (0, 1), -1)
        levels.append((bins.term[chosen], bins.threshold[chosen], children, counts.T.astype(float), own / sizes))
        cell, born = bins.cells[rows, bins.input[at]], 2 * int(splits.sum())
        node_of = lefts[node_of] + np.where(bins.is_level[at], cell == at, cell > at)
        counts = np.bincount(training.truth[rows] * born + node_of, minlength=len(counts) * born).reshape(
            len(counts), -1
        )
        made += born
    return Nodes(*map(np.concatenate, zip(*levels, strict=True)))


def _best(
    bins: _Bins, rows: Ints, truth: Ints, places: Ints, counts: Ints, least: int, disorder: Callable[[Ints], Floats]
) -> tuple[Ints, Floats]:
    """For each node, the bin to split at and the disorder that then remains: infinite where no split is allowed."""
    (classes, nodes), width, inputs = counts.shape, len(bins.term), bins.cells.shape[1]
    keys = bins.cells.take(rows, axis=0) + ((truth * nodes + places) * width)[:, None]
    tally = np.bincount(keys.ravel(), minlength=classes * nodes * width).reshape(classes, -1)
    filled = np.flatnonzero(tally.any(axis=0))
    (node, at), inside = np.divmod(filled, width), tally.take(filled, axis=1)
    totals = counts.take(node, axis=1)
    # Every input's bins hold each of a node's rows once, so the running total's start is known.
    before = ((np.cumsum(counts, axis=1) - counts) * inputs).take(node, axis=1) + totals * bins.input[at]
    side = np.where(bins.is_level[at], inside, np.cumsum(inside, axis=1) - before)
    other = totals - side
    is_allowed = np.minimum(side.sum(axis=0), other.sum(axis=0)) >= least
    remaining = np.where(is_allowed, disorder(side) + disorder(other), np.inf)
    lowest = np.minimum.reduceat(remaining, np.searchsorted(node, np.arange(nodes)))
    winners = np.flatnonzero(remaining == lowest[node])
    return at[winners[np.searchsorted(node[winners], np.arange(nodes))]], lowest
