"""Controls that several pages share, each bound to the state."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from workbench.core.decision import score_range, tidied, with_threshold
from workbench.core.presentation import formats
from workbench.gui.state import State
from workbench.gui.widgets import Choice, ElidedLabel, Label, explain, row

_STEPS = 1000
DRAG = "Move the threshold"
REST = 120  # milliseconds without a move, before the slower figures are computed


def drag_threshold(state: State, value: float) -> None:
    project = state.project
    assert project
    threshold = tidied(value, *score_range(project.scored, project.decision.rule))
    state.set_policy(DRAG, with_threshold(project.policy, threshold), merge=True)


class ModelChoice(Choice):
    """The model that decides, is tested and goes on the card."""

    def __init__(self, state: State) -> None:
        super().__init__("Chosen model", help="The model that decides, is tested and goes on the card.")
        self._state = state
        self.edited.connect(self._choose)

    def refresh(self) -> None:
        assert self._state.project
        study = self._state.project.trained_study
        self.set_options(
            [
                (each.name, f"{each.label} (winner)" if each.name == study.leader and not study.pending else each.label)
                for each in study.candidates
            ]
        )
        self.set_value(self._state.project.model)

    def _choose(self, name: str) -> None:
        self._state.edit("Choose the model", lambda each: each.choosing(name))


class ThresholdSlider(QWidget):
    """It shows only with two classes."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._range = state, (0.0, 1.0)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(50)
        self.slider.setAccessibleName("Threshold")
        self.slider.setFixedWidth(170)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._value = ElidedLabel(style="strong")
        self._value.setFixedSize(64, 18)
        self.setLayout(row(Label("Threshold", "muted", wrap=False), self.slider, self._value))
        explain(self, "A case at or above it is flagged. It is the same threshold as on the Decide page.")
        self.slider.valueChanged.connect(self._move)
        self.slider.sliderReleased.connect(lambda: state.history.end_gesture())

    def refresh(self) -> None:
        project = self._state.project
        assert project
        threshold = project.decision.threshold
        self.setVisible(project.scored.is_binary)
        self._value.setText(formats.threshold(threshold))
        if threshold is not None and not self.slider.isSliderDown():
            low, high = self._range = score_range(project.scored, project.decision.rule)
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(_STEPS * (threshold - low) / (high - low)))

    def _move(self, step: int) -> None:
        low, high = self._range
        drag_threshold(self._state, low + (high - low) * step / _STEPS)
