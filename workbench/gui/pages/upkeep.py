"""Keeping the model current: a proposed model beside the one in use, the versions, and the checks so far."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal

from workbench.core.base import Progress
from workbench.core.evaluation import Summary
from workbench.core.monitoring import checks_grid, trend_charts
from workbench.core.project import Check, Project, is_edited, restored_version, versions_grid, warm
from workbench.core.workflow import Renewal
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.state import State
from workbench.gui.widgets import Banner, Button, Card, Flow, Label, TableView, row

_JOB = "renewal"


class RenewalView(Card):
    promoted = Signal()

    def __init__(self, state: State) -> None:
        self.verdict, self.notes, self.figures = Banner(), Label(style="muted"), TableView("Old and new", most_rows=5)
        self.promote = Button("Put the new model in use", self._promote, "primary")
        self.decline = Button("Keep the one in use", self.forget)
        super().__init__(self.verdict, self.figures, self.notes, row(self.promote, self.decline, None), title=" ")
        self._state = state
        self._renewal: Renewal | None = None
        self._source: Path | None = None
        self.hide()

    def propose(self, title: str, work: Callable[[Progress], Renewal], source: Path | None = None) -> None:
        """`source` is the file that would become the project's data."""

        def warmed(progress: Progress) -> Renewal:
            renewal = work(progress)
            warm(renewal.new.trained_study)
            return renewal

        self.forget()
        self._source = source
        self._state.jobs.run(_JOB, warmed, self._show, title=title)

    def forget(self) -> None:
        self._state.jobs.cancel(_JOB)
        self._renewal = None
        self.hide()

    def _show(self, renewal: Renewal) -> None:
        self._renewal = renewal
        self.title.setText(renewal.reason.removesuffix("."))
        tone = {"clearly better": "good", "clearly worse": "bad"}.get(renewal.verdict, "info")
        self.verdict.say(" ".join(renewal.sentences), tone)  # type: ignore[arg-type]
        self.figures.setVisible(bool(grid := renewal.grid))
        if grid:
            self.figures.show_table(grid)
        self.notes.say("\n".join((*renewal.notes, *renewal.caveats)))
        self.show()

    def _promote(self) -> None:
        if renewal := self._renewal:
            self.forget()
            promoted = renewal.promoted(self._state.project)
            self.promoted.emit()
            self._state.adopt(promoted, self._source)
            self._state.tell(f"Version {promoted.ledger.version} is in use. The earlier ones are under Versions.")


class VersionsView(Card):
    def __init__(self, state: State) -> None:
        self.table, self.reason = TableView("Versions", most_rows=10), Label(style="muted")
        self.restore = Button("Put this version back in use", self._restore)
        about = "Retraining and recalibrating each make a version. Scored files and the card name theirs."
        super().__init__(self.table, self.reason, row(self.restore, None), title="Versions", help=about)
        self._state, self._rows = state, tuple[tuple[str, ...], ...]()
        self.table.row_selected.connect(self._select)

    def show_project(self, project: Project) -> None:
        grid = versions_grid(project)
        self._rows = grid.rows
        self.table.show_table(grid)
        place = next(place for place, line in enumerate(grid.rows) if int(line[0]) == project.ledger.version)
        self.table.select(place)
        self._select(place)

    def _select(self, place: int) -> None:
        project = self._state.project
        assert project
        self._number = int(self._rows[place][0])
        self.reason.say(self._rows[place][-1])
        self.restore.setEnabled(self._number != project.ledger.version or is_edited(project))

    def _restore(self) -> None:
        project, number = self._state.project, self._number

        def work(_: Progress) -> None:
            assert project
            warm(next(each for each in project.ledger.versions if each.number == number).project.trained_study)

        def finish(_: None) -> None:
            assert self._state.project
            self._state.adopt(restored_version(self._state.project, number))

        self._state.jobs.run("version", work, finish, title=f"Going back to version {number}")


class TrendView(Card):
    def __init__(self) -> None:
        self.table = TableView("Checks", most_rows=8)
        self.charts = [ChartView(name, height=260) for name in ("Performance", "Calibration", "Drift")]
        super().__init__(Flow(280, self.charts), self.table, title="Over the checks so far")
        self.body.setSpacing(theme.WIDE)

    def show_checks(self, checks: Sequence[Check], reference: Summary) -> None:
        self.setVisible(len(checks) > 1)
        if len(checks) > 1:
            self.table.show_table(checks_grid(checks))
            for view, chart in zip(self.charts, trend_charts(checks, reference), strict=True):
                view.set_chart(chart)
