"""The record of looks at the test set. It outlives training, undo, opening the file again, and saving over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

import msgspec

from workbench.core.decision import Policy
from workbench.core.study import Plan


@dataclass(frozen=True)
class Look:
    when: str
    model: str
    rows: int
    digest: str  # of the plan and the policy
    fingerprint: str = ""  # of the table, where it is known
    plan: Plan | None = None
    policy: Policy | None = None
    threshold: float | None = None

    def without_settings(self) -> Look:
        """As a project without the data keeps it, since they may name a rare class or score."""
        return replace(self, plan=None, policy=None, threshold=None)

    def repeats(self, other: Look) -> bool:
        """Whether the two are the very same test, which shows nothing new when it is run again."""
        if (self.model, self.rows, self.digest) != (other.model, other.rows, other.digest):
            return False
        if self.fingerprint and other.fingerprint:
            return self.fingerprint == other.fingerprint
        return self.when == other.when


def settings_digest(plan: Plan, policy: Policy) -> str:
    # Converted first, so that a cost of 5 and one of 5.0 have the same digest.
    settings = msgspec.convert(msgspec.to_builtins((plan, policy)), tuple[Plan, Policy])
    return sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()


def uncounted(earlier: Sequence[Look], own: Sequence[Look]) -> tuple[Look, ...]:
    """The earlier looks that `own` lacks. Each of `own` stands for one at most."""
    lacking = list(earlier)
    for look in own:
        if twin := next((each for each in lacking if each.repeats(look)), None):
            lacking.remove(twin)
    return tuple(lacking)
