"""A model's settings, declared once: the form, the command line and the card follow from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from workbench.core.base import InputError

type Value = str | int | float
type Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    default: Value | None = None  # None: tuned
    kind: Literal["choice", "integer", "number", "text"] = "number"
    choices: tuple[str, ...] = ()
    minimum: float = 0
    maximum: float = math.inf

    def parse(self, given: Value) -> Value:
        text = str(given).strip()
        if self.kind == "text":
            return text
        if self.kind == "choice":
            word = text.lower().replace("-", "_")
            word = {"true": "yes", "on": "yes", "false": "no", "off": "no"}.get(word, word)
            if word in self.choices:
                return word
            raise InputError(f"“{given}” is not a choice for {self.name}. Use one of: {', '.join(self.choices)}.")
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        whole = self.kind == "integer"
        if not (math.isfinite(number) and self.minimum <= number <= self.maximum) or (whole and number % 1):
            upper = f" and at most {self.maximum:g}" if self.maximum < math.inf else ""
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{self.name} must be {kind} of at least {self.minimum:g}{upper}, not “{given}”.")
        return int(number) if whole else number


def choice(name: str, label: str, help: str, *choices: str, tuned: bool = False) -> Setting:
    """A setting with named options; the first is the default unless it is tuned."""
    return Setting(name, label, help, None if tuned else choices[0], "choice", choices)


def describe(settings: Settings) -> str:
    return ", ".join(
        f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}" for name, value in settings.items()
    )
