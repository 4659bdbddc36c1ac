"""One training of the models, and its final test."""

from dataclasses import dataclass

from workbench.core.study.final import FinalTest
from workbench.core.study.near_perfect import near_perfect_notices
from workbench.core.study.preparation import Preparation
from workbench.core.study.returning import find_cohorts
from workbench.core.study.study import Study


@dataclass(frozen=True, eq=False)
class Run:
    study: Study
    final: FinalTest | None = None  # the project's model and policy may have been changed since
    when: str = ""  # that it was trained: ISO 8601, in UTC
    preparation: Preparation | None = None  # as it was then; None with no recipe

    def followed_by(self, study: Study, when: str) -> Run:
        """The final test stays while it measured this very model."""
        final = self.final
        is_kept = final and final.model in study and study[final.model] is self.study[final.model]
        return Run(study, final if is_kept else None, when)


def warm(study: Study) -> None:
    """Do now, off the window's thread, what a drag or the choice of a model would otherwise wait for."""
    study.warm()
    for result in study.candidates:
        near_perfect_notices(study.development, result)
        find_cohorts(study.development, result.scored, on_test=False)
