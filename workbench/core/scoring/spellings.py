"""Other ways of writing the levels that a model knows, such as Y for yes."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.table import Column

_YES = "yes y true t 1 ja j oui si sim tak ano да wahr vrai verdadero verdadeiro vero waar истина"
_NO = "no n false f 0 nein non nee nej nei nao nie ne нет falsch faux falso onwaar ложь"
_PAIRS = [
    (set(first.split()), set(second.split()))
    for first, second in (
        (_YES, _NO),
        ("male m man men mannlich homme masculino", "female f w woman women weiblich femme femenino feminino"),
        ("positive pos +", "negative neg -"),
    )
]
_CALENDAR = (
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_SHORT_NAMES = {name[:size]: name[:3] for name in _CALENDAR.split() for size in range(3, len(name) + 1)}
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d_])[\s_.'’-]+(?=[^\W\d_])|(?<=\W) | (?=\W)")
_PLAIN = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "–": "-", "—": "-", "−": "-"})
_STRAYS = 0.1  # more cells than this in some other short code mean that the column follows another scheme


def equivalents(known: Sequence[str], counts: Mapping[str, int]) -> dict[str, str]:
    """The known level that each new spelling stands for, where there is no doubt. `counts` has all that occur."""
    levels = set(known)
    new = [text for text, count in counts.items() if count and text not in levels]
    if not new:
        return {}
    found = _by_key(new, known, calendar_name if all(map(calendar_name, known)) else _loose)
    rest = {text: counts[text] for text in new if text not in found}
    is_any_known = bool(found) or any(counts.get(level) for level in known)
    return found | (_by_meaning(rest, known) or ({} if is_any_known else _by_initial(list(rest), known)))


def respelled(column: Column, known: Sequence[str]) -> tuple[Column, dict[str, str]]:
    """The column with other spellings as the known levels, and what was read as what."""
    counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:].tolist()
    if not (found := equivalents(known, dict(zip(column.levels, counts, strict=True)))):
        return column, {}
    levels = tuple(dict.fromkeys(found.get(level, level) for level in column.levels))
    places = {level: place for place, level in enumerate(levels)}
    codes = np.array([places[found.get(level, level)] for level in column.levels] + [-1], np.int32)
    return replace(column, spec=replace(column.spec, levels=levels), values=codes[column.values], levels=levels), found


def calendar_name(text: str) -> str:
    """The first three letters if it names a month or a weekday, and otherwise empty."""
    return _SHORT_NAMES.get(text.casefold().removesuffix("."), "")


def _loose(text: str) -> str:
    """Without case, accents, or whatever joins words. Signs and digits stay, since A+ is not A-."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return _BETWEEN_WORDS.sub("", re.sub("[\u0300-\u036f]", "", letters))


def _by_key(new: Sequence[str], known: Sequence[str], key: Callable[[str], str]) -> dict[str, str]:
    owners: dict[str, list[str]] = {}
    for level in known:
        owners.setdefault(key(level), []).append(level)
    return {text: owner[0] for text in new if len(owner := owners.get(key(text), [])) == 1}


def _by_meaning(new: Mapping[str, int], known: Sequence[str]) -> dict[str, str]:
    for pair in _PAIRS:
        sides = [[level for level in known if _loose(level) in words] for words in pair]
        others = [level for level in known if not any(level in side for side in sides)]
        # Among 0, 1 and 2, or N, S and Y, no level means yes or no. A box that is ticked or empty has one side only.
        if any(len(side) > 1 for side in sides) or any(len(level) == 1 or level.isdecimal() for level in others):
            continue
        if not all(sides) and others:
            continue
        meant = {word: side[0] for words, side in zip(pair, sides, strict=True) if side for word in words}
        found = {text: meant[_loose(text)] for text in new if _loose(text) in meant}
        short = {text: count for text, count in new.items() if len(text) == 1}
        strays = sum(count for text, count in short.items() if not any(_loose(text) in words for words in pair))
        if strays > _STRAYS * sum(short.values()):  # such as 1 and 2, or M and F for yes and no
            found = {text: level for text, level in found.items() if text not in short}
        if found:
            return found
    return {}


def _by_initial(new: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Only if the whole column is initials, and every level has its own."""
    if len({level[:1].casefold() for level in known}) < len(known) or not all(map(str.isalpha, new)):
        return {}
    found = _by_key([text for text in new if len(text) == 1], known, lambda text: text[:1].casefold())
    return found if len(found) == len(new) else {}
