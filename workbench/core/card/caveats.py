"""What a reader should be warned of, and which checks were passed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.core.base import Notice
from workbench.core.card.checks import check_agreement, check_calibration, check_subgroups, development_summary
from workbench.core.card.results import looks_sentence
from workbench.core.presentation.documents import Bullets
from workbench.core.project import Project, crossings
from workbench.core.study import Development, find_copies
from workbench.core.subgroups import GroupReport
from workbench.core.table import with_identifiers

# The warnings that make the figures false, by the tick that each of them costs, with the reason given there.
_SPLIT = {
    "copies_on_both_sides": "copies of a row are on both sides",
    "near_copies": "near-copies of a row are on both sides",
    "entity_on_both_sides": "an entity is on both sides",
    "date_ignored": "it ignores the dates",
}
_LEAKS = {
    "giveaway_in_use": "a feature gives the target away",
    "filled_only_for_one_class": "a feature is filled only for one class",
    "suspiciously_strong": "a feature is suspiciously strong",
    "near_perfect": "the model is nearly perfect",
}
_SCALE = {"scale_mismatch": "the calibrator is on the wrong scale"}
_GRAVE = (*_SCALE, "no_better_than_baseline", *_LEAKS, *_SPLIT, "worse_on_new_entities")
# Only these warnings are known to quote no cell. The card words any other itself, from the column's name.
_QUOTABLE = {*_GRAVE, "gives_target_away", "few_cases", "duplicates"}
_REWORDED = {
    "unreadable_cells": "Some cells of “{}” could not be read, and count as missing.",
    "mixed_currencies": "“{}” mixes currencies, which were not converted.",
    "misshapen_rows": "Some lines of the file did not fit its columns, and were left out.",
    "sentinel": "“{}” holds a number that may be a code for “unknown”, and was used as a value.",
    "extreme_values": "“{}” has values far beyond its others, which may be errors. Their effect is limited.",
}
_PAGE_ONE = 4  # lesser caveats fill it up to so many


@dataclass(frozen=True)
class Review:
    caveats: tuple[str, ...]  # the most serious first
    page_one: int  # how many of them
    why_not: dict[str, str]  # for each check, why it failed; empty where it passed
    is_alarming: bool  # whether something casts doubt on the figures themselves


def review(project: Project, subgroups: Sequence[GroupReport], provenance: Sequence[str] = ()) -> Review:
    """`project` is as it now stands, which may not be as it was tested."""
    tested = project.as_tested()
    study, result, (_, _, decision) = tested.trained_study, tested.result, tested.judged(on_test=True)
    summary = (tested.final or result).summary
    calibration, agreement = check_calibration(summary), check_agreement(tested)
    groups = check_subgroups(tested, subgroups)
    notices = [part for each in (*tested.notices, *_unheeded(study.development)) for part in each.parts or (each,)]
    warnings = [each for each in notices if each.severity == "warning" or each.code in _REWORDED]
    in_use = (each for each in warnings if each.code not in _LEAKS or each.column in study.development.features)
    by_code = {each.code: each for each in reversed(list(in_use))}
    gravest = [by_code[code] for code in _GRAVE if code in by_code]
    first = [*_standing(project), *(each.message for each in gravest), *provenance]
    first = list(filter(None, (*first, calibration.finding, agreement.finding, groups.finding)))

    others = [each.message for each in decision.messages if each.severity == "warning"]
    if result.kind == "score":
        others += [f"“{result.label}”: {each}" for each in result.notes]
    others += filter(None, (_worded(each, tested) for each in warnings if each not in gravest))
    if not subgroups:
        others.append("No subgroup was assessed, so the model may work worse for some people than these figures say.")
    others.append("The figures hold for cases like those in this file, and may not hold elsewhere or later.")

    def reason(reasons: dict[str, str]) -> str:
        return ", and ".join(reasons[each.code] for each in gravest if each.code in reasons)

    if crossings(project.ledger, project.trained_study, project.source)[0]:
        used = "other runs were developed on some of its rows"
    elif project.final and project.is_independent:
        used = ""
    else:
        used = "it has shaped later choices" if project.looks else "it has not been used"
    why_not = {
        "Split fits deployment, as far as the columns show": reason(_SPLIT),
        "Preparation learned on training rows": "" if result.kind == "model" else "the score was made elsewhere",
        "Features show no sign of a leak": reason(_LEAKS) if result.kind == "model" else "the score’s are not known",
        "Better than no skill": _no_skill(tested, any(each.code == "no_better_than_baseline" for each in gravest)),
        "Test set used once": used,
        "Results on the test set agree with development": agreement.why_not,
        "Calibration checked and sound": reason(_SCALE) or calibration.why_not,
        "Uncertainty given": "" if summary.intervals["roc_auc"] else "there are too few cases for ROC AUC’s interval",
        "Subgroups assessed, with no wide gap": groups.why_not,
    }
    if study.pending:
        why_not["Comparison of the models finished"] = "it was stopped"
    is_alarming = bool(gravest or calibration.finding or agreement.finding)
    caveats = tuple(dict.fromkeys(first + others))
    return Review(caveats, min(max(len(first), _PAGE_ONE), len(caveats)), why_not, is_alarming)


def _unheeded(development: Development) -> Iterator[Notice]:
    """Rows that belong together and were split apart: by the analyst's choice, or by an earlier version."""
    flatters = "on both sides of the split, so the figures may be far too good for new cases."
    split = development.split
    if not split.entity and not split.time and (entity := with_identifiers(development.table.columns)[1]):
        yield Notice("entity_on_both_sides", f"Rows of one “{entity.name}” are {flatters}", entity.name, "warning")
    has_duplicates = any(each.code == "duplicates" and each.severity == "warning" for each in development.notices)
    if has_duplicates and find_copies(development.feature_table.columns, development.truth) is not None:
        yield Notice("copies_on_both_sides", f"Copies of a row are {flatters}", None, "warning")


def _standing(project: Project) -> list[str]:
    found, study = [], project.trained_study
    if not project.final:
        found.append("This is a draft: there has been no final test, and development figures can be optimistic.")
    if not project.is_independent:
        found.append(looks_sentence(project))
    if project.is_stale:
        found.append("Columns or settings have changed since training. The card describes the model as trained.")
    if study.pending:
        found.append(study.selection)
    return found


def _worded(notice: Notice, project: Project) -> str:
    if notice.code in _QUOTABLE:
        return notice.message
    if notice.code in _REWORDED:
        return _REWORDED[notice.code].format(notice.column)
    if not notice.column or any(notice in (each, *each.parts) for each in project.table_notices):
        return ""
    return f"The workbench warns about the values of “{notice.column}”. The full project has the details."


def _no_skill(project: Project, is_level_with_baseline: bool) -> str:
    summary = project.final.summary if project.final else development_summary(project)
    if not (bounds := summary.intervals["roc_auc"]):
        return "there are too few cases to tell"
    if bounds[0] <= 0.5:
        return "ROC AUC is not clearly above 0.5"
    return "no model clearly beats the baseline" if is_level_with_baseline and project.result.kind == "model" else ""


def checklist(project: Project, found: Review) -> Bullets:
    def unless_written(key: str, what: str) -> str:
        return "" if project.card_text.get(key, "").strip() else f"{what} is not provided"

    checks = {"Objective stated": unless_written("intended_use", "the intended use")} | found.why_not
    checks["Monitoring planned"] = unless_written("monitoring", "the plan")
    items = tuple(f"{name}: no, {why}" if why else name for name, why in checks.items())
    return Bullets(items, tuple(not why for why in checks.values()))
