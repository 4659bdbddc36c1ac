"""A decision tree in words and as a diagram."""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import count, pairwise

import numpy as np

from workbench.core.base import Bools, Floats, Ints
from workbench.core.explain.cuts import round_cuts
from workbench.core.features import RARE, NumberInput
from workbench.core.models import GivesTree
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Box, Chart, Link, Mark, class_color
from workbench.core.study import Development, Result
from workbench.core.subgroups import LEAST_NAMED, Holdings, holders
from workbench.core.table import Table

DEPTH = 3  # of questions in one diagram
_MOST_RULES = 200


class TreeStory:
    def __init__(self, result: Result) -> None:
        predictor = result.predictor
        model = predictor and predictor.able(GivesTree)
        assert predictor and model
        self.tree, self._encoder, self._classes = model.nodes, predictor.encoder, predictor.classes
        self._route, self._impurity = model.leaves, model.impurity_name(result.settings)
        self.sizes = self.tree.counts.sum(axis=1)
        self.parents = np.full(len(self.sizes), -1)
        self.parents[self.tree.children[self.tree.splits]] = np.flatnonzero(self.tree.splits)[:, None]

    def condition(self, node: int) -> str:
        """What is true of the cases that come to this node from its parent."""
        if (parent := self.parents[node]) < 0:
            return "All cases"
        term, is_above = self._encoder.terms[self.tree.term[parent]], self.tree.children[parent, 1] == node
        source = term.input
        if isinstance(source, NumberInput):
            cut = self._derived_cut(source, parent) if source.derived else self._cut(source, parent)
            return f"{source.label_among(self._classes)} {'>' if is_above else '≤'} {cut}"
        is_pair = len(source.labels) == 2
        level = self._level(source.column, source.labels[int(is_above) if is_pair else term.level or 0])
        name = source.column if source.reading == "gap" else source.label
        return f"{name} is {'' if is_above or is_pair else 'not '}{level}"

    def _cut(self, number: NumberInput, node: int) -> str:
        return formats.measurement(float(f"{number.restore(self.tree.threshold[node]):.6g}"))

    def _derived_cut(self, number: NumberInput, node: int) -> str:
        assert number.derived
        cut = float(number.restore(self.tree.threshold[node]))
        return formats.figure(cut, 2) if number.is_lean else self._level(number.column, number.derived.level_at(cut))

    def _level(self, column: str, level: str) -> str:
        return level

    def _opens(self, node: int) -> bool:
        return bool(self.tree.splits[node])

    def outcome(self, node: int) -> str:
        index = self._featured(node)
        return f"{formats.percent(self.tree.counts[node, index] / self.sizes[node])} {self._classes[index]}"

    def path(self, node: int) -> list[int]:
        """From the root."""
        nodes = [node]
        while self.parents[nodes[-1]] >= 0:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]

    def rule(self, node: int) -> str:
        """Of two bounds on the same side of one number, the later makes the earlier needless."""
        bounds = {}
        for parent, child in pairwise(self.path(node)):
            bounds[self.tree.term[parent], self.tree.children[parent, 1] == child] = self.condition(child)
        return " and ".join(bounds.values()) or "All cases"

    def leaf_of(self, case: Table) -> int:
        return int(self._route(self._encoder.encode(case))[0])

    def largest_leaves(self) -> list[int]:
        leaves = np.flatnonzero(~self.tree.splits)
        return leaves[np.argsort(-self.sizes[leaves], kind="stable")][:_MOST_RULES].tolist()

    def places(self, root: int) -> dict[int, tuple[float, float]]:
        """Where each node of the diagram stands: depth runs across, and its last nodes each have a row."""
        places: dict[int, tuple[float, float]] = {}
        rows = count()

        def place(node: int, depth: int) -> float:
            children = self.tree.children[node].tolist()
            is_open = depth < DEPTH and self._opens(node)
            row = sum(place(child, depth + 1) for child in children) / 2 if is_open else -next(rows)
            places[node] = depth, row
            return row

        place(root, 0)
        return places

    def chart(self, root: int = 0) -> Chart:
        places, marks = self.places(root), list[Mark]()
        depth, lowest = max(x for x, _ in places.values()), min(y for _, y in places.values())
        for node, (x, y) in places.items():
            if node != root:
                left, middle = places[self.parents[node]]
                weight = 1 + 4 * self.sizes[node] / self.sizes[root]
                marks.insert(0, Link((left + 0.43, middle), (x - 0.43, y), width=weight, color="border"))
            goes_on = self.tree.splits[node] and self.tree.children[node, 0] not in places
            size = formats.counted(self.sizes[node], "case")
            impurity = f"{self._impurity} {formats.figure(self.tree.impurity[node], 2)}" + (
                " · splits further" if goes_on else ""
            )
            lines, shares = (self.condition(node), f"{size} · {self.outcome(node)}", impurity), self._shares(node)
            color, hover = class_color(int(shares.argmax())), "\n".join((self.rule(node), *lines[1:]))
            strength = (shares.max() - 1 / len(shares)) / (1 - 1 / len(shares))
            marks.append(Box(x, y, 0.86, 0.88, lines, strength, hover=hover, color=color))
        spare = max(0, 5 + lowest) / 2  # a small tree keeps its boxes' proportions
        x_axis = Axis(limits=(-0.45, max(depth, 2) + 0.45), visible=False)
        y_axis = Axis(limits=(lowest - 0.5 - spare, 0.5 + spare), visible=False)
        leaves = formats.counted(int((~self.tree.splits).sum()), "leaf", "leaves")
        subtitle = f"Read from the left. The whole tree has {leaves}. A missing number follows its column’s median."
        return Chart("The decision tree", x_axis, y_axis, tuple(marks), subtitle=subtitle)

    def _featured(self, node: int) -> int:
        return 1 if len(self._classes) == 2 else int(self.tree.counts[node].argmax())

    def _shares(self, node: int) -> Floats:
        """With two classes, against their usual rates: or a rare class would never colour a box."""
        counts = self.tree.counts[node] / (self.tree.counts[0] if len(self._classes) == 2 else 1)
        return counts / counts.sum()


class PublicTreeStory(TreeStory):
    """With no node or level of only a few rows or entities, and with round cuts that are no one's value."""

    def __init__(self, result: Result, development: Development, hidden: Mapping[str, Collection[str]]) -> None:
        super().__init__(result)
        self._development, self._hidden = development, hidden

    def _cut(self, number: NumberInput, node: int) -> str:
        held = Holdings.of(self._development.table[number.column].values, None)
        cut = float(round_cuts(self.tree.threshold[[node]], number, held)[0])
        return f"{cut:z{',' if abs(cut) >= 10_000 else ''}.15g}".replace("-", "−")

    def _level(self, column: str, level: str) -> str:
        return RARE if level in self._hidden.get(column, ()) else level

    def _opens(self, node: int) -> bool:
        children, units = self.tree.children[node], self._development.units
        if not self.tree.splits[node] or self.sizes[children].min() < LEAST_NAMED:
            return False
        return units is None or all(
            holders(self._under(child).astype(int), units, 2)[1] >= LEAST_NAMED for child in children
        )

    @cached_property
    def _leaves(self) -> Ints:
        design = self._encoder.encode(self._development.table)
        return np.concatenate([self._route(block) for block in design.blocks()])

    def _under(self, node: int) -> Bools:
        """The development rows that pass through a node."""
        is_under, nodes = np.zeros(len(self.sizes), bool), np.array([node])
        while len(nodes):
            is_under[nodes] = True
            nodes = self.tree.children[nodes[self.tree.splits[nodes]]].ravel()
        return is_under[self._leaves]
