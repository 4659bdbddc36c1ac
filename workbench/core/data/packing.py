"""Texts packed to one width in a NumPy array, and quick ways through millions of them."""

from collections.abc import Iterable

import numpy as np

from workbench.core.base.arrays import Ints

WORD, HALF_WORD = 8, 4
SLICE = 1 << 16  # rows worked on at a time: they fit the processor's cache, and other threads get their turn
_FEW = 8  # words that are quicker to compare with than to look up
_SCRAMBLE = 0x9E3779B97F4A7C15


def in_words(texts: np.ndarray) -> np.ndarray:
    """The texts padded to a whole number of machine words."""
    return texts.astype(f"S{-(-texts.itemsize // WORD) * WORD}", copy=False)


def as_matrix(texts: np.ndarray, dtype: str = "u1") -> np.ndarray:
    return np.ascontiguousarray(texts).view(dtype).reshape(len(texts), texts.itemsize // np.dtype(dtype).itemsize)


def as_words(texts: np.ndarray) -> np.ndarray:
    """Texts of whole words, or of half a word, as numbers."""
    return as_matrix(texts, f"u{min(WORD, texts.itemsize)}")


def slices(length: int) -> list[slice]:
    return [slice(start, start + SLICE) for start in range(0, length, SLICE)]


def spread(values: np.ndarray, size: int) -> np.ndarray:
    """A sample from all over the array."""
    return values[:: 1 + len(values) // size | 1]


def places_of(texts: np.ndarray, wanted: Iterable[str]) -> Ints:
    """Where the texts are one of a few. Words are compared first, since that is much quicker than comparing texts."""
    sought = np.array([text.encode() for text in wanted], "S")
    firsts, is_alike = as_words(texts)[:, 0], np.zeros(len(texts), bool)
    for first in set(as_words(sought.astype(texts.dtype))[:, 0]):
        is_alike |= firsts == first
    alike = np.flatnonzero(is_alike)
    return alike[np.isin(texts[alike], sought)]


def factorise(texts: np.ndarray) -> tuple[np.ndarray, Ints]:
    """The distinct texts, in no set order, and each row's place among them. For texts that repeat."""
    if not len(texts):
        return texts, np.zeros(0, np.uint8)
    # A sample holds nearly all of a few levels; whatever it lacks, or loses to a collision, is found in later rounds.
    known, codes, rest = _look_up(texts, spread(texts, 512 + len(texts) // 64), 0)
    rounds = [known]
    while len(rest):
        left, earlier = texts[rest], sum(map(len, rounds))
        known, places, missed = _look_up(left, left, len(rounds))
        codes = codes.astype(np.min_scalar_type(earlier + len(known)), copy=False)
        codes[rest], rest = places.astype(codes.dtype) + earlier, rest[missed]
        rounds.append(known)
    return np.concatenate(rounds), codes


def _look_up(texts: np.ndarray, entries: np.ndarray, seed: int) -> tuple[np.ndarray, Ints, Ints]:
    """The entries that found room in a hash table, each text's place among them, and the texts that are not there."""
    bits = len(entries).bit_length() + (1 if seed else 3)
    slots, table = _hash(as_words(entries), seed, bits), np.zeros(1 << bits, np.intp)
    table[slots] = np.arange(len(entries))
    kept = np.flatnonzero(table.take(slots) == np.arange(len(entries)))
    table[slots[kept]] = np.arange(len(kept))
    known = entries[kept]
    if len(known) <= _FEW and texts.itemsize <= WORD:
        return known, *_compare(as_words(texts)[:, 0], as_words(known)[:, 0])
    codes, is_absent = np.empty(len(texts), np.min_scalar_type(len(known))), np.zeros(len(texts), bool)
    known_words = as_words(known)
    for part in slices(len(texts)):
        words = as_words(texts[part])
        codes[part] = places = table.take(_hash(words, seed, bits))
        if (differs := known_words.take(places, axis=0) != words).any():
            is_absent[part][np.flatnonzero(differs) // words.shape[1]] = True
    return known, codes, np.flatnonzero(is_absent)


def _compare(words: np.ndarray, known: np.ndarray) -> tuple[Ints, Ints]:
    """Each word's place among the known ones, and the words that are not there."""
    places = np.zeros(len(words), np.uint8)
    for place, word in enumerate(known, 1):
        places += (words == word).view(np.uint8) * np.uint8(place)
    return places - np.uint8(1), np.flatnonzero(places == 0)


def _hash(words: np.ndarray, seed: int, bits: int) -> Ints:
    scramble = np.uint64(pow(_SCRAMBLE, seed + 1, 1 << 64))
    mixed = words[:, 0] * scramble
    for word in words.T[1:]:
        mixed ^= mixed >> np.uint64(32)
        mixed += word
        mixed *= scramble
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64)


def factorise_in_order(texts: np.ndarray) -> tuple[np.ndarray, Ints]:
    """As `factorise`, for texts that seldom repeat. Short ones come first, and those of one length by their bytes."""
    keys = _leading_keys(texts)
    unproven = np.flatnonzero(keys[1:] <= keys[:-1])
    if (keys[unproven] == keys[unproven + 1]).all() and (texts[unproven] < texts[unproven + 1]).all():
        return texts, np.arange(len(texts), dtype=np.uint32)
    order = np.argsort(keys)
    keys, is_new = keys.take(order), np.ones(len(texts), bool)
    ties = np.flatnonzero(keys[1:] == keys[:-1])
    tied = np.union1d(ties, ties + 1)
    words = as_matrix(texts.take(order[tied]), ">u8").astype(np.uint64)
    order[tied] = order[tied][np.lexsort([*words.T[::-1], keys[tied]])]
    is_new[ties + 1] = texts.take(order[ties]) != texts.take(order[ties + 1])
    codes = np.empty(len(texts), np.uint32)
    codes[order] = np.cumsum(is_new, dtype=np.uint32) - 1
    return texts.take(order[is_new]), codes


def _leading_keys(texts: np.ndarray) -> Ints:
    """Each text's length and its first seven bytes after those that all share, as one number that sorts alike."""
    shared = 0
    for word in as_matrix(texts, "<u8").T:
        varying = int(np.bitwise_or.reduce(word) ^ np.bitwise_and.reduce(word)).to_bytes(WORD, "little")
        shared += WORD - len(varying.lstrip(b"\0"))
        if any(varying):
            break
    start, keys = min(shared, texts.itemsize - WORD), np.empty(len(texts), np.uint64)
    for part in slices(len(texts)):
        leading = as_matrix(texts[part])[:, start : start + WORD].view(">u8")[:, 0] << np.uint64(8 * (shared - start))
        keys[part] = np.strings.str_len(texts[part]).view(np.uint64) << np.uint64(56) | leading >> np.uint64(8)
    return keys
