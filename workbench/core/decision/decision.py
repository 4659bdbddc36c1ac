"""From scored rows and a policy to a decision and its figures."""

from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Notice
from workbench.core.decision.assign import cost_table, decisions
from workbench.core.decision.capacity import Usage, ties_sentence, use_capacity
from workbench.core.decision.floors import as_typed, assurance, design_effect
from workbench.core.decision.legacy import EARLIER_RULE
from workbench.core.decision.policy import EVEN_ODDS, NEVER, Goal, Policy, Rule
from workbench.core.decision.search import class_weights, open_search, search, threshold_at
from workbench.core.evaluation import RATES, Counts, Scored
from workbench.core.presentation import formats

AVERAGED = ("recall", "precision", "f1")  # with several classes, plain means over the classes
_LEAST_RECALL = 0.1  # with no aim, even odds must catch this share of the positive cases
_design_effects: WeakKeyDictionary[Scored, dict[Policy, float]] = WeakKeyDictionary()  # asked at each step of a drag


@dataclass(frozen=True, eq=False)
class Decision:
    """`confusion` and `counts` are as observed. All else follows the policy's supposed prevalence and volume."""

    rule: Rule
    confusion: Ints  # [true class][decision]
    usage: Usage | None = None
    messages: tuple[Notice, ...] = ()
    assurance: float | None = None  # on the rows where a floor was fixed, the confidence that it holds on new cases

    @property
    def policy(self) -> Policy:
        return self.rule.policy

    @property
    def is_binary(self) -> bool:
        return len(self.confusion) == 2

    @property
    def threshold(self) -> float | None:
        """The rule's threshold or, where only the capacity limits, the median cut-off."""
        cutoffs = self.usage.cutoff_range if self.usage and self.rule.threshold is None else None
        return cutoffs[1] if cutoffs else self.rule.threshold

    @property
    def cutoff(self) -> float | None:
        """From where cases are typically flagged, by the threshold or the capacity, on the model's own scale."""
        cutoffs = self.usage.cutoff_range if self.usage and self.usage.binding else None
        if cutoffs or self.rule.threshold is None:
            return cutoffs[1] if cutoffs else self.threshold
        return self.rule.model_threshold

    @property
    def counts(self) -> Counts:
        return versus_rest(self.confusion, 1)

    @property
    def is_restated(self) -> bool:
        return self.policy.volume is not None or (self.is_binary and self.policy.prevalence is not None)

    @cached_property
    def weights(self) -> Floats:
        """What one case of each true class counts for."""
        sizes = self.confusion.sum(axis=1)
        scale = (self.policy.volume or sizes.sum()) / sizes.sum()
        if not self.is_binary:
            return np.full(len(sizes), scale)
        return scale * np.array(class_weights(sizes[1], sizes[0], self.policy.prevalence))

    @cached_property
    def restated(self) -> Floats:
        return self.confusion * self.weights[:, None]

    @property
    def restated_counts(self) -> Counts:
        return versus_rest(self.restated, 1)

    @cached_property
    def class_counts(self) -> tuple[Counts, ...]:
        return tuple(versus_rest(self.restated, index) for index in range(len(self.confusion)))

    @cached_property
    def rates(self) -> dict[str, float | None]:
        if self.is_binary:
            return {key: self.class_counts[1].rate(key) for key in RATES}
        rates: dict[str, float | None] = {"accuracy": float(self.confusion.trace() / self.confusion.sum())}
        for key in AVERAGED:
            defined = [rate for counts in self.class_counts if (rate := counts.rate(key)) is not None]
            rates[key] = sum(defined) / len(defined)
        return rates

    @cached_property
    def prices(self) -> Floats | None:
        """The cost of one case in each cell, where the policy has costs."""
        if self.is_binary:
            return np.reshape(self.policy.costs.cells, (2, 2)) if self.policy.costs else None
        return cost_table(self.policy, len(self.confusion)) if self.policy.class_costs else None

    @property
    def cost(self) -> float | None:
        return None if self.prices is None else float((self.restated * self.prices).sum())

    @property
    def blanket_costs(self) -> tuple[float, ...]:
        """The cost of giving every case the same decision. With two classes: flag none, and flag all."""
        return () if self.prices is None else tuple((self.restated.sum(axis=1) @ self.prices).tolist())

    def as_observed(self) -> Decision:
        return replace(self, rule=replace(self.rule, policy=replace(self.policy, prevalence=None, volume=None)))


