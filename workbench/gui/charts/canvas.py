"""The strokes of a chart, on a QPainter."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from workbench.core.base import Floats
from workbench.core.presentation.charts import DASH_PATTERNS, OUTLINES, Dash, Lettering, Rectangle, Shape
from workbench.gui import theme

_FONT_SIZE = 100  # Qt's pixel sizes are whole numbers, so text is set large and scaled down


def _color(name: str, opacity: float = 1.0) -> QColor:
    color = QColor(name)
    color.setAlphaF(opacity)
    return color


def _pen(color: str, width: float, dash: Dash = "solid") -> QPen:
    if not color:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(QColor(color), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)
    if dash != "solid":
        pen.setDashPattern([length / width for length in DASH_PATTERNS[dash]])
    return pen


@lru_cache(maxsize=2)
def _font(bold: bool) -> tuple[QFont, QFontMetricsF]:
    font = theme.font("strong" if bold else "body")
    font.setPixelSize(_FONT_SIZE)
    return font, QFontMetricsF(font)


@lru_cache(maxsize=512)
def _sprite(shape: Shape, size: float, fill: str, edge: str, ratio: float) -> QImage:
    side = 2 * math.ceil((0.7 * size + 1) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.translate(side / ratio / 2, side / ratio / 2)
        _draw_symbol(painter, shape, size, fill, edge)
    return image


def _draw_symbol(painter: QPainter, shape: Shape, size: float, fill: str, edge: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(_pen(edge, 0.75 if fill else 1.25))
    painter.setBrush(QBrush(QColor(fill)) if fill else QBrush())
    if shape == "circle":
        painter.drawEllipse(QPointF(), size / 2, size / 2)
    else:
        painter.drawPolygon(QPolygonF([QPointF(x * size, y * size) for x, y in OUTLINES[shape]]))


class PainterCanvas:
    def __init__(self, painter: QPainter) -> None:
        self._painter = painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def line(self, x: Floats, y: Floats, color: str, width: float, dash: Dash = "solid") -> None:
        self._painter.strokePath(pg.arrayToQPath(x, y, connect="finite"), _pen(color, width, dash))

    def segments(self, ends: Floats, color: str, width: float) -> None:
        pen = _pen(color, width)
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        self._painter.setPen(pen)
        self._painter.drawLines([QLineF(*row) for row in ends.tolist()])

    def polygon(self, x: Floats, y: Floats, color: str, opacity: float) -> None:
        self._painter.fillPath(pg.arrayToQPath(x, y, connect="all"), _color(color, opacity))

    def rectangle(
        self, area: Rectangle, fill: str, opacity: float = 1.0, radius: float = 0.0, edge: str = "", width: float = 1.0
    ) -> None:
        self._painter.setPen(_pen(edge, width))
        self._painter.setBrush(_color(fill, opacity))
        self._painter.drawRoundedRect(QRectF(*area), radius, radius)

    def symbols(self, x: Floats, y: Floats, shape: Shape, size: float, fill: str, edge: str, opacity: float) -> None:
        painter = self._painter
        sprite = _sprite(shape, size, fill, edge, painter.device().devicePixelRatioF())
        half = sprite.deviceIndependentSize().width() / 2
        painter.setOpacity(opacity)
        for left, top in zip((x - half).tolist(), (y - half).tolist(), strict=True):
            painter.drawImage(QPointF(left, top), sprite)
        painter.setOpacity(1)

    def text(self, lettering: Lettering) -> None:
        painter, (font, metrics) = self._painter, _font(lettering.bold)
        shift = metrics.horizontalAdvance(lettering.text) * {"start": 0, "middle": 0.5, "end": 1}[lettering.align]
        painter.save()
        painter.translate(lettering.x, lettering.y)
        painter.rotate(lettering.angle)
        painter.scale(lettering.size / _FONT_SIZE, lettering.size / _FONT_SIZE)
        painter.setFont(font)
        painter.setPen(QColor(lettering.color))
        painter.drawText(QPointF(-shift, 0.36 * _FONT_SIZE), lettering.text)
        painter.restore()

    def image(self, area: Rectangle, pixels: np.ndarray, smooth: bool) -> None:
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self._painter.drawImage(QRectF(*area), pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_RGB888))

    @contextmanager
    def clipped(self, area: Rectangle) -> Iterator[None]:
        self._painter.save()
        self._painter.setClipRect(QRectF(*area).toAlignedRect(), Qt.ClipOperation.IntersectClip)
        try:
            yield
        finally:
            self._painter.restore()
