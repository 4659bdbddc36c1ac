"""From an axis's values to pixels, and where its ticks go."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from workbench.core.base import Floats
from workbench.core.presentation.charts.chart import Axis

type Range = tuple[float, float]  # on a log axis, of the logarithms
type Tick = tuple[float, str]
_FAR = 1e5  # pixels: infinite values run off the plot, and painters stay within their limits
_MOST_TICKS = 10


def linearised(axis: Axis, values: ArrayLike) -> Floats:
    numbers = np.asarray(values, dtype=float)
    if axis.scale != "log":
        return numbers
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(numbers, 0.0))


def value_text(axis: Axis, value: float) -> str:
    """One value, as hover shows it."""
    if not math.isfinite(value):
        return number_text(value)
    if axis.categories:
        return axis.categories[min(max(round(value), 0), len(axis.categories) - 1)]
    if axis.scale == "date":
        return str(np.datetime64(math.floor(value), "D"))
    return f"{value:.1%}" if axis.scale == "percent" else number_text(value)


def number_text(value: float) -> str:
    if math.isnan(value):
        return "undefined"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


@dataclass(frozen=True)
class Ruler:
    """An axis laid along the pixels from `start` to `end`."""

    axis: Axis
    range: Range
    start: float
    end: float

    @property
    def unit(self) -> float:
        """Pixels to one unit of the axis; negative where values rise against the pixels."""
        return (self.end - self.start) / (self.range[1] - self.range[0])

    def pixels(self, values: ArrayLike) -> Floats:
        return np.clip(self.start + (linearised(self.axis, values) - self.range[0]) * self.unit, -_FAR, _FAR)

    def pixel(self, value: float) -> float:
        return float(self.pixels(value))

    def position(self, pixel: float) -> float:
        """Where in the range a pixel lies, kept within the axis."""
        return min(max(self.range[0] + (pixel - self.start) / self.unit, self.range[0]), self.range[1])

    def value(self, pixel: float) -> float:
        return 10 ** self.position(pixel) if self.axis.scale == "log" else self.position(pixel)

    def ticks(self, spacing: float) -> list[Tick]:
        """Round values at least `spacing` pixels apart; every category in view."""
        low, high = self.range
        most = min(max(2.0, abs(self.end - self.start) / spacing), _MOST_TICKS)
        if not self.axis.visible:
            return []
        if self.axis.categories:
            return [(place, name) for place, name in enumerate(self.axis.categories) if low <= place <= high]
        if self.axis.scale == "date":
            return _date_ticks(low, high, most)
        if self.axis.scale == "log":
            return _log_ticks(low, high, most)
        if self.axis.scale == "percent":
            return [(value / 100, f"{text}%") for value, text in _round_ticks(100 * low, 100 * high, most)]
        return _round_ticks(low, high, most)


def _round_steps(first_power: int) -> Iterator[float]:
    return (digit * 10.0**power for power in count(first_power) for digit in (1, 2, 5))


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * times for times in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _round_ticks(low: float, high: float, most: float) -> list[Tick]:
    least = (high - low) / most
    step = next(step for step in _round_steps(math.floor(math.log10(least))) if step >= least * 0.999)
    values = _multiples(step, low, high)
    if not 1e-6 <= step < 1e14:
        return [(value, f"{value:.6g}") for value in values]
    largest = max(abs(low), abs(high))
    units = ((1e9, "bn"), (1e6, "M"), (1e3, "k"))
    unit, suffix = next(((u, s) for u, s in units if step >= u / 10 and largest >= max(u, 1e4)), (1.0, ""))
    decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
    grouping = "," if largest / unit >= 1e4 else ""  # a year takes no comma
    return [(v, f"{v / unit:{grouping}.{decimals}f}{suffix}".replace("-", "−") if v else "0") for v in values]


def _log_ticks(low: float, high: float, most: float) -> list[Tick]:
    powers = range(math.floor(low), math.ceil(high) + 1)
    for digits in ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3)):
        if (high - low) * len(digits) <= most:
            values = [d * 10.0**p for p in powers for d in digits if low - 1e-9 <= p + math.log10(d) <= high + 1e-9]
            if len(values) < 3 and high - low < 1:
                return _round_ticks(10**low, 10**high, most)
            return [(value, number_text(value)) for value in values]
    return [(10.0**power, number_text(10.0**power)) for power in _multiples(math.ceil((high - low) / most), low, high)]


def _date_ticks(low: float, high: float, most: float) -> list[Tick]:
    days = (high - low) / most
    if days <= 14:
        unit, step, pattern = "D", next(step for step in (1, 2, 7, 14) if step >= days), "%d %b"
    elif days <= 183:
        unit, step, pattern = "M", next(step for step in (1, 2, 3, 6) if step * 30.5 >= days), "%b %Y"
    else:
        unit, step, pattern = "Y", int(next(step for step in _round_steps(0) if step * 365 >= days)), "%Y"
    first, last = np.array([low, high]).astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(int)
    dates = np.array(_multiples(step, first, last), dtype=int).astype(f"datetime64[{unit}]").astype("datetime64[D]")
    return [(day, f"{date.item():{pattern}}") for date in dates if low <= (day := float(date.astype(int))) <= high]
