"""Does it hold on new data?"""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.core.base import SCORED, Progress, check_destination
from workbench.core.decision import wording
from workbench.core.monitoring import (
    DRIFT_HELP,
    Monitoring,
    decided_sentence,
    drift_chart,
    drift_grid,
    finding_tone,
    monitoring_document,
    performance_grids,
)
from workbench.core.presentation.documents import to_html
from workbench.core.reading import later_rows, open_source
from workbench.core.scoring import NOT_FINAL, SHEET_FORMATS, Tally, score_file
from workbench.core.table import AUTOMATIC, ReadOptions
from workbench.core.workflow import Deployment, recalibrate, retrain
from workbench.gui import dialogs, exports, theme
from workbench.gui.charts.view import ChartView
from workbench.gui.dialogs import TABLES
from workbench.gui.listing import show_rows
from workbench.gui.page import Page
from workbench.gui.pages.replay_files import ReplayFiles
from workbench.gui.pages.upkeep import RenewalView, TrendView, VersionsView
from workbench.gui.reading_form import ReadingForm
from workbench.gui.state import State
from workbench.gui.widgets import (
    Banner,
    Button,
    Card,
    Check,
    Disclosure,
    ElidedLabel,
    Label,
    NumberField,
    Segmented,
    Switch,
    TableView,
    add,
    clear,
    column,
    panel,
    row,
)
from workbench.gui.widgets.notices import Action

_VIEWS = [
    ("score", "Score", "Give each row a probability and a decision."),
    ("monitor", "Monitor", "Check for drift."),
    ("versions", "Versions", "Retrain, recalibrate, or go back."),
]


