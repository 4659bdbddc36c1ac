"""A logistic regression as odds ratios, in the columns' own units."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.core.base import Floats, Ints, Progress
from workbench.core.evaluation import Interval, normal
from workbench.core.features import Design, NumberInput, training_design
from workbench.core.models import GivesOdds, LogOdds, Predictor, Training, log_softmax
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis, Chart, Points, Rule
from workbench.core.study import Result, Study

_INFLATED = 5.0  # a variance inflation factor from which a ratio is unstable
_INFERRED_ROWS = 100_000


@dataclass(frozen=True)
class Ratio:
    column: str
    label: str
    value: float
    interval: Interval | None
    levels: tuple[str, ...]  # those that the label names
    weight: float  # how far it moves a typical case's log odds


@dataclass(frozen=True)
class Odds:
    outcome: str
    ratios: tuple[Ratio, ...]  # in the columns' order
    notes: tuple[str, ...]
    color: str


def odds_ratios(study: Study, result: Result, index: int, unpenalised: bool, progress: Progress) -> Odds:
    """Of class `index` against the first. With `unpenalised` the model is fitted again, so that intervals are valid."""
    development, predictor = study.development, result.predictor
    rows = development.sample(_INFERRED_ROWS)
    assert predictor
    table, truth = development.feature_table.take(rows), development.truth[rows]
    entities = None if development.units is None else development.units[rows]
    if not unpenalised:
        design = predictor.encoder.encode(table, progress)
    else:
        design = training_design(table, development.features, truth, entities, study.plan.seed, progress)
        training = Training(design, truth, study.classes, progress=progress)
        predictor = predictor.refitted(training, {**result.settings, **_linear(predictor).plain})
    model = _linear(predictor).log_odds()
    weights = model.weights[:, index] - (0 if model.one_versus_rest else model.weights[:, 0])
    covariance, encoder = model.covariance, design.encoder
    if covariance is not None:
        if entities is not None:
            scale = 1 if unpenalised else len(development) / len(rows)
            totals = _entity_slopes(predictor, design, truth, entities, progress)
            covariance = covariance @ (scale * totals @ totals.T) @ covariance
        own = slice((index - 1) * len(weights), index * len(weights))
        covariance = covariance[own, own]
    tangled = {encoder.terms[term].input.column for term in model.tangled}
    leaning = {each.column for each in encoder.numbers if each.is_lean}
    left_out = tangled | leaning
    ratios = [
        ratio for ratio in _ratios(design, weights, covariance) if ratio.column not in left_out and ratio.weight > 0
    ]
    other = "the rest" if model.one_versus_rest else f"“{study.classes[0]}”"
    outcome = f"“{study.classes[index]}”" + (f" against {other}" if len(study.classes) > 2 else "")
    notes = [_basis(model, unpenalised, entities is not None), *model.notes, _collinearity(design)]
    notes.append(
        f"Left out, since their effect bends or depends on others: {', '.join(sorted(tangled))}." if tangled else ""
    )
    notes.append(f"Left out, as text or as too many levels: {', '.join(sorted(leaning))}." if leaning else "")
    notes.append(f"From a sample of {len(rows):,} rows." if unpenalised and len(rows) < len(development) else "")
    return Odds(outcome, tuple(ratios), tuple(filter(None, notes)), study.color(result.name))


def _linear(predictor: Predictor) -> GivesOdds:
    model = predictor.able(GivesOdds)
    assert model
    return model


def _ratios(design: Design, weights: Floats, covariance: Floats | None) -> Iterator[Ratio]:
    terms, spreads = design.encoder.terms, design.matrix.std(axis=0)
    references = {term.input: place for place, term in enumerate(terms) if term.is_reference}
    for place, term in enumerate(terms):
        if term.is_reference:
            continue
        source, places, contrast = term.input, [place], np.ones(1)
        if isinstance(source, NumberInput):
            step = 1 if source.kind == "rank" else 10.0 ** math.floor(math.log10(source.scale) + 0.3)
            unit = "level up" if source.kind == "rank" else formats.measurement(step)
            label, levels = f"{source.column}, per {unit}", tuple[str, ...]()
            contrast *= step / source.scale
        elif source.reading == "choice":
            label, levels = source.label, (source.choice,)
        else:
            levels = source.labels[term.level or 0], source.labels[0]
            label = (
                f"{source.column}: missing"
                if source.reading == "gap"
                else f"{source.label}: {levels[0]} vs {levels[1]}"
            )
            if source in references:
                places, contrast = [place, references[source]], np.array([1.0, -1.0])
        log, bounds = float(weights[places] @ contrast), None
        if covariance is not None:
            low, high = normal(log, float(contrast @ covariance[np.ix_(places, places)] @ contrast))
            bounds = _exp(low), _exp(high)
        yield Ratio(source.column, label, _exp(log), bounds, levels, abs(log / contrast[0]) * float(spreads[place]))


def _exp(log: float) -> float:
    return math.exp(min(max(log, -50), 50))


def _entity_slopes(predictor: Predictor, design: Design, truth: Ints, entities: Ints, progress: Progress) -> Floats:
    """Weights x entities: the filling of the sandwich estimate, which allows for one entity's rows being alike."""
    matrix = np.column_stack([_linear(predictor).regressors(design), np.ones(len(design))])
    errors = np.exp(log_softmax(predictor.design_scores(design, progress))) - np.eye(len(predictor.classes))[truth]
    clusters = np.unique(np.where(entities < 0, -1 - np.arange(len(truth)), entities), return_inverse=True)[1]
    return np.array([np.bincount(clusters, term * error) for error in errors.T[1:] for term in matrix.T])


