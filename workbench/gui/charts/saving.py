"""The menu that copies or saves a chart. What leaves the window is light, whatever the theme."""

from dataclasses import replace

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.presentation.charts import LIGHT, Chart, chart_rows, to_svg
from workbench.gui import exports
from workbench.gui.charts.picture import Frame, Picture


def copy_picture(chart: Chart, frame: Frame) -> None:
    QGuiApplication.clipboard().setImage(_image(chart, frame))


def saving_menu(widget: QWidget, chart: Chart, frame: Frame) -> QMenu:
    name, width, height = chart.title or widget.accessibleName(), frame.size.width(), frame.size.height()

    def save_png() -> None:
        content = _png(_image(chart, frame))
        exports.save(widget, name, "png", lambda: content)

    def save_svg() -> None:
        exports.save(widget, name, "svg", lambda: to_svg(chart, width, height, view=frame.view).encode())

    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Copy picture", lambda: copy_picture(chart, frame))
    menu.addAction("Save as PNG…", save_png)
    menu.addAction("Save as SVG…", save_svg)
    menu.addAction("Save as CSV…", lambda: exports.save_rows(widget, name, chart_rows(chart)))
    return menu


def _image(chart: Chart, frame: Frame) -> QImage:
    return Picture(chart, replace(frame, ratio=2.0, palette=LIGHT)).image()


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
