"""Decisions as plain values, ready for JSON."""

from collections.abc import Sequence
from dataclasses import asdict

from workbench.core.decision.capacity import Usage
from workbench.core.decision.decision import Decision
from workbench.core.decision.intervals import Uncertainty, uncertainty
from workbench.core.decision.policy import Capacity
from workbench.core.evaluation import Scored, date_text, with_intervals


def decision_json(scored: Scored, decision: Decision, classes: Sequence[str]) -> dict[str, object]:
    """The figures as observed. Those for a supposed prevalence or volume are apart, under "restated"."""
    policy, observed = decision.policy, decision.as_observed()
    sure = uncertainty(scored, observed)
    result: dict[str, object] = {"goal": policy.goal.value if decision.is_binary else "cost"}
    result |= {"threshold": decision.threshold} | _figures(observed, sure)
    if decision.is_binary:
        result["automatic"] = not policy.has_aim
        result["floor"] = _floor(decision) if policy.goal.has_floor else None
        result["costs"] = asdict(policy.costs) if policy.costs else None
        result["capacity"] = _capacity(policy.capacity, decision.usage) if policy.capacity and decision.usage else None
    else:
        result["costs"] = [list(row) for row in policy.class_costs] or None
        result["per_class"] = {
            name: {"rows": int(counts.positives)} | with_intervals({key: counts.rate(key) for key in bounds}, bounds)
            for name, counts, bounds in zip(classes, observed.class_counts, sure.class_intervals, strict=True)
        }
    if decision.is_restated:
        result["restated"] = {"cases": policy.volume or len(scored)} | _figures(decision, uncertainty(scored, decision))
    return result | {"messages": [notice.message for notice in decision.messages]}


def _floor(decision: Decision) -> dict[str, object]:
    policy = decision.policy
    return {"at_least": policy.floor, "confidence": policy.confidence, "confidence_reached": decision.assurance}


def _figures(decision: Decision, sure: Uncertainty) -> dict[str, object]:
    values = decision.rates | {"cost": decision.cost}
    if not decision.is_binary:
        confusion = decision.restated if decision.is_restated else decision.confusion
        return {"confusion": confusion.tolist()} | with_intervals(values, sure.intervals)
    result: dict[str, object] = asdict(decision.restated_counts if decision.is_restated else decision.counts)
    if decision.cost is not None:
        values["saving"] = decision.blanket_costs[0] - decision.cost
        result["cost_flag_none"], result["cost_flag_all"] = decision.blanket_costs
    if sure.cheapest:
        result["lowest_observed"] = asdict(sure.cheapest)
    return result | with_intervals(values, sure.intervals)


def _capacity(capacity: Capacity, usage: Usage) -> dict[str, object]:
    columns = usage.first_days, usage.slots.tolist(), usage.flagged.tolist(), usage.caught.tolist(), usage.cutoffs
    return {
        "slots": capacity.slots,
        "per": capacity.cases if capacity.per == "cases" else capacity.per,
        "periods_binding": usage.binding,
        "slots_lost_to_ties": usage.lost_to_ties,
        "decided_by_lot": usage.tied,
        "flagged_by_lot": usage.drawn,
        "repeat_rows": usage.repeats,
        "slot_worth": usage.slot_worth,
        "periods": [
            {
                "start": None if capacity.per == "cases" else date_text(day),
                "slots": slots,
                "flagged": flagged,
                "tp": caught,
                "cutoff": float(cutoff) if flagged else None,
            }
            for day, slots, flagged, caught, cutoff in zip(*columns, strict=True)
        ],
    }
