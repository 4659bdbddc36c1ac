"""The checks on a result that page one and the checklist both report."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.decision import uncertainty
from workbench.core.evaluation import Summary, Z, difference
from workbench.core.presentation import formats
from workbench.core.project import Project, audits
from workbench.core.subgroups import LEAST_NAMED, GroupReport, can_compare, widest_gaps

_SLOPES, _GROSS_SLOPES = (0.8, 1.25), (0.5, 2.0)
_MOST_INTERCEPT, _MOST_ERROR = 0.25, 0.05
_ALARM = 2.24  # standard errors: one false alarm in twenty, over slope and intercept together
_WIDE_GAP = 0.1
# For each figure: its name, the least difference that matters, and the standard errors that put it beyond chance.
_COMPARED = {
    "roc_auc": ("ROC AUC", 0.05, 2.24),
    "selection_rate": ("the share flagged", 0.05, 2.81),
    "recall": ("recall", 0.1, 2.81),
    "precision": ("precision", 0.1, 2.81),
    "accuracy": ("accuracy", 0.05, 2.81),
}


@dataclass(frozen=True)
class Check:
    why_not: str = ""  # empty where it passed
    finding: str = ""  # for page one


def check_calibration(summary: Summary) -> Check:
    """It passes on good figures from enough cases. Page one hears only of a fault that chance cannot explain."""
    slope, shift, error = (summary.values[f"calibration_{key}"] for key in ("slope", "intercept", "error"))
    slopes, shifts, errors = (summary.intervals[f"calibration_{key}"] for key in ("slope", "intercept", "error"))
    if error is None:
        return Check("the score is no probability")
    faults = []  # each with whether it is clear, and what it means
    if slope is not None and slopes and not _SLOPES[0] <= slope <= _SLOPES[1]:
        text = f"the slope is {formats.with_interval(slope, slopes, _short)}, where 1 is ideal"
        faults.append((text, _is_clear(slope - 1, slopes), "too extreme" if slope < 1 else "too cautious"))
    if shift is not None and shifts and abs(shift) > _MOST_INTERCEPT:
        text = f"the intercept is {formats.with_interval(shift, shifts, _short)}, where 0 is ideal"
        faults.append((text, _is_clear(shift, shifts), "too high" if shift < 0 else "too low"))
    if not any(is_clear for _, is_clear, _ in faults) and errors and error > _MOST_ERROR and errors[0] > 0.01:
        text = f"they miss the observed rates by {formats.figure(100 * error, 1)} points on average"
        faults.append((text, True, "unreliable"))
    if clear := [(text, meaning) for text, is_clear, meaning in faults if is_clear]:
        texts, meanings = zip(*clear, strict=True)
        why = f"the probabilities are {' and '.join(meanings)}"
        return Check(why, f"Calibration is off, and {why}: {'; '.join(texts)}.")
    if faults:
        return Check(f"{faults[0][0]}, though that may be chance")
    if not slopes or slopes[0] < _GROSS_SLOPES[0] or slopes[1] > _GROSS_SLOPES[1]:
        return Check("these cases cannot tell whether the probabilities hold")
    return Check()


def _is_clear(miss: float, bounds: tuple[float, float]) -> bool:
    return abs(miss) > _ALARM * (bounds[1] - bounds[0]) / (2 * Z)


def _short(value: float | None) -> str:
    return formats.figure(value, 2)


def development_summary(project: Project) -> Summary:
    """With the nested ROC AUC and log loss, where there are any and they are of the model that was chosen."""
    study, summary = project.trained_study, project.result.summary
    if study.nested is None or project.model != study.leader:
        return summary
    keys = ("roc_auc", "log_loss")
    return Summary(
        summary.values | {key: study.nested.values[key] for key in keys},
        summary.intervals | {key: study.nested.intervals[key] for key in keys},
    )


def check_agreement(project: Project) -> Check:
    if not project.final:
        return Check("there has been no final test")
    sides = []
    for on_test, summary in ((True, project.final.summary), (False, development_summary(project))):
        _, scored, decision = project.judged(on_test)
        rates = decision.as_observed()
        sides.append(Summary(summary.values | rates.rates, summary.intervals | uncertainty(scored, rates).intervals))
    keys = ("roc_auc", *(("selection_rate", "recall", "precision") if project.scored.is_binary else ("accuracy",)))
    return compare_with_development(sides[0], sides[1], keys)


def compare_with_development(test: Summary, development: Summary, keys: Sequence[str]) -> Check:
    far, doubt = [], ""
    for key in keys:
        (name, matters, needed), write = _COMPARED[key], formats.figure if key == "roc_auc" else formats.percent
        own, other, bounds, others = (
            test.values[key],
            development.values[key],
            test.intervals.get(key),
            development.intervals.get(key),
        )
        if own is None or other is None or not bounds or not others:
            doubt = "there are too few cases to tell" if key == "roc_auc" else doubt
            continue
        text, gap = f"{name} is {write(own)} against {write(other)}", own - other
        low, high = difference(own, bounds, other, others)
        if key == "selection_rate":  # a few points are much where few are flagged
            matters = min(matters, max(other / 3, 0.005))
        if abs(gap) >= matters and abs(gap) * Z > needed * (gap - low if gap > 0 else high - gap):
            far.append(text)
        elif key == "roc_auc" and abs(gap) >= matters:
            doubt = f"{text}, though that may be chance"
    if far:
        return Check(far[0], f"The test result is far from development: {'; '.join(far)}.")
    return Check(doubt)


def check_subgroups(project: Project, reports: Sequence[GroupReport]) -> Check:
    """The development rows are more, so a gap that only they can show is named too."""
    if not reports:
        return Check("none was chosen")
    (clear, widest), where = widest_gaps(reports), ""
    if project.final and not clear:
        clear, where = widest_gaps(audits(project, False, LEAST_NAMED))[0], " on the development rows"
    if clear:
        finding = f"The largest clear subgroup gap{where}: {clear}."
        if widest and widest.size > clear.size:
            finding += f" A wider one{' in the test' if where else ''} may be chance: {widest}."
        return Check(f"{clear}{where}", finding)
    why_not = "" if all(map(can_compare, reports)) else "the groups have too few cases to compare"
    if not widest or not widest.size:
        return Check(why_not)
    if widest.size >= _WIDE_GAP:
        why_not = f"{widest}, though that may be chance"
    verdict = "Chance could explain it" if widest.size >= _WIDE_GAP / 2 else "That is small"
    return Check(why_not, f"The largest subgroup gap: {widest}. {verdict}.")
