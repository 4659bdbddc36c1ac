"""What the models rely on, and why one case got its probability."""

from functools import partial

from workbench.core.base import Floats, Progress
from workbench.core.explain import (
    ASSOCIATIONS,
    CurveStory,
    Odds,
    Reasons,
    case_reasons,
    effect_chart,
    importance,
    importance_chart,
    members_chart,
    odds_chart,
    odds_ratios,
    separations,
)
from workbench.core.models import CATALOGUE, GivesCurves, GivesMembers, GivesOdds, GivesTree, label_of
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Chart
from workbench.core.study import Development, Result, Study
from workbench.core.table import Table
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.page import Page
from workbench.gui.pages.explain.case import CaseView
from workbench.gui.pages.explain.curves import CurvesView
from workbench.gui.pages.explain.mistakes import MISTAKES, MistakesView
from workbench.gui.pages.explain.tree import TreeView
from workbench.gui.state import State
from workbench.gui.widgets import (
    Card,
    Cell,
    Check,
    Choice,
    Empty,
    Heading,
    Label,
    Segmented,
    Switch,
    TableView,
    add,
    column,
    panel,
    row,
)
from workbench.gui.widgets.controls import Option

_VIEWS: list[Option] = [
    ("effects", "Importance"),
    ("odds", "Odds ratios", "Of the logistic regression."),
    ("nodes", "Tree", "The decision tree as a diagram and as rules."),
    ("curves", "Curves", "What each feature adds in the additive model."),
    ("members", "Blend", "The weight of each model in the blend."),
    MISTAKES,
    ("case", "One case", "Change a case’s values, and watch its probability."),
]
_NEEDS: dict[str, type] = {"odds": GivesOdds, "nodes": GivesTree, "curves": GivesCurves, "members": GivesMembers}
_MOST_DRAWN, _MOST_LISTED = 22, 500


