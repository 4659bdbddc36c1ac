"""One of a project's models under diagnosis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from workbench.core.base import Bools, InputError, Ints, Progress
from workbench.core.decision import decisions
from workbench.core.diagnosis import (
    Case,
    FewerColumns,
    LearningCurve,
    Segment,
    Segments,
    confident_mistakes,
    fewer_columns,
    find_cases,
    learning_curve,
    weak_segments,
)
from workbench.core.project.project import Project
from workbench.core.study import Development

MISTAKES = 20


@dataclass(frozen=True, eq=False)
class Diagnosis:
    project: Project  # with that model chosen

    @classmethod
    def of(cls, project: Project, model: str | None = None) -> Self:
        """By default the chosen model or, if an existing score is chosen, the winner."""
        study = project.trained_study
        result = study[model or (project.result.name if project.result.kind == "model" else study.leader or "")]
        if result.kind != "model":
            names = ", ".join(each.name for each in study.models)
            raise InputError(f"Only a model can be diagnosed: {names}.", settings=("model",))
        return cls(project.choosing(result.name))

    @property
    def name(self) -> str:
        return self.project.result.name

    @property
    def development(self) -> Development:
        return self.project.trained_study.development

    @cached_property
    def decided(self) -> Ints:
        """The rule's decision on each held-out row."""
        return decisions(self.project.scored, self.project.decision.rule)

    @cached_property
    def is_wrong(self) -> Bools:
        return self.decided != self.project.scored.truth

    def segments(self, progress: Progress | None = None) -> Segments:
        return weak_segments(self.development, self.project.scored, progress)

    def mistakes(self, count: int = MISTAKES, within: Segment | None = None) -> tuple[Case, ...]:
        if count < 0:
            raise InputError("The number of mistakes to list cannot be negative.", settings=("mistakes",))
        among = within.members if within else None
        return confident_mistakes(self.development, self.project.scored, self.decided, count, among)

    def find(self, identifier: str) -> tuple[Case, ...]:
        return find_cases(self.development, self.project.scored, self.decided, identifier)

    def learning_curve(self, progress: Progress | None = None) -> LearningCurve:
        return learning_curve(self.project.trained_study, self.name, progress)

    def fewer_columns(self, progress: Progress | None = None) -> FewerColumns:
        return fewer_columns(self.project.trained_study, self.name, progress)


def with_spare_columns(project: Project, columns: Sequence[str]) -> Project:
    """Their roles stay. Ignoring them would change which rows are copies, and with that the test set."""
    return replace(project, plan=replace(project.plan, spare=tuple(dict.fromkeys((*project.plan.spare, *columns)))))
