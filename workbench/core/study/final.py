"""The final test: the only code that reads the test rows."""

from dataclasses import dataclass
from functools import cached_property

from workbench.core.arrays import Ints
from workbench.core.data.table import Table
from workbench.core.decision.decide import Decision, decide, judge
from workbench.core.decision.policy import Policy, Rule
from workbench.core.errors import InputError
from workbench.core.evaluation.scored import Scored
from workbench.core.evaluation.summary import Summary, summarise
from workbench.core.progress import Progress
from workbench.core.study.sealing import coverage, dates_of, entities_of, seal
from workbench.core.study.study import Study


@dataclass(frozen=True, eq=False)
class FinalTest:
    model: str
    rule: Rule  # fixed on the development rows
    table: Table
    rows: Ints  # where the test rows stand in the whole table
    scored: Scored
    summary: Summary

    @cached_property
    def decision(self) -> Decision:
        return judge(self.scored, self.rule)


def final_test(table: Table, study: Study, model: str, policy: Policy, progress: Progress | None = None) -> FinalTest:
    """`table` is the whole one that the study was trained from."""
    result = study[model]
    rule = decide(result.scored, policy).rule
    sealing = seal(table, study.plan)
    rows = sealing.test
    if not len(rows):
        raise InputError("There is no test set, because the test size is 0. Set one aside and train again.")
    test = table.take(rows)
    scored = Scored(
        sealing.splitter.truth[rows],
        result.probabilities(test, progress),
        entities_of(test),
        dates_of(test),
        result.scored.is_probability,
        coverage(table, rows),
    )
    return FinalTest(model, rule, test, rows, scored, summarise(scored))
