"""One training of the models, and its final test."""

from dataclasses import dataclass

from workbench.core.project.recalibration import Recalibration
from workbench.core.study import FinalTest, Preparation, Study, find_cohorts, near_perfect_notices


@dataclass(frozen=True, eq=False)
class Run:
    study: Study
    final: FinalTest | None = None  # the project's model and policy may have been changed since
    when: str = ""  # that it was trained: ISO 8601, in UTC
    preparation: Preparation | None = None  # as it was then; None with no recipe
    recalibration: Recalibration | None = None

    def followed_by(self, study: Study, when: str) -> Run:
        """The final test and a recalibration stay while they are of this very model."""
        final, again = self.final, self.recalibration

        def is_kept(model: str) -> bool:
            return model in study and study[model] is self.study[model]

        return Run(
            study,
            final if final and is_kept(final.model) else None,
            when,
            recalibration=again if again and is_kept(again.model) else None,
        )


def warm(study: Study) -> None:
    """Do now, off the window's thread, what a drag or the choice of a model would otherwise wait for."""
    study.warm()
    for result in study.candidates:
        near_perfect_notices(study.development, result)
        find_cohorts(study.development, result.scored, on_test=False)
