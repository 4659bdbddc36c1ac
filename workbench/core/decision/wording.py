"""A decision in plain sentences, the same in the window and on the card."""

from collections.abc import Sequence

from workbench.core.base import Floats
from workbench.core.decision.capacity import Usage, repeats_sentence, ties_sentence
from workbench.core.decision.decision import Decision
from workbench.core.decision.floors import as_typed
from workbench.core.decision.intervals import Cheapest, Uncertainty
from workbench.core.decision.policy import EVEN_ODDS, Capacity, Goal, Policy, Rule
from workbench.core.evaluation import LEAST_EVENTS, Scored
from workbench.core.presentation import amount, counted, formats, percent

_TYPICAL_VOLUME = 1000


def rule_sentence(rule: Rule, classes: Sequence[str], is_probability: bool = True) -> str:
    policy, threshold = rule.policy, rule.threshold
    if len(classes) > 2:
        choice = "class with the least expected cost" if policy.class_costs else "likeliest class"
        return f"Give each case the {choice}."
    measure = f"probability of “{classes[1]}”" if is_probability else "score"
    if is_probability and threshold is not None and threshold > 1:
        return "Flag no case."
    if policy.capacity is None:
        return f"Flag a case when its {measure} is at least {formats.threshold(threshold)}."
    capacity = policy.capacity
    when = f"In every {capacity.cases:,} cases" if capacity.per == "cases" else f"Each {capacity.per}"
    top = f"{when}, flag the {counted(capacity.slots, 'case')} with the highest {measure}"
    return f"{top}." if threshold is None else f"{top}, but none below {formats.threshold(threshold)}."


def goal_sentence(policy: Policy) -> str:
    if not policy.has_aim:
        return (
            f"No aim is chosen. The threshold is {EVEN_ODDS} unless that would catch under a tenth of the positive "
            "cases; then it flags as many cases as are positive."
        )
    floor = as_typed(policy.floor) + (f" at {as_typed(policy.confidence)} confidence" if policy.confidence else "")
    return {
        Goal.THRESHOLD: "The threshold is a fixed number, not tuned on the data.",
        Goal.COST: "The aim is the lowest cost: a case is flagged when flagging is expected to pay.",
        Goal.CAPACITY: "The aim is to use every slot on the cases most at risk.",
        Goal.RECALL: f"The aim is a recall of at least {floor}, with as few flags as possible.",
        Goal.PRECISION: f"The aim is a precision of at least {floor}, with as many cases caught as possible.",
        Goal.SPECIFICITY: f"The aim is a specificity of at least {floor}, with as many cases caught as possible.",
        Goal.F1: "The aim is the best F1, which balances precision and recall.",
        Goal.YOUDEN: "The aim is the best Youden index: recall plus specificity, less one.",
    }[policy.goal]


def aim_sentence(decision: Decision) -> str:
    """The goal, and what became of it on the rows where the rule was fixed."""
    told = {notice.code: notice.message for notice in decision.messages}
    if "automatic_threshold" in told:
        return told["automatic_threshold"]
    if not decision.policy.has_aim:
        return f"No aim is chosen, so the threshold is {EVEN_ODDS}: a case is flagged when it is likelier than not."
    shortfall = told.get("floor_unmet") or told.get("floor_unsure")
    return " ".join(filter(None, (goal_sentence(decision.policy), shortfall)))


def cost_sentence(policy: Policy) -> str:
    if (costs := policy.costs) is None:
        return ""
    text = f"A false alarm costs {amount(costs.fp)} and a miss {amount(costs.fn)}."
    for cost, outcome in ((costs.tp, "A caught case"), (costs.tn, "A case rightly left alone")):
        if cost:
            text += f" {outcome} {'costs' if cost > 0 else 'earns'} {amount(abs(cost))}."
    if costs.intervention:
        text += f" Acting on a flag costs {amount(costs.intervention)}."
    return text + (f" Acting works {percent(costs.success)} of the time." if costs.success < 1 else "")


def typical_counts(decision: Decision) -> Floats:
    """The outcomes of so many cases. Whole cases read best, unless that would round a rare outcome away."""
    cells = decision.restated * (decision.policy.volume or _TYPICAL_VOLUME) / decision.restated.sum()
    return cells.round(int(cells[1].sum() < 20 or 0 < cells[:, 1].sum() < 5))


def outcome_sentence(decision: Decision, classes: Sequence[str]) -> str:
    volume = decision.policy.volume or _TYPICAL_VOLUME
    opening = f"Of every {counted(volume, 'case')}"
    if not decision.is_binary:
        right = round(volume * (decision.rates["accuracy"] or 0))
        return f"{opening}, {right:,} get the right class and {volume - right:,} a wrong one."
    (_, fp), (fn, tp) = typical_counts(decision).tolist()
    return (
        f"{opening}, {amount(tp + fn)} are “{classes[1]}”. The rule flags {amount(tp + fp)}: it catches {amount(tp)} "
        f"and misses {amount(fn)}, with {counted(fp, 'false alarm')}."
    )


def findings(scored: Scored, decision: Decision, classes: Sequence[str], sure: Uncertainty | None = None) -> list[str]:
    """Whatever else applies to this decision. Without `sure`, all that needs no interval."""
    sure, policy = sure or Uncertainty({}), decision.policy
    sentences = [_margin(decision), _saving(decision, classes)]
    if policy.capacity and decision.usage:
        sentences += [
            _among_flagged(decision, classes, sure),
            _binding(decision, policy.capacity, decision.usage),
            _cutoffs(policy.capacity, decision.usage),
            _share_of_slots(scored, policy.capacity),
            _ties(decision, decision.usage),
            repeats_sentence(policy.capacity, decision.usage.repeats),
        ]
    sentences.append(supposition(scored, decision, classes))
    if sure.cheapest:
        sentences.append(_cheapest(scored, decision, sure.cheapest))
    if sure.intervals and scored.events < LEAST_EVENTS:
        sentences.append(
            f"A class has fewer than {LEAST_EVENTS} separate cases here, so figures that rest on it have no interval."
        )
    return [sentence for sentence in sentences if sentence]


