"""The final test: the only code that reads the test rows."""

from dataclasses import dataclass, replace
from functools import cached_property

from workbench.core.base import InputError, Ints, Progress
from workbench.core.decision import Decision, Policy, Rule, decide, judge
from workbench.core.evaluation import Scored, Summary, summarise
from workbench.core.study.copies import copies_among
from workbench.core.study.sealing import copies_of, coverage, units_of, unscored, usable_rows
from workbench.core.study.study import Study
from workbench.core.table import Table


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
    development = study.development
    truth = development.target.truth(table[development.target.column])
    used, _ = usable_rows(table, study.plan, truth)
    rows = development.test_rows
    if not len(rows):
        raise InputError("There is no test set, because the test size is 0. Set one aside and train again.")
    test = table.take(rows)
    copies = copies_among(copies_of(table, truth, used), rows)
    units = None if copies is None else units_of(test, copies)
    scored = replace(
        unscored(test, truth[rows], units, coverage(table, rows)),
        probabilities=result.probabilities(test, progress),
        is_probability=result.scored.is_probability,
    )
    return FinalTest(model, rule, test, rows, scored, summarise(scored))
