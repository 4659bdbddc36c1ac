"""Features that are held to raise the risk only, or to lower it only."""

from collections.abc import Collection
from dataclasses import dataclass

from workbench.core.base import InputError, read_list
from workbench.core.features import Encoder
from workbench.core.models.settings import Setting, Settings


@dataclass(frozen=True)
class FeatureList(Setting):
    """A setting that names features."""

    def named(self, settings: Settings) -> list[str]:
        return [name.strip() for name in read_list(str(settings.get(self.name, ""))) if name.strip()]

    def check(self, settings: Settings, features: Collection[str]) -> None:
        for name in self.named(settings):
            if name not in features:
                raise InputError(f"“{name}” is not among the features. Take it out of “{self.label}” ({self.name}).")


RAISES = FeatureList("raises", "Only raises the risk", "Features, with commas. More never means less risk.", "", "text")
LOWERS = FeatureList("lowers", "Only lowers the risk", "Features, with commas. More never means more risk.", "", "text")


def directions(encoder: Encoder, settings: Settings) -> list[int]:
    """For each input: 1 if it can only raise the risk, -1 if it can only lower it, and otherwise 0."""
    named = dict.fromkeys(RAISES.named(settings), 1) | dict.fromkeys(LOWERS.named(settings), -1)
    return [named.get(each.column, 0) for each in encoder.numbers] + [
        0 if each.reading == "gap" else named.get(each.column, 0) for each in encoder.categories
    ]


def check_directions(encoder: Encoder, classes: int, settings: Settings) -> None:
    raising, lowering = RAISES.named(settings), LOWERS.named(settings)
    if (raising or lowering) and classes > 2:
        raise InputError("A feature can be held to raise or lower the risk only with two classes.")
    for name in (*raising, *lowering):
        if name in raising and name in lowering:
            raise InputError(f"“{name}” cannot both raise and lower the risk. Name it once.")
        has_order = any(each.column == name and not each.is_lean for each in encoder.numbers)
        levels = [len(each.labels) for each in encoder.categories if each.column == name]
        if name in encoder.columns and not has_order and levels != [2]:
            raise InputError(f"“{name}” has no order, so it cannot be held to raise or lower the risk.")
