"""A plot as plain data. The window and the SVG both draw from this, so a plot is described once.

Positions are in the data's units. On an axis with `categories` they are 0, 1, 2..., which run left to right and top
to bottom; on a date axis they are days since 1970. NaN leaves a gap. A colour is a name from `palette.py`, and it
brings its own dash and shape unless the mark names one. A mark with a `label` appears in the legend.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from workbench.core.base import Floats
from workbench.core.presentation.charts.styles import Dash, Shape

type Scale = Literal["linear", "log", "percent", "date"]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    scale: Scale = "linear"  # percent shows 0.25 as 25%
    limits: tuple[float, float] | None = None  # by default, whatever holds the still marks
    categories: tuple[str, ...] = ()
    visible: bool = True


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    color: str = "accent"
    label: str = ""


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """Keep it to some hundreds of points. With `step`, each y holds until the next x."""

    x: Floats
    y: Floats
    step: bool = False
    dash: Dash | None = None
    width: float = 1.75
    details: dict[str, Floats] = field(default_factory=dict)  # more columns, for hover and CSV


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The pale area between two curves: an interval, or with `step` and a `low` of zeros, a histogram."""

    x: Floats
    low: Floats
    high: Floats
    step: bool = False


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars centred on `at`, from `start` to `end`. Stack them with `start`; group them by shifting `at`."""

    at: Floats
    end: Floats
    start: Floats | float = 0.0
    thickness: Floats | float = 0.72
    horizontal: bool = False
    opacity: float = 1.0
    texts: tuple[str, ...] = ()  # written in or after each bar, where there is room
    hover: tuple[str, ...] = ()  # replaces the default hover text, one for each bar
    stacked: bool = False  # other bars follow these, so a text has room only inside


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """A scatter, or with intervals a forest or dot plot. Keep a scatter to a few thousand points."""

    x: Floats
    y: Floats
    shape: Shape | None = None
    size: float = 8.0
    hollow: bool = False
    opacity: float = 1.0
    x_interval: tuple[Floats, Floats] | None = None
    y_interval: tuple[Floats, Floats] | None = None
    hover: tuple[str, ...] = ()  # replaces the default hover text, one for each point


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line across the plot at `x` or at `y`. Among the moving marks, a vertical one can be `draggable`."""

    x: float | None = None
    y: float | None = None
    text: str = ""
    dash: Dash = "dashed"
    draggable: bool = False


@dataclass(frozen=True, eq=False)
class Span(Mark):
    """A pale strip across the plot, between two values of x or of y."""

    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Text(Mark):
    x: float
    y: float
    text: str
    align: Literal["start", "middle", "end"] = "middle"
    color: str = field(default="ink", kw_only=True)


@dataclass(frozen=True, eq=False)
class Shading(Mark):
    """Decision regions: each cell takes its likeliest class's colour, stronger where the model is surer.

    `x` and `y` are the evenly spaced centres of the cells, and `probabilities` is len(y) × len(x) × classes.
    """

    x: Floats
    y: Floats
    probabilities: Floats
    colors: tuple[str, ...]
    names: tuple[str, ...] = ()  # of the classes, for hover
    smooth: bool = True  # off where an axis has categories
    pivot: float = 0.5  # with two classes, the probability at which the colour changes


@dataclass(frozen=True, eq=False)
class Contour(Mark):
    """The line where `values`, len(y) × len(x), crosses `level`."""

    x: Floats
    y: Floats
    values: Floats
    level: float
    dash: Dash = "solid"
    width: float = 1.75
    color: str = field(default="ink", kw_only=True)


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A matrix on two category axes. `strength`, rows × columns, is 0 to 1; below 0 it takes `negative_color`."""

    strength: Floats
    texts: tuple[tuple[str, ...], ...]
    negative_color: str = "bad"


@dataclass(frozen=True, eq=False)
class Box(Mark):
    """A node of a diagram, centred on x and y and sized in the axes' units. Its first line is the heading."""

    x: float
    y: float
    width: float
    height: float
    lines: tuple[str, ...]
    strength: float = 0.3  # of the fill, 0 to 1
    hover: str = ""


@dataclass(frozen=True, eq=False)
class Link(Mark):
    """An edge of a diagram, with `text` at its middle. List links before the boxes that they join."""

    start: tuple[float, float]
    end: tuple[float, float]
    text: str = ""
    width: float = 1.25
    color: str = field(default="muted", kw_only=True)


@dataclass(frozen=True, eq=False)
class Chart:
    """`marks` are drawn in order, then `moving`: the few that follow a drag.

    The window paints `marks` once and reuses the picture for as long as it is handed the same tuple, so during a drag
    pass `dataclasses.replace(chart, moving=...)`.
    """

    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    moving: tuple[Mark, ...] = ()
    subtitle: str = ""  # one sentence on how to read it
    legend: bool = True


def bar_thickness(count: int) -> float:
    """For a list of so many bars, in which one or two would otherwise fill the plot."""
    return 0.62 * min(1, count / 7)


def diagonal(label: str = "") -> Line:
    """The reference line from (0, 0) to (1, 1)."""
    ends = np.array([0.0, 1.0])
    return Line(ends, ends, dash="dashed", width=1.0, color="muted", label=label)
