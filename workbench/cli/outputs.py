"""The options of the commands that write files."""

from pathlib import Path
from typing import Any

from workbench.core.card import CARD_FORMATS, PROMPTS


def add_card_arguments(parser: Any, option: str) -> None:
    formats = f"{', '.join(CARD_FORMATS)}; may be repeated"
    parser.add_argument(
        option, type=Path, action="append", default=[], required=option == "--out", metavar="FILE", help=formats
    )
    fields = f"fill in one of the card’s fields: {', '.join(PROMPTS)}; may be repeated"
    parser.add_argument("--card-text", action="append", default=[], metavar="FIELD=TEXT", help=fields)


def add_overwrite_argument(parser: Any) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="even replace a file of another kind, or a fuller project"
    )
