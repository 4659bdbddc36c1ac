"""Free text as TF-IDF of words, pairs of words and character n-grams."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched, chain, count

import numpy as np

from workbench.core.base import Bools, Floats, Ints, Progress, library
from workbench.core.features.words import grams_in, words_in
from workbench.core.table import Column

type Sparse = Floats  # SciPy's compressed rows

LEAST_HOLDERS = 10  # rows or entities. Nothing rarer is learned, so a model can be handed on as it is.
_MOST_WORDS = _MOST_GRAMS = 20_000
_GRAM_WEIGHT = 0.25  # a word has a dozen n-grams, which would otherwise drown it
_TEXTS_AT_ONCE = 250


@dataclass(frozen=True, eq=False)
class Bag:
    """Rows x terms of TF-IDF, kept as the product of two sparse matrices, which is a tenth of the size."""

    tokens: Sequence[str]  # the vocabulary's words and pairs, then the other words that these texts have
    presence: Sparse  # rows x tokens, with one over the row's length for each token that it has
    spelling: Sparse  # tokens x terms: a token's own weight, if it has one, and those of its n-grams

    def take(self, rows: Ints | slice) -> Bag:
        return replace(self, presence=self.presence[rows])

    def emptied(self, rows: Bools) -> Bag:
        return replace(self, presence=_scaled_rows(self.presence, 1.0 - rows))

    def times(self, weights: Floats) -> Floats:
        return self.presence @ (self.spelling @ weights)

    def transposed_times(self, values: Floats) -> Floats:
        return self.spelling.T @ (self.presence.T @ values)

    def parts(self, weights: Floats) -> Sparse:
        """Rows x tokens: each one's share of `times`."""
        return (self.presence * (self.spelling @ weights)).tocsr()

    def marks(self, words: int) -> Sparse:
        """Rows x the vocabulary's words and pairs, with 1 for each that the row has."""
        return self.presence[:, :words].sign()


@dataclass(frozen=True, eq=False)
class Vocabulary:
    column: str
    words: tuple[str, ...]  # and pairs, with a space between
    grams: tuple[str, ...]
    idf: Floats  # for each term: the words, then the n-grams

    @classmethod
    def learn(cls, column: Column, units: Ints, progress: Progress) -> Vocabulary:
        """`units` number from 0 the rows that are one person's or copies, which count once."""
        codes, places = np.unique(column.values, return_inverse=True)
        index = _numbering()
        found = [_tokens(column, some, index, progress) for some in batched(codes, _TEXTS_AT_ONCE, strict=False)]
        ids, sizes = map(np.concatenate, zip(*found, strict=True))
        names, texts = list(index), np.repeat(np.arange(len(codes)), sizes)
        owners = _ones(units, places, (units.max() + 1, len(codes)))
        held = (owners @ _ones(texts, ids, (len(codes), len(names)))).sign()
        word_holders = held.sum(axis=0)
        progress.check()
        is_common = (word_holders >= LEAST_HOLDERS)[ids]
        at = np.flatnonzero((texts[:-1] == texts[1:]) & is_common[:-1] & is_common[1:])
        keys, pairs = np.unique(ids[at] * len(names) + ids[at + 1], return_inverse=True)
        progress.check()
        pair_holders = (owners @ _ones(texts[at], pairs, (len(codes), len(keys)))).sign().sum(axis=0)
        holders = {names[k]: word_holders[k] for k in np.flatnonzero(word_holders >= LEAST_HOLDERS)}
        for k in np.flatnonzero(pair_holders >= LEAST_HOLDERS):
            holders[" ".join(names[each] for each in divmod(keys[k], len(names)))] = pair_holders[k]
        words, grams = _commonest(holders, _MOST_WORDS), _commonest(_gram_holders(names, held, progress), _MOST_GRAMS)
        sizes = np.array([*words.values(), *grams.values()], float)
        return cls(column.name, tuple(words), tuple(grams), 1 + np.log(held.shape[0] / sizes))

    def encode(self, column: Column, progress: Progress) -> Bag:
        codes, places = np.unique(column.values, return_inverse=True)
        index, known, blocks = _numbering(self.words), len(self.words), []
        keys, pairs = self._pairs
        for some in batched(codes, _TEXTS_AT_ONCE, strict=False):
            ids, sizes = _tokens(column, some, index, progress)
            texts = np.repeat(np.arange(len(some)), sizes)
            at = np.flatnonzero((texts[:-1] == texts[1:]) & (ids[:-1] < known) & (ids[1:] < known))
            wanted = ids[at] * known + ids[at + 1]
            nearest = np.searchsorted(keys, wanted)
            is_pair = keys[nearest] == wanted
            rows, tokens = np.append(texts, texts[at[is_pair]]), np.append(ids, pairs[nearest[is_pair]])
            blocks.append(_ones(rows, tokens, (len(some), len(index))))
        sparse, names = library("scipy.sparse"), list(index)
        for block in blocks:
            block.resize(block.shape[0], len(names))
        presence = sparse.vstack(blocks, "csr") if blocks else sparse.csr_array((0, len(names)))
        spelling = sparse.vstack([self._spelling, self._spelled(names[known:], progress)], "csr")
        lengths = np.sqrt(presence @ spelling.power(2).sum(axis=1))
        return Bag(names, _scaled_rows(presence, 1 / np.maximum(lengths, 1))[places], spelling)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        """A key for each pair, in order and with a stop at the end, and the pair's place among the words."""
        index, size = _numbering(self.words), len(self.words)
        parts = ((word.split(" "), place) for place, word in enumerate(self.words) if " " in word)
        keyed = sorted((index[first] * size + index[second], place) for (first, second), place in parts)
        keys, places = np.transpose([*keyed, (size * size, 0)])
        return keys, places

    @cached_property
    def _spelling(self) -> Sparse:
        own = library("scipy.sparse").diags_array(self.idf[: len(self.words)], shape=(len(self.words), len(self.idf)))
        return (own + self._spelled(self.words, Progress())).tocsr()

    @cached_property
    def _gram_places(self) -> dict[str, int]:
        return {gram: place for place, gram in enumerate(self.grams, len(self.words))}

    def _spelled(self, words: Sequence[str], progress: Progress) -> Sparse:
        rows, terms = _grams(words, defaultdict(lambda: -1, self._gram_places), progress)
        matrix = _ones(rows[terms >= 0], terms[terms >= 0], (len(words), len(self.idf)))
        matrix.data *= _GRAM_WEIGHT * self.idf[matrix.indices]
        return matrix


