"""Finding the words of a text, in any script."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

MOST_CHARACTERS = 5_000  # of one text are read
_GRAM_SIZES, _LONGEST_SPELLED = (3, 4), 30
# Thai, Lao, Myanmar, Khmer, kana and Han put no space between words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)?")
# An address, or a run of digits as long as an order number's, names a case and says nothing about the next.
_IDENTIFIER = re.compile(r"(?<![\w.+-])[\w.+-]*@[\w.-]+|https?://[!-~]+|\b\w*\d{4}\w*", re.ASCII)
_MAY_IDENTIFY = re.compile(r"@|://|[0-9]{4}")


@cache
def _word() -> re.Pattern[str]:
    # \w leaves out the vowel signs and accents that many scripts write as marks.
    marks = "".join(chr(code) for code in range(0x300, 0x3100) if unicodedata.category(chr(code))[0] == "M")
    letter = f"[^\\W_{_UNSPACED}]"
    return re.compile(
        f"[{_UNSPACED}][{marks}]*|{letter}(?:{letter}|[{marks}])*(?:['’]{letter}+)?|[\U0001f300-\U0001faff]"
    )


def _readable(text: str) -> str:
    """With its identifiers blanked, and every word still in its place."""
    text = text[:MOST_CHARACTERS]
    return _IDENTIFIER.sub(lambda found: " " * len(found[0]), text) if _MAY_IDENTIFY.search(text) else text


@lru_cache(50_000)
def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("’", "'").replace(" ", "")


def words_in(text: str) -> list[str]:
    text = _readable(text)
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else list(map(_folded, _word().findall(text)))


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each of `words_in` stands."""
    text = _readable(text)
    return (
        found.span() for found in (_ASCII_WORD.finditer(text.lower()) if text.isascii() else _word().finditer(text))
    )


@lru_cache(50_000)
def grams_in(word: str) -> tuple[str, ...]:
    """Its runs of a few characters, by which a rare or misspelt word is like common ones. A pair has none."""
    if not 2 < len(word) <= _LONGEST_SPELLED or " " in word:
        return ()
    padded = f"<{word}>"
    return tuple([padded[at : at + size] for size in _GRAM_SIZES for at in range(len(padded) - size + 1)])


def as_written(token: str) -> str:
    """A word, or a pair of them, for people."""
    return token.replace(" ", "") if _IS_UNSPACED.match(token) else token
