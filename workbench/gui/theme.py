"""One look for every page: colours, type, spacing and icons, in light and in dark."""

from dataclasses import asdict
from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import QRectF, QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from workbench.core.base import resource
from workbench.core.presentation.charts import DARK, LIGHT, Palette

TIGHT, GAP, WIDE, MARGIN = 4, 8, 12, 16  # the only spacings, in pixels
SIDEBAR = 280  # the width of a column of controls
APPEARANCES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

type Style = Literal["title", "figure", "heading", "strong", "body", "muted", "small"]
_TYPE: dict[Style, tuple[int, bool]] = {
    "title": (20, True),
    "figure": (20, True),
    "heading": (14, True),
    "strong": (13, True),
    "body": (13, False),
    "muted": (13, False),
    "small": (12, False),
}
_GLYPH_GREY = b"#7f889b"  # as the icons are stored: legible on both themes


def colors() -> Palette:
    """Ask while painting, and a widget follows the theme by itself."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def color(name: str, strength: float = 1.0) -> QColor:
    return QColor(colors()[name] if strength == 1 else colors().tint(name, strength))


def font(style: Style = "body") -> QFont:
    size, is_bold = _TYPE[style]
    result = QFont(["Inter", "Droid Sans Fallback", "Noto Sans Hangul"])
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def figures(style: Style = "body") -> QFont:
    """Digits of equal width, which line up in a column and hold still during a drag."""
    result = font(style)
    result.setFeature(QFont.Tag("tnum"), 1)
    return result


def icon(name: str) -> QIcon:
    return QIcon(str(resource("icons", "glyphs", f"{name}.svg")))


def paint_icon(painter: QPainter, name: str, area: QRectF, color_name: str) -> None:
    _glyph(name, colors()[color_name]).render(painter, area)


@cache
def _glyph(name: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(resource("icons", "glyphs", f"{name}.svg").read_bytes().replace(_GLYPH_GREY, ink.encode()))


def install(app: QApplication) -> None:
    for path in resource("fonts").glob("*.?tf"):
        QFontDatabase.addApplicationFont(str(path))
    app.setStyle("Fusion")
    app.setFont(font())
    app.setWindowIcon(QIcon(str(resource("icons", "workbench.svg"))))
    app.styleHints().colorSchemeChanged.connect(_dress)
    _dress()


def appearance() -> str:
    return str(QSettings().value("appearance", "system"))


def set_appearance(name: str) -> None:
    QSettings().setValue("appearance", name)
    _dress()


def _dress() -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = system_is_dark if appearance() == "system" else appearance() == "dark"
    palette = DARK if is_dark else LIGHT
    tints = {f"{name}_pale": palette.tint(name, 0.1) for name in ("accent", "good", "warning", "bad")}
    tints |= {f"{name}_edge": palette.tint(name, 0.35) for name in ("accent", "good", "warning", "bad", "muted")}
    tints |= {"accent_soft": palette.tint("accent", 0.86), "faint": palette.tint("muted", 0.65)}
    places = {"glyphs": resource("icons", "glyphs").as_posix(), "theme": "dark" if is_dark else "light"}
    app.setPalette(_qt_palette(palette))
    sheet = Template(resource("theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(palette) | tints | places))


def _qt_palette(palette: Palette) -> QPalette:
    role = QPalette.ColorRole
    result = QPalette(QColor(palette.surface), QColor(palette.window))
    inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, value in (
        (inks, palette.ink),
        ((role.Base, role.ToolTipBase), palette.surface),
        ((role.AlternateBase,), palette.window),
        ((role.Highlight,), palette.tint("accent", 0.22)),
        ((role.Accent, role.Link), palette.accent),
        ((role.PlaceholderText,), palette.muted),
        ((role.Mid,), palette.border),
    ):
        for each in roles:
            result.setColor(each, QColor(value))
    for each in inks:
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.tint("muted", 0.65)))
    return result
