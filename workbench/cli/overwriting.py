"""The option that every command which writes a file has."""

from typing import Any


def add_overwrite_argument(parser: Any) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="even replace a file of another kind, or a fuller project"
    )
