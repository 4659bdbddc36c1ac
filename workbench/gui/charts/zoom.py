"""The part of a chart that is in view. Charts that share one Zoom have linked axes."""

import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, Signal

from workbench.core.presentation.charts import Layout, Range

type View = tuple[Range, Range]
_CLOSEST = 1e-3  # of the whole range


class Zoom(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._whole: View | None = None
        self.view: View | None = None  # None shows the whole

    def scale(self, whole: View, layout: Layout, around: QPointF, factor: float) -> None:
        self._start(whole)
        centre = layout.x.position(around.x()), layout.y.position(around.y())
        self._box.scaleBy((factor, factor), center=centre)
        self._publish()

    def pan(self, whole: View, layout: Layout, by: QPointF) -> None:
        self._start(whole)
        self._box.translateBy((-by.x() / layout.x.unit, -by.y() / layout.y.unit))
        self._publish()

    def reset(self) -> None:
        if self.view:
            self.view = None
            self.changed.emit()

    def _start(self, whole: View) -> None:
        (left, right), (low, high) = self._whole = whole
        self._box.setLimits(xMin=left, xMax=right, yMin=low, yMax=high)
        self._box.setLimits(minXRange=(right - left) * _CLOSEST, minYRange=(high - low) * _CLOSEST)
        x, y = self.view or whole
        self._box.setRange(xRange=x, yRange=y, padding=0)

    def _publish(self) -> None:
        (left, right), (low, high) = self._box.viewRange()
        is_whole = self._whole and right - left > 0.999 * (self._whole[0][1] - self._whole[0][0])
        self.view = None if is_whole else ((left, right), (low, high))
        self.changed.emit()
