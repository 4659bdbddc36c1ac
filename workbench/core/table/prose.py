"""Whether a column of texts holds sentences, or only says who or where a case is."""

import re
from collections.abc import Sequence

from workbench.core.table import names
from workbench.core.table.table import Column

_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")  # Thai to Chinese
_LETTERS_A_WORD = 3  # of such a script; so a person's name is under two words
_CONTACT = re.compile(r"(?:\S+@\S+|https?://\S+|www\.\S+|[\d\W]+)")
_ADDRESS = re.compile(r"\d+\w? [^\W\d].*|[^\d]+ \d+\w?(,.*)?")
_PARTICLES = {"de", "del", "della", "di", "da", "dos", "du", "la", "le", "van", "von", "der", "den", "bin", "al", "y"}
_MOST_WORDS = 8  # of a name or an address
_SAMPLE = 200


def mean_words(texts: Sequence[str]) -> float:
    """A script without spaces is counted by its letters."""
    counts = (max(len(text.split()), len(_UNSPACED.findall(text)) // _LETTERS_A_WORD) for text in texts)
    return sum(counts) / max(1, len(texts))


def identifies(column: Column) -> bool:
    """Whether the texts are names, addresses or contact details, by the column's name or by their look."""
    if names.names_a_contact(column.name):
        return True
    sample = column.levels[:: 1 + len(column.levels) // _SAMPLE]
    return 2 * sum(map(_looks_like_a_name, sample)) > len(sample) and not names.names_prose(column.name)


def _looks_like_a_name(text: str) -> bool:
    if _CONTACT.fullmatch(text):
        return True
    words = [word for word in re.findall(r"[^\W\d_]{2,}", text) if word not in _PARTICLES]
    capitals = sum(word[0].isupper() for word in words)
    if len(text.split()) > _MOST_WORDS:
        return False
    return capitals == len(words) or (2 * capitals >= len(words) and bool(_ADDRESS.fullmatch(text)))
