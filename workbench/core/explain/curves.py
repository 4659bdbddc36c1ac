"""An additive model's curves and pairs in the columns' own units, and a blend's weights."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats
from workbench.core.explain.axes import FeatureAxis, usual_range
from workbench.core.features import CategoryInput, Design, NumberInput
from workbench.core.models import GivesCurves, GivesMembers, against_others, family
from workbench.core.presentation import formats
from workbench.core.presentation.charts import (
    Axis,
    Bars,
    Cells,
    Chart,
    Dash,
    Line,
    Mark,
    Points,
    Rule,
    bar_thickness,
    class_color,
    model_color,
)
from workbench.core.study import Development, Result
from workbench.core.subgroups import Holdings

_ROWS, _STEPS = 4_000, 200
_MOST_LEVELS, _PAIR_SIDE = 16, 7


@dataclass(frozen=True)
class Curve:
    place: int
    inputs: tuple[int, ...]
    title: str
    strength: float  # how far it moves a case's log odds, on average


class CurveStory:
    """With `least`, no level or end of a range that fewer rows or entities hold is drawn."""

    def __init__(
        self,
        result: Result,
        development: Development,
        least: int = 1,
        hidden: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        predictor = result.predictor
        model = predictor and predictor.able(GivesCurves)
        assert predictor and model
        self._model, self._classes, self._inputs = model, predictor.classes, predictor.encoder.inputs
        self._development, self._least, self._hidden = development, least, hidden or {}
        self._sample = predictor.encoder.encode(development.feature_table.take(development.sample(_ROWS)))
        curves = (self._curve(place, inputs) for place, inputs in enumerate(model.curves))
        self.curves = sorted((each for each in curves if each.strength > 1e-6), key=lambda each: -each.strength)

    def is_drawable(self, curve: Curve) -> bool:
        return all(self._is_drawable(place) for place in curve.inputs)

    def chart(self, curve: Curve, index: int = 1) -> Chart:
        """With several classes a curve has a line for each, and a pair's table is for class `index`."""
        if len(curve.inputs) == 2:
            return self._pair_chart(curve, index)
        (place,), classes = curve.inputs, self._classes
        shown = [1] if len(classes) == 2 else range(len(classes))
        measure = f"Added to the log odds of “{classes[1]}”" if len(classes) == 2 else "Added to each class’s log odds"
        if levels := self._levels(place, _MOST_LEVELS):
            effects, at = self._effects(curve, list(levels.values())), np.arange(len(levels), dtype=float)
            dots = (Points(effects[:, k], at, color=class_color(k), label=classes[k]) for k in shown)
            marks: tuple[Mark, ...] = (Rule(x=0, color="muted"), *dots)
            x, y = Axis(measure), Axis(categories=tuple(levels))
        else:
            x, y = self._axis(place), Axis(measure)
            at = FeatureAxis(x).positions(_STEPS)
            effects = self._effects(curve, self._number(place).held(at))
            dash: Dash | None = "solid" if len(classes) == 2 else None
            lines = (
                Line(at, effects[:, k], dash=dash, width=2.2, color=class_color(k), label=classes[k]) for k in shown
            )
            marks = (Rule(y=0, color="muted"), *lines)
        return Chart(curve.title, x, y, marks, subtitle=self._reading(curve), legend=len(classes) > 2)

    def _curve(self, place: int, inputs: tuple[int, ...]) -> Curve:
        effects = self._contrasted(self._model.curve_scores(place, self._sample))
        strength = float(np.abs(effects - effects.mean(axis=0)).mean())
        return Curve(place, inputs, " with ".join(map(self._name, inputs)), strength)

    def _pair_chart(self, curve: Curve, index: int) -> Chart:
        across, up = (self._levels(place, _PAIR_SIDE) or self._steps(place) for place in curve.inputs)
        if curve.inputs[1] < len(self._sample.numbers):  # a number grows upward
            up = dict(reversed(up.items()))
        xs, ys = np.meshgrid(list(across.values()), list(up.values()))
        effects = self._effects(curve, xs.ravel(), ys.ravel())[:, index].reshape(xs.shape)
        texts = tuple(tuple(formats.figure(value, 2) for value in row) for row in effects.tolist())
        strengths = effects / max(np.abs(effects).max(), 0.1)
        cells = Cells(strengths, texts, class_color(0), color=class_color(1))
        x, y = (
            Axis(self._name(place), categories=tuple(side))
            for place, side in zip(curve.inputs, (across, up), strict=True)
        )
        subtitle = f"What the two together add to the log odds of “{self._classes[index]}”, beyond their own curves."
        return Chart(curve.title, x, y, (cells,), subtitle=subtitle)

    def _reading(self, curve: Curve) -> str:
        source, reading = self._inputs[curve.inputs[0]], "0 is an average case."
        if not isinstance(source, NumberInput):
            return reading
        if source.is_lean:
            return f"{reading} The lean is what its {'words say' if source.kind == 'words' else 'level says'} alone."
        if len(self._classes) == 2 and self._development.table[source.column].missing.sum() >= self._least:
            return f"{reading} A missing value adds {formats.figure(self._effects(curve, [np.nan])[0, 1], 2)}."
        return reading

    def _effects(self, curve: Curve, *values: Sequence[float] | Floats) -> Floats:
        """Rows x classes, at these encoded values of the curve's inputs."""
        rows = np.zeros(len(values[0]), int)
        numbers, codes = self._sample.numbers[:, rows], self._sample.codes[:, rows]
        for place, own in zip(curve.inputs, values, strict=True):
            (numbers[place] if place < len(numbers) else codes[place - len(numbers)])[:] = own
        return self._contrasted(self._model.curve_scores(curve.place, Design(self._sample.encoder, numbers, codes)))

    def _contrasted(self, scores: Floats) -> Floats:
        return scores @ np.array([against_others(k, scores.shape[1]) for k in range(scores.shape[1])])

    def _name(self, place: int) -> str:
        source = self._inputs[place]
        return source.label_among(self._classes) if isinstance(source, NumberInput) else source.label

    def _number(self, place: int) -> NumberInput:
        return self._sample.encoder.numbers[place]

    def _is_drawable(self, place: int) -> bool:
        source = self._inputs[place]
        if isinstance(source, NumberInput) and source.kind == "number":
            values = self._development.table[source.column].values
            return self._least == 1 or Holdings.of(values, self._development.units, self._least).inner is not None
        if isinstance(source, NumberInput) and source.is_lean:
            return True
        is_hidden = isinstance(source, CategoryInput) and source.choice in self._hidden.get(source.column, ())
        return not is_hidden and len(self._levels(place, 2)) == 2

    def _levels(self, place: int, most: int) -> dict[str, float]:
        """The commonest, in their order, each with its encoded value. A number has none."""
        source, numbers = self._inputs[place], self._sample.numbers
        if isinstance(source, CategoryInput):
            encoded = dict(zip(source.labels, map(float, range(len(source.labels))), strict=True))
            seen = self._sample.codes[place - len(numbers)]
        elif source.derived and source.kind == "rank":
            encoded = dict(zip(source.derived.levels, source.held(source.derived.values).tolist(), strict=True))
            seen = numbers[place]
        else:
            return {}
        allowed = [level for level in encoded if level not in self._hidden.get(source.column, ())]
        commonest = sorted(allowed, key=lambda level: -np.count_nonzero(seen == encoded[level]))[:most]
        return {level: encoded[level] for level in allowed if level in commonest}

    def _axis(self, place: int) -> Axis:
        number, development = self._number(place), self._development
        if number.is_lean:
            return Axis(self._name(place), limits=usual_range(number.restore(self._sample.numbers[place])))
        return FeatureAxis.of(development.table[number.column], self._least, development.units).axis

    def _steps(self, place: int) -> dict[str, float]:
        """Round values that are spread as the cases are."""
        number, (low, high) = self._number(place), self._axis(place).limits or (0, 1)
        shares = (np.arange(_PAIR_SIDE) + 0.5) / _PAIR_SIDE
        values = number.restore(self._sample.numbers[place])
        spots = np.nanquantile(values, shares, method="nearest").clip(low, high)
        if len(np.unique(spots)) < 3:  # most cases have one value
            spots = np.append(spots, np.nanquantile(np.unique(values), shares[1::2], method="nearest").clip(low, high))
        digits = -math.floor(math.log10((np.ptp(spots) or high - low) / 10))
        return {formats.measurement(each): float(number.held(each)) for each in np.unique(spots.round(digits)).tolist()}


def members_chart(result: Result) -> Chart:
    blend = result.predictor and result.predictor.able(GivesMembers)
    assert blend
    weights = sorted(blend.member_weights.items(), key=lambda item: -item[1])
    bars = []
    for place, (name, weight) in enumerate(weights):
        at, texts, color = np.array([float(place)]), (formats.percent(weight),), model_color(family(name).color)
        bars.append(Bars(at, np.array([weight]), 0, bar_thickness(len(weights)), True, 0.8, texts, color=color))
    x = Axis("Share of the weight", "percent", (0, min(1, 1.2 * weights[0][1])))
    y = Axis(categories=tuple(family(name).label for name, _ in weights))
    subtitle = "Learned from each model’s predictions for rows that it had not seen."
    return Chart("What the blend is made of", x, y, tuple(bars), subtitle=subtitle)
