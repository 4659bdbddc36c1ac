"""Each model's probabilities over two axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base import Bools, Floats, InputError, Ints, Progress, library
from workbench.core.explain.axes import FeatureAxis
from workbench.core.explain.canonical import Canonical
from workbench.core.explain.cases import case_at, typical_case, varied
from workbench.core.models import GivesMargin
from workbench.core.presentation import formats
from workbench.core.presentation.charts import Axis
from workbench.core.study import BASELINE, MIN_CLASS_ROWS, Development, Plan, Result, Study, fit_models
from workbench.core.table import Column, ColumnSpec, ColumnType, Role, Table, with_role

COARSE, FINE = 24, 96  # cells along each axis
_SHOWN, _REFITTED, _AVERAGED = 300, 1500, 4000
_NEAREST = 25


@dataclass(frozen=True)
class Section:
    """Which plane is drawn, and how."""

    features: tuple[str, str] | None  # None is the canonical plane
    row: int | None = None  # the development row at which the other features are held; None for typical values
    refit: bool = False


@dataclass(frozen=True, eq=False)
class Surface:
    probabilities: Floats  # up x across x classes
    margins: Floats | None = None  # a two-class SVM's own scores
    support: Bools | None = None  # which of the plane's cases are support vectors


@dataclass(frozen=True, eq=False)
class Plane:
    x: Axis
    y: Axis
    across: Floats
    up: Floats
    cases: Ints  # into the held-out rows
    places: Floats  # cases x 2
    surfaces: dict[str, Surface]
    caption: str
    holds_others: bool  # whether other features are held at some values

    def nearest_case(self, x: float, y: float) -> int:
        gaps = (self.places - (x, y)) / (np.ptp(self.across), np.ptp(self.up))
        return int(self.cases[np.nan_to_num((gaps**2).sum(axis=1), nan=np.inf).argmin()])


def planes(
    study: Study, section: Section, models: Sequence[Result], progress: Progress, sizes: Sequence[int], least: int = 1
) -> Iterator[Plane]:
    """One for each size of grid. Levels that fewer than `least` cases have are left off the axes."""
    development = study.development
    rows = np.random.default_rng(0).permutation(len(development.held_out))[:_AVERAGED]
    whole, truth = (
        development.feature_table.take(development.held_out[rows]),
        development.truth[development.held_out[rows]],
    )
    pair = [whole[name] for name in section.features or ()] or _canonical_pair(
        development, development.held_out[rows], progress
    )
    entities = study[BASELINE].scored.take(rows).entities
    x, y = (FeatureAxis.of(column, least, entities) for column in pair)
    places = np.column_stack([x.place(pair[0]), y.place(pair[1])])
    shown = whole.take(slice(_SHOWN))
    held = typical_case(development) if section.row is None else case_at(development, section.row)
    if section.refit:
        two = Table(tuple({column.name: column for column in pair}.values()))
        refitted = _refitted(study, two, truth, models, progress)
        models, shown, held = refitted.models, two.take(slice(_SHOWN)), two.take(slice(1))
    for size in sizes:
        across, up = x.positions(size), y.positions(size)
        if section.features is None and not section.refit:
            nearest = _nearest(places, across, up)
            surfaces = {each.name: Surface(each.scored.probabilities[rows][nearest].mean(axis=2)) for each in models}
        else:
            (xs, at_x), (ys, at_y) = (np.unique(v, return_inverse=True) for v in (x.values_at(across), y.values_at(up)))
            grid = varied(held, {pair[1].name: np.repeat(ys, len(xs)), pair[0].name: np.tile(xs, len(ys))})
            cells = at_y[:, None] * len(xs) + at_x
            surfaces = {each.name: _surface(each, grid, cells, shown, progress) for each in models}
        spots = places[:_SHOWN] + _jitter(places)
        holds_others = not section.refit and not set(development.features) <= set(
            section.features or development.features
        )
        yield Plane(
            x.axis,
            y.axis,
            across,
            up,
            rows[:_SHOWN],
            spots,
            surfaces,
            _caption(development, section, len(rows)),
            holds_others,
        )


def _canonical_pair(development: Development, rows: Ints, progress: Progress) -> list[Column]:
    canonical = Canonical.of(development, progress)
    places = canonical.places(development, rows)
    return [Column(ColumnSpec(canonical.names[k], ColumnType.NUMBER), places[:, k].astype(float)) for k in (0, 1)]


def _refitted(study: Study, two: Table, truth: Ints, models: Sequence[Result], progress: Progress) -> Study:
    """A whole study of its own, tuned and calibrated on the two axes alone."""
    classes, rows = study.classes, np.arange(min(len(truth), _REFITTED))
    members = [np.flatnonzero(truth == k) for k in range(len(classes))]
    if not all(map(len, members)):
        raise InputError("A class is too rare for a refit on a sample. Draw the evaluated models instead.")
    # The rarest classes are topped up to what training accepts.
    lacking = np.maximum(MIN_CLASS_ROWS - np.bincount(truth[rows], minlength=len(classes)), 0)
    rows = np.concatenate([rows, *map(np.resize, members, lacking, strict=True)])
    name = " ".join(["class", *(column.name for column in two.columns)])
    target = Column(ColumnSpec(name, ColumnType.CATEGORY, Role.TARGET), truth[rows], classes)
    features = (with_role(column, Role.FEATURE, confirmed=True) for column in two.take(rows).columns)
    positive, names = classes[1:] if len(classes) == 2 else (), tuple(each.name for each in models)
    plan = Plan(positive, test_size=0, models=names, settings=study.plan.settings)
    return fit_models(Table((*features, target)), plan, progress)


def _surface(result: Result, grid: Table, cells: Ints, shown: Table, progress: Progress) -> Surface:
    predictor = result.predictor
    assert predictor
    scores = predictor.scores(grid, progress)
    surface = Surface(predictor.from_scores(scores)[cells])
    if not (machine := predictor.able(GivesMargin)):
        return surface
    margins = scores[cells, 1] if len(predictor.classes) == 2 else None
    return replace(surface, margins=margins, support=machine.is_support(predictor.encoder.encode(shown)))


def _nearest(places: Floats, across: Floats, up: Floats) -> Ints:
    spans, count = np.array([np.ptp(across), np.ptp(up)]), int(np.clip(len(places) // 40, 2, _NEAREST))
    spots = np.stack(np.meshgrid(across, up), axis=-1)
    return library("scipy.spatial").KDTree(places / spans).query(spots / spans, count)[1]


def _jitter(places: Floats) -> Floats:
    """Cases of one level, or of one whole number among few, would otherwise hide one another."""
    is_crowded = [not (along % 1 > 0).any() and len(np.unique(along)) <= 30 for along in places.T]
    return np.random.default_rng(0).uniform(-0.36, 0.36, places[:_SHOWN].shape) * is_crowded


def _caption(development: Development, section: Section, rows: int) -> str:
    if section.refit:
        cases = formats.counted(min(rows, _REFITTED), "case")
        return f"Refitted on these two axes alone, from {cases}. These are not the models that were evaluated."
    if section.features is None:
        return "The evaluated models: each spot shows their mean probability for the cases that lie nearest to it."
    if set(development.features) <= set(section.features):
        return "The evaluated models, which use no other feature."
    if section.row is None:
        return "The evaluated models, with the other features held at typical values (median or commonest level)."
    return f"The evaluated models, with the other features held as in row {development.rows[section.row] + 1:,}."
