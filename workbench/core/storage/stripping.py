"""A fitted model without the names and numbers that only a few people hold."""

import math
from dataclasses import replace

import numpy as np

from workbench.core.base.arrays import Floats
from workbench.core.card.withholding import Rarities, only
from workbench.core.explain.cuts import revealing, round_cuts
from workbench.core.features.inputs import RARE, CategoryInput, NumberInput
from workbench.core.models.families.logistic import Logistic
from workbench.core.models.families.naive_bayes import NaiveBayes
from workbench.core.models.families.tree import Tree
from workbench.core.models.model import Model
from workbench.core.models.predictor import Predictor
from workbench.core.subgroups.rarity import Holdings, round_between


def stripped(predictor: Predictor, rarities: Rarities) -> Predictor:
    """Learning keeps most such values out. Those left are of small tables, of few entities, or of older projects."""
    encoder, development = predictor.encoder, rarities.project.trained_study.development
    numbers = tuple(
        _number(each, Holdings.of(development.table[each.column].values, development.units)) for each in encoder.numbers
    )
    categories = tuple(_category(each, rarities) for each in encoder.categories)
    model = _model(predictor.model, encoder.numbers, rarities)
    return replace(predictor, encoder=replace(encoder, numbers=numbers, categories=categories), model=model)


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


def _model(model: Model, numbers: tuple[NumberInput, ...], rarities: Rarities) -> Model:
    def moved(cuts: Floats, number: NumberInput, share: float, precision: type) -> Floats:
        held = rarities.holdings(number.column)
        safe = number.standardise(round_cuts(cuts, number, held, precision))
        values = number.standardise(np.clip(held.values, *number.limits)).astype(precision)
        parts_alike = np.searchsorted(values, safe, "right") == np.searchsorted(values, cuts, "right")
        return np.where(revealing(cuts, number, held, share) & parts_alike, safe, cuts)

    match model:
        case Tree():
            thresholds = model.threshold.copy()
            for term, number in enumerate(numbers):
                if (nodes := model.splits & (model.term == term)).any():
                    thresholds[nodes] = moved(thresholds[nodes], number, 0.5, np.float32)
            return replace(model, threshold=np.where(model.splits, thresholds, 0.0))
        case NaiveBayes():
            likelihoods = (
                each if each.edges is None else replace(each, edges=moved(each.edges, number, 1 / np.e, float))
                for each, number in zip(model.numbers, numbers, strict=True)
            )
            return replace(model, numbers=tuple(likelihoods))
        case Logistic() if model.expansion.bends:
            bends = (replace(each, knots=tuple(np.round(each.knots, 2).tolist())) for each in model.expansion.bends)
            kept = (
                new if len(set(new.knots)) == 3 else old for new, old in zip(bends, model.expansion.bends, strict=True)
            )
            return replace(model, expansion=replace(model.expansion, bends=tuple(kept)))
    return model
