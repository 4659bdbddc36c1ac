"""Spellings that are one level, and the order of levels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from workbench.core.base import Ints
from workbench.core.table.cells import Cells

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d*))[.,](?:00?|0{4,})|(-?\d)\.000")
_GUARDED = re.compile(r"""="(.*)"|'(\d+)""")  # how spreadsheets are told to keep leading zeros
_DISARMED = re.compile(r"'(?= ?[=+@-].*(?<!')$)")  # and to take a formula for text, as in a scored file
_MOST_SORTED = 200_000
_NUMBERS = re.compile(r"((?:^-)?\d{1,15}(?:\.\d+)?)")


def tidy_spaces(text: str) -> str:
    """The text with single plain spaces, no invisible marks and one Unicode spelling of each accent."""
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text).translate(_INVISIBLE)).split())


def tidy(text: str) -> str:
    """As `tidy_spaces`, and with 1.0 as 1."""
    text = tidy_spaces(text)
    text = text[1:].lstrip() if text.startswith("'") and _DISARMED.match(text) else text
    match = _WHOLE.fullmatch(text) or _GUARDED.fullmatch(text)
    return match[1] or match[2] or "" if match else text


def level_key(text: str) -> str:
    """Spellings with the same key are the same level."""
    return _folded(tidy(text))


def _folded(spelling: str) -> str:
    return (spelling if spelling.isascii() else unicodedata.normalize("NFKC", spelling)).casefold()


def natural_key(level: str) -> tuple[list[str | float], str]:
    """Sorts 2 before 10, and a band such as <18 before 18-39."""
    parts = _NUMBERS.split(level.casefold().lstrip("<>=≤≥[( "))
    side = "0" if level.startswith(("<", "≤")) else "1"
    return [float(part) if place % 2 else part for place, part in enumerate(parts)], side + level


def find_levels(
    cells: Cells, missing: set[str], known: Sequence[str], kept_apart: Iterable[str]
) -> tuple[tuple[str, ...], Ints]:
    """The levels, known ones first, and the level of each of the cells' distinct texts."""
    texts, apart = cells.texts.to_pylist(), set(kept_apart)
    names = {"\0" + level if level in apart else level_key(level): level for level in known}
    spellings: dict[str, Counter[str]] = {}
    tidied, keys = [text if text in apart else tidy(text) for text in texts], []
    aliases = {_as_number(key): key for key in names}
    aliases = aliases if len(aliases) == len(names) else {}
    present = {*names, *map(_folded, tidied)} - missing
    for text, spelling in zip(texts, tidied, strict=True):
        key = "\0" + text if text in apart else _folded(spelling)
        if key not in names and key.removesuffix(".") in present:
            key = key.removesuffix(".")
        keys.append(key if key in names else aliases.get(_as_number(key), key))
    has_rivals = len(set(keys)) < len(keys)  # counting every row only serves to choose among spellings
    counts = cells.counts.tolist() if has_rivals else [1] * len(keys)
    for key, spelling, count in zip(keys, tidied, counts, strict=True):
        if key not in missing:
            spellings.setdefault(key, Counter())[spelling] += count
    unseen = {key: min(seen, key=lambda s: (-seen[s], s)) for key, seen in spellings.items() if key not in names}
    names |= sorted(unseen.items(), key=lambda item: natural_key(item[1]))
    levels = {level: place for place, level in enumerate(dict.fromkeys(names.values()))}
    places = {key: levels[level] for key, level in names.items() if key not in missing}
    return tuple(levels), np.array([places.get(key, -1) for key in keys], np.int32)


def find_identifiers(cells: Cells, marks: Sequence[str]) -> tuple[Sequence[str], Ints]:
    """As `find_levels`, for texts that may be a million: only padding is dropped, and short comes first."""
    trimmed = Cells(pc.ascii_trim_whitespace(cells.texts))
    trimmed = trimmed if trimmed.texts.equals(cells.texts) else trimmed.distinct()
    if len(trimmed.texts) == len(cells) > _MOST_SORTED:  # they group no rows, so nothing depends on their order
        order = np.arange(len(cells))
    else:
        keys = pa.table({"length": pc.binary_length(trimmed.texts), "text": trimmed.texts})
        order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    order = order[~trimmed.among(["", *marks])[order]]
    codes = np.full(len(trimmed.texts), -1, np.int32)
    codes[order] = np.arange(len(order))
    return tuple(trimmed.texts.take(order).to_pylist()), trimmed.by_row(codes)


def choices_in(level: str, separator: str) -> list[str]:
    """The choices that one cell lists. A separator within brackets is part of a choice."""
    parts = re.split(rf"{re.escape(separator)}(?![^()]*\))", level)
    return [choice for part in parts if (choice := part.strip())]


def _as_number(key: str) -> str:
    """What a level becomes on its way through a program that takes it for a number."""
    return key.lstrip("0") or "0" if key.isdecimal() else {"false": "0", "true": "1"}.get(key, key)
