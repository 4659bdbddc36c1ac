"""What the analyst chooses about a card: its formats, and the text that only they can write."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from workbench.core.base import InputError

CARD_FORMATS = {".html": "Web page", ".pdf": "PDF", ".md": "Markdown", ".json": "JSON"}


def card_format(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in CARD_FORMATS:
        raise InputError(f"A card’s name must end in one of {', '.join(CARD_FORMATS)}, and “{path.name}” does not.")
    return suffix


@dataclass(frozen=True)
class Prompt:
    label: str
    question: str


PROMPTS = {
    "title": Prompt("Title", "A name for the model, if the one made from the target will not do."),
    "owner": Prompt("Owner", "Who answers for this model, and how can they be reached?"),
    "intended_use": Prompt("Intended use", "Which decision does it support, for whom, and what follows from it?"),
    "out_of_scope": Prompt("Out of scope", "Which uses, people or settings is it not fit for?"),
    "data_origin": Prompt("Origin of the data", "Where, when and how were these rows collected?"),
    "affected_groups": Prompt("Affected groups", "Who gains or loses by a right or a wrong decision?"),
    "human_review": Prompt("Human review", "Who checks a decision, and how can it be contested?"),
    "retention": Prompt("Retention", "How long are the data and the scores kept?"),
    "monitoring": Prompt("Monitoring plan", "Who checks the model, how often, and what would retire it?"),
}


def read_card_text(entries: Iterable[str]) -> dict[str, str]:
    """Each is FIELD=TEXT."""
    text = {key.strip().replace("-", "_"): value for key, _, value in (entry.partition("=") for entry in entries)}
    if unknown := [key for key in text if key not in PROMPTS]:
        raise InputError(f"The card has no field “{unknown[0]}”. Its fields are: {', '.join(PROMPTS)}.")
    return text