def _margin(decision: Decision) -> str:
    policy = decision.policy
    if not policy.confidence or (decision.assurance or 0) < policy.confidence:
        return ""
    return (
        f"With {as_typed(policy.confidence)} confidence, {policy.goal} will be at least {as_typed(policy.floor)} on "
        f"new cases like these. To allow for chance, it is {percent(decision.rates[policy.goal])} on these rows."
    )


def _saving(decision: Decision, classes: Sequence[str]) -> str:
    if (cost := decision.cost) is None:
        return ""
    blanket = decision.blanket_costs
    saved = min(blanket) - cost
    if decision.usage:
        saved, others, better = blanket[0] - cost, f"Flagging none would cost {amount(blanket[0])}", "that"
    elif decision.is_binary:
        others = f"Flagging none would cost {amount(blanket[0])} and flagging all {amount(blanket[1])}"
        better = "the cheaper of the two"
    else:
        others = f"Calling every case “{classes[blanket.index(min(blanket))]}” would cost {amount(min(blanket))}"
        better = "that"
    if abs(saved) <= 1e-9 * abs(cost):
        return f"{others}; this rule does no better than {better}."
    return f"{others}; this rule costs {amount(abs(saved))} {'less' if saved > 0 else 'more'} than {better}."


def _among_flagged(decision: Decision, classes: Sequence[str], sure: Uncertainty) -> str:
    if decision.rates["precision"] is None or decision.rates["recall"] is None:
        return ""
    precision, recall = (
        formats.with_interval(decision.rates[key], sure.intervals.get(key), percent) for key in ("precision", "recall")
    )
    return f"Those flagged include {recall} of all “{classes[1]}” cases, and {precision} of them are “{classes[1]}”."


def _binding(decision: Decision, capacity: Capacity, usage: Usage) -> str:
    periods = len(usage.slots)
    if not usage.binding:
        limit = "every case fits" if decision.rule.threshold is None else "the threshold is the limit that binds"
        return f"The capacity is never reached: {limit}, so one more slot is worth nothing."
    where = "" if capacity.per == "cases" else f" in {usage.binding:,} of {counted(periods, capacity.per)}"
    rest = ", and the threshold in the rest" if not usage.always_binds and decision.rule.threshold is not None else ""
    text = f"The capacity is the limit that binds{where}{rest}."
    if (worth := usage.slot_worth) is None:
        return text
    effect = f"save about {amount(worth)}" if worth >= 0 else f"cost about {amount(-worth)} more than it saves"
    return f"{text} One more slot would {effect} {capacity.period}."


def _cutoffs(capacity: Capacity, usage: Usage) -> str:
    if not usage.cutoff_range:
        return ""
    low, middle, high = map(formats.threshold, usage.cutoff_range)
    if low == high:
        return f"The lowest score flagged is {low}."
    return f"The lowest score flagged varies by {capacity.per} from {low} to {high}, and is typically {middle}."


def _ties(decision: Decision, usage: Usage) -> str:
    """Where the rule is fixed, a notice says this already."""
    is_told = any(notice.code == "tied_at_capacity" for notice in decision.messages)
    return "" if is_told else ties_sentence(usage.tied, usage.drawn)


def _share_of_slots(scored: Scored, capacity: Capacity) -> str:
    if capacity.per == "cases" or scored.coverage > 0.995:
        return ""
    return (
        f"These rows are {percent(scored.coverage)} of each {capacity.per}’s cases, so they are given that share of "
        f"the slots: about {amount(round(capacity.slots * scored.coverage, 1))} {capacity.period}."
    )


def supposition(scored: Scored, decision: Decision, classes: Sequence[str]) -> str:
    if not decision.is_binary or decision.policy.prevalence is None:
        return ""
    text = (
        f"The figures suppose that {percent(decision.policy.prevalence)} of cases are “{classes[1]}”, not the "
        f"{percent(decision.counts.rate('prevalence'))} observed, and that each class is otherwise unchanged."
    )
    if not scored.is_probability or decision.policy.is_legacy:
        return text
    return f"{text} Probabilities and thresholds are restated for that share, here and in scored files."


def _cheapest(scored: Scored, decision: Decision, cheapest: Cheapest) -> str:
    best, implied = formats.threshold(cheapest.threshold), decision.rule.threshold
    alike = formats.interval((cheapest.low, cheapest.high), formats.threshold)
    if not scored.is_probability or implied is None:
        return (
            f"A score is no probability, so the costs imply no threshold: {best} is the one that cost least on these "
            f"rows, which cannot tell apart those from {alike}."
        )
    if implied > 1:
        return ""
    scale = " on the model’s scale" if decision.policy.prevalence and decision.policy.is_legacy else ""
    text = (
        f"The costs imply a threshold of {formats.threshold(implied)}{scale}. On these rows {best} cost least "
        f"({amount(cheapest.cost)}), and they cannot tell apart those from {alike}."
    )
    if cheapest.covers_rule and decision.usage and decision.usage.always_binds:
        return f"{text} They differ because the capacity runs out before the implied threshold is reached."
    if cheapest.covers_rule:
        return f"{text} The two differ only by the luck of the sample, so the implied one is the safer for new cases."
    direction = "high" if implied < cheapest.threshold else "low"
    return f"{text} That is more than luck: the probabilities run too {direction} here, so check their calibration."
