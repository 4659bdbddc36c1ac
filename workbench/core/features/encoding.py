"""Preparation: learned from training rows, it turns a Table into the numbers that every model shares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.base import Floats, InputError, Ints, Progress
from workbench.core.features.inputs import CategoryInput, NumberInput, learn_inputs
from workbench.core.features.text import Bag, Vocabulary
from workbench.core.table import Table, check_encoded_width

_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Term:
    """One column of the design matrix: a standardised number, or the indicator of one level."""

    input: NumberInput | CategoryInput
    level: int | None = None

    @property
    def is_reference(self) -> bool:
        return self.level == 0

    @property
    def label(self) -> str:
        if isinstance(self.input, NumberInput) or self.level is None:
            return self.input.label
        return f"{self.input.label} = {self.input.labels[self.level]}"


@dataclass(frozen=True)
class Encoder:
    numbers: tuple[NumberInput, ...]
    categories: tuple[CategoryInput, ...]
    texts: tuple[Vocabulary, ...] = ()  # each also has its leans among the numbers

    @classmethod
    def learn(cls, table: Table, features: Sequence[str]) -> Encoder:
        """Without the outcomes, and so with no leans and no words. Models learn from `training_design`."""
        return cls.of([learned for name in features for learned in learn_inputs(table[name])])

    @classmethod
    def of(cls, inputs: Sequence[NumberInput | CategoryInput], texts: tuple[Vocabulary, ...] = ()) -> Encoder:
        encoder = cls(
            tuple(each for each in inputs if isinstance(each, NumberInput)),
            tuple(each for each in inputs if isinstance(each, CategoryInput)),
            texts,
        )
        if not encoder.width:
            raise InputError("No feature varies among the training rows. Use another column as a feature.")
        check_encoded_width(encoder.width)
        return encoder

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        indicators = [Term(each, level) for each in self.categories for level in each.indicated]
        return (*map(Term, self.numbers), *indicators)

    @property
    def kinds(self) -> tuple[Sequence[NumberInput | CategoryInput], ...]:
        """The inputs behind a design's numbers, and those behind its codes."""
        return self.numbers, self.categories

    @property
    def inputs(self) -> tuple[NumberInput | CategoryInput, ...]:
        return (*self.numbers, *self.categories)

    @cached_property
    def term_inputs(self) -> Ints:
        """Each term's place among the inputs."""
        widths = [1] * len(self.numbers) + [len(each.indicated) for each in self.categories]
        return np.repeat(np.arange(len(widths)), widths)

    @cached_property
    def word_leans(self) -> list[int]:
        """The numbers that a model which weighs the words itself has no use for."""
        return [place for place, number in enumerate(self.numbers) if number.kind == "words"]

    @property
    def width(self) -> int:
        return len(self.terms)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that are read."""
        return tuple(dict.fromkeys(term.input.column for term in self.terms))

    @cached_property
    def never_missing(self) -> set[str]:
        """The columns that had no gap among the training rows."""
        return set(self.columns) - {
            each.column for each in self.categories if each.has_missing or each.reading == "gap"
        }

    def encode(self, table: Table, progress: Progress | None = None) -> Design:
        progress = progress or Progress()
        bags = {text.column: text.encode(table[text.column], progress) for text in self.texts}
        leans = {
            number: bags[number.column].times(number.derived.values)
            for number in self.numbers
            if number.derived and number.kind == "words"
        }
        return self.assemble(table, tuple(bags.values()), leans, progress)

    def assemble(
        self, table: Table, words: tuple[Bag, ...], given: Mapping[NumberInput, Floats], progress: Progress
    ) -> Design:
        """With the texts, and the values of some numbers, as given."""
        numbers = np.empty((len(self.numbers), len(table)))
        for row, number in zip(numbers, self.numbers, strict=True):
            progress.check()
            is_given = number.derived and number in given
            row[:] = number.held(given[number]) if is_given else number.encode(table[number.column])
        codes = np.empty((len(self.categories), len(table)), np.uint8)
        for place, category in enumerate(self.categories):
            codes[place] = category.encode(table[category.column])
        return Design(self, numbers, codes, words)


@dataclass(frozen=True, eq=False)
class Design:
    """Encoded rows, kept compact until a model asks for the matrix."""

    encoder: Encoder
    numbers: Floats  # inputs x rows, standardised; NaN where missing
    codes: Ints  # inputs x rows
    words: tuple[Bag, ...] = ()  # for each of the encoder's texts

    def __len__(self) -> int:
        return self.numbers.shape[1]

    @cached_property
    def matrix(self) -> Floats:
        """Rows x terms, float32, with medians in the gaps."""
        matrix = np.zeros((len(self), self.encoder.width), np.float32)
        start = len(self.numbers)
        matrix[:, :start] = self.filled_numbers()
        row_starts = np.arange(len(self)) * self.encoder.width
        for codes, category in zip(self.codes, self.encoder.categories, strict=True):
            if len(category.indicated) == 1:
                matrix[:, start] = codes
            else:
                matrix.ravel()[row_starts + start + codes] = 1
            start += len(category.indicated)
        return matrix

    def filled_numbers(self) -> Floats:
        """Rows x number inputs, with medians in the gaps."""
        medians = np.array([number.standardise(number.median) for number in self.encoder.numbers])
        return np.where(np.isnan(self.numbers.T), medians, self.numbers.T)

    def take(self, rows: Ints | slice) -> Design:
        words = tuple(bag.take(rows) for bag in self.words)
        return Design(self.encoder, self.numbers[:, rows], self.codes[:, rows], words)

    def with_column_of(self, other: Design, column: str) -> Design:
        """With one column's inputs as they are in as many other rows."""
        numbers, codes = self.numbers.copy(), self.codes.copy()
        for own, others, inputs in zip((numbers, codes), (other.numbers, other.codes), self.encoder.kinds, strict=True):
            places = [place for place, each in enumerate(inputs) if each.column == column]
            own[places] = others[places]
        bags = zip(self.encoder.texts, self.words, other.words, strict=True)
        return Design(self.encoder, numbers, codes, tuple(new if t.column == column else old for t, old, new in bags))

    def blocks(self) -> Iterator[Design]:
        """Consecutive pieces whose matrices are small."""
        size = max(1, _BLOCK_CELLS // self.encoder.width)
        if len(self) <= size:
            yield self
        else:
            yield from (self.take(slice(start, start + size)) for start in range(0, len(self), size))
