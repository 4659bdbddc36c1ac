"""The tree as a diagram to walk down, and as rules."""

from PySide6.QtWidgets import QWidget

from workbench.core.explain import DEPTH, TreeStory
from workbench.core.presentation import formats
from workbench.core.study import Result
from workbench.gui.charts.view import ChartView
from workbench.gui.widgets import Button, Card, Cell, ElidedLabel, Heading, TableView, column, row


class TreeView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._story: TreeStory | None = None
        self.root = 0
        self.diagram, self.rules = ChartView("The decision tree", height=470), TableView("Rules", most_rows=10)
        self.back, self._where = Button("Back up", self._go_up), ElidedLabel(style="muted")
        self.diagram.clicked.connect(self._descend)
        self.rules.row_activated.connect(self._show_leaf)
        rules = Card(
            self.rules, title="The largest leaves, as rules", help="Double-click one to see it in the diagram."
        )
        self.setLayout(column(row(self.back, (self._where, 1)), (self.diagram, 1), rules))

    def show_result(self, result: Result) -> None:
        self._story = story = TreeStory(result)
        rows = [
            [
                Cell(formats.amount(story.sizes[leaf]), story.sizes[leaf]),
                Cell(story.outcome(leaf)),
                Cell(story.rule(leaf)),
            ]
            for leaf in story.largest_leaves()
        ]
        self.rules.set_rows([Heading("Cases", numeric=True), "Of them", Heading("Rule", widest=900)], rows)
        self._show(0)

    def _show(self, root: int) -> None:
        assert self._story
        self.root = root
        self.back.setEnabled(root > 0)
        self._where.setText(
            f"Where {self._story.rule(root)}" if root else "Click a box that splits further to follow it."
        )
        self.diagram.set_chart(self._story.chart(root))

    def _descend(self, x: float, y: float) -> None:
        assert self._story
        for node, (across, up) in self._story.places(self.root).items():
            if abs(x - across) < 0.45 and abs(y - up) < 0.45 and self._story.tree.splits[node]:
                self._show(node)

    def _go_up(self) -> None:
        assert self._story
        self._show(self._story.path(self.root)[-DEPTH - 1 :][0])

    def _show_leaf(self, place: int) -> None:
        assert self._story
        self._show(self._story.path(self._story.largest_leaves()[place])[-DEPTH - 1 :][0])
