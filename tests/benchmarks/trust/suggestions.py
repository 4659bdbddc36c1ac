"""Suggestions: how often a step is offered where none helps, and how often a planted one is found"""

from tests.benchmarks.measuring import show
from tests.core.recipe.test_suggestions import loans, said, suggested

RUNS = 50
EFFECTS = {
    "Noise: anything offered": (lambda f: -1.0, None),
    "Plain effects: anything offered": (lambda f: 0.5 * f.debt + f.age / 30 - 3, None),
    "A ratio: found": (lambda f: 0.8 * f.debt / f.income - 2, "[debt] / [income]"),
    "A gap between dates: found": (lambda f: (f.day - f.applied).dt.days / 30 - 2, "DAYS([day], [applied])"),
    "A code: found": (lambda f: f.branch.isin([2, 5, 7]) - 1.5, "branch"),
}


def offered(effect, planted, rows):
    found = [said(suggested(loans(effect, rows, seed))) for seed in range(RUNS)]
    return f"{sum(planted in each if planted else bool(each) for each in found)} of {RUNS}"


def main(arguments):
    show("", {f"{n:,} rows": {name: offered(*each, n) for name, each in EFFECTS.items()} for n in (300, 1000, 5000)})
