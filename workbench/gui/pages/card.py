"""What do I hand over?"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtCore import QRect, QSignalBlocker, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.command import run_command
from workbench.core.base import Progress
from workbench.core.card import (
    CARD_FORMATS,
    PROMPTS,
    Evidence,
    ModelCard,
    gather_evidence,
    looks_sentence,
    model_card,
    write_card,
)
from workbench.core.presentation.documents import to_pictures
from workbench.core.project import Project
from workbench.gui import dialogs, exports, theme
from workbench.gui.page import Page
from workbench.gui.state import State
from workbench.gui.widgets import Button, Card, Label, Scroll, add, column, explain

_TYPING = 400  # milliseconds without a key, before the preview follows
_WIDEST, _A4_INCHES = 820, 8.27


class Sheets(QWidget):
    """The PDF's pages, one under another. Only those in view are decoded."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: list[bytes] = []
        self._decoded = lru_cache(3)(QImage.fromData)
        self.setAccessibleName("A preview of the card")

    def show_pages(self, pages: list[bytes]) -> None:
        self.pages = pages
        self._fit()
        self.update()

    def _places(self) -> list[QRect]:
        width = min(self.width() - 2, _WIDEST)
        height = round(width * 2**0.5)
        return [
            QRect((self.width() - width) // 2, 1 + k * (height + theme.WIDE), width, height)
            for k in range(len(self.pages))
        ]

    def _fit(self) -> None:
        self.setMinimumHeight(self._places()[-1].bottom() + 2 if self.pages else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(theme.color("border" if self.pages else "muted"))
            if not self.pages:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Writing the card…")
            for page, place in zip(self.pages, self._places(), strict=True):
                if place.intersects(event.rect()):
                    painter.drawImage(place, self._decoded(page))
                    painter.drawRect(place.adjusted(-1, -1, 0, 0))


class CardPage(Page):
    step = "card"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.test, self.status = Button("Run the final test", state.test, "primary"), Label()
        self.sheets, self._testing = Sheets(), Card(self.status, self.test, title="The final test")
        self.fields = {
            key: QPlainTextEdit(placeholderText=each.question, tabChangesFocus=True) for key, each in PROMPTS.items()
        }
        self._writing = Card(title="What only you can say", help="A field left empty reads “not provided”.")
        for key, editor in self.fields.items():
            editor.setAccessibleName(PROMPTS[key].label)
            explain(editor, PROMPTS[key].question)
            editor.setFixedHeight(50 if key in ("title", "owner", "retention") else 66)
            editor.textChanged.connect(partial(self._write, key))
            add(self._writing.body, column(Label(PROMPTS[key].label, "strong"), editor, gap=2))
        self._sidebar = Scroll(column(self._testing, self._writing, None, gap=theme.WIDE), theme.SIDEBAR + 60)
        self.beside.insertWidget(0, self._sidebar)
        self.exports = {suffix: Button(name, partial(self._export, suffix)) for suffix, name in CARD_FORMATS.items()}
        add(self.header, Label("Export as", "muted", wrap=False), *self.exports.values())
        add(self.body, (self.sheets, 1))
        self._evidence: tuple[tuple, Evidence] | None = None

    def reset(self) -> None:
        self._evidence = None
        self.sheets.show_pages([])

    def refresh(self) -> None:
        project = self.state.project
        self._sidebar.setVisible(bool(project))
        if project:
            self._show_test(project)
            for key, editor in self.fields.items():
                if editor.toPlainText() != (text := project.card_text.get(key, "")):
                    with QSignalBlocker(editor):
                        editor.setPlainText(text)
        inputs = (_basis(project), project.card_text) if project else (self.state.handover,)
        if not self.state.is_training and self.differs("preview", *inputs):
            card, ppi = self._card(), _WIDEST * max(self.devicePixelRatioF(), 1.25) / _A4_INCHES
            is_typing = bool(project and self._evidence and self._evidence[0] == _basis(project))

            def work(progress: Progress) -> list[bytes]:
                return to_pictures(card(progress).document, ppi)

            title = "" if is_typing else "Writing the card"
            self.compute("preview", work, self.sheets.show_pages, title=title, delay=_TYPING * is_typing)

    def _card(self) -> Callable[[Progress], ModelCard]:
        """The card as it now stands, to be made off this thread. Its slow part is kept while only the text changes."""
        if handover := self.state.handover:
            return lambda _: handover.card
        project = self.project

        def make(progress: Progress) -> ModelCard:
            kept = self._evidence
            if kept is None or kept[0] != _basis(project):
                kept = self._evidence = _basis(project), gather_evidence(project, run_command, progress)
            return model_card(project, kept[1])

        return make

    def _show_test(self, project: Project) -> None:
        rows, label = sum(project.trained_study.development.split.test), project.result.label
        is_done = bool(project.final) and not project.changed_since_test
        if not rows:
            text = "No test set was set aside, so the card stays a draft. Set one aside under Split on the Models page."
        elif is_done:
            text = looks_sentence(project)
        elif project.looks:
            text = f"{looks_sentence(project)} You can test again, and the card will say so."
        else:
            text = f"Scores the {rows:,} sealed rows with {label} and the present rule. "
            text += "Settle both first: only the first look gives an independent estimate."
        self.status.setText(text)
        self.test.setText("Test again" if project.looks else "Run the final test")
        self.test.setVisible(bool(rows) and not is_done)
        self.test.setEnabled(not (self.state.is_stale or self.state.is_training))

    def _write(self, key: str) -> None:
        text = self.project.card_text | {key: self.fields[key].toPlainText()}
        self.state.edit(
            f"Write the card’s {PROMPTS[key].label.lower()}", lambda each: replace(each, card_text=text), merge=True
        )

    def _export(self, suffix: str) -> None:
        card, kind = self._card(), f"{CARD_FORMATS[suffix]} (*{suffix})"
        if path := dialogs.ask_save(self, "Export the card", f"model-card{suffix}", kind):
            exports.write(self.state, path, lambda progress: write_card(card(progress), path))


def _basis(project: Project) -> tuple:
    """All that a card's evidence depends on."""
    choices = project.model, project.policy, project.scenarios, project.subgroups
    return project.preparation, project.plan, project.study, project.final, *choices
