"""How does each model divide the cases?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QSizePolicy

from workbench.core.base import Progress
from workbench.core.explain import (
    COARSE,
    FINE,
    Plane,
    Section,
    best_pair,
    boundary_chart,
    case_marks,
    legend_chart,
    planes,
    separations,
    threshold_contour,
)
from workbench.core.models import label_of
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Chart
from workbench.core.project import Project
from workbench.core.study import Development
from workbench.core.table import ColumnType
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.charts.zoom import Zoom
from workbench.gui.controls import ThresholdSlider
from workbench.gui.page import Page
from workbench.gui.state import State
from workbench.gui.widgets import Button, Card, Choice, Flow, Label, Segmented, add, row

type _Axes = tuple[Development, list[str], tuple[str | None, str | None]]

_MODES = [
    (False, "As evaluated", "The models on the leaderboard, with the other features held still."),
    (True, "Refit on these axes", "New models that see only these two features."),
]
_CANONICAL = (None, "Canonical plane", "The two blends of all features that set the classes furthest apart.")


class BoundariesPage(Page):
    step = "boundaries"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.across, self.up = Choice("Across"), Choice("Up")
        self.mode, self.shown = (
            Segmented("Models", _MODES),
            Choice("Show", help="Or double-click a plot to enlarge it."),
        )
        self.slider, self.caption = ThresholdSlider(state), Label(style="small")
        self.typical = Button("Back to typical values", lambda: self._hold(None), "quiet")
        self._zoom, self.grid = Zoom(self), Flow(250, gap=theme.GAP)
        self.views: dict[str, ChartView] = {}
        self.legend = ChartView("Legend", height=34, framed=False)
        self.legend.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.legend.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plane: Plane | None = None
        self._row: int | None = None
        self._axes_of: Development | None = None
        self._clicked = (0.0, 0.0)
        self._click = QTimer(
            self, singleShot=True, interval=QApplication.doubleClickInterval()
        )  # unless a second follows
        self._click.timeout.connect(self._hold_clicked)
        for control in (self.across, self.up, self.mode, self.shown):
            control.edited.connect(self.invalidate)
        across, self._up_name = (Label(text, "muted", wrap=False) for text in ("Across", "Up"))
        controls = row(across, self.across, self._up_name, self.up, self.mode, None, self.shown)
        add(self.header, self.slider)
        top = Card(controls, row((self.caption, 1), self.typical), self.legend, margin=theme.GAP)
        top.body.setSpacing(theme.TIGHT)
        add(self.body, top, (self.grid, 1))

    def reset(self) -> None:
        self.plane = self._row = self._axes_of = None
        for view in self.views.values():
            view.set_chart(None, "Drawing…")

    def refresh(self) -> None:
        project, study = self.project, self.project.trained_study
        self.slider.refresh()
        self.shown.set_options([(None, "All models"), *((each.name, each.label) for each in study.models)])
        models = [each for each in study.models if self.shown.value in (None, each.name)]
        self.grid.set_widgets(self._view(each.name) for each in models)
        if self._axes_of is not study.development:
            if self.differs("axes", study.development):
                self.reset()
                self.compute("axes", partial(_starting_axes, study.development), self._offer_axes)
            return
        pair = None if self.across.value is None else (self.across.value, self.up.value)
        section = Section(pair, self._row, self.mode.value)
        for widget in (self.up, self._up_name):
            widget.setVisible(bool(pair))
        self.typical.setVisible(self._row is not None and bool(pair) and not section.refit)
        if self.differs("plane", study.models, section):
            work = partial(planes, study, section, study.models, sizes=(COARSE, FINE))
            self.compute("plane", work, self._show_plane, title="Drawing the boundaries")
        self._follow(project, delay=200)

    def _view(self, name: str) -> ChartView:
        if name not in self.views:
            view = self.views[name] = ChartView(f"Boundary: {label_of(name)}", height=200, zoom=self._zoom)
            view.set_chart(None, "Drawing…")
            view.clicked.connect(self._note_click)
            view.double_clicked.connect(partial(self._enlarge, name))
        return self.views[name]

    def _offer_axes(self, found: _Axes) -> None:
        self._axes_of, ranked, pair = found
        options = [(name, name) for name in ranked]
        self.across.set_options([*options[:12], _CANONICAL, *options[12:]])
        self.up.set_options(options)
        self.across.set_value(pair[0])
        self.up.set_value(pair[1])
        self.invalidate()

    def _show_plane(self, plane: Plane) -> None:
        self.plane = plane
        self._follow(self.project, delay=0)

    def _describe(self, plane: Plane, project: Project) -> None:
        sentences = [plane.caption, ("Click a case to use its values." if plane.holds_others else "")]
        if project.scored.is_binary:
            chances = np.array([surface.probabilities[..., 1] for surface in plane.surfaces.values()])
            shown = formats.threshold(project.decision.rule.restated(project.cutoff))
            cut = f"a probability of {shown}"
            if not chances.min() < project.cutoff <= chances.max():
                sentences.append(f"No model crosses {cut} here, so there is no line: move the threshold.")
            elif shown != formats.threshold(project.decision.threshold):
                sentences.append(f"The line is at {cut}.")
        self.caption.setText(" ".join(filter(None, sentences)))

    def _follow(self, project: Project, delay: int) -> None:
        """The line moves at once. The shading and the errors follow when the drag rests."""
        plane, threshold, study = self.plane, project.cutoff, project.trained_study
        if plane is None or not self.differs("charts", plane, threshold, project.policy.class_costs, self.shown.value):
            return
        for name, view in self.views.items():
            if delay and view.chart and name in plane.surfaces:
                view.set_chart(replace(view.chart, moving=threshold_contour(plane, name, threshold)))

        y = replace(plane.y, title="") if plane.y.categories and not self.shown.value else plane.y  # to save room

        def draw(_: Progress) -> Iterator[tuple[str, Chart]]:
            for result in (each for each in study.models if each.name in plane.surfaces):
                details = plane, result, study.classes, project.policy, threshold
                chart = boundary_chart(*details)
                yield result.name, replace(chart, y=y, marks=(*chart.marks, *case_marks(*details)), legend=False)

        self.compute("charts", draw, self._show_chart, delay=delay)

    def _show_chart(self, found: tuple[str, Chart]) -> None:
        self._view(found[0]).set_chart(found[1])
        if self.plane:
            self._describe(self.plane, self.project)
        shown = (view.chart for view in self.views.values() if view.chart and not view.isHidden())
        keys = {mark.label: mark for chart in shown for mark in chart.marks if mark.label}
        if self.differs("legend", *keys):
            self.legend.set_chart(legend_chart(keys.values()))
            self.legend.setFixedHeight(30 + 16 * min(sum(len(label) + 6 for label in keys) // 150, 3))

    def _enlarge(self, name: str) -> None:
        self._click.stop()
        self.shown.choose(None if self.shown.value else name)

    def _note_click(self, x: float, y: float) -> None:
        self._clicked = x, y
        self._click.start()

    def _hold_clicked(self) -> None:
        if self.plane and self._axes_of and self.plane.holds_others:
            self._hold(int(self._axes_of.held_out[self.plane.nearest_case(*self._clicked)]))

    def _hold(self, row: int | None) -> None:
        self._row = row
        self.invalidate()


def _starting_axes(development: Development, progress: Progress) -> _Axes:
    """A text has no axis of its own, and is seen only in the canonical plane."""
    ranked = [
        each for each in separations(development, progress) if development.table[each].type is not ColumnType.TEXT
    ]
    return development, ranked, best_pair(development, ranked) if ranked else (None, None)
