"""For whom is it worse?"""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.decision import Policy, decide
from workbench.core.evaluation import Scored
from workbench.core.presentation.documents import listed_height
from workbench.core.project import Project, proxies_of
from workbench.core.study import Development
from workbench.core.subgroups import (
    FAIRNESS_NOTE,
    MEASURES,
    SMALL_NOTE,
    Audit,
    GroupReport,
    gap_grid,
    gap_sentences,
    group_chart,
    group_grid,
    group_rows,
)
from workbench.core.table import Role, names_a_trait
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.controls import REST, ThresholdSlider
from workbench.gui.page import Page
from workbench.gui.state import State
from workbench.gui.widgets import Card, Check, Choice, ElidedLabel, Label, Segmented, TableView, add, row
from workbench.gui.widgets.controls import Option

_TABLES: list[Option] = [(False, "Figures"), (True, "Gaps", "Each group less the largest, with intervals.")]


class SubgroupsPage(Page):
    step = "subgroups"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.by = Choice("Group by", help="Any column, whether or not the models use it. Numbers come in bands.")
        self.crossed, self.focus_class = Choice("Crossed with"), Choice("Class", help="One class against the rest.")
        self.measure, self.kind = Choice("Figure", help="The figure to plot."), Segmented("Table", _TABLES)
        self.on_card, self.slider = Check("Put on the card"), ThresholdSlider(state)
        self.table, self.chart = TableView("Subgroups", most_rows=12), ChartView("Subgroups", height=200)
        self.findings, self._carded = Label(), ElidedLabel(style="small")
        self._audit: tuple[Audit, str] | None = None
        self._report: GroupReport | None = None
        for control in (self.by, self.crossed, self.focus_class, self.measure, self.kind):
            control.edited.connect(self.invalidate)
        self.on_card.edited.connect(self._set_on_card)
        names = [Label(text, "muted", wrap=False) for text in ("Group by", "and", "Plot")]
        controls = row(names[0], self.by, names[1], self.crossed, self.focus_class, names[2], self.measure, None)
        add(controls, self._carded, self.on_card)
        said = Card(self.findings, None, Label(f"{SMALL_NOTE} {FAIRNESS_NOTE}", "small"), title="What the figures say")
        figures = Card(self.table, title="On the development rows, with 95% intervals")
        add(figures.header, self.kind)
        add(self.header, self.slider)
        add(self.body, Card(controls, margin=theme.GAP), row((self.chart, 3), (said, 2), gap=theme.WIDE), figures, None)

    @property
    def _names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.by.value, self.crossed.value))))

    def reset(self) -> None:
        self._audit = self._report = None
        self.by.set_options([])
        self.chart.set_chart(None)
        self.table.set_rows([], [])
        self.findings.clear()

    def refresh(self) -> None:
        project, development = self.project, self.project.trained_study.development
        self.slider.refresh()
        if self.differs("columns", development):
            self._offer(project)
        names, scored, focus = self._names, project.scored, self.focus_class.value
        if self.differs("card", names, project.subgroups):
            self.on_card.setChecked(names in project.subgroups)
            self._carded.setText(
                ("On the card: " if project.subgroups else "") + ", ".join(map(" × ".join, project.subgroups))
            )
        if self.differs("audit", scored, names, focus):
            self._audit = None
            self.abandon("report")
            self.compute(
                "audit", lambda _: _audit(development, scored, names, focus), self._use, title="Grouping the rows"
            )
        if self._audit is None:
            return
        audit, decision = self._audit[0], project.decision
        if self.differs("report", audit, decision.rule):
            is_drag = scored.is_binary and self._report is not None
            self.compute("report", lambda _: audit.report(decision), self._show_report, delay=REST * is_drag)
            if is_drag:
                self._show(audit.glance(decision))
                return
        if self._report:
            self._show_report(self._report)

    def _offer(self, project: Project) -> None:
        development = project.trained_study.development
        columns = [each for each in development.table.columns if each.role is not Role.TARGET]
        was, options = self.by.value, [(each.name, each.name) for each in columns]
        self.by.set_options(options)
        self.crossed.set_options([(None, "nothing else"), *options])
        likeliest = max(
            columns,
            key=lambda each: (
                each.type.is_categorical and len(each.levels) > 1,
                names_a_trait(each.name),
                -len(each.levels),
            ),
        )
        first, second, *_ = *next(iter(project.subgroups), (likeliest.name,)), None
        if (was, was) not in options and (first, first) in options:
            self.by.set_value(first)
            self.crossed.set_value(second)
        several = development.classes if len(development.classes) > 2 else ()
        self.focus_class.set_options([(None, "All classes"), *enumerate(several)])
        self.focus_class.setVisible(bool(several))

    def _use(self, found: tuple[Audit, str]) -> None:
        self._audit, self._report = found, None
        self.invalidate()

    def _show_report(self, report: GroupReport) -> None:
        self._report = report
        self._show(report)
        sentences = [*gap_sentences(report, self.measure.value), report.grouping.note]
        self.findings.setText("\n\n".join(filter(None, [" ".join(sentences).strip(), self._audit and self._audit[1]])))

    def _show(self, report: GroupReport) -> None:
        if self.differs("measures", report.keys):
            self.measure.set_options([(key, MEASURES[key].label, MEASURES[key].help) for key in report.keys])
            self.measure.set_value(report.main_key)
        key, helps = self.measure.value, ["", "", *(MEASURES[key].help for key in report.keys)]
        self.table.show_table((gap_grid if self.kind.value else group_grid)(report), helps)
        self.chart.set_chart(chart := group_chart(report, key))
        self.chart.setMinimumHeight(max(listed_height(chart), 200))

    def _set_on_card(self, is_on: bool) -> None:
        others = tuple(each for each in self.project.subgroups if each != self._names)
        self.state.edit(
            "Choose the card’s subgroups",
            lambda each: replace(each, subgroups=others + ((self._names,) if is_on else ())),
        )


def _audit(development: Development, scored: Scored, names: Sequence[str], focus: int | None) -> tuple[Audit, str]:
    audit = Audit(scored, group_rows([development.judged[name] for name in names]), focus)
    if scored.is_binary:
        audit.glance(decide(scored, Policy()))  # does its sorting here, before any drag
    return audit, proxies_of(development, names)
