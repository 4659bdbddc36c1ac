"""A decision tree, grown once and then judged at every strength of pruning and shrinkage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from typing import Self

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.features import Design
from workbench.core.models.abilities import GivesContributions, GivesTree, Nodes
from workbench.core.models.families.growing import BINS, SCREENED_TERMS, WIDE_TERMS, grow, is_worth_binning
from workbench.core.models.model import Cost, CutRounder, Model, ParameterGrid, Training
from workbench.core.models.settings import Setting, Settings, choice


@dataclass(frozen=True, eq=False)
class Tree(Model, GivesTree, GivesContributions):
    """Nodes are rows of parallel arrays. A case goes left when its term is at most the threshold."""

    name = "tree"
    label = "Decision tree"
    help = "Asks a chain of yes-or-no questions, and can be read as rules."
    complexity = 4
    color = 3
    turn = 5
    cost = Cost(per_cell=3.2)
    readable = True
    settings = (
        choice("criterion", "Impurity", "How the mix of classes in a node is measured.", "entropy", "gini"),
        Setting(
            "max_depth",
            "Greatest depth",
            "The most questions asked of one case.",
            30,
            "integer",
            minimum=1,
            maximum=1000,
        ),
        Setting(
            "min_leaf",
            "Least leaf size",
            "The fewest training cases in a leaf.",
            None,
            "integer",
            minimum=1,
            maximum=1e9,
        ),
        Setting(
            "min_reduction", "Least impurity reduction", "A split must gain this, weighted by its share of cases.", 0.0
        ),
        Setting("pruning", "Pruning", "Cost-complexity pruning: the impurity that each leaf must save."),
        Setting(
            "shrinkage", "Shrinkage", "Draws small nodes' probabilities toward their parents'; 0 for plain shares."
        ),
    )
    tuned_as_calibrated = False
    fitting_rows = tuning_rows = 100_000

    term: Ints
    threshold: Floats
    children: Ints  # nodes x (left, right); -1 at leaves
    counts: Floats  # nodes x classes
    impurity: Floats
    shrinkage: float = 0.0
    is_coarse: bool = False
    is_screened: bool = False

    def __post_init__(self) -> None:
        # A damaged file must not send a case round in a circle.
        if (self.children[self.splits] <= np.flatnonzero(self.splits)[:, None]).any():
            raise ValueError("a node of the tree comes before its parent")

    @classmethod
    def grid(cls, training: Training, fixed: Settings) -> ParameterGrid:
        rows = min(len(training), cls.fitting_rows)
        broad = int(np.clip(np.sqrt(rows) / 4, 4, 60))
        return {
            "min_leaf": (broad, max(1, broad // 20)),
            "pruning": [float(f"{cases / rows:.2g}") for cases in (12, 6, 3, 0)],
            "shrinkage": (300.0, 100.0, 30.0, 10.0, 3.0, 0.5),
        }

    @classmethod
    def shortcuts(cls, training: Training, fixed: Settings) -> Settings:
        is_binned = is_worth_binning(training)
        return {"binned": is_binned, "screened": not is_binned and training.design.encoder.width > WIDE_TERMS}

    @classmethod
    def fit(cls, training: Training, settings: Settings) -> Self:
        grown = cls._grow(training, settings)
        return replace(grown._keep(grown._stand_ins(settings["pruning"])), shrinkage=settings["shrinkage"])

    @classmethod
    def trials(cls, training: Training, held_out: Design, candidates: Sequence[Settings]) -> Iterator[Floats]:
        for _, group in groupby(candidates, lambda settings: settings["min_leaf"]):
            alike = list(group)
            grown = cls._grow(training, alike[0])
            leaves, stand_ins, shrunk = grown.leaves(held_out), cache(grown._stand_ins), cache(grown._shrunk)
            for settings in alike:
                yield _logs(shrunk(settings["shrinkage"]).take(stand_ins(settings["pruning"])[leaves], axis=0))

    def scores(self, design: Design) -> Floats:
        return _logs(self.probabilities.take(self.leaves(design), axis=0))

    @property
    def notes(self) -> tuple[str, ...]:
        if self.is_screened:
            return (f"It chose among the {SCREENED_TERMS} inputs that tell most on their own.",)
        return (f"Numbers are split at one of {BINS} quantiles.",) if self.is_coarse else ()

    @cached_property
    def probabilities(self) -> Floats:
        return self._shrunk(self.shrinkage)

    @property
    def nodes(self) -> Nodes:
        return Nodes(self.term, self.threshold, self.children, self.counts, self.impurity)

    @property
    def splits(self) -> Bools:
        return self.nodes.splits

    def impurity_name(self, settings: Settings) -> str:
        return "Gini" if settings["criterion"] == "gini" else "entropy"

    def withholding(self, rounded: CutRounder) -> Self:
        thresholds = np.where(self.splits, self.threshold, 0.0)
        for term in np.unique(self.term[self.splits]).tolist():
            nodes = self.splits & (self.term == term)
            thresholds[nodes] = rounded(term, thresholds[nodes])
        return replace(self, threshold=thresholds)

    def leaves(self, design: Design) -> Ints:
        nodes = np.zeros(len(design), int)
        for moving, _, below in self._steps(design):
            nodes[moving] = below
        return nodes

    def contributions(self, design: Design) -> tuple[Floats, Floats]:
        """Each question's change in the log probabilities goes to the input that it asks about."""
        logs, encoder = _logs(self.probabilities), design.encoder
        parts = np.zeros((len(design), len(encoder.inputs), logs.shape[1]))
        for moving, at, below in self._steps(design):
            parts[moving, encoder.term_inputs[self.term[at]]] += logs[below] - logs[at]
        return logs[0], parts

    def _steps(self, design: Design) -> Iterator[tuple[Ints, Ints, Ints]]:
        """At each depth: the rows that go on, the nodes that they leave, and those that they reach."""
        moving, at, splits = np.arange(len(design)), np.zeros(len(design), int), self.splits
        while (goes_on := splits[at]).any():
            moving, at = moving[goes_on], at[goes_on]
            below = self.children[at, (design.matrix[moving, self.term[at]] > self.threshold[at]).astype(int)]
            yield moving, at, below
            at = below

    @classmethod
    def _grow(cls, training: Training, settings: Settings) -> Self:
        nodes, is_coarse = grow(training, settings)
        return cls(*nodes, is_coarse=is_coarse, is_screened=settings.get("screened", False))

    @cached_property
    def _generations(self) -> list[tuple[Ints, Ints]]:
        """The splitting nodes at each depth, with their children."""
        generations, nodes, splits = [], np.array([0]), self.splits
        while len(parents := nodes[splits[nodes]]):
            generations.append((parents, self.children[parents]))
            nodes = self.children[parents].ravel()
        return generations

    def _shrunk(self, shrinkage: float) -> Floats:
        """Each split's change in the class shares counts in full only where the parent is large."""
        sizes = self.counts.sum(axis=1, keepdims=True)
        shares, trust = self.counts / sizes, sizes / (sizes + shrinkage)
        shrunk = shares.copy()
        for parents, children in self._generations:
            above = parents[:, None]
            shrunk[children] = shrunk[above] + trust[above] * (shares[children] - shares[above])
        return shrunk

    def _stand_ins(self, pruning: float) -> Ints:
        """For each node, the node that answers for it in the cheapest subtree."""
        stand_ins = np.arange(len(self.term))
        if not pruning:
            return stand_ins
        cost = self.impurity * self.counts.sum(axis=1) / self.counts[0].sum() + pruning
        cut = np.zeros(len(cost), bool)
        for parents, children in reversed(self._generations):
            below = cost[children].sum(axis=1)
            cut[parents] = cost[parents] <= below
            cost[parents] = np.minimum(cost[parents], below)
        for parents, children in self._generations:
            gone = cut[stand_ins[parents]]
            stand_ins[children[gone]] = stand_ins[parents[gone], None]
        return stand_ins

    def _keep(self, stand_ins: Ints) -> Self:
        kept = stand_ins == np.arange(len(stand_ins))
        splits = self.splits & kept[self.children[:, 0]]
        children = np.where(splits[:, None], (np.cumsum(kept) - 1)[self.children], -1)
        parts = self.term, self.threshold, children, self.counts, self.impurity
        return type(self)(
            *Nodes(*(part[kept] for part in parts)), is_coarse=self.is_coarse, is_screened=self.is_screened
        )


def _logs(probabilities: Floats) -> Floats:
    return np.log(np.maximum(probabilities, 1e-12))