def _basis(model: LogOdds, refitted: bool, by_entity: bool) -> str:
    fit = (
        "From a fit with no penalty, made for this table."
        if refitted
        else "From the evaluated model, before calibration."
    )
    if model.covariance is None:
        return f"{fit} Intervals are valid only for a plain fit with no penalty, so none are given."
    return f"{fit} Lines are 95% intervals" + (", which allow for repeated entities." if by_entity else ".")


def _collinearity(design: Design) -> str:
    numbers = design.filled_numbers()[:5000]
    if not 2 <= numbers.shape[1] < len(numbers):
        return ""
    centred = numbers - numbers.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0) + 1e-12
    inflation = np.linalg.inv(centred.T @ centred + 1e-9 * np.eye(centred.shape[1])).diagonal()
    names = [design.encoder.numbers[k].column for k in np.argsort(-inflation) if inflation[k] > _INFLATED]
    if not names:
        return f"No number is close to a blend of the others (every variance inflation factor is under {_INFLATED:g})."
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
    return f"Collinear: {listed} move with other numbers, so their ratios are unstable and are best read together."


def odds_chart(odds: Odds, most: int, hidden: Mapping[str, Collection[str]] | None = None) -> Chart:
    """A forest plot of those that matter most, leaving out any that names a hidden level."""
    allowed = [
        each for each in odds.ratios if not any(level in (hidden or {}).get(each.column, ()) for level in each.levels)
    ]
    shown = sorted(sorted(allowed, key=lambda each: -each.weight)[:most], key=lambda each: -each.value)
    values = np.array([each.value for each in shown])
    low, high = np.reshape([each.interval or (np.nan, np.nan) for each in shown], (-1, 2)).T
    hover = tuple(
        f"{each.label}: {formats.with_interval(each.value, each.interval, formats.threshold)}" for each in shown
    )
    dots = Points(
        values, np.arange(len(shown), dtype=float), "circle", x_interval=(low, high), hover=hover, color=odds.color
    )
    subtitle = f"Right of 1 raises the odds of {odds.outcome}, with the other features held still."
    if len(shown) < len(odds.ratios):
        subtitle += f" The {len(shown)} that matter most of {len(odds.ratios):,}."
    ends = np.nan_to_num(
        np.concatenate([[1], values, np.maximum(low, values / 10), np.minimum(high, values * 10)]), nan=1
    )
    x = Axis("Odds ratio", "log", (ends.min() / 1.15, ends.max() * 1.15))
    y = Axis(categories=tuple(each.label for each in shown) or ("none",))
    return Chart("Odds ratios", x, y, (Rule(x=1, color="muted"), dots), subtitle=subtitle)