def versus_rest(confusion: np.ndarray, index: int) -> Counts:
    own = np.arange(len(confusion)) == index
    rest, row = confusion[~own].sum(axis=0), confusion[index]
    return Counts(rest[~own].sum().item(), rest[index].item(), row[~own].sum().item(), row[index].item())


def decide(scored: Scored, policy: Policy) -> Decision:
    """Fix the policy on these rows. Only development rows belong here."""
    rule = Rule(policy, None)
    if scored.is_binary and len(scored):
        if policy.capacity:
            rule = replace(rule, calendar=scored.calendar(policy.capacity.per))
        if scored.is_probability and not policy.is_legacy:
            negative, positive = open_search(scored, policy).weights
            rule = replace(rule, odds_factor=positive / negative)
        rule = replace(rule, threshold=_threshold(scored, rule))
    return judge(scored, rule, is_tuned_here=True)


def judge(scored: Scored, rule: Rule, is_tuned_here: bool = False) -> Decision:
    """What a fixed rule does on these rows. Nothing is tuned on them."""
    if not len(scored):
        raise InputError("There are no rows with a known outcome to judge the decision on.")
    if not scored.is_binary:
        count = scored.class_count
        cells = scored.truth.astype(int) * count + decisions(scored, rule)
        return Decision(rule, np.bincount(cells, minlength=count * count).reshape(count, count))
    ranking, policy, usage = scored.ranking, rule.policy, None
    if policy.capacity:
        usage = use_capacity(scored, rule)
        tp, fp = usage.caught.sum(), usage.flagged.sum() - usage.caught.sum()
    else:
        cut = ranking.cut(rule.model_threshold)
        tp, fp = ranking.tp[cut], ranking.fp[cut]
    decision = Decision(rule, np.array([[ranking.negatives - fp, fp], [ranking.positives - tp, tp]]), usage)
    if is_tuned_here and policy.goal.has_floor and policy.confidence:
        decision = replace(decision, assurance=_assurance(scored, decision))
    return replace(decision, messages=_messages(scored, decision, is_tuned_here))


def _threshold(scored: Scored, rule: Rule) -> float | None:
    policy = rule.policy
    if policy.goal == Goal.THRESHOLD:
        return policy.threshold if policy.has_aim else _starting_threshold(scored, rule)
    if policy.goal == Goal.CAPACITY:
        return None
    if policy.goal == Goal.COST and policy.costs and scored.is_probability:
        implied = policy.costs.threshold
        return open_search(scored, policy).on_model_scale(implied) if policy.is_legacy else implied
    among = replace(search(scored, rule), design_effect=_design_effect(scored, policy))
    cut = among.cut_for(policy) if len(among.ranking.scores) else 0
    return threshold_at(among.ranking if cut else scored.ranking, cut, rule)


def _starting_threshold(scored: Scored, rule: Rule) -> float:
    """Even odds, unless they catch next to nothing or the score has no odds."""
    ranking = scored.ranking
    if scored.is_probability and (len(ranking.scores) == 1 or _recall_at_even_odds(scored, rule) >= _LEAST_RECALL):
        return EVEN_ODDS
    threshold = threshold_at(ranking, open_search(scored, rule.policy).as_many_as_positive(), rule)
    return min(threshold, EVEN_ODDS) if scored.is_probability else threshold


def _recall_at_even_odds(scored: Scored, rule: Rule) -> float:
    ranking = scored.ranking
    caught = ranking.tp[ranking.cut(replace(rule, threshold=EVEN_ODDS).model_threshold)]
    return caught / ranking.positives if ranking.positives else 1.0


