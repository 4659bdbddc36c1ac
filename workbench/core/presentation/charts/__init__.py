"""Plain descriptions of plots, and their SVG."""

lazy from workbench.core.presentation.charts.canvas import Lettering, Rectangle
lazy from workbench.core.presentation.charts.chart import (
    Axis,
    Band,
    Bars,
    Box,
    Cells,
    Chart,
    Contour,
    Line,
    Link,
    Mark,
    Points,
    Rule,
    Scale,
    Shading,
    Span,
    Text,
    bar_thickness,
    diagonal,
)
lazy from workbench.core.presentation.charts.contours import crossings, joined
lazy from workbench.core.presentation.charts.drawing import Drawing
lazy from workbench.core.presentation.charts.extent import ranges
lazy from workbench.core.presentation.charts.hover import Hover, hover_at
lazy from workbench.core.presentation.charts.layout import Layout, lay_out
lazy from workbench.core.presentation.charts.lettering import elide, text_width
lazy from workbench.core.presentation.charts.palette import (
    DARK,
    LIGHT,
    Palette,
    channels,
    class_color,
    model_color,
    score_color,
    shape_of,
)
lazy from workbench.core.presentation.charts.scales import Range, Ruler
lazy from workbench.core.presentation.charts.styles import DASH_PATTERNS, OUTLINES, Dash, Shape
lazy from workbench.core.presentation.charts.svg import to_svg
lazy from workbench.core.presentation.charts.tabulate import chart_rows

__all__ = [
    "DARK",
    "DASH_PATTERNS",
    "LIGHT",
    "OUTLINES",
    "Axis",
    "Band",
    "Bars",
    "Box",
    "Cells",
    "Chart",
    "Contour",
    "Dash",
    "Drawing",
    "Hover",
    "Layout",
    "Lettering",
    "Line",
    "Link",
    "Mark",
    "Palette",
    "Points",
    "Range",
    "Rectangle",
    "Rule",
    "Ruler",
    "Scale",
    "Shading",
    "Shape",
    "Span",
    "Text",
    "bar_thickness",
    "channels",
    "chart_rows",
    "class_color",
    "crossings",
    "diagonal",
    "elide",
    "hover_at",
    "joined",
    "lay_out",
    "model_color",
    "ranges",
    "score_color",
    "shape_of",
    "text_width",
    "to_svg",
]
