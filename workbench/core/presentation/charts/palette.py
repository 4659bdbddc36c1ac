"""What a colour's name means, in light and in dark.

The names are `model_color(i)`, `baseline`, `class_color(i)`, `score_color(i)`, and the roles `accent`,
`ink`, `muted`, `good`, `bad` and `warning`. Series also differ in dash and shape, so colour never stands alone.
"""

from dataclasses import dataclass
from typing import get_args

from workbench.core.presentation.charts.styles import Dash, Shape

_SCORES = (8, 10, 7, 9, 11, 12)  # first the places that no default model takes
_DASHES: tuple[Dash, ...] = get_args(Dash.__value__)
_SHAPES: tuple[Shape, ...] = get_args(Shape.__value__)


def class_color(index: int) -> str:
    """With two classes, 0 (the negative) is blue and 1 (the positive) is orange."""
    return f"class:{index}"


def model_color(place: int) -> str:
    """The colour that a family declares."""
    return f"model:{place}"


def score_color(index: int) -> str:
    """The colour of the analyst's own score columns, in their order."""
    return f"score:{index}"


def _series_index(color: str) -> int:
    kind, _, number = color.partition(":")
    if kind == "score":
        return _SCORES[int(number) % len(_SCORES)]
    return int(number or 0)


def dash_of(color: str) -> Dash:
    index = _series_index(color)
    return _DASHES[(index + index // len(_DASHES)) % len(_DASHES)]


def shape_of(color: str) -> Shape:
    # Eight shapes against thirteen colours: no pair comes round again before the 105th class.
    return _SHAPES[_series_index(color) % len(_SHAPES)]


@dataclass(frozen=True)
class Palette:
    """Colours as #rrggbb. The window's theme is built from the same values."""

    window: str
    surface: str
    border: str
    grid: str
    ink: str
    muted: str
    accent: str
    good: str
    warning: str
    bad: str
    series: tuple[str, ...]

    def __getitem__(self, color: str) -> str:
        if ":" in color:
            return self.series[_series_index(color) % len(self.series)]
        return getattr(self, "muted" if color == "baseline" else color)

    def tint(self, color: str, strength: float) -> str:
        """The colour thinned with the surface: 0 is the surface and 1 the colour itself."""
        pairs = zip(channels(self.surface), channels(self[color]), strict=True)
        return "#" + bytes(round(base + (full - base) * strength) for base, full in pairs).hex()


def channels(hexadecimal: str) -> bytes:
    return bytes.fromhex(hexadecimal[1:])


# The series begin with Okabe and Ito's colour-blind-safe set and go on with Paul Tol's, adjusted for contrast.
LIGHT = Palette(
    window="#f4f5f8",
    surface="#ffffff",
    border="#dcdfe6",
    grid="#eceef2",
    ink="#1b2130",
    muted="#636b7c",
    accent="#3558d4",
    good="#0b7a55",
    warning="#9a6200",
    bad="#c0352b",
    series=(
        *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#5b3fa8"),
        *("#8c6d31", "#3d4451", "#882255", "#999933", "#44aa99", "#ee6677"),
    ),
)
DARK = Palette(
    window="#14171d",
    surface="#1d2129",
    border="#343a46",
    grid="#2a2f39",
    ink="#e7eaf0",
    muted="#9ba3b4",
    accent="#86a2ff",
    good="#4cc79a",
    warning="#e5b04c",
    bad="#ff8a7f",
    series=(
        *("#3d9be0", "#f5803a", "#22bd92", "#e296c1", "#f0c239", "#9ad7f7", "#a58cf0"),
        *("#bd9c5c", "#ccd2de", "#d0558f", "#b9b94f", "#6fd3c2", "#ff8896"),
    ),
)
