"""An additive model's curves, the strongest first."""

from PySide6.QtWidgets import QWidget

from workbench.core.explain import CurveStory
from workbench.core.presentation import formats
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.widgets import Card, Cell, Choice, Heading, TableView, add, row

_STRENGTH = Heading("Strength", "How far it moves a case’s log odds, on average.", True, True)


class CurvesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._story: CurveStory | None = None
        self.curves, self.chart = TableView("Curves"), ChartView("Curve", height=380)
        self.of_class = Choice("Class", help="The class that a pair’s table is for.")
        self.curves.row_selected.connect(self._show)
        self.of_class.edited.connect(lambda: self._show(self.curves.selected or 0))
        listed = Card((self.curves, 1), title="Curves and pairs", help="The model’s score is their sum.")
        add(listed.header, self.of_class)
        listed.setFixedWidth(400)
        self.setLayout(row(listed, (self.chart, 1), gap=theme.WIDE))

    def show_story(self, classes: tuple[str, ...], story: CurveStory) -> None:
        self._story, most = story, max((each.strength for each in story.curves), default=1)
        self.of_class.set_options(list(enumerate(classes)))
        self.of_class.set_value(1)
        rows = [
            [Cell(each.title), Cell(formats.figure(each.strength, 2), each.strength, share=each.strength / most)]
            for each in story.curves
        ]
        self.curves.set_rows(["Feature", _STRENGTH], rows)
        if rows:
            self.curves.select(0)
            self._show(0)
        else:
            self.chart.set_chart(None, "Every curve is flat.")

    def _show(self, place: int) -> None:
        assert self._story
        curve = self._story.curves[place]
        self.of_class.setVisible(len(curve.inputs) == 2 and self.of_class.count() > 2)
        self.chart.set_chart(self._story.chart(curve, self.of_class.value))
