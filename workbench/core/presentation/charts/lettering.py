"""How wide text is, and how to make it fit. The widths are Inter's, rounded up."""

import unicodedata
from functools import lru_cache

_WIDTHS = {
    letter: width
    for letters, width in {
        "ijl'": 0.25,
        " .,:;!I`": 0.29,
        "frt()[]/\\|": 0.38,
        '1-_"*': 0.48,
        "acekszvxyJ?": 0.57,
        "bdghnopquEFL7": 0.61,
        "CDGHNOQU": 0.76,
        "mwM%…≥≤": 0.88,
        "W@—": 1.0,
    }.items()
    for letter in letters
}


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(
        _WIDTHS.get(letter) or (1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.66) for letter in text
    )


def text_width(text: str, size: float) -> float:
    return _ems(text) * size


def one_line(text: str) -> str:
    """Without line breaks and control characters, which a drawing cannot hold."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def elide(text: str, width: float, size: float) -> str:
    """Shortened in the middle, because long names tend to differ at their ends."""
    text = one_line(text)
    if text_width(text, size) <= width:
        return text
    for kept in range(min(len(text) - 1, int(width / size / 0.4)), 0, -1):
        tail = kept // 3
        short = f"{text[: kept - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"
        if text_width(short, size) <= width:
            return short
    return "…"


def wrap(text: str, width: float, size: float, most_lines: int) -> list[str]:
    lines: list[str] = []
    for word in one_line(text).split():
        if lines and (len(lines) == most_lines or text_width(f"{lines[-1]} {word}", size) <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [elide(line, width, size) for line in lines]
