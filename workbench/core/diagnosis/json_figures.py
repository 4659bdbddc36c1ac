"""A diagnosis as plain values, ready for JSON."""

from collections.abc import Sequence
from typing import Any

from workbench.core.base import Bools
from workbench.core.diagnosis import wording
from workbench.core.diagnosis.cases import Case
from workbench.core.diagnosis.columns import FewerColumns
from workbench.core.diagnosis.conditions import Condition
from workbench.core.diagnosis.learning import LearningCurve
from workbench.core.diagnosis.segments import Segments
from workbench.core.evaluation import with_intervals


def segments_json(segments: Segments, is_wrong: Bools) -> dict[str, Any]:
    found = [
        {"segment": str(each), "conditions": list(map(_condition, each.conditions)), "rows": int(each.members.sum())}
        | dict(zip(("wrong", "wrong_elsewhere"), wording.error_rates(segments, each, is_wrong), strict=True))
        | with_intervals({"log_loss": each.loss}, {"log_loss": each.interval})
        | {"log_loss_elsewhere": each.loss_elsewhere, "log_loss_expected": each.expected_loss}
        | {"overconfident": each.is_overconfident}
        for each in segments.found
    ]
    return {
        "found": found,
        "suggested": segments.suggested,
        "suggesting_rows": segments.searched,
        "confirming_rows": len(segments.confirming),
        "sampled": segments.is_sampled,
        "summary": wording.segments_sentence(segments),
    }


def _condition(condition: Condition) -> dict[str, object]:
    is_number = condition.relation in ("under", "from") and not condition.is_date
    value = condition.value if is_number else condition.shown or None
    return {"column": condition.column, "relation": condition.relation, "value": value}


def cases_json(cases: Sequence[Case], classes: Sequence[str]) -> list[dict[str, Any]]:
    return [
        {
            "row": each.row,
            "identifier": each.identifier or None,
            "class": classes[each.truth],
            "decision": None if each.decision is None else classes[each.decision],
            "probability": each.probability,
        }
        for each in cases
    ]


def curve_json(curve: LearningCurve) -> dict[str, Any]:
    return {
        "metric": curve.metric.key,
        "points": [
            {"rows": each.rows} | with_intervals({"value": each.value}, {"value": each.interval})
            for each in curve.points
        ],
        **with_intervals({"gain": curve.last_gain.value}, {"gain": curve.last_gain.interval}),
        "verdict": curve.verdict,
        "judged_rows": curve.judged_rows,
        "sampled": curve.is_sampled,
        "summary": f"{wording.curve_sentence(curve)} {wording.curve_method(curve)}",
    }


def columns_json(found: FewerColumns) -> dict[str, Any]:
    return {
        "metric": found.metric.key,
        "columns": list(found.columns),
        "spare": list(found.spare),
        **with_intervals(
            {"value": found.value, "gain": found.gain.value}, {"value": found.interval, "gain": found.gain.interval}
        ),
        "value_with_all": found.value_with_all,
        "tried": [{"columns": len(each.columns), "value": each.value} for each in found.tried],
        "judged_rows": found.judged_rows,
        "sampled": found.is_sampled,
        "summary": f"{wording.columns_sentence(found)} {wording.columns_method(found)}",
    }
