"""How figures are written, the same in the window, on the command line and on the card."""

import math
from collections.abc import Callable

UNDEFINED = "undefined"
type Format = Callable[[float | None], str]


def figure(value: float | None, digits: int = 3) -> str:
    """A metric, such as 0.812."""
    return UNDEFINED if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def percent(share: float | None) -> str:
    """A share, such as 41.2%. Only none reads 0%, and only all reads 100%."""
    if share is None:
        return UNDEFINED
    if share in (0, 1):
        return f"{share:.0%}"
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else figure(100 * share, 1) + "%"


def amount(value: float | None) -> str:
    """A count or a cost: whole from 100 up, and to three significant digits below."""
    if value is None:
        return UNDEFINED
    if abs(value) >= 100 or value == round(value):
        return figure(value, 0)
    return figure(value, 2 - math.floor(math.log10(abs(value)))).rstrip("0").rstrip(".")


def threshold(value: float | None) -> str:
    """A cut-off to four significant digits, and more where it would read as 1 and is not."""
    if value is None:
        return UNDEFINED
    if abs(value) >= 1000:
        return figure(value, 1).removesuffix(".0")
    text = f"{value:.4g}"
    return (f"{value:.10g}" if text == "1" else text).replace("-", "−")


def measurement(value: float) -> str:
    """A value in its column's own units, to six significant digits."""
    grouping = "," if abs(value) >= 10_000 else ""  # a year takes no comma
    return figure(value, 0) if abs(value) >= 100_000 else f"{value:z{grouping}.6g}".replace("-", "−")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    for limit, size, unit in ((1, 1e-3, "ms"), (120, 1, "s"), (7200, 60, "min")):
        if seconds < limit:
            return f"{amount(float(f'{seconds / size:.2g}'))} {unit}"
    return f"{amount(round(seconds / 3600))} h"


def points(difference: float | None) -> str:
    """A difference between two shares, in percentage points."""
    return UNDEFINED if difference is None else ("+" if difference > 0 else "") + figure(100 * difference, 1)


def interval(bounds: tuple[float, float] | None, write: Format = figure) -> str:
    return "" if bounds is None else f"{write(bounds[0])} to {write(bounds[1])}"


def with_interval(value: float | None, bounds: tuple[float, float] | None, write: Format = figure) -> str:
    """Such as 0.812 (0.790 to 0.834)."""
    return write(value) if value is None or bounds is None else f"{write(value)} ({interval(bounds, write)})"


def counted(number: float, noun: str, plural: str = "") -> str:
    """Such as 1 case, or 1,200 cases."""
    return f"{amount(number)} {noun if number == 1 else plural or noun + 's'}"