def _numbering(first: Sequence[str] = ()) -> dict[str, int]:
    """Gives the next number to whatever it has not seen."""
    return defaultdict(count(len(first)).__next__, zip(first, count()))


def _numbered(lists: Sequence[Sequence[str]], index: Mapping[str, int]) -> tuple[Ints, Ints]:
    sizes = np.fromiter(map(len, lists), int, len(lists))
    return np.fromiter(map(index.__getitem__, chain.from_iterable(lists)), int, sizes.sum()), sizes


def _tokens(column: Column, codes: Iterable[int], index: Mapping[str, int], progress: Progress) -> tuple[Ints, Ints]:
    """The words of these texts, one text after another, and how many each text has."""
    progress.check()
    return _numbered([words_in(column.levels[int(code)]) if code >= 0 else () for code in codes], index)


def _grams(words: Sequence[str], index: Mapping[str, int], progress: Progress) -> tuple[Ints, Ints]:
    """For each n-gram of each word: the word's place, and the n-gram's number."""
    found = [_numbered([], index)]
    for some in batched(words, 2_000, strict=False):
        progress.check()
        found.append(_numbered(list(map(grams_in, some)), index))
    ids, sizes = map(np.concatenate, zip(*found, strict=True))
    return np.repeat(np.arange(len(words)), sizes), ids


def _gram_holders(words: Sequence[str], held: Sparse, progress: Progress) -> dict[str, float]:
    index = _numbering()
    spelled = _ones(*_grams(words, index, progress), (len(words), len(index)))
    holders, names = np.zeros(len(index)), list(index)
    for start in range(0, held.shape[0], 1_000):
        progress.check()
        holders += np.bincount((held[start : start + 1_000] @ spelled).indices, minlength=len(index))
    return {names[k]: holders[k] for k in np.flatnonzero(holders >= LEAST_HOLDERS)}


def _commonest(holders: Mapping[str, float], most: int) -> dict[str, float]:
    """A word comes before the pairs that it is in, so no pair is kept without its words."""
    return dict(sorted(holders.items(), key=lambda item: (-item[1], " " in item[0], item[0]))[:most])


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    places = rows.astype(np.int32), columns.astype(np.int32)
    matrix = library("scipy.sparse").csr_array((np.ones(len(rows)), places), shape)
    matrix.data[:] = 1
    return matrix


def _scaled_rows(matrix: Sparse, factors: Floats) -> Sparse:
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return type(matrix)((data, matrix.indices, matrix.indptr), matrix.shape)
