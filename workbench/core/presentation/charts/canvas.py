"""The few strokes that a chart is made of. The SVG and the window each provide them."""

from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, Protocol

import numpy as np

from workbench.core.base import Floats
from workbench.core.presentation.charts.styles import Dash, Shape

type Align = Literal["start", "middle", "end"]


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def between(cls, x0: float, x1: float, y0: float, y1: float) -> Rectangle:
        return cls(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def grown(self, by: float) -> Rectangle:
        return Rectangle(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Lettering(NamedTuple):
    """One line of text. `y` is its middle, and it turns clockwise by `angle` degrees around (x, y)."""

    x: float
    y: float
    text: str
    size: float
    color: str
    align: Align = "start"
    bold: bool = False
    angle: float = 0.0


class Canvas(Protocol):
    """Positions are pixels from the top left, and colours are #rrggbb."""

    def line(self, x: Floats, y: Floats, color: str, width: float, dash: Dash = "solid") -> None:
        """NaN leaves a gap."""

    def segments(self, ends: Floats, color: str, width: float) -> None:
        """Separate straight lines, one to a row of x0, y0, x1, y1."""

    def polygon(self, x: Floats, y: Floats, color: str, opacity: float) -> None: ...

    def rectangle(
        self, area: Rectangle, fill: str, opacity: float = 1.0, radius: float = 0.0, edge: str = "", width: float = 1.0
    ) -> None: ...

    def symbols(self, x: Floats, y: Floats, shape: Shape, size: float, fill: str, edge: str, opacity: float) -> None:
        """An empty `fill` or `edge` is not drawn."""

    def text(self, lettering: Lettering) -> None: ...

    def image(self, area: Rectangle, pixels: np.ndarray, smooth: bool) -> None:
        """`pixels` is rows × columns × RGB bytes, top row first."""

    def clipped(self, area: Rectangle) -> AbstractContextManager[None]: ...
