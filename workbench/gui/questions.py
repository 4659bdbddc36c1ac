"""Asks before a step that spends the test set."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

_POLL = 30  # milliseconds between looks at the mouse buttons


@dataclass(frozen=True)
class Question:
    text: str
    detail: str
    yes: str
    no: str


FINAL_TEST = Question(
    "Run the final test now?",
    "Only the first look at the sealed rows gives an independent estimate, and it cannot be undone. "
    "Settle the model and the rule first.",
    "Run the final test",
    "Not yet",
)
TEST_AGAIN = Question(
    "Look at the test set again?",
    "The card will count this look, and say that its figures are not independent. It cannot be undone.",
    "Test again",
    "Cancel",
)
CHANGE = Question(
    "Change the model or rule after the final test?",
    "The card will no longer call its figures independent, unless you go back to what was tested.",
    "Change it",
    "Keep what was tested",
)
RETRAIN = Question(
    "Train again after the final test?",
    "If the tested model is replaced, the card can no longer call its figures independent. It cannot be undone.",
    "Train again",
    "Keep what was tested",
)


class Asker(QObject):
    """One question at a time, and none while a mouse button is down: the dragged control would miss its release."""

    shown = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.box: QMessageBox | None = None
        self._window = window
        self._waiting: tuple[Question, Callable[[bool], object]] | None = None
        self._timer = QTimer(self, interval=_POLL, singleShot=True)
        self._timer.timeout.connect(self._show)

    @property
    def is_waiting(self) -> bool:
        return self._waiting is not None

    def ask(self, question: Question, answered: Callable[[bool], object]) -> None:
        """It takes the place of a question that has not been shown yet, so a drag asks once, about where it ended."""
        self._waiting = question, answered
        self._show()

    def answer(self, agrees: bool) -> None:
        """As if the analyst had pressed the button."""
        assert self.box
        role = QMessageBox.ButtonRole.AcceptRole if agrees else QMessageBox.ButtonRole.RejectRole
        next(button for button in self.box.buttons() if self.box.buttonRole(button) == role).click()

    def _show(self) -> None:
        if self._waiting is None:
            return
        if self.box or QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._timer.start()
            return
        (question, answered), self._waiting = self._waiting, None
        box = self.box = QMessageBox(self._window)
        box.setWindowTitle("Classifier Workbench")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"{question.text}\n\n{question.detail}")
        yes = box.addButton(question.yes, QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton(question.no, QMessageBox.ButtonRole.RejectRole))  # a stray Enter is safe
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def finish() -> None:
            self.box = None
            answered(box.clickedButton() is yes)

        box.finished.connect(finish)
        box.open()
        self.shown.emit()