class ExplainPage(Page):
    step = "explain"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view, self.model = Segmented("View", _VIEWS), Choice("Model", help="The model to explain.")
        self.feature, self.of_class = Choice("Feature", help="Or click its bar."), Choice("Class")
        self.unpenalised = Check("Refit with no penalty, for intervals", "A penalty biases the ratios toward 1.")
        self.importance, self.effect = ChartView("Importance", height=380), ChartView("Effect", height=340)
        self.forest, self.ratios, self._notes = (
            ChartView("Odds ratios", height=440),
            TableView("Odds ratios"),
            Label(style="small"),
        )
        self.curves, self.members = CurvesView(), ChartView("Blend weights", height=380)
        self.tree, self.case, self._absent = TreeView(), CaseView(state.refused.emit), Empty("explain")
        for control in (self.view, self.model, self.feature, self.of_class, self.unpenalised, self.case):
            control.edited.connect(self.invalidate)
        self.mistakes = MistakesView(self, self._open_row)
        self.importance.clicked.connect(self._pick_feature)
        effect = column(row(Label("The effect of", "muted", wrap=False), self.feature, None), (self.effect, 1))
        effects = panel(row((self.importance, 1), (effect, 1), gap=theme.WIDE))
        ratios = Card(row(self.unpenalised, None, self.of_class), self._notes, (self.ratios, 1))
        odds = panel(row((self.forest, 3), (ratios, 2), gap=theme.WIDE))
        self._views = Switch(
            {
                "effects": effects,
                "odds": odds,
                "nodes": self.tree,
                "curves": self.curves,
                "members": self.members,
                "mistakes": self.mistakes,
                "case": self.case,
                "absent": self._absent,
            }
        )
        add(self.header, self.model, self.view)
        add(self.body, Label(ASSOCIATIONS, "small"), (self._views, 1))

    def reset(self) -> None:
        self.case.case = self.case.development = None
        self.mistakes.reset()
        for chart in (self.importance, self.effect, self.forest, self.case.chart, self.curves.chart, self.members):
            chart.set_chart(None)

    def refresh(self) -> None:
        project, study, view = self.project, self.project.trained_study, self.view.value
        self.model.set_options([(each.name, each.label) for each in study.models])
        if self.differs("chosen", project.model) and project.result.kind == "model":
            self.model.set_value(project.model)
        self.model.setVisible(view not in _NEEDS)
        name = self.model.value
        if view in _NEEDS:
            able = [each.name for each in CATALOGUE.values() if issubclass(each, _NEEDS[view])]
            name = next((each for each in (name, *able) if each in able and each in study), able[0])
        if name not in study:
            self._absent.say(f"{label_of(name)} is not among the models", "Tick it under Settings on the Models page.")
            self._views.show_view("absent")
            return
        if self.case.development is not study.development:
            self._absent.say("Ranking the features")
            self._views.show_view("absent")
            if self.differs("ranking", development := study.development):
                self.compute("ranking", partial(separations, development), partial(self._begin, development))
            return
        self._views.show_view(view)
        shows = {
            "effects": self._effects,
            "odds": self._odds,
            "nodes": self._tree,
            "curves": self._curves,
            "members": self._members,
            "mistakes": self.mistakes.refresh,
            "case": self._case,
        }
        shows[view](study, study[name])

    def _begin(self, development: Development, ranked: dict[str, float]) -> None:
        self.feature.set_options([(name, name) for name in ranked])
        self.of_class.set_options(list(enumerate(development.classes))[1:])
        self.of_class.setVisible(len(development.classes) > 2)
        self.case.begin(development, list(ranked))
        self.invalidate()

    def _effects(self, study: Study, result: Result) -> None:
        def relied_on(progress: Progress) -> Chart:
            return importance_chart(importance(study, result.name, progress), result.label, study.color(result.name))

        if self.differs("importance", result):
            self.importance.set_chart(None, "Shuffling each feature in turn…")
            self.compute("importance", relied_on, self.importance.set_chart, title="Measuring importance")
        rule, feature = self.project.decision.rule, self.feature.value
        if self.differs("effect", study.models, result, feature, rule.odds_factor):
            work = partial(effect_chart, study, result.name, feature, rule=rule)
            self.compute("effect", work, self.effect.set_chart, title="Tracing the effect")

    def _pick_feature(self, _: float, place: float) -> None:
        if self.importance.chart and 0 <= round(place) < len(names := self.importance.chart.y.categories):
            self.feature.choose(names[round(place)])

    def _odds(self, study: Study, result: Result) -> None:
        if self.differs("odds", result, index := self.of_class.value, refit := self.unpenalised.isChecked()):
            self.compute(
                "odds",
                partial(odds_ratios, study, result, index, refit),
                self._show_odds,
                title="Finding the odds ratios",
            )

    def _show_odds(self, odds: Odds) -> None:
        self.forest.set_chart(odds_chart(odds, _MOST_DRAWN))
        self._notes.setText(" ".join(odds.notes))
        listed = sorted(odds.ratios, key=lambda each: -each.weight)[:_MOST_LISTED]
        write = formats.threshold
        rows = [
            [Cell(each.label), Cell(write(each.value), each.value, formats.interval(each.interval, write))]
            for each in listed
        ]
        self.ratios.set_rows(
            ["Change", Heading("Odds ratio", "What the change multiplies the odds by.", True, True)], rows
        )

    def _tree(self, _: Study, result: Result) -> None:
        if self.differs("nodes", result):
            self.tree.show_result(result)

    def _curves(self, study: Study, result: Result) -> None:
        if self.differs("curves", result):
            show = partial(self.curves.show_story, study.classes)
            self.compute("curves", lambda _: CurveStory(result, study.development), show, title="Tracing the curves")

    def _members(self, _: Study, result: Result) -> None:
        if self.differs("members", result):
            self.members.set_chart(members_chart(result))

    def _open_row(self, number: int) -> None:
        self.case.row.set_value(number)
        self.case.row.edited.emit(number)
        self.view.choose("case")

    def _case(self, _: Study, result: Result) -> None:
        case, project = self.case.case, self.project
        if case and self.differs(
            "case", result, case, project.decision, self.case.scorecard, self.case.as_points.isChecked()
        ):
            self.compute("case", partial(_judged, result, case), lambda found: self.case.show_verdict(project, *found))


def _judged(result: Result, case: Table, progress: Progress) -> tuple[Floats, int, Reasons]:
    probabilities = result.probabilities(case)
    index = 1 if probabilities.shape[1] == 2 else int(probabilities[0].argmax())
    return probabilities, index, case_reasons(result, case, index, progress)
