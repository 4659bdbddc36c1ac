"""A chart as pixels. The still marks are painted once; the moving ones go over that picture in each frame."""

from dataclasses import dataclass

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from workbench.core.presentation.charts import Chart, Drawing, Layout, Palette, lay_out
from workbench.gui.charts.canvas import PainterCanvas
from workbench.gui.charts.zoom import View


@dataclass(frozen=True)
class Frame:
    """All that a picture depends on besides its chart."""

    size: QSize
    ratio: float
    palette: Palette
    view: View | None


class Picture:
    def __init__(self, chart: Chart, frame: Frame) -> None:
        self._chart, self._frame = chart, frame
        self.layout: Layout = lay_out(chart, frame.size.width(), frame.size.height(), frame.view)
        self._still: QImage | None = None

    def serves(self, chart: Chart, frame: Frame) -> bool:
        return chart.marks is self._chart.marks and frame == self._frame and _words(chart) == _words(self._chart)

    def paint(self, painter: QPainter, chart: Chart) -> None:
        if self._still is None:
            self._still = self._blank()
            with QPainter(self._still) as still:
                self._drawing(still).still(chart)
        painter.drawImage(0, 0, self._still)
        self._drawing(painter).draw(chart.moving)

    def image(self) -> QImage:
        image = self._blank()
        with QPainter(image) as painter:
            self.paint(painter, self._chart)
        return image

    def _blank(self) -> QImage:
        image = QImage(self._frame.size * self._frame.ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self._frame.ratio)
        image.fill(self._frame.palette.surface)
        return image

    def _drawing(self, painter: QPainter) -> Drawing:
        return Drawing(PainterCanvas(painter), self.layout, self._frame.palette)


def _words(chart: Chart) -> tuple:
    keys = [(mark.label, mark.color) for mark in chart.moving if mark.label]
    return chart.title, chart.subtitle, chart.x, chart.y, chart.legend, keys
