"""A chart as a standalone SVG, for the card and for export."""

import base64
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import numpy as np

from workbench.core.base import Floats
from workbench.core.presentation.charts.canvas import Lettering, Rectangle
from workbench.core.presentation.charts.chart import Chart
from workbench.core.presentation.charts.drawing import Drawing
from workbench.core.presentation.charts.layout import lay_out
from workbench.core.presentation.charts.lettering import one_line
from workbench.core.presentation.charts.palette import LIGHT, Palette
from workbench.core.presentation.charts.scales import Range
from workbench.core.presentation.charts.styles import DASH_PATTERNS, OUTLINES, Dash, Shape

_FONTS = "Inter, 'Segoe UI', Helvetica, Arial, 'Liberation Sans', 'Droid Sans Fallback', sans-serif"


def to_svg(
    chart: Chart, width: int = 560, height: int = 380, palette: Palette = LIGHT, view: tuple[Range, Range] | None = None
) -> str:
    """One `<svg>` element, fit for a file or for a web page. All text in it is escaped."""
    canvas = _SvgCanvas(prefix=f"c{zlib.crc32(repr((chart.title, chart.x, chart.y, width, height)).encode()):x}")
    canvas.rectangle(Rectangle(0, 0, width, height), palette.surface)
    drawing = Drawing(canvas, lay_out(chart, width, height, view), palette)
    drawing.still(chart)
    drawing.draw(chart.moving)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" aria-label="{escape(one_line(chart.title or chart.y.title))}" font-family="{_FONTS}" '
        f'stroke-linejoin="round">{"".join(canvas.elements)}</svg>'
    )


def _place(area: Rectangle) -> str:
    return f'x="{area.left:.1f}" y="{area.top:.1f}" width="{area.width:.1f}" height="{area.height:.1f}"'


def _path(x: Floats, y: Floats) -> str:
    known = np.isfinite(x + y)
    commands = np.where(np.r_[False, known[:-1]], "L", "M")
    return "".join(f"{c}{a:.1f} {b:.1f}" for c, a, b in zip(commands[known], x[known], y[known], strict=True))


def _png(pixels: np.ndarray) -> bytes:
    def chunk(content: bytes) -> bytes:
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    height, width, _ = pixels.shape
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


class _SvgCanvas:
    def __init__(self, prefix: str) -> None:
        self.elements: list[str] = []
        self._prefix = prefix  # keeps ids apart where several charts share a page
        self._clips: set[str] = set()

    def line(self, x: Floats, y: Floats, color: str, width: float, dash: Dash = "solid") -> None:
        pattern = f' stroke-dasharray="{" ".join(map(str, DASH_PATTERNS[dash]))}"' if dash != "solid" else ""
        if len(x):
            self.elements.append(
                f'<path d="{_path(x, y)}" fill="none" stroke="{color}" stroke-width="{width}"{pattern}/>'
            )

    def segments(self, ends: Floats, color: str, width: float) -> None:
        if path := "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*row) for row in ends.tolist()):
            self.elements.append(f'<path d="{path}" stroke="{color}" stroke-width="{width}" stroke-linecap="round"/>')

    def polygon(self, x: Floats, y: Floats, color: str, opacity: float) -> None:
        if len(x):
            self.elements.append(f'<path d="{_path(x, y)}Z" fill="{color}" fill-opacity="{opacity:.2f}"/>')

    def rectangle(
        self, area: Rectangle, fill: str, opacity: float = 1.0, radius: float = 0.0, edge: str = "", width: float = 1.0
    ) -> None:
        stroke = f' stroke="{edge}" stroke-width="{width}"' if edge else ""
        self.elements.append(
            f'<rect {_place(area)} rx="{radius:.1f}" fill="{fill}" fill-opacity="{opacity:.2f}"{stroke}/>'
        )

    def symbols(self, x: Floats, y: Floats, shape: Shape, size: float, fill: str, edge: str, opacity: float) -> None:
        self.elements.append(
            f'<g fill="{fill or "none"}" stroke="{edge or "none"}" stroke-width="{0.75 if fill else 1.25}" '
            f'fill-opacity="{opacity:.2f}" stroke-opacity="{opacity:.2f}">'
        )
        for across, down in zip(x.tolist(), y.tolist(), strict=True):
            if shape == "circle":
                self.elements.append(f'<circle cx="{across:.1f}" cy="{down:.1f}" r="{size / 2}"/>')
            else:
                corners = " ".join(f"{across + a * size:.1f},{down + b * size:.1f}" for a, b in OUTLINES[shape])
                self.elements.append(f'<polygon points="{corners}"/>')
        self.elements.append("</g>")

    def text(self, lettering: Lettering) -> None:
        x, y, text, size, color, align, bold, angle = lettering
        extras = ' font-weight="600"' if bold else ""
        extras += f' transform="rotate({angle} {x:.1f} {y:.1f})"' if angle else ""
        self.elements.append(
            f'<text x="{x:.1f}" y="{y + 0.36 * size:.1f}" font-size="{size:.1f}" fill="{color}" '
            f'text-anchor="{align}"{extras}>{escape(text)}</text>'
        )

    def image(self, area: Rectangle, pixels: np.ndarray, smooth: bool) -> None:
        if smooth:
            source = f"data:image/png;base64,{base64.b64encode(_png(pixels)).decode()}"
            self.elements.append(f'<image {_place(area)} preserveAspectRatio="none" href="{source}"/>')
            return
        # PDF readers blur a small image whatever it asks for, so sharp cells are rectangles: one to a run of a colour.
        width, height = area.width / pixels.shape[1], area.height / pixels.shape[0]
        self.elements.append('<g shape-rendering="crispEdges">')
        for down, row in enumerate(pixels):
            starts = [0, *np.flatnonzero((row[1:] != row[:-1]).any(axis=1)) + 1]
            for start, stop in zip(starts, [*starts[1:], len(row)], strict=True):
                run = Rectangle(area.left + start * width, area.top + down * height, (stop - start) * width, height)
                self.elements.append(f'<rect {_place(run.grown(0.2))} fill="#{row[start].tobytes().hex()}"/>')
        self.elements.append("</g>")

    @contextmanager
    def clipped(self, area: Rectangle) -> Iterator[None]:
        name = f"{self._prefix}-{zlib.crc32(_place(area).encode()):x}"
        if name not in self._clips:
            self._clips.add(name)
            self.elements.append(f'<clipPath id="{name}"><rect {_place(area)}/></clipPath>')
        self.elements.append(f'<g clip-path="url(#{name})">')
        yield
        self.elements.append("</g>")
