"""Decisions in Python, as values that compare equal to the target's."""

import re
from collections.abc import Callable, Sequence
from typing import Any

_TRUTH = {"true": True, "false": False}
_READERS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "boolean": ("(?i)true|false", lambda text: _TRUTH[text.lower()]),
    "integer": (r"[-+]?\d{1,18}", int),
    "floating": (r"[-+]?\d*\.?\d+(e[-+]?\d+)?", float),
}


def typed_classes(classes: Sequence[str], kind: str) -> dict[str, Any]:
    """`kind` is pandas' word for the target's values. Without one, they are what pandas would make of a file's.

    A class such as "not 3" has no value of the target's type, so all of them then stay text.
    """
    is_open = not kind
    for name, (pattern, read) in _READERS.items():
        is_open |= name == kind
        if is_open and all(re.fullmatch(pattern, each) for each in classes):
            typed = {each: read(each) for each in classes}
            if len(set(typed.values())) == len(classes):
                return typed
    return {each: each for each in classes}
