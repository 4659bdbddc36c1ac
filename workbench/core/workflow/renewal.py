"""A proposed model beside the one in use. Nothing changes until it is promoted."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.core.base import Ints
from workbench.core.decision import Rule, apply_rule
from workbench.core.evaluation import Scored
from workbench.core.presentation import TextTable, formats
from workbench.core.project import Pairing, Project, with_version

NEW, OLD = "New", "In use"


@dataclass(frozen=True, eq=False)
class Renewal:
    old: Project
    new: Project
    reason: str
    pairing: Pairing | None  # the new model, then the old one
    rows: str  # which rows they are compared on, or why there are none
    changed: int | None = None  # decisions, among those rows
    notes: tuple[str, ...] = ()  # such as how the columns differ; these may quote a level
    caveats: tuple[str, ...] = ()  # for the card

    @property
    def verdict(self) -> str:
        if self.pairing is None:
            return "cannot tell"
        is_probability = self.pairing.first.is_probability and self.pairing.second.is_probability
        return self.pairing.verdict("log_loss" if is_probability else "roc_auc")

    @property
    def sentences(self) -> list[str]:
        return self._sentences("the one in use", "would change")

    def _sentences(self, old: str, change: str) -> list[str]:
        if self.pairing is None:
            return [self.rows]
        size, changed = len(self.pairing.first), self.changed or 0
        standing = {
            "no clear difference": f"The new model is not clearly better or worse than {old}",
            "the same": f"The new model gives the same probabilities as {old}",
            "cannot tell": "There are too few outcomes to tell which model is better",
        }.get(self.verdict, f"The new model is {self.verdict} than {old}")
        return [
            f"{standing}, on {size:,} {self.rows}.",
            f"{formats.counted(changed, 'decision')} {change} there ({formats.percent(changed / size)}).",
        ]

    @property
    def grid(self) -> TextTable | None:
        if self.pairing is None:
            return None
        grid, new, old = self.pairing.grid(NEW, OLD), self.pairing.first, self.pairing.second
        if not (new.is_binary and new.is_probability and old.is_probability):
            return grid
        label = f"Mean probability, where {formats.percent(float(new.outcome.mean()))} are positive"
        means = (formats.percent(float(each.score.mean())) for each in (old, new))
        return replace(grid, rows=(*grid.rows, (label, *means, "", "")))

    def promoted(self, present: Project | None = None) -> Project:
        """`present` is the old project, if its card text or its checks have changed meanwhile."""
        old = present or self.old
        new = replace(self.new, card_text=old.card_text, ledger=replace(self.new.ledger, checks=old.ledger.checks))
        return with_version(
            old, new, " ".join([self.reason, *self._sentences("the one before", "changed")]), self.caveats
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "reason": self.reason,
            "verdict": self.verdict,
            "summary": " ".join(self.sentences),
            "comparison": self.pairing and self.pairing.as_json(),
            "decisions_changed": self.changed,
            "notes": [*self.notes, *self.caveats],
        }


def changed_decisions(pairing: Pairing, new: Rule, old: Rule) -> int:
    return int(np.count_nonzero(_decisions(pairing.first, new) != _decisions(pairing.second, old)))


def _decisions(scored: Scored, rule: Rule) -> Ints:
    """Rows that are a sample of their periods get that share of the slots."""
    if (capacity := rule.policy.capacity) and capacity.per != "cases":
        share = replace(capacity, slots=max(1, round(capacity.slots * scored.coverage)))
        rule = replace(rule, policy=replace(rule.policy, capacity=share))
    return apply_rule(rule, scored.probabilities, scored.time, scored.entities, scored.tie_keys).decisions
