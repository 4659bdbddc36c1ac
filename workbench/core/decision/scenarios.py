"""Pinned policies, each with the figures that it had when it was pinned."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from workbench.core.base import InputError
from workbench.core.decision.decision import Decision, decide
from workbench.core.decision.figures import headline
from workbench.core.decision.intervals import uncertainty
from workbench.core.decision.policy import Pinned, Policy, Scenario
from workbench.core.decision.wording import cost_sentence, rule_sentence
from workbench.core.evaluation import Scored, Series
from workbench.core.presentation import formats


def pin(policy: Policy, model: Series, classes: Sequence[str]) -> Pinned:
    scored = model.scored
    decision = decide(scored, policy)
    figures = {each.key: str(each) for each in headline(decision, uncertainty(scored, decision))}
    return Pinned(model.label, figures, _terms(decision, classes, scored.is_probability), _digest(scored))


def with_figures(
    scenarios: Sequence[Scenario], series: Mapping[str, Series], chosen: str, classes: Sequence[str]
) -> tuple[Scenario, ...]:
    """A scenario that was saved without figures takes those of the run that it was saved with, if it fits."""

    def completed(scenario: Scenario) -> Scenario:
        if scenario.pinned is None and (name := scenario.model or chosen) in series:
            with suppress(InputError):
                return replace(scenario, model=name, pinned=pin(scenario.policy, series[name], classes))
        return scenario

    return tuple(map(completed, scenarios))


def is_from_earlier_run(scenario: Scenario, series: Mapping[str, Series]) -> bool:
    model = series.get(scenario.model)
    return scenario.pinned is not None and (model is None or _digest(model.scored) != scenario.pinned.run)


def _digest(scored: Scored) -> str:
    return sha256(scored.truth.astype("<i8").tobytes() + scored.probabilities.astype("<f8").tobytes()).hexdigest()[:16]


def _terms(decision: Decision, classes: Sequence[str], is_probability: bool) -> str:
    policy, terms = decision.policy, [rule_sentence(decision.rule, classes, is_probability)]
    if decision.is_binary:
        terms.append(cost_sentence(policy))
        terms.append(f"Supposes {formats.percent(policy.prevalence)} are “{classes[1]}”." if policy.prevalence else "")
    terms.append(f"For {formats.counted(policy.volume, 'case')}." if policy.volume else "")
    return " ".join(filter(None, terms))
