"""What separates the classes?"""

from functools import partial
from itertools import combinations

import numpy as np

from workbench.core.explain import SEPARATION_HELP, Canonical, canonical_chart, distribution_chart, separations
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Chart
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.page import Obstacle, Page
from workbench.gui.state import State
from workbench.gui.widgets import Card, Cell, Choice, Heading, Label, TableView, add, row

_MOST_LOADINGS, _MOST_AXES = 300, 6


class ExplorePage(Page):
    step, needs = "explore", "target"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.features, self.loadings = TableView("Features by separation"), TableView("Loadings")
        self.distribution, self.scatter = ChartView("Distribution", height=250), ChartView("Canonical plot", height=300)
        self.axes = Choice("Axes", help="The pair of canonical axes to draw.")
        self._rows = Label(style="muted", wrap=False)
        self._ranked: list[str] = []
        self._canonical: Canonical | None = None
        self.features.row_selected.connect(self._show_feature)
        self.axes.edited.connect(self._show_scatter)
        ranking = Card((self.features, 1), title="Features, the most telling first")
        loadings = Card((self.loadings, 1), title="Loadings", help="Each input’s correlation with the axis.")
        add(loadings.header, self.axes)
        add(self.header, self._rows)
        for side, chart, share in ((ranking, self.distribution, 5), (loadings, self.scatter, 6)):
            side.setFixedWidth(360)
            add(self.body, (row(side, (chart, 1), gap=theme.WIDE), share))

    def obstacle(self) -> Obstacle | None:
        if self.state.problem:
            return (
                "The rows cannot be split yet",
                str(self.state.problem),
                ("Go to Data", partial(self.state.go, "data")),
            )
        return super().obstacle() or (None if self.state.development else ("Setting the test rows aside", "", None))

    def reset(self) -> None:
        self._ranked, self._canonical = [], None
        for table, chart in ((self.features, self.distribution), (self.loadings, self.scatter)):
            table.set_rows([], [])
            chart.set_chart(None, "Working…")

    def refresh(self) -> None:
        development = self.state.development
        assert development
        self._rows.setText(f"{len(development):,} development rows; no test row is shown")
        if self.differs("ranking", development):
            self.compute("ranking", partial(separations, development), self._show_ranking, title="Ranking the features")
        if self.differs("canonical", development):
            self.compute(
                "canonical", partial(Canonical.of, development), self._show_canonical, title="Finding the axes"
            )
        if self._ranked:
            self._show_feature(self.features.selected or 0)
        self._show_scatter()

    def _show_ranking(self, shares: dict[str, float]) -> None:
        self._ranked, most = list(shares), max(*shares.values(), 1e-9)
        rows = [[Cell(name), Cell(formats.percent(share), share, share=share / most)] for name, share in shares.items()]
        self.features.set_rows(["Feature", Heading("Information", SEPARATION_HELP, True, True)], rows)
        self.features.select(0)
        self._show_feature(0)

    def _show_feature(self, place: int) -> None:
        development, name = self.state.development, self._ranked[place]
        assert development
        if self.differs("distribution", development, name):
            self.compute("distribution", partial(distribution_chart, development, name), self._show_distribution)

    def _show_distribution(self, chart: Chart) -> None:
        self.distribution.set_chart(chart)
        self.distribution.setMinimumHeight(max(250, 110 + 13 * len(chart.y.categories)))

    def _show_canonical(self, canonical: Canonical) -> None:
        self._canonical, names = canonical, canonical.names[:_MOST_AXES]
        pairs = [((a, b), f"Axes {a + 1} and {b + 1}") for a, b in combinations(range(len(names)), 2)]
        self.axes.set_options(pairs)
        self.axes.setVisible(len(pairs) > 1)
        self._show_scatter()

    def _show_scatter(self) -> None:
        canonical, development, pair = self._canonical, self.state.development, self.axes.value
        if not (canonical and development and self.differs("scatter", canonical, pair)):
            return
        self.compute("scatter", lambda _: canonical_chart(canonical, development, *pair), self.scatter.set_chart)
        loadings, terms = canonical.loadings[:, pair], canonical.encoder.terms
        strongest = np.argsort(-np.abs(loadings[:, 0]))[:_MOST_LOADINGS]
        titles = [
            Heading(f"Axis {k + 1}" if k < len(canonical.shares) else "Spread", canonical.names[k], True) for k in pair
        ]
        rows = [
            [Cell(terms[k].label), *(Cell(formats.figure(v, 2), v) for v in loadings[k].tolist())] for k in strongest
        ]
        self.loadings.set_rows(["Input", *titles], rows)
