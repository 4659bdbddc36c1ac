"""Policies in projects that an earlier version saved. They keep their decisions until the analyst changes them."""

EARLIER_RULE = (
    "This rule was saved by an earlier version, and decides as it did then: tied cases can leave slots empty, a "
    "part-period or one person can take too many, and a supposed prevalence does not reach the probabilities. "
    "Set the capacity or the prevalence again to bring it up to date."
)
