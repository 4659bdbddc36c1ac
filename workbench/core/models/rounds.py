"""Families that grow in rounds, and have to be told when to stop."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import ClassVar

from workbench.core.base import Floats
from workbench.core.features import Design
from workbench.core.models.model import Training
from workbench.core.models.settings import Settings


class GrowsInRounds(ABC):
    """Its score is a weighted mean of two series of rounds."""

    series: ClassVar[tuple[str, str]]  # the settings that say how many rounds each has
    share: ClassVar[str]  # the setting that holds the second's weight

    @classmethod
    @abstractmethod
    def shortcut_notes(cls, training: Training) -> list[str]: ...

    @classmethod
    @abstractmethod
    def most_rounds(cls, training: Training) -> int:
        """For a series whose rounds are not given."""

    @classmethod
    @abstractmethod
    def stages(
        cls, training: Training, held_out: Design, settings: Settings, series: str
    ) -> Generator[tuple[int, Floats]]:
        """Rounds so far and one series' held-out scores, every so often, up to its setting or `most_rounds`."""
