"""Labels and tooltips that show the analyst's text as it is, whatever markup it holds."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from workbench.gui import theme


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like HTML, so every one goes through here."""
    spacing = "pre-wrap" if max(map(len, text.split("\n"))) > 60 else "pre"
    return f'<p style="white-space:{spacing}">{escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """For buttons, tabs and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def explain(widget: QWidget, help: str) -> None:
    widget.setToolTip(tooltip(help))
    widget.setAccessibleDescription(help)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


class Label(QLabel):
    def __init__(self, text: str = "", style: theme.Style = "body", *, wrap: bool = True, tone: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(theme.font(style))
        self.setWordWrap(wrap)
        self.setProperty("tone", tone or ("muted" if style in ("muted", "small") else ""))
        if wrap:
            self.setMinimumWidth(40)  # or one long name would widen the page

    def say(self, text: str) -> None:
        """Show the text, or take no room if there is none."""
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line that is shortened where room is short; its tooltip then has the whole."""

    def __init__(self, text: str = "", style: theme.Style = "body", *, tone: str = "") -> None:
        super().__init__(text, style, wrap=False, tone=tone)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(48, 100))

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(2, 0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            whole = self.text() if self.sizeHint().width() > self.width() else ""
            self.setToolTip(tooltip(f"{whole}\n{self.accessibleDescription()}".strip()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)
