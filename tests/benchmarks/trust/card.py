"""How often page one of the card raises an alarm, on sound results and on faulty ones."""

import numpy as np

from workbench.core.card import check_calibration, compare_with_development
from workbench.core.decision import Policy, decide, uncertainty
from workbench.core.evaluation import Scored, Summary, summarise
from workbench.core.subgroups import Audit, group_rows, widest_gaps
from workbench.core.table import Column, ColumnSpec, ColumnType

RUNS, TEST_ROWS, POLICY = 200, (100, 400, 2000), Policy(threshold=0.3)
KEYS = ("roc_auc", "selection_rate", "recall", "precision")


def draw(random, rows, slope=1.0, raised=0.0):
    """About 30% positive, with ROC AUC 0.8. `raised` lifts the scores of the first of four groups."""
    odds, groups = random.normal(0, 1.4, rows), random.integers(0, 4, rows)
    truth = (random.logistic(size=rows) < slope * odds - 1.1).astype(int)
    said = 1 / (1 + np.exp(1.1 - odds - raised * (groups == 0)))
    column = Column(ColumnSpec("group", ColumnType.CATEGORY), groups, tuple("abcd"))
    return Scored(truth, np.column_stack([1 - said, said])), group_rows([column], 10)


def figures(scored):
    summary, decision = summarise(scored), decide(scored, POLICY)
    return Summary(summary.values | decision.rates, summary.intervals | uncertainty(scored, decision).intervals)


def miscalibrated(random, rows, slope):
    return bool(check_calibration(summarise(draw(random, rows, slope)[0])).finding)


def far(random, rows, slope):
    test, development = figures(draw(random, rows, slope)[0]), figures(draw(random, 4 * rows)[0])
    return bool(compare_with_development(test, development, KEYS).finding)


def unequal(random, rows, raised):
    sides = (draw(random, size, raised=raised) for size in (rows, 4 * rows))
    return any(widest_gaps([Audit(scored, groups).report(decide(scored, POLICY))])[0] for scored, groups in sides)


CASES = (
    ("Miscalibration", "true probabilities", miscalibrated, 1.0),
    ("Miscalibration", "a slope of 0.56", miscalibrated, 0.56),
    ("Far from development", "no change", far, 1.0),
    ("Far from development", "ROC AUC falls from 0.80 to 0.66", far, 0.45),
    ("Clear subgroup gap", "four equal groups", unequal, 0.0),
    ("Clear subgroup gap", "false alarms of 53% against 29%", unequal, 0.77),
)


def main(arguments):
    print(f"| Alarm | Truth | {' | '.join(f'{rows:,} test rows' for rows in TEST_ROWS)} |")
    print("|---|---|" + "--:|" * len(TEST_ROWS))
    for seed, (alarm, truth, is_raised, size) in enumerate(CASES):
        random = np.random.default_rng(seed)
        shares = (np.mean([is_raised(random, rows, size) for _ in range(RUNS)]) for rows in TEST_ROWS)
        print(f"| {alarm} | {truth} | {' | '.join(f'{share:.0%}' for share in shares)} |")
