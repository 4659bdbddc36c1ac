"""Which models are trained, and the settings that an expert can fix. The forms follow from the catalogue."""

from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QStyle, QWidget

from workbench.core.base import read_list, write_list
from workbench.core.decision import decision_metrics
from workbench.core.evaluation import METRICS
from workbench.core.models import CATALOGUE, FeatureList, Model, Setting
from workbench.core.study import Plan
from workbench.core.table import Role
from workbench.gui import theme
from workbench.gui.state import State
from workbench.gui.widgets import Card, Check, Choice, Flow, Form, Label, NumberField, column

_CALIBRATIONS = [
    ("auto", "Automatic", "Whichever gives the best log loss on rows that it did not see."),
    ("none", "None", "The model’s own probabilities. An SVM has none, so it still gets a sigmoid."),
    ("sigmoid", "Sigmoid", "A smooth curve; with several classes, a temperature."),
    ("isotonic", "Isotonic", "A flexible rising curve, for two classes and many rows."),
]


class FeaturesField(QLineEdit):
    """Names of features, typed or ticked in a menu."""

    def __init__(self, state: State) -> None:
        super().__init__(placeholderText="none")
        self._state, self.menu = state, QMenu(self)
        self.menu.aboutToShow.connect(self._list_features)
        self.menu.triggered.connect(self._toggle)
        arrow = self.style().standardIcon(QStyle.StandardPixmap.SP_ToolBarVerticalExtensionButton)
        opening = self.addAction(arrow, QLineEdit.ActionPosition.TrailingPosition)
        opening.setToolTip("Choose among the features")
        opening.triggered.connect(self._open)

    def _open(self) -> None:
        self.menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _list_features(self) -> None:
        assert self._state.project
        self.menu.clear()
        named = self._named()
        for each in self._state.project.table.having(Role.FEATURE):
            action = QAction(each.name.replace("&", "&&"), self.menu, checkable=True, checked=each.name in named)
            action.setData(each.name)
            self.menu.addAction(action)

    def _named(self) -> list[str]:
        return [name.strip() for name in read_list(self.text())]

    def _toggle(self, action: QAction) -> None:
        others = [name for name in self._named() if name != action.data()]
        self.setText(write_list([*others, action.data()] if action.isChecked() else others))
        self.editingFinished.emit()


class FamilyForm(Card):
    def __init__(self, state: State, family: type[Model]) -> None:
        self.included, form = Check(family.label, "Train this model."), Form()
        self.included.setFont(theme.font("heading"))
        super().__init__(self.included, Label(family.help, "small"), form, None)
        self._state, self._family = state, family
        self.fields: dict[str, Choice | NumberField | QLineEdit] = {}
        self.included.edited.connect(self._include)
        for setting in family.settings:
            form.add(setting.label, self.fields.setdefault(setting.name, self._field(setting)), setting.help)

    def _field(self, setting: Setting) -> Choice | NumberField | QLineEdit:
        usual, edit = "automatic" if setting.default is None else str(setting.default), partial(self._set, setting)
        if setting.kind == "text":
            line = FeaturesField(self._state) if isinstance(setting, FeatureList) else QLineEdit(placeholderText=usual)
            line.editingFinished.connect(lambda: edit(line.text().strip() or None))
            return line
        if setting.kind == "choice":
            options = [(None, usual), *((each, each) for each in setting.choices if each != setting.default)]
            control: Choice | NumberField = Choice(setting.label, options)
        else:
            control = NumberField(
                setting.label, setting.minimum, setting.maximum, whole=setting.kind == "integer", empty=usual
            )
        control.edited.connect(edit)
        return control

    def show_plan(self, plan: Plan) -> None:
        self.included.setChecked(self._family.name in plan.models)
        fixed: Any = plan.settings.get(self._family.name, {})
        for setting in self._family.settings:
            control, value = self.fields[setting.name], fixed.get(setting.name)
            if isinstance(control, Choice | NumberField):
                control.set_value(None if value == setting.default else value)
            else:
                control.setText(value or "")

    def _include(self) -> None:
        assert self._state.project
        names = {*self._state.project.plan.models} ^ {self._family.name}
        self._state.set_plan("Choose the models", models=tuple(name for name in CATALOGUE if name in names))

    def _set(self, setting: Setting, value: Any) -> None:
        assert self._state.project
        settings, name = self._state.project.plan.settings, self._family.name
        fixed = {
            key: each for key, each in (settings.get(name, {}) | {setting.name: value}).items() if each is not None
        }
        if fixed != settings.get(name, {}):
            self._state.set_plan("Fix a setting", settings=settings | {name: fixed})


class SettingsView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.judge = Choice("Judge by")
        self.calibration = Choice("Calibration", _CALIBRATIONS)
        self.exact = Check("Take no shortcuts", "No samples, approximate kernels or approximate searches.")
        self.scheduler, self.estimate, form = QLineEdit(placeholderText="this computer"), Label(style="small"), Form()
        form.add("Judge by", self.judge, "Picks the winner. Costs or a capacity on the Decide page add choices.")
        form.add("Calibration", self.calibration, "Makes the probabilities mean what they say.")
        form.add("Dask cluster", self.scheduler, "A scheduler’s address. The development rows are sent to it.")
        self.judge.edited.connect(lambda key: state.set_plan("Set the metric", metric=key))
        self.calibration.edited.connect(lambda method: state.set_plan("Set the calibration", calibration=method))
        self.exact.edited.connect(lambda is_exact: state.set_plan("Allow or forbid shortcuts", exact=is_exact))
        self.scheduler.textEdited.connect(lambda text: setattr(state, "scheduler", text.strip()))
        self.families = {name: FamilyForm(state, each) for name, each in CATALOGUE.items()}
        help = "What is left on automatic is tuned. Changing one model refits only that one."
        general = Card(form, self.exact, self.estimate, None, title="Every model", help=help)
        self.setLayout(column(Flow(300, [general, *self.families.values()]), None))

    def show_plan(self, plan: Plan) -> None:
        assert self._state.project
        metrics = METRICS | decision_metrics(self._state.project.policy)
        self.judge.set_options([(key, each.label, each.help) for key, each in metrics.items()])
        self.judge.set_value(plan.metric if plan.metric in metrics else plan.tuning_metric)
        self.calibration.set_value(plan.calibration)
        self.exact.setChecked(plan.exact)
        for form in self.families.values():
            form.show_plan(plan)
