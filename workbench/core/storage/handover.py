"""What is handed on of a project without its data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.card import ModelCard, Rarities, only, public_recipe, withheld
from workbench.core.features import CategoryInput, NumberInput
from workbench.core.models import Predictor
from workbench.core.monitoring import Reference
from workbench.core.presentation import formats
from workbench.core.project import Check, Look, Project
from workbench.core.recipe import LookUp, Replay, made_by
from workbench.core.scoring import Scorer
from workbench.core.storage.stripping import stripped
from workbench.core.subgroups import LEAST_NAMED
from workbench.core.table import Column, ColumnSpec, Table

_COMPARED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Handover:
    scorer: Scorer
    reference: Reference
    card: ModelCard
    changes: tuple[str, ...] = ()  # where withholding rare values makes it score unlike the full project
    looks: tuple[Look, ...] = ()  # at the test set, without their settings
    checks: tuple[Check, ...] = ()  # that monitoring has made with it


def hand_over(project: Project, scorer: Scorer, reference: Reference, card: ModelCard) -> Handover:
    """With nothing that few rows or entities hold, and the same probabilities as far as that allows."""
    rarities, shown = Rarities(project), Scorer.of(withheld(project))
    named = rarities.named_values()
    public = replace(
        scorer,
        target=replace(shown.target, members=tuple(only(each, named.__contains__) for each in shown.target.members)),
        specs=tuple(map(rarities.spec, scorer.specs)),
        predictor=shown.predictor and stripped(shown.predictor, rarities),
        existing=shown.existing,
        rule=shown.rule,
        codes={name: only(codes, rarities.may_name_mark) for name, codes in scorer.codes.items()},
        replay=scorer.replay and _public_replay(scorer.replay, project, rarities),
        entity=scorer.entity and rarities.spec(scorer.entity),
    )
    reference = replace(reference, specs=tuple(map(rarities.spec, reference.specs)))
    return Handover(public, reference, card, tuple(_changes(scorer, public, rarities.table)))


def _public_replay(replay: Replay, project: Project, rarities: Rarities) -> Replay:
    """No earlier row and no looked-up table. Of such a table's levels, only those that many rows here have."""
    preparation = project.runs[-1].preparation
    assert preparation
    steps = [step for step in replay.recipe.steps if isinstance(step, LookUp)]
    names = {(step.table, there): here for step in steps for there, here in step.columns}

    def fetched(table: str, spec: ColumnSpec) -> ColumnSpec:
        common = rarities.common_levels(names[table, spec.name]) if (table, spec.name) in names else set()
        marks = only(spec.missing_marks, rarities.may_name_mark)
        return replace(spec, levels=only(spec.levels, common.__contains__), kept_apart=(), missing_marks=marks)

    public = replace(
        replay.without_data(),
        recipe=public_recipe(project),
        specs=tuple(rarities.source_spec(spec, preparation.source) for spec in replay.specs),
        lookup_specs={
            name: tuple(fetched(name, spec) for spec in specs) for name, specs in replay.lookup_specs.items()
        },
    )
    return public.only(
        [
            *(spec.name for spec in replay.specs if spec.name != replay.row_id),
            *(name for step in replay.recipe.steps for name in made_by(step)),
        ]
    )


def _changes(whole: Scorer, public: Scorer, table: Table) -> Iterator[str]:
    few = f"that fewer than {LEAST_NAMED} cases hold"
    if whole.predictor and public.predictor:
        yield from _changed_rows(whole.predictor, public.predictor, table)
    if whole.replay and public.replay:
        if whole.replay.recipe.steps != public.replay.recipe.steps:
            yield f"Values {few} are withheld from the recipe, so a row with one may be prepared otherwise."
        needed = public.replay.only(spec.name for spec in public.specs)
        if lacking := [*(["a file of earlier rows"] if needed.lacks_history else []), *needed.lacking_tables]:
            yield f"The project holds no rows, so whoever scores with it needs {' and '.join(lacking)}."
    unmarked = [
        old.name for old, new in zip(whole.specs, public.specs, strict=True) if old.missing_marks != new.missing_marks
    ]
    if unmarked:
        yield f"A mark for “missing” {few} is withheld from {_listed(unmarked)}. Empty such cells before scoring."
    if whole.target.classes != public.target.classes:
        classes = _listed(public.target.classes)
        yield f"Values of “{whole.target.column}” {few} are withheld, so the classes are {classes}."
    if whole.rule.threshold != public.rule.threshold:
        yield (
            f"The threshold was a score {few}, and is now {formats.measurement(public.rule.threshold or 0)}. "
            "It flags the same rows of this table."
        )


def _changed_rows(whole: Predictor, public: Predictor, table: Table) -> Iterator[str]:
    changed = np.zeros(len(table), bool)
    columns = []
    for olds, news in zip(whole.encoder.kinds, public.encoder.kinds, strict=True):
        for old, new in zip(olds, news, strict=True):
            if old != new:
                column = table[old.column]
                rows = ~np.isclose(_filled(old, column), _filled(new, column), rtol=1e-9, atol=1e-9)
                changed |= rows
                if rows.any():
                    columns.append(old.column)
    compared = table.take(np.argsort(~changed, kind="stable")[:_COMPARED_ROWS])
    shifts = np.abs(whole.probabilities(compared) - public.probabilities(compared)).max(axis=1)
    if shifts.max() > 1e-6:
        source = f" of {_listed(list(dict.fromkeys(columns)))}" if columns else ""
        count = int((shifts > 1e-6).sum())
        rows_text = formats.counted(count, "row") + (" or more" if changed.sum() > _COMPARED_ROWS else "")
        yield (
            f"Values{source} that fewer than {LEAST_NAMED} cases hold are withheld or rounded. That changes the "
            f"probability of {rows_text} of this table, by up to {shifts.max():.2g}."
        )


def _filled(source: NumberInput | CategoryInput, column: Column) -> np.ndarray:
    if isinstance(source, CategoryInput):
        return source.encode(column)
    return np.nan_to_num(source.encode(column), nan=float(source.standardise(source.median)))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)