def _design_effect(scored: Scored, policy: Policy) -> float:
    """Measured where the floor is just met on these rows."""
    if scored.clusters is None or not policy.goal.has_floor or not policy.confidence:
        return 1.0
    plain = Policy(policy.goal, floor=policy.floor, prevalence=policy.prevalence, confidence=None)
    known = _design_effects.setdefault(scored, {})
    if plain not in known:
        cut = open_search(scored, plain).cut_for(plain)
        known[plain] = design_effect(scored, scored.ranking.places < cut, policy.goal)
    return known[plain]


def _assurance(scored: Scored, decision: Decision) -> float:
    policy, counts = decision.policy, decision.counts
    rate, floor = RATES[policy.goal], policy.floor
    if policy.goal == Goal.PRECISION:
        floor = open_search(scored, policy).on_model_scale(floor)
    return float(assurance(counts.weigh(rate.part), counts.weigh(rate.whole), floor, _design_effect(scored, policy)))


def _automatic(scored: Scored, decision: Decision) -> str:
    why = "a score has no natural threshold"
    if scored.is_probability:
        recall = _recall_at_even_odds(scored, decision.rule)
        caught = f"only {formats.percent(recall)}" if recall else "none"
        why = f"a threshold of {EVEN_ODDS} would catch {caught} of the positive cases"
    return (
        f"No aim is chosen, and {why}. So the threshold starts at {formats.threshold(decision.threshold)}, which "
        "flags about as many cases as are positive. Costs, a capacity or a floor would fit it to your purpose."
    )


def _messages(scored: Scored, decision: Decision, is_tuned_here: bool) -> tuple[Notice, ...]:
    policy, usage, messages = decision.policy, decision.usage, []
    low, high = (0, NEVER) if scored.is_probability else scored.ranking.scores[[-1, 0]].tolist()
    if is_tuned_here and not policy.has_aim and (decision.threshold != EVEN_ODDS or not scored.is_probability):
        messages.append(Notice("automatic_threshold", _automatic(scored, decision)))
    if policy.goal == Goal.THRESHOLD and policy.threshold is not None and not low <= policy.threshold <= high:
        scale = formats.interval((low, high), formats.threshold)
        text = f"The threshold of {formats.threshold(policy.threshold)} is off this scale, which runs from {scale}."
        messages.append(Notice("threshold_off_scale", text, severity="warning"))
    if policy.goal.has_floor and ((reached := decision.rates[policy.goal]) or 0) < policy.floor - 1e-9:
        limit = f" within {policy.capacity}" if policy.capacity else ""
        text = f"A {policy.goal} of {as_typed(policy.floor)} is not met{limit}"
        rule = "the nearest rule" if is_tuned_here else "on these unseen rows, the rule"
        nearest = "." if reached is None else f": {rule} reaches {formats.percent(reached)}."
        messages.append(Notice("floor_unmet", text + nearest, severity="warning"))
    elif decision.assurance is not None and policy.confidence and decision.assurance < policy.confidence:
        text = (
            f"A {policy.goal} of {as_typed(policy.floor)} is met on these rows, but they are too few to promise "
            f"it for new cases: the surest rule gives {formats.percent(decision.assurance)} confidence, not "
            f"{as_typed(policy.confidence)}."
        )
        messages.append(Notice("floor_unsure", text, severity="warning"))
    if policy.goal == Goal.COST and policy.costs and policy.costs.gain <= 0:
        text = "At these costs flagging never pays: catching a case saves no more than it costs."
        messages.append(Notice("flagging_never_pays", text, severity="warning"))
    if is_tuned_here and usage and usage.tied:
        messages.append(Notice("tied_at_capacity", ties_sentence(usage.tied, usage.drawn)))
    if policy.is_legacy:
        messages.append(Notice("earlier_rule", EARLIER_RULE, severity="warning"))
    if usage and usage.undated:
        text = (
            f"{formats.counted(usage.undated, 'case')} with no date cannot be given a slot, and count as not flagged."
        )
        messages.append(Notice("undated_cases", text, severity="warning"))
    return tuple(messages)