class ApplyPage(Page):
    step = "apply"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.path: Path | None = None
        self.monitoring: Monitoring | None = None
        self._deployment: Deployment | None = None
        self._options = AUTOMATIC
        self._sheets: tuple[str, ...] = ()
        self.view, self.choose = Segmented("View", _VIEWS), Button("Choose a file…", self._choose, "primary")
        self._file, self._model, self.unfinished = ElidedLabel(style="strong"), Label(style="muted"), Banner()
        self.reading = ReadingForm()
        self.reading.setMaximumWidth(2 * theme.SIDEBAR)
        self.reading.edited.connect(self._set_options)
        self.view.edited.connect(self.invalidate)
        self.example, self.extras = Button("Use next week’s sample", self._use_example), ReplayFiles()
        self.extras.edited.connect(self.invalidate)
        source = Card(
            row(self.choose, self.example, (self._file, 1)),
            self._model,
            self.extras,
            Disclosure("Reading options", self.reading),
        )

        self.reasons = Check("Add each row’s main reasons", "The three values that most favour its decision. Slower.")
        self.contacts = Check("Also save the contact list", "Only the rows that have a slot, by period and rank.")
        self.score, self.scored, self.rows = Button("Score and save…", self._score), Banner(), TableView("Scored rows")
        self._rows, self._spare = Card((self.rows, 1), title="The first rows"), QWidget()
        about = "For this file only. The project’s rule stays as it is, and it takes no look at the test set."
        self.capacity, self._period = NumberField("Capacity", 1, 10**9, whole=True, help=about), Label(wrap=False)
        self.capacity.setMaximumWidth(90)
        self._slots = panel(row(Label("Flag at most", wrap=False), self.capacity, self._period))
        scoring = column(
            row(self.score, self._slots, self.reasons, self.contacts, None, gap=theme.WIDE),
            self.scored,
            (self._rows, 1),
            (self._spare, 1),
        )

        self.finding, self.drift, self.chart = Banner(), TableView("Drift"), ChartView("Distribution", height=340)
        self.drift.row_selected.connect(self._show_drift)
        self._performance = column(gap=theme.WIDE)
        drift = Card((self.drift, 1), title="Drift, by its effect on the score", help=DRIFT_HELP)
        self._results = panel(
            column(row((drift, 3), (self.chart, 2), gap=theme.WIDE), self._performance, gap=theme.WIDE)
        )
        self.renewal, self.versions, self.trend = RenewalView(state), VersionsView(state), TrendView()
        self.retrain = Button("Retrain on this file", self._retrain, help="It replaces the data. The set-up stays.")
        self.recalibrate = Button("Recalibrate on this file", self._recalibrate, help="It needs the outcomes.")
        self.renewal.promoted.connect(self.reset)  # the new model has learned from the file, so it is no check
        versions = column(row(self.retrain, self.recalibrate, None), self.versions, None, gap=theme.WIDE)
        monitoring = column(self.finding, self.trend, self._results, None, gap=theme.WIDE)
        self._views = Switch({"score": panel(scoring), "monitor": panel(monitoring), "versions": panel(versions)})
        add(self.header, self.view)
        add(self.body, self.unfinished, source, self.renewal, (self._views, 1))

    def reset(self) -> None:
        self.path, self._deployment, self._options = None, None, AUTOMATIC
        self.extras.reset()
        self._clear()

    def _clear(self) -> None:
        self.monitoring = None
        self.renewal.forget()
        for widget in (self.trend, self.scored, self._rows, self._results):
            widget.hide()
        self._spare.show()
        self.finding.say("Choose a file of later rows. With their outcomes, performance is checked too.")

    def refresh(self) -> None:
        project = self.state.project
        basis = project and (
            project.study,
            project.final,
            project.model,
            project.policy,
            project.subgroups,
            project.is_stale,
            project.ledger.version,
            project.recalibration,
        )
        if self.differs("project", basis, self.state.handover, self.path, self._options, self.extras.given):
            self._deployment = Deployment(self.state.handover or self.project)
            self._clear()
        assert self._deployment
        deployment, scorer = self._deployment, self._deployment.scorer
        rule = wording.rule_sentence(scorer.rule, scorer.target.classes, scorer.is_probability)
        is_as_tested = scorer.is_final and not (project and project.as_tested().recalibration)
        name = f"Version {scorer.version}: {scorer.label}" if scorer.version else scorer.label
        self._model.setText(f"{name}{', exactly as in the final test' if is_as_tested else ''}. {rule}")
        self._slots.setVisible(bool(capacity := scorer.rule.policy.capacity))
        if capacity and self.differs("capacity", capacity):
            self.capacity.set_value(capacity.slots)
            self._period.setText(capacity.period)
        self.view.buttons["versions"].setVisible(bool(project))
        if not project and self.view.value == "versions":
            self.view.set_value("score")
        for button in (self.retrain, self.recalibrate):
            button.setEnabled(bool(self.path))
        if project and self.view.value == "versions" and self.differs("versions", deployment):
            self.versions.show_project(project)
        step = "models" if scorer.is_stale else "card"
        ways_on = [(f"Go to {step.capitalize()}", partial(self.state.go, step))] if project else []
        self.unfinished.say(" ".join(scorer.cautions + ([] if scorer.is_final else [NOT_FINAL])), "warning", ways_on)
        self.extras.show_replay(scorer.replay)
        self.example.setVisible(bool(project and later_rows(project.source.name)) and not self.path)
        self._file.setText(self.path.name if self.path else "No file yet")
        self.reading.show_options(self._options, sheets=self._sheets if self.path else ())
        self.score.setEnabled(bool(self.path))
        self.contacts.setVisible(bool(scorer.rule.policy.capacity))
        self._views.show_view(self.view.value)
        if self.view.value == "monitor" and self.path and self.differs("monitoring", deployment):
            self.finding.hide()
            work = partial(self.extras.added_to(deployment).monitoring, self.path, self._options)
            self.compute("monitoring", work, self._show_monitoring, title=f"Checking {self.path.name}")

        elif self.view.value == "monitor" and not self.path and self.differs("trend", deployment) and deployment.checks:
            show = partial(self.trend.show_checks, deployment.checks)
            self.compute("trend", lambda _: deployment.reference.figures, show)

    def _retrain(self) -> None:
        assert self.path
        work = partial(retrain, self.project, self.path, self._options, False)
        self.renewal.propose(f"Retraining on {self.path.name}", work, self.path)

    def _recalibrate(self) -> None:
        assert self.path
        work = partial(recalibrate, self.extras.added_to(Deployment(self.project)), self.path, self._options)
        self.renewal.propose(f"Recalibrating on {self.path.name}", work)

    def _choose(self) -> None:
        if path := dialogs.ask_open(self, "New rows", f"Tables ({TABLES});;All files (*)"):
            self._use(path)

    def _use_example(self) -> None:
        self._use(later_rows(self.project.source.name))

    def _use(self, path: Path | None) -> None:
        if path:
            self.path, self._options, self._sheets = path, AUTOMATIC, ()
            self.state.jobs.run(
                "sheets",
                lambda progress: open_source(path, AUTOMATIC, progress, math.inf).sheets,
                self._offer_sheets,
                failed=lambda _: None,  # scoring and monitoring say what is wrong with the file
            )
            self.differs("project")  # the same name may hold other rows now
            self.trouble.hide()
            self.invalidate()

    def _offer_sheets(self, sheets: tuple[str, ...]) -> None:
        self._sheets = sheets
        self.invalidate()

    def _set_options(self, options: ReadOptions) -> None:
        self._options = options
        self.invalidate()

    def _score(self) -> None:
        assert self.path and self._deployment
        source, scorer, training = self.path, self._deployment.scorer, self.state.source_file
        kinds = ";;".join(f"{name} (*{suffix})" for suffix, name in SHEET_FORMATS.items())
        if not (output := dialogs.ask_save(self, "Save the scored rows", f"{source.stem} scored.csv", kinds)):
            return
        contacts = None
        if self.contacts.isVisible() and self.contacts.isChecked():
            contacts = dialogs.ask_save(self, "Save the contact list", f"{source.stem} contacts{output.suffix}", kinds)
        options, with_reasons = self._options, self.reasons.isChecked()
        slots = int(self.capacity.value) if scorer.rule.policy.capacity and self.capacity.value else None
        given = replace(self.extras.added_to(self._deployment), capacity=slots)

        def work(progress: Progress) -> Tally:
            return score_file(given.scorer, source, output, options, progress, with_reasons, contacts, overwrite=True)

        def finish(tally: Tally) -> None:
            sentences = [each for each in tally.sentences(scorer) if each not in (NOT_FINAL, *scorer.cautions)]
            self.scored.say(
                " ".join([*sentences, f"Saved as {output.name}."]), "warning" if len(sentences) > 1 else "good"
            )
            added = len(tally.header) - tally.added
            show_rows(
                self.rows,
                (*tally.header[added:], *tally.header[:added]),
                [(*r[added:], *r[:added]) for r in tally.preview],
            )
            self._rows.show()
            self._spare.hide()

        def fail(message: str) -> None:
            self.scored.say(message, "bad")
            self._rows.hide()
            self._spare.show()

        paths = filter(None, (output, contacts))
        checks = [
            partial(check_destination, path, SCORED, (source, training, *given.inputs), scorer.checksum)
            for path in paths
        ]
        start = partial(self.state.jobs.run, "score", work, finish, title=f"Scoring {source.name}", failed=fail)
        exports.if_allowed(self.state, checks, start)

    def _show_monitoring(self, monitoring: Monitoring) -> None:
        self.monitoring, (verdict, reason) = monitoring, monitoring.finding
        notes = [each for each in monitoring.notes if each not in (NOT_FINAL, *monitoring.scorer.cautions)]
        text = " ".join([f"{verdict.capitalize()}.", reason, decided_sentence(monitoring), *notes])
        actions: list[Action] = [("Export the report…", partial(self._export, monitoring))]
        if self.state.project and monitoring.outcomes:
            actions[:0] = [("Recalibrate", self._recalibrate)] if monitoring.scorer.predictor else []
            actions.insert(0 if verdict == "retrain" else -1, ("Retrain", self._retrain))
        self.finding.say(text, finding_tone(monitoring), actions)
        kept = Deployment(self.state.handover or self.project).keeping(monitoring)
        self.trend.show_checks(kept.checks, monitoring.reference.figures)
        self.drift.show_table(drift_grid(monitoring))
        self.drift.select(0)
        self._show_drift(0)
        clear(self._performance)
        for title, grid in performance_grids(monitoring).items():
            (table := TableView(title, most_rows=14)).show_table(grid)
            add(self._performance, Card(table, title=title))
        self._results.show()
        if self.state.project:
            self.state.set(kept.whole("Keeping a check"))

    def _show_drift(self, place: int) -> None:
        if self.monitoring:
            self.chart.set_chart(drift_chart((self.monitoring.score, *self.monitoring.features)[place]))

    def _export(self, monitoring: Monitoring) -> None:
        exports.save(self, "monitoring-report", "html", lambda: to_html(monitoring_document(monitoring)).encode())
