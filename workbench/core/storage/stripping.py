"""A fitted model without the names and numbers that only a few people hold."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.base import Floats
from workbench.core.card import Rarities, only
from workbench.core.explain import revealing, round_cuts
from workbench.core.features import RARE, CategoryInput, NumberInput
from workbench.core.models import Predictor
from workbench.core.study import entities_of
from workbench.core.subgroups import LEAST_NAMED, Holdings, holders, round_between


def stripped(predictor: Predictor, rarities: Rarities) -> Predictor:
    """Learning keeps most such values out. Those left are of small tables, of few entities, or of older projects."""
    encoder, development = predictor.encoder, rarities.project.trained_study.development
    numbers = tuple(
        _derived(each, rarities)
        if each.derived
        else _number(each, Holdings.of(development.table[each.column].values, development.units))
        for each in encoder.numbers
    )
    categories = tuple(_category(each, rarities) for each in encoder.categories)
    public = replace(encoder, numbers=numbers, categories=categories)
    return predictor.withholding(public, partial(_rounded, encoder.numbers, rarities))


def _derived(number: NumberInput, rarities: Rarities) -> NumberInput:
    """A rare level loses its rank or its lean. No rare word was ever learned."""
    assert number.derived
    levels = number.derived.levels
    common = rarities.common_levels(number.column) if levels else set()
    kept = [place for place, level in enumerate(levels) if level in common]
    if len(kept) == len(levels):
        return number
    named = replace(number.derived, levels=tuple(levels[place] for place in kept), values=number.derived.values[kept])
    return replace(number, derived=named)


def _number(number: NumberInput, held: Holdings) -> NumberInput:
    if held.is_sparse:
        # Even its mean and range would describe the few. Every value now counts as the usual one did.
        usual = float(held.common[0]) if len(held.common) else 0.0
        standardised = float(number.standardise(usual if len(held.common) else number.median))
        return replace(number, median=usual, centre=usual - standardised, scale=1.0, low=usual, high=usual)
    median, low, high = number.median, number.low, number.high
    step = _power_within((high - low) / 8)
    if median not in held.common:
        first, third = np.sort(held.known)[[len(held.known) // 4, 3 * len(held.known) // 4]]
        fine = _power_within((third - first or step) / 10)
        median = _times(round(median / fine), fine)
    while held.is_rare(low):
        low = _times(math.ceil(low / step - 0.01) - 1, step)
    while held.is_rare(high):
        high = _times(math.floor(high / step + 0.01) + 1, step)
    return replace(number, median=median, low=low, high=high)


def _power_within(most: float) -> float:
    return 10.0 ** max(math.floor(math.log10(most)), -300)


def _times(count: int, step: float) -> float:
    return float(f"{count * step:.15g}")


def _category(category: CategoryInput, rarities: Rarities) -> CategoryInput:
    if category.reading == "nearer":
        return _pair(category, rarities.holdings(category.column))
    if category.reading == "choice":
        sizes = holders(category.read(rarities.table[category.column])[0], entities_of(rarities.table), 2)
        return category if sizes[1] >= LEAST_NAMED else replace(category, choice=RARE)
    if category.reading != "level":  # weekdays, months and gaps are the program's words
        return category
    is_common = rarities.common_levels(category.column).__contains__
    pooled = category.pooled and (only(category.pooled, is_common) or (RARE,))
    return replace(category, levels=only(category.levels, is_common, RARE), pooled=pooled)


def _pair(category: CategoryInput, held: Holdings) -> CategoryInput:
    """A rare one of a number's two values gives way to a round number that is still nearer to it than the other."""
    low, high = category.pair
    reach, pair = (high - low) / 4, [low, high]
    for side, outward in enumerate((-reach, reach)):
        if held.is_rare(pair[side]) and pair[side] not in (0, 1):
            pair[side] = float(round_between(*sorted((pair[side], pair[side] + outward))))
    names = {f"{old:.15g}": f"{new:.15g}" for old, new in zip(category.pair, pair, strict=True)}
    levels, pooled = (tuple(names[name] for name in each) for each in (category.levels, category.pooled))
    return replace(category, pair=tuple(pair), levels=levels, pooled=pooled)


def _rounded(
    numbers: tuple[NumberInput, ...],
    rarities: Rarities,
    number: int,
    cuts: Floats,
    share: float = 0.5,
    precision: type = np.float32,
) -> Floats:
    if number >= len(numbers) or numbers[number].derived:  # a level's indicator, a rank or a lean is no one's value
        return cuts
    source = numbers[number]
    held = rarities.holdings(source.column)
    safe = source.standardise(round_cuts(cuts, source, held, precision))
    values = source.standardise(np.clip(held.values, *source.limits)).astype(precision)
    parts_alike = np.searchsorted(values, safe, "right") == np.searchsorted(values, cuts, "right")
    return np.where(revealing(cuts, source, held, share) & parts_alike, safe, cuts)
