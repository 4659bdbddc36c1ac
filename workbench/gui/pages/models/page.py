"""Training, the leaderboard and the curves."""

from workbench.core.evaluation import (
    CALIBRATION_FIGURES,
    FIGURES,
    before_and_after_chart,
    calibration_chart,
    class_series,
    pr_chart,
    roc_chart,
)
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Chart
from workbench.core.project import Project
from workbench.core.study import Price, exact_seconds, price_of_readability, split_chart
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.controls import ModelChoice
from workbench.gui.page import Page
from workbench.gui.pages.models.decision_columns import DecisionColumns
from workbench.gui.pages.models.leaderboard import HEADINGS, leaderboard_rows
from workbench.gui.pages.models.needs import NEEDS, NeedsView
from workbench.gui.pages.models.settings import SettingsView
from workbench.gui.pages.models.split import SplitView
from workbench.gui.pages.runs import RunsView
from workbench.gui.state import State
from workbench.gui.widgets import (
    Button,
    Card,
    Empty,
    Flow,
    Label,
    NoticeList,
    Segmented,
    Switch,
    TableView,
    Tile,
    add,
    column,
    panel,
    row,
)
from workbench.gui.widgets.controls import Option

_VIEWS: list[Option] = [
    ("results", "Results"),
    NEEDS,
    ("runs", "Runs", "Every training, and what each change did."),
    ("split", "Split", "How the rows are divided."),
    ("settings", "Settings", "Which models are trained, and settings for experts."),
]
_CURVES: list[Option] = [
    ("models", "All models"),
    ("chosen", "The chosen model", "Before and after calibration, or class by class."),
]


class ModelsPage(Page):
    step, needs = "models", "target"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view, self.curves = Segmented("View", _VIEWS), Segmented("Curves", _CURVES)
        self.train, self.cancel = Button("Train", state.train, "primary"), Button("Cancel", state.jobs.cancel_shown)
        self.notices, self.chosen = NoticeList(state.remedy, most=1), ModelChoice(state)
        self.leaderboard, self._notes = TableView("Leaderboard", most_rows=14), Label(style="small")
        self.leaderboard.row_activated.connect(self._choose_row)
        self.charts = [ChartView(name, height=330) for name in ("ROC curve", "Precision and recall", "Calibration")]
        self.tiles = {key: Tile(*words) for key, words in CALIBRATION_FIGURES.items()}
        self.price = Label()
        self.by_decision, self.needs_view = DecisionColumns(self), NeedsView(self)
        self._board = Card(self.by_decision, self.leaderboard, self.price, self._notes, title="Leaderboard")
        self._chooser = panel(row(Label("Decide with", "muted", wrap=False), self.chosen))
        add(self._board.header, self._chooser)
        self._curves = panel(column(row(self.curves, None), (Flow(320, self.charts), 1), row(*self.tiles.values())))
        self._untrained = Empty("models")
        self.split, self.settings = SplitView(state), SettingsView(state)
        self.runs = RunsView(self)
        results = panel(column(self._board, (self._curves, 1), gap=theme.WIDE))
        self._views = Switch(
            {
                "untrained": self._untrained,
                "results": results,
                "needs": self.needs_view,
                "runs": self.runs,
                "split": self.split,
                "settings": self.settings,
            }
        )
        for control in (self.view, self.curves):
            control.edited.connect(self.invalidate)
        add(self.header, self.view, self.train, self.cancel)
        add(self.body, self.notices, (self._views, 1))
        self.train.clicked.connect(lambda: self.view.choose("results"))

    def reset(self) -> None:
        self.view.set_value("results")
        for chart in self.charts:
            chart.set_chart(None)

    def refresh(self) -> None:
        state, project, view = self.state, self.project, self.view.value
        self.train.setVisible(not state.is_training)
        self.train.setEnabled(not state.problem)
        self.cancel.setVisible(state.is_training)

        self.notices.set_notices([each for each in state.checks if each.severity == "warning" or view == "split"])
        self._views.show_view("untrained" if view in ("results", "needs") and not state.is_trained else view)
        if view == "split":
            self.split.show_project(project)
            if self.differs("split", state.development):
                self.split.chart.set_chart(
                    split_chart(state.development) if state.development else None, "No split yet."
                )
        elif view == "runs":
            self.runs.refresh()
        elif view == "settings":
            self.settings.show_plan(project.plan)
            self._estimate()
        elif view == "needs" and state.is_trained:
            self.needs_view.refresh()
        elif state.is_trained:
            self._show_results(project)
        elif state.is_training:
            self._untrained.say("Training", "The leaderboard fills as each model finishes.")
        else:
            text = "Each model is tuned, calibrated and compared on the development rows. The test set stays sealed."
            self._untrained.say("No models yet", text, None if state.problem else ("Train the models", state.train))

    def _estimate(self) -> None:
        development, plan = self.state.development, self.project.plan

        def show(seconds: float) -> None:
            self.settings.estimate.setText(f"With no shortcuts, training takes roughly {formats.duration(seconds)}.")

        if development and self.differs("estimate", development, plan.models):
            self.compute("estimate", lambda _: exact_seconds(development, plan), show)

    def _show_results(self, project: Project) -> None:
        study = project.trained_study
        self.by_decision.refresh()
        if self.differs("board", study, project.model, self.state.is_training, self.by_decision.board):
            self.chosen.refresh()
            listed = leaderboard_rows(study, project.model, self.state.is_training)
            self.leaderboard.set_rows(*self.by_decision.added_to(study, HEADINGS, listed))
            rows, metric = len(study.development.held_out), study.plan.criterion.phrase
            self._board.title.setText(f"Leaderboard, by {metric} on {rows:,} held-out rows")
            selection = [] if self.state.is_training else [study.selection]
            self._notes.setText(
                " ".join(
                    [
                        *selection,
                        *study.blend_weights,
                        "Small figures are 95% intervals.",
                        study.optimism,
                        *study.shortcuts,
                    ]
                )
            )
            for key, tile in self.tiles.items():
                value, bounds = project.result.summary.values[key], project.result.summary.intervals[key]
                tile.set(
                    formats.figure(value), formats.interval(bounds), name=f"{FIGURES[key][0]}: {project.result.label}"
                )
        if self.differs("price", study, project.policy):
            self.price.hide()
            self.compute("price", lambda _: price_of_readability(study, project.policy), self._show_price)
        if self.differs("curves", study, project.model, of := self.curves.value):
            self.compute("curves", lambda _: _curves(project, of == "chosen"), self._show_curves)

    def _show_price(self, price: Price | None) -> None:
        self.price.setText(price.sentence if price else "")
        self.price.setVisible(price is not None)

    def _show_curves(self, charts: list[Chart]) -> None:
        for view, chart in zip(self.charts, charts, strict=True):
            view.set_chart(chart)

    def _choose_row(self, place: int) -> None:
        ranked = self.project.trained_study.ranked
        if place < len(ranked) and ranked[place].kind != "baseline":
            self.chosen.choose(ranked[place].name)


def _curves(project: Project, only_chosen: bool) -> list[Chart]:
    result, series = project.result, list(project.series.values())
    if only_chosen and not result.scored.is_binary:
        series = class_series(result.scored, project.trained_study.classes)
    elif only_chosen:
        series = [each for each in series if each.chosen]
    calibration = calibration_chart(series)
    if only_chosen and result.scored.is_binary and result.uncalibrated:
        calibration = before_and_after_chart(result.uncalibrated, result.scored, series[0].color)
    return [roc_chart(series), pr_chart(series), calibration]
