"""The policy, and everything that follows it."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from workbench.core.base import Ints
from workbench.core.decision import (
    OUTCOMES,
    Decision,
    Policy,
    Uncertainty,
    class_grid,
    confusion_chart,
    cost_marks,
    headline,
    rows_in_cell,
    scenario_grid,
    score_chart,
    score_marks,
    score_range,
    uncertainty,
    with_capacity,
    wording,
)
from workbench.core.presentation.charts import Chart
from workbench.core.project import Project
from workbench.core.study import listed_rows
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.controls import REST, ModelChoice, drag_threshold
from workbench.gui.listing import Listing
from workbench.gui.page import Page
from workbench.gui.pages.decide.classes import ClassCosts
from workbench.gui.pages.decide.form import PolicyForm
from workbench.gui.pages.decide.matrix import Matrix
from workbench.gui.pages.decide.scenarios import Scenarios
from workbench.gui.pages.decide.views import VIEWS
from workbench.gui.state import State
from workbench.gui.widgets import (
    Card,
    ElidedLabel,
    Label,
    NoticeList,
    Scroll,
    Segmented,
    Switch,
    TableView,
    Tile,
    add,
    column,
    panel,
    row,
)

_TILES = ("recall", "precision", "specificity", "f1", "selection_rate", "accuracy", "cost")


class DecidePage(Page):
    step = "decide"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.chosen, self.form, self.class_costs = ModelChoice(state), PolicyForm(), ClassCosts()
        self.rule, self.outcome = ElidedLabel(style="heading"), ElidedLabel(style="muted")
        self.tiles, self.warnings = {key: Tile("") for key in _TILES}, NoticeList(state.remedy)
        self.scores, self.matrix = ChartView("Scores by class", height=196), Matrix()
        self.view = Segmented("What if", [(key, each.name, each.help) for key, each in VIEWS.items()])
        self.curve, self.findings = ChartView("What if", height=250), Label()
        self.confusion, self.by_class = ChartView("Confusion matrix", height=360), TableView("By class", most_rows=27)
        self.scenarios = Scenarios(state)
        self._sure: tuple[Decision, Uncertainty] | None = None
        for form in (self.form, self.class_costs):
            form.edited.connect(self._set_policy)
        for chart in (self.scores, self.curve):
            chart.drag_ended.connect(lambda: state.history.end_gesture())
        self.scores.dragged.connect(partial(drag_threshold, state))
        self.curve.dragged.connect(self._drag_curve)
        self.view.edited.connect(self.invalidate)
        self.matrix.picked.connect(self._list_rows)
        self.confusion.clicked.connect(lambda x, y: self._list_rows(round(y), round(x)))
        for label in (self.rule, self.outcome):  # a new text then causes no new layout
            label.setFixedHeight(19)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.matrix.setFixedWidth(300)
        two = panel(column((row((self.scores, 1), self.matrix), 4), row(self.view, None), (self.curve, 5)))
        self._several = row((self.confusion, 1), (self.class_costs, 1))
        several = panel(column((self._several, 1), Card(self.by_class, margin=theme.TIGHT)))
        self._middle, self._findings = Switch({True: two, False: several}), Card(self.findings)
        tiles = row(*((tile, 4 if key == "cost" else 3) for key, tile in self.tiles.items()), gap=6)
        top = column(self.rule, self.outcome, gap=0), tiles
        add(self.body, *top, (self._middle, 1), self.warnings, self._findings, self.scenarios)
        self.body.setSpacing(theme.GAP)
        self._sidebar = Scroll(column(self.form), theme.SIDEBAR)
        self.beside.insertWidget(0, self._sidebar)
        add(self.header, Label("On the development rows, with", "muted", wrap=False), self.chosen)

    def reset(self) -> None:
        self._sure = None
        self.curve.set_chart(None)

    def refresh(self) -> None:
        project = self.project
        study, scored, decision = project.trained_study, project.scored, project.decision
        if self.differs("study", study, project.model):
            self.chosen.refresh()
            self._sidebar.setVisible(scored.is_binary)
            self._middle.show_view(scored.is_binary)
        if self.differs("figures", scored, decision.rule):
            self.rule.setText(wording.rule_sentence(decision.rule, study.classes, scored.is_probability))
            self.outcome.setText(wording.outcome_sentence(decision, study.classes))
            self._show_tiles(decision, None)
            (self._show_two if scored.is_binary else self._show_several)(project)
        if self.differs("sure", scored, decision.rule):
            self._sure = None
            self.compute("sure", lambda _: (decision, uncertainty(scored, decision)), self._show_sure, delay=REST)
        if scored.is_binary:
            self._show_curve(project)
        if self.differs("scenarios", study, project.scenarios):
            self.scenarios.set_filled(bool(project.scenarios))
            grid = partial(scenario_grid, project.scenarios, project.series, project.result.name, study.classes)
            self.compute("scenarios", lambda _: grid(), self.scenarios.table.show_table)

    def _show_tiles(self, decision: Decision, sure: Uncertainty | None) -> None:
        figures = {each.key: each for each in headline(decision, sure)}
        for key, tile in self.tiles.items():
            tile.setVisible(key in figures or key == "cost")
            if each := figures.get(key):
                tile.set(each.value, each.interval, name=each.label, help=each.help)
        if "cost" not in figures:
            self.tiles["cost"].set("–", "no costs set", name="Total cost", help="Type what each error costs.")

    def _show_two(self, project: Project) -> None:
        scored, decision, classes = project.scored, project.decision, project.trained_study.classes
        self.form.show_policy(decision.policy, scored)
        self.form.show_threshold(decision.threshold)
        self.matrix.show_decision(decision, classes)
        if self.differs(
            "scores", scored, score_range(scored, decision.rule), decision.rule.odds_factor, bool(decision.usage)
        ):
            self.scores.set_chart(score_chart(scored, decision, classes))
        elif self.scores.chart:
            self.scores.set_chart(replace(self.scores.chart, moving=score_marks(scored, decision)))

    def _show_several(self, project: Project) -> None:
        classes = project.trained_study.classes
        is_many = len(classes) > 8
        self._several.setDirection(QBoxLayout.Direction.TopToBottom if is_many else QBoxLayout.Direction.LeftToRight)
        self.confusion.setMinimumHeight(min(200 + 15 * len(classes), 800) if is_many else 300)
        self.class_costs.setMinimumHeight(300)
        self.class_costs.show_policy(project.policy, classes)
        chart = confusion_chart(project.decision, classes)
        self.confusion.set_chart(replace(chart, subtitle=f"{chart.subtitle} Click a cell to list its rows."))

    def _show_curve(self, project: Project) -> None:
        key, decision = self.view.value, project.decision
        view, series = VIEWS[key], list(project.series.values())
        if lack := view.lacks(decision.policy):
            self.abandon("curve")
            self.curve.set_chart(None, lack)
            return
        is_other = self.differs("view", key, project.study, project.model) or not self.curve.chart
        if is_other:
            self.curve.set_chart(None)
        if self.differs("curve", key, project.study, project.model, view.depends(decision.policy)):
            self.compute(
                "curve", lambda _: view.build(series, decision), self._mark_curve, delay=0 if is_other else REST
            )
        self._mark_curve(self.curve.chart)

    def _mark_curve(self, chart: Chart | None) -> None:
        if chart:
            decision, view = self.project.decision, VIEWS[self.view.value]
            sure = self._sure[1] if self._sure and self.view.value == "cost" else None
            self.curve.set_chart(replace(chart, moving=cost_marks(decision, sure) if sure else view.marks(decision)))

    def _show_sure(self, found: tuple[Decision, Uncertainty]) -> None:
        self._sure, (decision, sure) = found, found
        scored, classes = self.project.scored, self.project.trained_study.classes
        self._show_tiles(decision, sure)
        self.warnings.set_notices(decision.messages)
        self.findings.setText("\n".join(wording.findings(scored, decision, classes, sure)))
        self._findings.setVisible(bool(self.findings.text()))
        if scored.is_binary:
            self._mark_curve(self.curve.chart)
        else:
            self.by_class.show_table(class_grid(decision, classes, sure))

    def _set_policy(self, label: str, policy: Policy) -> None:
        before = self.project.policy
        self.state.set_policy(label, policy)
        if self.project.policy != policy:  # declined, to keep the final test independent
            return
        if policy.capacity and not before.capacity and not policy.costs:
            self.view.set_value("capacity")
            self.invalidate()
        elif policy.costs and not before.costs:
            self.view.set_value("cost")
            self.invalidate()

    def _drag_curve(self, value: float) -> None:
        policy = self.project.policy
        if self.view.value == "capacity" and policy.capacity:
            limited = with_capacity(policy, replace(policy.capacity, slots=max(round(value), 1)))
            self.state.set_policy("Move the capacity", limited, merge=True)
        else:
            drag_threshold(self.state, value)

    def _list_rows(self, truth: int, decided: int) -> None:
        scored, decision, study = self.project.scored, self.project.decision, self.project.trained_study
        if not (0 <= truth < len(study.classes) and 0 <= decided < len(study.classes)):
            return
        title = (
            OUTCOMES[truth][decided] if scored.is_binary else f"{study.classes[truth]}, called {study.classes[decided]}"
        )

        def show(rows: Ints) -> None:
            Listing(
                self, title, partial(listed_rows, study.development, scored, decision, decided, rows), len(rows)
            ).open()

        self.compute("rows", lambda _: rows_in_cell(scored, decision.rule, truth, decided), show)
