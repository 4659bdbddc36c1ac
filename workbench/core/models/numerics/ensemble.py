"""Many trees over binned inputs, as plain arrays, and their scoring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from workbench.core.base import Bools, Floats, Ints, library
from workbench.core.models.numerics.arithmetic import row_blocks
from workbench.core.models.numerics.binning import CODES

MOST_LEAVES = 64  # in a tree that is scored quickly
_ALL = np.uint64(2**MOST_LEAVES - 1)
_TREES_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Nodes are rows of parallel arrays, tree after tree. Many nodes ask the same question, which is kept once.

    A node's values are added to the outputs in turn: with one value a node and three outputs, the trees serve the
    first, the second, the third and the first again.
    """

    asked: Ints  # for each question, its input
    goes_right: Bools  # questions x codes
    roots: Ints
    question: Ints  # for each node; 0 at leaves
    children: Ints  # nodes x (left, right); -1 at leaves
    values: Floats  # nodes x values; at a split, the mean over the training rows that reach it
    outputs: int

    def __post_init__(self) -> None:
        # A damaged file must not send a case round in a circle.
        splits = np.flatnonzero(self.children[:, 0] >= 0)
        if (self.children[splits] <= splits[:, None]).any():
            raise ValueError("a node of a tree comes before its parent")

    @classmethod
    def joined(cls, parts: Sequence[Self], weights: Sequence[float]) -> Self:
        """One that gives the weighted sum of their outputs."""
        nodes = np.cumsum([0, *(len(each.question) for each in parts)]).tolist()
        questions = np.cumsum([0, *(len(each.asked) for each in parts)]).tolist()
        return cls(
            np.concatenate([each.asked for each in parts]),
            np.vstack([each.goes_right for each in parts]),
            np.concatenate([each.roots + nodes[k] for k, each in enumerate(parts)]),
            np.concatenate([each.question + questions[k] for k, each in enumerate(parts)]),
            np.vstack([np.where(each.children < 0, -1, each.children + nodes[k]) for k, each in enumerate(parts)]),
            np.vstack([each.values * weight for each, weight in zip(parts, weights, strict=True)]),
            parts[0].outputs,
        )

    @classmethod
    def compact(
        cls, asked: Ints, goes_right: Bools, roots: Ints, children: Ints, values: Floats, sizes: Floats, outputs: int
    ) -> Self:
        """From the question of each splitting node in turn, and the values of the leaves with their numbers of rows."""
        keys = np.column_stack([asked.astype(np.int32)[:, None].view(np.uint8), np.packbits(goes_right, axis=1)])
        _, kept, places = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), return_index=True, return_inverse=True)
        question = np.zeros(len(children), np.int32)
        question[children[:, 0] >= 0] = places
        trees = cls(asked[kept], goes_right[kept], roots, question, children.astype(np.int32), values, outputs)
        for parents in reversed(trees._generations):
            below = sizes[children[parents]] + 1e-9
            sizes[parents] = below.sum(axis=1)
            values[parents] = np.einsum("pc,pcv->pv", below, values[children[parents]]) / sizes[parents, None]
        return trees

    def __call__(self, codes: Ints) -> Floats:
        """Rows x outputs."""
        sums = np.zeros((self.outputs, codes.shape[1]))
        for rows, leaves in self._leaves(codes):
            values = self.values.take(leaves, axis=0).reshape(len(leaves), -1, self.outputs)
            sums[:, rows] += np.einsum("rto->or", values)
        return sums.T

    @property
    def base(self) -> Floats:
        """The outputs before any question is asked."""
        return self.values[self.roots].reshape(-1, self.outputs).sum(axis=0)

    def contributions(self, codes: Ints) -> Floats:
        """Rows x inputs x outputs. Each step down a tree changes the value, and the input asked is credited with it."""
        inputs, sparse = len(codes), library("scipy.sparse")
        credits = self._credits
        parts = np.zeros((codes.shape[1], inputs * self.outputs))
        for rows, leaves in self._leaves(codes):
            starts = np.arange(0, leaves.size + 1, leaves.shape[1])
            reached = sparse.csr_array((np.ones(leaves.size), leaves.ravel(), starts), (len(leaves), credits.shape[0]))
            found = reached @ credits
            parts[rows, : credits.shape[1]] += found if isinstance(found, np.ndarray) else found.toarray()
        return parts.reshape(-1, inputs, self.outputs)

    @cached_property
    def _generations(self) -> list[Ints]:
        """The splitting nodes at each depth."""
        generations, nodes = [], self.roots
        while len(parents := nodes[self.children[nodes, 0] >= 0]):
            generations.append(parents)
            nodes = self.children[parents].ravel()
        return generations

    @cached_property
    def _tree_of(self) -> Ints:
        return np.repeat(np.arange(len(self.roots)), np.diff(self.roots, append=len(self.question)))

    @cached_property
    def _credits(self) -> Floats:
        """Nodes x (inputs x outputs): what the way to each leaf credits. Sparse, unless it is small."""
        width, count = self.values.shape[1], len(self.question)
        parent = np.full(count, -1)
        for parents in self._generations:
            parent[self.children[parents]] = parents[:, None]
        leaves = nodes = np.flatnonzero(self.children[:, 0] < 0)
        steps, rows, columns = [], [], []
        while len(nodes):
            leaves, nodes = leaves[parent[nodes] >= 0], nodes[parent[nodes] >= 0]
            outputs = (self._tree_of[nodes, None] * width + np.arange(width)) % self.outputs
            steps.append((self.values[nodes] - self.values[parent[nodes]]).ravel())
            rows.append(np.repeat(leaves, width))
            nodes = parent[nodes]
            columns.append((self.asked[self.question[nodes], None] * self.outputs + outputs).ravel())
        shape = count, (int(self.asked.max(initial=0)) + 1) * self.outputs
        entries = np.concatenate(steps), (np.concatenate(rows), np.concatenate(columns))
        credits = library("scipy.sparse").csr_array(entries, shape)
        return credits.toarray() if shape[0] * shape[1] <= 8 * credits.nnz else credits

    def _leaves(self, codes: Ints) -> Iterator[tuple[slice, Ints]]:
        """Blocks of rows, each with the leaves (rows x trees) that it reaches in some whole rounds of trees."""
        if self._sieves is None:
            for rows in row_blocks(codes.shape[1], len(self.roots) * self.values.shape[1]):
                yield rows, self._walk(codes[:, rows])
            return
        for sieve in self._sieves:
            for rows in row_blocks(codes.shape[1], len(sieve.starts), 32_000):
                yield rows, sieve(codes[:, rows])

    def _walk(self, codes: Ints) -> Ints:
        nodes = np.tile(self.roots, codes.shape[1])
        moving = np.arange(len(nodes))
        while len(moving := moving[self.children[nodes[moving], 0] >= 0]):
            at = nodes[moving]
            question = self.question[at]
            sides = self.goes_right[question, codes[self.asked[question], moving // len(self.roots)]]
            nodes[moving] = self.children[at, sides.view(np.uint8)]
        return nodes.reshape(-1, len(self.roots))

    @cached_property
    def _sieves(self) -> list[_Sieve] | None:
        """None where a tree has more leaves than a mask has bits, or the masks would be too many to pay."""
        is_leaf = self.children[:, 0] < 0
        size, first = is_leaf.astype(int), np.zeros(len(is_leaf), int)  # of the leaves under each node
        for parents in reversed(self._generations):
            size[parents] = size[self.children[parents]].sum(axis=1)
        if size.max() > MOST_LEAVES or len(np.unique(self.asked)) * len(self.roots) * CODES > 30_000_000:
            return None
        for parents in self._generations:
            left, right = self.children[parents].T
            first[left], first[right] = first[parents], first[parents] + size[left]
        leaf_at = np.zeros((len(self.roots), MOST_LEAVES), int)
        leaf_at[self._tree_of[is_leaf], first[is_leaf]] = np.flatnonzero(is_leaf)
        under = _ALL >> (MOST_LEAVES - size).astype(np.uint64) << first.astype(np.uint64)
        sieves, step = [], self.outputs * max(1, _TREES_AT_ONCE // self.outputs)
        for start in range(0, len(self.roots), step):
            splits = np.flatnonzero(~is_leaf & (self._tree_of // step == start // step))
            inputs, leaves, masks = self.asked[self.question[splits]], leaf_at[start : start + step], {}
            for place in np.unique(inputs).tolist():
                own = splits[inputs == place]
                trees, firsts = np.unique(self._tree_of[own] - start, return_index=True)
                ruled_out = self.goes_right[self.question[own]] * under[self.children[own, :1]]
                masks[place] = np.full((CODES, len(leaves)), _ALL)
                masks[place][:, trees] = ~np.bitwise_or.reduceat(ruled_out, firsts).T
            sieves.append(_Sieve(masks, leaves.ravel(), np.arange(len(leaves)) * MOST_LEAVES - 1))
        return sieves

    def __getstate__(self) -> dict[str, object]:
        # What is cached is larger than the trees, and quick to make again.
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}


@dataclass(frozen=True, eq=False)
class _Sieve:
    """Finds leaves without walking (QuickScorer): each answer rules some out, and a case is in the first one left."""

    masks: dict[int, Ints]  # by input: codes x trees, a bit for each leaf that is still possible
    leaves: Ints  # the node of each tree's each bit
    starts: Ints  # the place before each tree's in `leaves`

    def __call__(self, codes: Ints) -> Ints:
        possible = np.full((codes.shape[1], len(self.starts)), _ALL)
        for place, masks in self.masks.items():
            possible &= masks.take(codes[place], axis=0)
        possible ^= possible - np.uint64(1)
        return self.leaves.take(self.starts + np.bitwise_count(possible))
