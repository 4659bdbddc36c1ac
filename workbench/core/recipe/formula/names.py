"""Finding what a typed name means, or most nearly means."""

from collections.abc import Collection
from difflib import get_close_matches
from itertools import islice

from workbench.core.table import level_key


def find_name(typed: str, names: Collection[str]) -> str | None:
    """The name itself or, failing that, the only one that differs in case or spacing alone."""
    if typed in names:
        return typed
    key = level_key(typed)
    alike = [name for name in names if level_key(name) == key]
    return alike[0] if len(alike) == 1 else None


def nearest(typed: str, names: Collection[str]) -> str | None:
    key, keys = level_key(typed)[:100], {level_key(name)[:100]: name for name in islice(names, 5000)}
    close = get_close_matches(key, keys, 1) or [each for each in keys if len(key) > 2 and key in each]
    return keys[close[0]] if close else None


def did_you_mean(name: str | None) -> str:
    return f" Did you mean “{name}”?" if name else ""


def no_column(typed: str, names: Collection[str]) -> str:
    return f"There is no column named “{typed}”.{did_you_mean(nearest(typed, names))}"


def free_name(wanted: str, taken: Collection[str]) -> str:
    keys, name, number = set(map(level_key, taken)), wanted, 1
    while level_key(name) in keys:
        number += 1
        name = f"{wanted} {number}"
    return name
