"""Draws a chart on any canvas."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats
from workbench.core.presentation.charts import chart as marks
from workbench.core.presentation.charts.canvas import Align, Canvas, Lettering, Rectangle
from workbench.core.presentation.charts.chart import Chart, Mark
from workbench.core.presentation.charts.contours import crossings, joined
from workbench.core.presentation.charts.extent import cell_edges
from workbench.core.presentation.charts.layout import KEY_WIDTH, TICK_SIZE, Layout
from workbench.core.presentation.charts.lettering import elide, text_width
from workbench.core.presentation.charts.palette import Palette, channels, dash_of, shape_of
from workbench.core.presentation.charts.styles import Dash

_PALE = 0.18


def bar_areas(bars: marks.Bars, layout: Layout) -> list[Rectangle]:
    along, across = (layout.x, layout.y) if bars.horizontal else (layout.y, layout.x)
    at, half = np.asarray(bars.at), np.asarray(bars.thickness) / 2
    lengths = np.broadcast_to(along.pixels(bars.start), at.shape), along.pixels(bars.end)
    sides = across.pixels(at - half), across.pixels(at + half)
    corners = np.column_stack((*lengths, *sides) if bars.horizontal else (*sides, *lengths))
    return [Rectangle.between(*row) for row in corners.tolist()]


def centred_area(x: float, y: float, width: float, height: float, layout: Layout) -> Rectangle:
    across, up = layout.x.pixel, layout.y.pixel
    return Rectangle.between(across(x - width / 2), across(x + width / 2), up(y - height / 2), up(y + height / 2))


@dataclass(frozen=True)
class Drawing:
    canvas: Canvas
    layout: Layout
    palette: Palette

    def still(self, chart: Chart) -> None:
        """Everything but the moving marks."""
        plot = self.layout.plot
        if not any(isinstance(mark, marks.Cells) for mark in chart.marks):
            barred = chart.y.categories and any(isinstance(mark, marks.Bars) for mark in chart.marks)
            grid = [(x, plot.top, x, plot.bottom) for x in self.layout.x_grid]
            grid += [] if barred else [(plot.left, y, plot.right, y) for y in self.layout.y_grid]
            self.canvas.segments(np.floor(grid).reshape(-1, 4) + 0.5, self.palette.grid, 1.0)
            if chart.x.visible:
                floor = np.floor([[plot.left, plot.bottom, plot.right, plot.bottom]]) + 0.5
                self.canvas.segments(floor, self.palette.border, 1.0)
        for lettering in self.layout.letterings:
            self.canvas.text(lettering._replace(color=self.palette[lettering.color]))
        for key in self.layout.keys:
            self._key(*key)
        self.draw(chart.marks)

    def draw(self, listed: Iterable[Mark]) -> None:
        for mark in listed:
            # A point on the plot's edge is drawn whole.
            overhang = mark.size if isinstance(mark, marks.Points) else 1.0
            with self.canvas.clipped(self.layout.plot.grown(overhang)):
                getattr(self, f"_{type(mark).__name__.lower()}")(mark)

    def _key(self, mark: Mark, left: float, y: float) -> None:
        color, ends = self.palette[mark.color], np.array([left, left + KEY_WIDTH - 5])
        match mark:
            case marks.Line() | marks.Rule() | marks.Contour():
                self.canvas.line(ends, np.array([y, y]), color, 2.0, mark.dash or dash_of(mark.color))
            case marks.Points():
                self._symbols(mark, ends[1:] - 5, np.array([y]), 8.0, 1.0)
            case _:
                opacity = mark.opacity if isinstance(mark, marks.Bars) else 2 * _PALE
                self.canvas.rectangle(Rectangle(ends[1] - 11, y - 5.5, 11, 11), color, opacity, radius=2)

    def _path(self, x: Floats, y: Floats, step: bool) -> tuple[Floats, Floats]:
        x, y = self.layout.x.pixels(x), self.layout.y.pixels(y)
        return (np.repeat(x, 2)[1:], np.repeat(y, 2)[:-1]) if step else (x, y)

    def _line(self, line: marks.Line) -> None:
        dash = line.dash or dash_of(line.color)
        self.canvas.line(*self._path(line.x, line.y, line.step), self.palette[line.color], line.width, dash)

    def _band(self, band: marks.Band) -> None:
        (x, low), (_, high) = self._path(band.x, band.low, band.step), self._path(band.x, band.high, band.step)
        known = np.flatnonzero(np.isfinite(x + low + high))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            outline = np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]
            self.canvas.polygon(*outline, self.palette[band.color], _PALE)

    def _bars(self, bars: marks.Bars) -> None:
        plot = self.layout.plot
        for index, area in enumerate(bar_areas(bars, self.layout)):
            if not np.isfinite(area).all() or not np.isfinite(bars.end[index]):
                continue
            self.canvas.rectangle(area, self.palette[bars.color], bars.opacity, min(2, area.width / 4, area.height / 4))
            text = bars.texts[index] if bars.texts else ""
            needed, x, y = text_width(text, TICK_SIZE), area.left + area.width / 2, area.top + area.height / 2
            if not text or (area.height < 7 if bars.horizontal else area.width < needed - 8):
                continue
            if area.width >= needed + 10 and area.height >= 13:
                self._label(x, y, text, "surface" if bars.opacity > 0.7 else "ink")
            elif not bars.stacked and bars.horizontal and area.right + needed + 5 <= plot.right:
                self._label(area.right + 5, y, text, "ink", "start")
            elif not bars.stacked and not bars.horizontal:
                self._label(x, area.top - 8, text, "ink")

    def _points(self, points: marks.Points) -> None:
        x, y = self._path(points.x, points.y, step=False)
        whiskers = []
        if points.x_interval:
            low, high = map(self.layout.x.pixels, points.x_interval)
            whiskers.append(np.column_stack([low, y, high, y]))
        if points.y_interval:
            low, high = map(self.layout.y.pixels, points.y_interval)
            whiskers.append(np.column_stack([x, low, x, high]))
        for ends in whiskers:
            self.canvas.segments(ends[np.isfinite(ends).all(axis=1)], self.palette[points.color], 1.5)
        plot = self.layout.plot.grown(0.5)
        seen = (x >= plot.left) & (x <= plot.right) & (y >= plot.top) & (y <= plot.bottom)
        self._symbols(points, x[seen], y[seen], points.size, points.opacity)

    def _symbols(self, points: marks.Points, x: Floats, y: Floats, size: float, opacity: float) -> None:
        color, rim = self.palette[points.color], self.palette.surface if size >= 8 else ""
        fill, edge = ("", color) if points.hollow else (color, rim)
        self.canvas.symbols(x, y, points.shape or shape_of(points.color), size, fill, edge, opacity)

    def _rule(self, rule: marks.Rule) -> None:
        plot, color = self.layout.plot, self.palette[rule.color]
        width = 2.0 if rule.draggable else 1.25
        dash: Dash = "solid" if rule.draggable else rule.dash
        needed = text_width(rule.text, TICK_SIZE)
        if rule.x is not None and plot.grown(0.5).holds(x := self.layout.x.pixel(rule.x), plot.top):
            self.canvas.line(np.array([x, x]), np.array([plot.top, plot.bottom]), color, width, dash)
            if rule.draggable:
                grip = Rectangle(x - 4.5, plot.top + plot.height / 2 - 12, 9, 24)
                self.canvas.rectangle(grip, self.palette.surface, radius=4.5, edge=color, width=2.0)
            side = 1 if x + needed + 12 < plot.right else -1
            depth = 7 if rule.draggable or self.layout.y.axis.categories else 24
            self._tag(x + side * (needed / 2 + 7), plot.top + depth, rule.text, rule.color)
        if rule.y is not None and plot.grown(0.5).holds(plot.left, y := self.layout.y.pixel(rule.y)):
            self.canvas.line(np.array([plot.left, plot.right]), np.array([y, y]), color, width, dash)
            self._tag(plot.right - needed / 2 - 5, y + (-10 if y > plot.top + 20 else 10), rule.text, rule.color)

    def _span(self, span: marks.Span) -> None:
        plot = self.layout.plot
        x0, x1 = self.layout.x.pixels(span.x) if span.x else (plot.left, plot.right)
        y0, y1 = self.layout.y.pixels(span.y) if span.y else (plot.top, plot.bottom)
        self.canvas.rectangle(Rectangle.between(x0, x1, y0, y1), self.palette[span.color], _PALE * 0.7)

    def _text(self, text: marks.Text) -> None:
        plot = self.layout.plot
        shown = elide(text.text, plot.width, TICK_SIZE)
        needed = text_width(shown, TICK_SIZE)
        left = self.layout.x.pixel(text.x) - needed * {"start": 0, "middle": 0.5, "end": 1}[text.align]
        nudge = min(max(left, plot.left), plot.right - needed) - left
        y = self.layout.y.pixel(text.y)
        if abs(nudge) <= needed and plot.grown(1).holds(plot.left, y):
            y = min(max(y, plot.top + 6), plot.bottom - 6)
            self._label(self.layout.x.pixel(text.x) + nudge, y, shown, text.color, text.align)

    def _shading(self, shading: marks.Shading) -> None:
        colors = np.array([list(channels(self.palette[color])) for color in shading.colors])
        surface, chance = np.array(list(channels(self.palette.surface))), 1 / len(colors)
        pivot = min(max(shading.pivot, 1e-9), 1 - 1e-9)
        shares = shading.probabilities * ((pivot, 1 - pivot) if len(colors) == 2 else 1)
        strength = 0.05 + 0.37 * (shares.max(axis=2) / shares.sum(axis=2) - chance)[..., None] / (1 - chance)
        pixels = surface + np.nan_to_num(strength) * (colors[shares.argmax(axis=2)] - surface)
        (x0, x1), (y0, y1) = self._path(np.array(cell_edges(shading.x)), np.array(cell_edges(shading.y)), step=False)
        upright = pixels[::-1] if y1 < y0 else pixels
        self.canvas.image(Rectangle.between(x0, x1, y0, y1), upright.astype(np.uint8, order="C"), shading.smooth)

    def _contour(self, contour: marks.Contour) -> None:
        pieces = crossings(*self._path(contour.x, contour.y, step=False), contour.values, contour.level)
        if contour.dash == "solid":
            self.canvas.segments(pieces[np.isfinite(pieces).all(axis=1)], self.palette[contour.color], contour.width)
        else:
            self.canvas.line(*joined(pieces), self.palette[contour.color], contour.width, contour.dash)

    def _cells(self, cells: marks.Cells) -> None:
        width, height = abs(self.layout.x.unit), abs(self.layout.y.unit)
        rows, columns = cells.strength.shape
        across, down = self.layout.x.pixels(np.arange(columns)), self.layout.y.pixels(np.arange(rows))
        strength = np.nan_to_num(cells.strength).clip(-1, 1)
        full, negative, surface = (
            np.array(list(channels(self.palette[color]))) for color in (cells.color, cells.negative_color, "surface")
        )
        tints = np.where(strength[..., None] < 0, negative, full) - surface
        pixels = (surface + tints * (0.04 + 0.86 * np.abs(strength[..., None]))).astype(np.uint8, order="C")
        area = Rectangle(across[0] - width / 2, down[0] - height / 2, columns * width, rows * height)
        self.canvas.image(area, pixels, smooth=False)
        if min(width, height) < 9:
            return
        gaps = [(x + width / 2, area.top, x + width / 2, area.bottom) for x in across[:-1]]
        gaps += [(area.left, y + height / 2, area.right, y + height / 2) for y in down[:-1]]
        self.canvas.segments(np.reshape(gaps, (-1, 4)), self.palette.surface, 2.0 if height > 24 else 1.0)
        lines = [[text.split("\n") for text in row] for row in cells.texts]
        widest = max((text_width(line, 1) for row in lines for cell in row for line in cell), default=0) or 1
        tallest = max((len(cell) for row in lines for cell in row), default=1)
        size = round(max(7.0, min(13.0, (width - 3) / widest, height / (1.25 * tallest))), 1)
        for y, row, strengths in zip(down.tolist(), lines, np.abs(strength), strict=False):
            for x, cell, fill in zip(across.tolist(), row, strengths, strict=True):
                for index, line in enumerate(cell):
                    if line and text_width(line, size) <= width:
                        color = self.palette.surface if fill > 0.68 else self.palette.ink
                        middle = y + (index - (len(cell) - 1) / 2) * size * 1.25
                        self.canvas.text(Lettering(x, middle, elide(line, width, size), size, color, "middle"))

    def _box(self, box: marks.Box) -> None:
        area = centred_area(box.x, box.y, box.width, box.height, self.layout)
        fill, edge = (self.palette.tint(box.color, strength) for strength in (0.06 + 0.4 * box.strength, 0.7))
        self.canvas.rectangle(area, fill, 1.0, 6, edge)
        lines = box.lines[: int((area.height - 2) // 10)] if area.width > 24 else ()
        size = round(min(TICK_SIZE, (area.height - 3) / 1.25 / max(len(lines), 1)), 1)
        for index, line in enumerate(lines):
            y = area.top + area.height / 2 + (index - (len(lines) - 1) / 2) * size * 1.25
            text = elide(line, (area.width - 6) / 1.04, size)
            self.canvas.text(
                Lettering(area.left + area.width / 2, y, text, size, self.palette.ink, "middle", not index)
            )

    def _link(self, link: marks.Link) -> None:
        across, up = np.transpose([link.start, link.end])
        x, y = self._path(across, up, step=False)
        self.canvas.line(x, y, self.palette[link.color], link.width)
        self._tag(x.mean(), y.mean(), elide(link.text, max(abs(x[1] - x[0]), 40), TICK_SIZE), link.color)

    def _label(self, x: float, y: float, text: str, color: str, align: Align = "middle") -> None:
        shown = elide(text, self.layout.plot.width, TICK_SIZE)
        self.canvas.text(Lettering(x, y, shown, TICK_SIZE, self.palette[color], align))

    def _tag(self, x: float, y: float, text: str, color: str) -> None:
        """A label on a patch of the surface, so that it can be read over other marks."""
        if text:
            needed = text_width(text, TICK_SIZE) + 6
            self.canvas.rectangle(Rectangle(x - needed / 2, y - 7.5, needed, 15), self.palette.surface, 0.85, radius=3)
            self._label(x, y, text, color)
