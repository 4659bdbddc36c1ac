"""A case's text, with its telling words marked."""

from collections.abc import Sequence
from html import escape

from PySide6.QtWidgets import QTextEdit

from workbench.core.explain import MarkedText
from workbench.core.presentation.charts import class_color
from workbench.gui import theme

_FAINTEST = 0.15  # of the strongest push; weaker words are left plain


class MarkedTextView(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("Telling words")
        self.setFrameShape(QTextEdit.Shape.NoFrame)
        self.setFixedHeight(110)

    def show_texts(self, texts: Sequence[MarkedText]) -> None:
        self.setHtml("".join(f"<p><b>{escape(text.column)}:</b> {_marked(text)}</p>" for text in texts))


def _marked(text: MarkedText) -> str:
    """Words that push away are also underlined, so that colour does not stand alone."""
    most, spans = max(abs(push) for _, push in text.pieces) or 1, []
    for piece, push in text.pieces:
        if abs(push) < _FAINTEST * most:
            spans.append(escape(piece))
        else:
            tint = theme.colors().tint(class_color(int(push > 0)), 0.1 + 0.4 * abs(push) / most)
            line = "none" if push > 0 else "underline"
            spans.append(f'<span style="background:{tint};text-decoration:{line}">{escape(piece)}</span>')
    return "".join(spans)
