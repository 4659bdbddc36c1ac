"""What one cell of a table of results holds, and how it is painted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.gui import theme

_PADDING, _SWATCH = 8, 18
_WIDE_DIGITS = str.maketrans("17", "00")


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # sorts, and is saved in place of the text
    detail: str = ""  # a small second line, such as an interval
    help: str = ""  # replaces the tooltip
    swatch: str = ""  # a colour's name, shown as a chip before the text
    tone: str = "ink"
    detail_tone: str = "muted"
    bold: bool = False
    bars: tuple[float, ...] = ()  # a small histogram in place of the text, as shares of the tallest bar
    share: float = 0.0  # of the cell's width, shaded behind the text

    @property
    def whole(self) -> str:
        return f"{self.text}\n{self.detail}" if self.detail else self.text

    @property
    def sort_key(self) -> tuple[float, str]:
        return self.value or 0.0, self.text.casefold()

    @property
    def exported(self) -> float | str:
        return self.text if self.value is None else self.value


@cache
def _font(style: theme.Style, is_figure: bool) -> tuple[QFont, QFontMetrics]:
    font = theme.figures(style) if is_figure else theme.font(style)
    return font, QFontMetrics(font)


def cell_width(cells: list[Cell]) -> int:
    """Only the longest are measured, which keeps a drag quick."""
    if not cells:
        return 0
    if any(cell.bars for cell in cells):
        return 96 + 2 * _PADDING
    longest = max(cells, key=lambda cell: len(cell.text) - cell.text.count(".") / 2)
    detail = max((cell.detail for cell in cells), key=len).translate(_WIDE_DIGITS)
    text = _font("strong", longest.value is not None)[1].horizontalAdvance(longest.text)
    return (
        max(text, _font("small", False)[1].horizontalAdvance(detail))
        + 2 * _PADDING
        + 3
        + _SWATCH * bool(longest.swatch)
    )


class CellPainter(QStyledItemDelegate):
    def __init__(self, parent: QWidget, cell_at: Callable[[Any], Cell], is_numeric: Callable[[int], bool]) -> None:
        super().__init__(parent)
        self._cell_at, self._is_numeric = cell_at, is_numeric

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        cell, area, colors = self._cell_at(index), option.rect, theme.colors()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, theme.color("accent", 0.1))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, colors.grid)
        left, top = area.left() + _PADDING, area.center().y() - (15 if cell.detail else 7)
        if cell.share:
            length = round(cell.share * (area.width() - _PADDING))
            painter.fillRect(
                area.left() + _PADDING, area.top() + 5, length, area.height() - 10, theme.color("accent", 0.25)
            )
        pitch, ink = min(12, (area.width() - 2 * _PADDING) // max(len(cell.bars), 1)), theme.color("accent", 0.6)
        for place, bar in enumerate(cell.bars):
            height = math.ceil(bar * (area.height() - 9))
            painter.fillRect(left + place * pitch, area.bottom() - 3 - height, max(pitch - 1, 1), height, ink)
        if cell.swatch:
            painter.fillRect(left, top + 3, 10, 10, colors[cell.swatch])
            left += _SWATCH
        is_numeric, width = self._is_numeric(index.column()), area.right() + 1 - _PADDING - left
        side = Qt.AlignmentFlag.AlignRight if is_numeric else Qt.AlignmentFlag.AlignLeft
        lines = [(cell.text, _font("strong" if cell.bold else "body", is_numeric), cell.tone)]
        lines += [(cell.detail, _font("small", False), cell.detail_tone)] if cell.detail else []
        for number, (text, (font, metrics), tone) in enumerate(lines):
            painter.setFont(font)
            painter.setPen(colors[tone])
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
            painter.drawText(QRect(left, top + 16 * number, width, 16), side | Qt.TextFlag.TextSingleLine, shown)
