"""What is handed on of an analysis without its data."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from workbench.core.analysis import Analysis
from workbench.core.apply.reference import Reference
from workbench.core.apply.scorer import Scorer
from workbench.core.card.card import ModelCard
from workbench.core.data.table import ColumnSpec, Role
from workbench.core.models.inputs import RARE
from workbench.core.study.sealing import entities_of
from workbench.core.subgroups.grouping import LEAST_NAMED, rare_levels


@dataclass(frozen=True, eq=False)
class Handover:
    scorer: Scorer
    reference: Reference
    card: ModelCard
    changes: tuple[str, ...] = ()  # where withholding rare values makes it score unlike the full project


def hand_over(analysis: Analysis, scorer: Scorer, reference: Reference, card: ModelCard) -> Handover:
    table = analysis.trained_study.development.table

    def common(spec: ColumnSpec) -> set[str]:
        rare = rare_levels(table[spec.name], LEAST_NAMED, entities_of(table))
        return set(spec.levels) - (set() if spec.role is Role.TARGET else rare)

    specs = tuple(replace(spec, levels=tuple(sorted(common(spec)))) for spec in reference.specs)
    return Handover(_naming_only(scorer, common), replace(reference, specs=specs), card)


def _naming_only(scorer: Scorer, common: Callable[[ColumnSpec], set[str]]) -> Scorer:
    """With the same probabilities, and no name of a rare level that the model can do without."""
    if not scorer.predictor:
        return scorer
    encoder = scorer.predictor.encoder
    needed = {each.column: each.levels for each in encoder.categories}
    kept = {spec.name: common(spec).union(needed.get(spec.name, ())) for spec in scorer.specs}
    categories = tuple(
        replace(each, pooled=_among(each.pooled, kept[each.column]) or (RARE,))
        if each.pooled and each.reading == "level"
        else each
        for each in encoder.categories
    )
    specs = tuple(replace(spec, levels=_among(spec.levels, kept[spec.name])) for spec in scorer.specs)
    return replace(
        scorer, specs=specs, predictor=replace(scorer.predictor, encoder=replace(encoder, categories=categories))
    )


def _among(levels: tuple[str, ...], kept: set[str]) -> tuple[str, ...]:
    return tuple(level for level in levels if level in kept)
