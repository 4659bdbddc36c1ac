"""The options that `run` and `card` share."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from workbench.core.card.options import CARD_FORMATS, PROMPTS, checked_text


def add_card_arguments(parser: Any, option: str) -> None:
    formats = f"{', '.join(CARD_FORMATS)}; may be repeated"
    parser.add_argument(
        option, type=Path, action="append", default=[], required=option == "--out", metavar="FILE", help=formats
    )
    fields = f"fill in one of the card’s fields: {', '.join(PROMPTS)}; may be repeated"
    parser.add_argument("--card-text", action="append", default=[], metavar="FIELD=TEXT", help=fields)


def text_from_arguments(arguments: Namespace) -> dict[str, str]:
    entries = (entry.partition("=") for entry in arguments.card_text)
    return checked_text({key.strip().replace("-", "_"): text for key, _, text in entries})
