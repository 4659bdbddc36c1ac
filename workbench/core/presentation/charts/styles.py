"""Dashes and point shapes, in pixels. Free of numpy, because the window's theme loads it at launch."""

import math
from typing import Literal

type Dash = Literal["solid", "dashed", "dotted", "dash_dot", "long", "short", "long_dot", "dash_dot_dot"]
type Shape = Literal["circle", "square", "triangle", "diamond", "down", "plus", "cross", "star"]
type Outline = tuple[tuple[float, float], ...]

DASH_PATTERNS: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (6, 3),
    "dotted": (2, 2),
    "dash_dot": (7, 2, 2, 2),
    "long": (13, 3),
    "short": (4, 2),
    "long_dot": (12, 2, 2, 2),
    "dash_dot_dot": (6, 2, 2, 2, 2, 2),
}


def _around(radii: tuple[float, ...], turn: float = 0.0) -> Outline:
    angles = (2 * math.pi * (turn + corner / len(radii)) for corner in range(len(radii)))
    return tuple((r * math.sin(angle), -r * math.cos(angle)) for r, angle in zip(radii, angles, strict=True))


def _plus(turn: float) -> Outline:
    arm = (-0.17 - 0.58j, 0.17 - 0.58j, 0.17 - 0.17j)
    corners = (corner * 1j ** (quarter + 4 * turn) for quarter in range(4) for corner in arm)
    return tuple((corner.real, corner.imag) for corner in corners)


# For a point of size 1. A circle has no corners: each canvas draws its own.
OUTLINES: dict[Shape, Outline] = {
    "square": _around((0.62,) * 4, 1 / 8),
    "triangle": _around((0.66,) * 3),
    "diamond": _around((0.63,) * 4),
    "down": _around((0.66,) * 3, 1 / 2),
    "plus": _plus(0),
    "cross": _plus(1 / 8),
    "star": _around((0.7, 0.32) * 5),
}
