"""The field in which a formula is typed, with completion, and its fault underlined."""

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from workbench.core.recipe import Completion, Span, complete
from workbench.core.table import Table
from workbench.gui import theme

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MOST_SHOWN = 90  # characters of a completion


class FormulaEdit(QPlainTextEdit):
    edited = Signal()  # by the analyst
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.table = Table(())
        self.offers: list[Completion] = []
        self.setAccessibleName("Formula")
        self.setPlaceholderText("Type [ for a column, or the first letters of a function")
        self.setTabChangesFocus(True)
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 18)
        self._listed = QStringListModel(self)
        self._completer = QCompleter(self._listed, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.activated[QModelIndex].connect(self._picked)  # type: ignore[index]
        self.textChanged.connect(self.edited)

    @property
    def formula(self) -> str:
        return self.toPlainText()

    def set_formula(self, formula: str) -> None:
        """Without a signal."""
        was_blocked = self.blockSignals(True)
        self.setPlainText(formula)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.blockSignals(was_blocked)

    def mark(self, span: Span | None) -> None:
        marks = []
        if span:
            look = QTextCharFormat()
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(theme.color("bad"))
            look.setBackground(theme.color("bad", 0.15))
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor, mark.format = self._selecting(span), look
        self.setExtraSelections(marks)

    def replace(self, span: Span, text: str) -> None:
        cursor = self._selecting(span)
        cursor.insertText(text)
        self.setTextCursor(cursor)

    def _selecting(self, span: Span) -> QTextCursor:
        cursor = self.textCursor()
        start, stop = (len(self.formula[:place].encode("utf-16-le")) // 2 for place in span)  # as Qt counts
        cursor.setPosition(start)
        cursor.setPosition(stop, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        assert popup
        if popup.isVisible() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # the completer acts on these
        elif event.key() in _ENTER:
            self.entered.emit()
        else:
            super().keyPressEvent(event)
            before = self.formula.encode("utf-16-le")[: 2 * self.textCursor().position()].decode("utf-16-le")
            self.offers = complete(self.formula, len(before), self.table) if event.text() else []
            self._listed.setStringList([f"{each.text}    {each.help}"[:_MOST_SHOWN] for each in self.offers])
            popup.hide()
            if self.offers:
                popup.setCurrentIndex(self._completer.completionModel().index(0, 0))
                area = self.cursorRect()
                area.setWidth(popup.sizeHintForColumn(0) + 24)
                self._completer.complete(area)

    def _picked(self, index: QModelIndex) -> None:
        offer = self.offers[index.row()]
        self.replace(offer.span, offer.text)
