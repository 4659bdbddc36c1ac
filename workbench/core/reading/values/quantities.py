"""Numbers that are written with a unit, as 70.1 kg is, or as beyond a limit, as <0.5 is."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from workbench.core.base import Bools, Floats
from workbench.core.reading.values.numbers import is_number, number_form
from workbench.core.reading.values.shapes import LONGEST_FIGURE, Shapes
from workbench.core.table import Cells

MANY = 12  # different numbers; up to so many may well be levels
_QUANTITY = re.compile(
    r"\s*(?P<limit>[<>]=?|[≤≥])?\s*(?P<number>[^\w<>=]*0(?:[0.,'’\s]*0)?(?:\s?%)?)(?P<plus>\+)?"
    r"(?P<space>\s*)(?P<unit>°\s?[CF]?|[^\W\d_]+[0²³]?(?:/[^\W\d_]+[0²³]?)*)?\.?\s*"
)
# The units of a family are converted to one another.
_FAMILIES: tuple[dict[str, float], ...] = (
    {"µg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "oz": 28.349523125, "lb": 453.59237},
    {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344},
    {"ml": 1, "cl": 10, "dl": 100, "l": 1e3},
    {"ms": 1e-3, "s": 1, "min": 60, "h": 3600, "day": 86_400, "week": 604_800, "month": 2_629_800, "year": 31_557_600},
)
_SPELLINGS = {"μg": "µg", "mcg": "µg", "kilo": "kg", "gram": "g", "pound": "lb", "inch": "in", "inche": "in"}
_SPELLINGS |= {"mile": "mi", "sec": "s", "second": "s", "minute": "min", "hr": "h", "hour": "h", "d": "day"}
_SPELLINGS |= {"wk": "week", "mo": "month", "yr": "year"}
_KNOWN = {unit for family in _FAMILIES for unit in family}
_KNOWN |= {"°", "°c", "°f", "mmhg", "bpm", "kcal", "kw", "kwh", "hp", "cc", "mph", "rpm", "psi", "ppm", "hz", "sqft"}
_KNOWN |= {"m²", "cm²", "km²", "ft²"}


class QuantityForm(NamedTuple):
    number: slice
    side: int  # -1 below a limit, and 1 above it
    is_limit: bool
    unit: str
    is_spaced: bool


@lru_cache(maxsize=4096)
def quantity_form(shape: str) -> QuantityForm | None:
    """None for a bare number, too."""
    match = len(shape) <= LONGEST_FIGURE and not is_number(shape) and _QUANTITY.fullmatch(shape)
    if not match or not is_number(match["number"]) or not (match["limit"] or match["plus"] or match["unit"]):
        return None
    unit = (match["unit"] or "").lower().replace(" ", "").replace("0", "²")
    unit = unit.removesuffix("s") if len(unit) > 2 and "/" not in unit else unit
    side, is_limit = {"<": -1, ">": 1}.get(match["limit"], 0), bool(match["limit"] or match["plus"])
    return QuantityForm(slice(*match.span("number")), side, is_limit, _SPELLINGS.get(unit, unit), bool(match["space"]))


def _factor(unit: str, wanted: str) -> float:
    if unit in ("", wanted):
        return 1
    return next((family[unit] / family[wanted] for family in _FAMILIES if {unit, wanted} <= family.keys()), np.nan)


@dataclass(frozen=True, eq=False)
class Quantities:
    shapes: Shapes

    @cached_property
    def forms(self) -> list[QuantityForm | None]:
        return [quantity_form(shape) for shape in self.shapes.forms]

    @cached_property
    def bare(self) -> Shapes:
        """The same cells without their units and limit signs."""
        if not any(self.forms):
            return self.shapes
        cuts = [form.number if form else slice(None) for form in self.forms]
        cells = self.shapes.cells
        texts = [text[cuts[code]] for text, code in zip(cells.texts.to_pylist(), self.shapes.codes, strict=True)]
        return Shapes.of(Cells(pa.array(texts, pa.string()), cells.codes))

    @property
    def limits(self) -> Bools:
        """Which forms are limits."""
        return np.array([bool(form and form.is_limit) for form in self.forms], bool)

    def commonest_unit(self) -> str:
        rows = Counter[str]()
        for index, form in enumerate(self.forms):
            if form and form.unit:
                rows[form.unit] += int(self.shapes.counts[index])
        return max(sorted(rows), key=rows.__getitem__, default="")

    def evident_unit(self) -> str:
        """The commonest, unless the cells could be codes or levels, as 12A, 4G and <=50K are."""
        if not (unit := self.commonest_unit()):
            return ""
        alike = [bool(form and form.unit and not np.isnan(_factor(form.unit, unit))) for form in self.forms]
        distinct = len(self.shapes.cells.texts.filter(np.array(alike)[self.shapes.codes]).unique())
        if len(unit) > 1 and (unit in _KNOWN or "/" in unit):
            return unit if distinct >= 3 else ""
        is_apart = all(form.is_spaced for form in self.forms if form and form.unit == unit)
        return unit if distinct > MANY and (unit in _KNOWN or (is_apart and len(unit) > 1)) else ""

    def factors(self, unit: str, reads_limits: bool) -> Floats:
        """What each form's number is multiplied by; NaN if the form is not to be read."""
        return np.array(
            [
                1 if not form else np.nan if form.is_limit and not reads_limits else _factor(form.unit, unit)
                for form in self.forms
            ],
            float,
        )

    def values(self, bare: Floats, decimal: str, unit: str, reads_limits: bool) -> Floats:
        """A value beyond a limit is put one step of its last digit beyond it: <0.5 is 0.4, and >90 is 91."""
        if not any(self.forms):
            return bare
        steps = np.zeros(len(self.forms))
        for index, (shape, form) in enumerate(zip(self.shapes.forms, self.forms, strict=True)):
            if form and (number := number_form(shape[form.number], decimal)):
                steps[index] = form.side * 10.0**-number.places
        step = steps[self.shapes.codes]
        stepped = bare.copy()
        stepped[step != 0] = np.round(bare[step != 0] + step[step != 0], 12)
        return stepped * self.factors(unit, reads_limits)[self.shapes.codes]
