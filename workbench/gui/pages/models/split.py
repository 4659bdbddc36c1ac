"""How the rows are split."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.core.project import Project
from workbench.core.study import cohort_grid
from workbench.core.table import Role
from workbench.gui import theme
from workbench.gui.charts.view import ChartView
from workbench.gui.pages.data.tables import ROLES
from workbench.gui.state import State
from workbench.gui.widgets import Card, Check, Choice, Form, NumberField, TableView, column, row

_COMPARISONS = [
    ("auto", "Automatic", "Five folds, or one validation split above 200,000 rows."),
    ("folds", "Five folds", "Every development row is judged once."),
    ("validation", "One split", "60% to learn from, 20% to compare on and 20% to test."),
]
_SPLITS = [
    ("auto", "Automatic", "By time where a column says when each case happened, and otherwise at random."),
    ("random", "At random", "Even though a column says when each case happened."),
]
_ROLES = {Role.ENTITY: "Keep together", Role.TIME: "Order by time", Role.PARTITION: "My own split"}


class SplitView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, form = state, Form()
        self.fields: dict[str, Choice | NumberField] = {
            "split": Choice("Split", _SPLITS, "Automatic goes by time, if the cases have one."),
            "test_size": NumberField(
                "Test set", 0, 0.9, percent=True, step=0.05, help="Sealed until the final test. 0 for none."
            ),
            "comparison": Choice("Compare in", _COMPARISONS, "How the development rows judge the models."),
            "seed": NumberField(
                "Seed", 0, 2**31 - 1, whole=True, help="The same seed gives the same split and figures."
            ),
        }
        self.roles = {role: Choice(name, help=ROLES[role][1]) for role, name in _ROLES.items()}
        for name, control in self.fields.items():
            form.add(control.accessibleName(), control, show_help=True)
            control.edited.connect(lambda value, name=name: state.set_plan("Change the split", **{name: value}))
        for role, choice in self.roles.items():
            form.add(choice.accessibleName(), choice, show_help=True)
            choice.edited.connect(partial(self._set_role, role))
        self.duplicates = Check("Keep one of identical rows")
        self.duplicates.edited.connect(lambda value: state.set_plan("Change the split", drop_duplicates=value))
        controls = Card(form, self.duplicates, None)
        controls.setFixedWidth(theme.SIDEBAR + 20)
        self.chart = ChartView("The split", height=300)
        self.chart.setMaximumHeight(460)
        self.cohorts = TableView("New and returning", most_rows=2)
        self._cohorts = Card(self.cohorts, title="New and returning")
        self.setLayout(row(controls, (column(self._cohorts, (self.chart, 9), None, gap=theme.WIDE), 1), gap=theme.WIDE))

    def show_project(self, project: Project) -> None:
        for name, control in self.fields.items():
            control.set_value(getattr(project.plan, name))
        self.duplicates.setChecked(project.plan.drop_duplicates)
        names = [(name, name) for name in project.preparation.names if name != project.holder(Role.TARGET)]
        for role, choice in self.roles.items():
            choice.set_options([(None, "no column"), *names])
            choice.set_value(project.holder(role))
        self._show_cohorts(project)

    def _show_cohorts(self, project: Project) -> None:
        cohorts = project.as_tested().cohorts(on_test=True) if project.model and not project.is_stale else ()
        self._cohorts.setVisible(bool(cohorts))
        if cohorts:
            study, rows = project.trained_study, "test" if project.final else "held-out"
            self._cohorts.title.setText(f"New and returning: {project.as_tested().result.label} on the {rows} rows")
            self.cohorts.show_table(cohort_grid(cohorts, study.development.split.entity or "", study.classes))

    def _set_role(self, role: Role, name: str | None) -> None:
        def change(project: Project) -> Project:
            if name is None:
                return project.with_role(list(filter(None, [project.holder(role)])), Role.IGNORED)
            return project.with_role([name], role)

        self._state.edit_slowly("Change the split", change)
