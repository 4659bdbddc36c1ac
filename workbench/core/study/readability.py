"""The price of being readable: what the best model that a person can read gives up to the best of all."""

from dataclasses import dataclass, replace

from workbench.core.decision import Decision, Policy, decide
from workbench.core.evaluation import METRICS, Interval, compare
from workbench.core.models import family, label_of
from workbench.core.presentation import formats
from workbench.core.study.study import Result, Study

_VOLUME = 1000


@dataclass(frozen=True)
class Price:
    readable: str
    best: str  # the same, where no other model has a lower log loss
    log_loss: float = 0.0  # how much higher the readable model's is
    interval: Interval | None = None
    share: float = 0.0  # of the best model's log loss
    volume: int = _VOLUME
    cost: float | None = None  # how much more its decisions cost in `volume` cases, where there are costs
    catches: float | None = None  # how many fewer positive cases it catches in them; None with several classes
    errors: float = 0.0  # how many more false alarms it raises; with several classes, wrong decisions

    @property
    def sentence(self) -> str:
        readable, best = label_of(self.readable), label_of(self.best)
        if self.readable == self.best:
            return f"Being readable costs nothing here: no model has a lower log loss than {readable}."
        doubt = "" if self.interval and self.interval[0] > 0 else ", which could be chance"
        gap = formats.with_interval(self.log_loss, self.interval)
        return (
            f"The price of being readable: {readable}, the best model that can be read, has a log loss "
            f"{formats.percent(self.share)} above that of {best}, by {gap}{doubt}. "
            f"In {formats.counted(self.volume, 'case')} it {self._in_practice}."
        )

    @property
    def _in_practice(self) -> str:
        effects = [f"makes {_more(self.errors, 'wrong decision')}"]
        if self.catches is not None:
            effects = [f"catches {_more(-self.catches, 'case')}", f"raises {_more(self.errors, 'false alarm')}"]
        if self.cost is not None:
            cost = f"{formats.amount(abs(self.cost))} {'more' if self.cost > 0 else 'less'}"
            return f"costs {cost if self.cost else 'the same'}: it {' and '.join(effects)}"
        return " and ".join(effects)

    def as_json(self) -> dict[str, object]:
        return {
            "readable": self.readable,
            "best": self.best,
            "extra_log_loss": self.log_loss,
            "extra_log_loss_interval": list(self.interval) if self.interval else None,
            "cases": self.volume,
            "extra_cost": self.cost,
            "fewer_caught": self.catches,
            "extra_errors": self.errors,
        }


def price_of_readability(study: Study, policy: Policy) -> Price | None:
    """On the development rows, with the policy fixed for each model anew. None unless both kinds were compared."""
    ranked = sorted(study.models, key=_log_loss)
    readable = [each for each in ranked if family(each.name).readable]
    if study.pending or not 0 < len(readable) < len(ranked):
        return None
    own, best, volume = readable[0], ranked[0], policy.volume or _VOLUME
    if own is best:
        return Price(own.name, own.name, volume=volume)
    gap = _log_loss(own) - _log_loss(best)
    if own.scored.is_binary and not policy.has_aim:  # each model would otherwise start from a threshold of its own
        policy = replace(policy, threshold=decide(best.scored, policy).rule.threshold)
    mine, theirs = (_decided(each, policy, volume) for each in (own, best))
    more = mine.restated - theirs.restated
    return Price(
        own.name,
        best.name,
        gap,
        compare(own.scored, best.scored, METRICS["log_loss"]).interval,
        gap / _log_loss(best),
        volume,
        None if mine.cost is None or theirs.cost is None else mine.cost - theirs.cost,
        -float(more[1, 1]) if mine.is_binary else None,
        float(more[0, 1] if mine.is_binary else -more.trace()),
    )


def _log_loss(result: Result) -> float:
    return result.summary.values["log_loss"] or 0.0


def _decided(result: Result, policy: Policy, volume: int) -> Decision:
    decision = decide(result.scored, policy)
    return replace(decision, rule=replace(decision.rule, policy=replace(decision.policy, volume=volume)))


def _more(count: float, noun: str) -> str:
    count = round(count, 1 if abs(count) < 10 else 0)
    if not count:
        return f"as many {noun}s"
    return f"{formats.amount(abs(count))} {'more' if count > 0 else 'fewer'} {noun}{'' if abs(count) == 1 else 's'}"
