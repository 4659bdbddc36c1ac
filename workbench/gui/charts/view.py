"""Shows a Chart, and reports what the pointer does in the data's own units."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolTip, QWidget

from workbench.core.presentation.charts import Chart, Hover, Layout, Rule, hover_at, ranges
from workbench.gui import theme
from workbench.gui.charts.picture import Frame, Picture
from workbench.gui.charts.saving import copy_picture, saving_menu
from workbench.gui.charts.zoom import Zoom
from workbench.gui.widgets import IconButton, tooltip

_SLACK = 4  # pixels that the pointer may travel in a click
_ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class ChartView(QWidget):
    """Make one and reuse it with `set_chart`. With a `zoom`, the wheel zooms and a drag pans."""

    dragged = Signal(float)  # where the draggable rule should go, by mouse or arrow key
    drag_ended = Signal()
    clicked = Signal(float, float)
    double_clicked = Signal()

    def __init__(self, name: str, *, height: int = 220, framed: bool = True, zoom: Zoom | None = None) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.placeholder = ""
        self._is_framed, self._zoom = framed, zoom
        self._picture: Picture | None = None
        self._hover: Hover | None = None
        self._pressed: QPointF | None = None
        self._has_moved = False
        self._more = IconButton("more", "Copy or save this chart", lambda: self._pop_up(self._more.geometry().center()))
        self._more.setParent(self)
        self._more.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menu key does the same
        self._more.hide()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        if zoom:
            zoom.changed.connect(self.update)

    def set_chart(self, chart: Chart | None, placeholder: str = "") -> None:
        """With no chart, the placeholder says why."""
        if self._zoom and chart and self.chart and (chart.x, chart.y) != (self.chart.x, self.chart.y):
            self._zoom.reset()
        self.chart, self.placeholder, self._hover = chart, placeholder, None
        self.setAccessibleDescription(f"{chart.title}. {chart.subtitle}" if chart else placeholder)
        self._more.setVisible(bool(chart) and self._is_framed)
        self.update()

    def pixel(self, x: float, y: float) -> QPoint:
        return QPointF(self._layout().x.pixel(x), self._layout().y.pixel(y)).toPoint()

    def menu(self) -> QMenu:
        assert self.chart
        menu = saving_menu(self, self.chart, self._frame())
        if self._zoom and self._zoom.view:
            menu.addAction("Show all", self._zoom.reset)
        return menu

    def _frame(self) -> Frame:
        return Frame(self.size(), self.devicePixelRatioF(), theme.colors(), self._zoom.view if self._zoom else None)

    def _current(self) -> Picture:
        assert self.chart
        if not (self._picture and self._picture.serves(self.chart, self._frame())):
            self._picture = Picture(self.chart, self._frame())
        return self._picture

    def _layout(self) -> Layout:
        return self._current().layout

    def _handle(self) -> Rule | None:
        moving = self.chart.moving if self.chart else ()
        return next((mark for mark in moving if isinstance(mark, Rule) and mark.draggable), None)

    def _is_in_plot(self, place: QPointF) -> bool:
        return bool(self.chart) and self._layout().plot.grown(_SLACK).holds(place.x(), place.y())

    def sizeHint(self) -> QSize:
        return QSize(320, self.minimumHeight())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.chart:
                self._current().paint(painter, self.chart)
            else:
                painter.fillRect(self.rect(), theme.color("surface"))
                painter.setPen(theme.color("muted"))
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 8, -24, -8), centred, self.placeholder)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if self._hover and self._hover.spot:
                painter.setPen(QPen(theme.color("ink"), 1.5))
                painter.drawEllipse(QPointF(*self._hover.spot), 5, 5)
            self._paint_edge(painter)

    def _paint_edge(self, painter: QPainter) -> None:
        edge = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        if self._is_framed:
            painter.setPen(QPen(theme.color("window"), 5))  # rounds the picture's corners off
            painter.drawRoundedRect(edge.adjusted(-2.5, -2.5, 2.5, 2.5), 10.5, 10.5)
        if self._is_framed or self.hasFocus():
            painter.setPen(theme.color("accent", 0.6) if self.hasFocus() else theme.color("border"))
            painter.drawRoundedRect(edge, 8, 8)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._more.setGeometry(self.width() - 28, 6, 22, 22)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._is_in_plot(event.position()):
            self._pressed, self._has_moved = event.position(), False
            self._show_hover(None)
            if self._handle():
                self.dragged.emit(self._layout().x.value(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if not self.chart:
            return
        if self._pressed is None:
            can_drag = self._handle() and self._is_in_plot(place)
            self.setCursor(Qt.CursorShape.SplitHCursor if can_drag else Qt.CursorShape.ArrowCursor)
            self._show_hover(hover_at(self.chart, self._layout(), place.x(), place.y()), place)
        elif self._handle():
            self.dragged.emit(self._layout().x.value(place.x()))
        elif self._has_moved or (place - self._pressed).manhattanLength() > _SLACK:
            if self._zoom and self._zoom.view:
                self._zoom.pan(ranges(self.chart), self._layout(), place - self._pressed)
            self._pressed, self._has_moved = place, True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is None or not self.chart:
            return
        if self._handle():
            self.drag_ended.emit()
        elif not self._has_moved:
            self.clicked.emit(self._layout().x.value(pressed.x()), self._layout().y.value(pressed.y()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._handle():
            self.mousePressEvent(event)
        else:
            self.double_clicked.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Only after a click or with Ctrl, so that the wheel still scrolls the page."""
        is_meant = self.hasFocus() or event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self._zoom and self.chart and is_meant and self._is_in_plot(event.position()):
            self._zoom.scale(ranges(self.chart), self._layout(), event.position(), 0.998 ** event.angleDelta().y())
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        handle, side = self._handle(), _ARROWS.get(Qt.Key(event.key()))
        if self.chart and event.matches(QKeySequence.StandardKey.Copy):
            copy_picture(self.chart, self._frame())
        elif handle and handle.x is not None and side:
            ruler, share = self._layout().x, 0.05 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 0.005
            self.dragged.emit(ruler.value(ruler.pixel(handle.x) + side * share * (ruler.end - ruler.start)))
        elif self.chart and self._zoom and event.text() in ("+", "=", "-"):
            centre = QRectF(*self._layout().plot).center()
            self._zoom.scale(ranges(self.chart), self._layout(), centre, 1.25 if event.text() == "-" else 0.8)
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS and not event.isAutoRepeat() and self._handle():
            self.drag_ended.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._show_hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._pop_up(event.pos())

    def _pop_up(self, place: QPoint) -> None:
        if self.chart:
            self.menu().popup(self.mapToGlobal(place))

    def _show_hover(self, hover: Hover | None, place: QPointF | None = None) -> None:
        if hover and place:
            QToolTip.showText(self.mapToGlobal(place.toPoint()), tooltip(hover.text), self)
        elif self._hover:
            QToolTip.hideText()
        if (hover and hover.spot) != (self._hover and self._hover.spot):
            self.update()
        self._hover = hover
