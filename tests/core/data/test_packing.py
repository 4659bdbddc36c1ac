"""The quick ways through packed texts, against plain Python."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.core.data.cells import Cells
from workbench.core.data.identifiers import find_identifiers
from workbench.core.data.packing import factorise, factorise_in_order, in_words, places_of

PROPERTY = settings(max_examples=150, derandomize=True, deadline=None)
STRINGS = st.builds(
    lambda shared, ends: [shared + end for end in ends],
    st.sampled_from(["", "C", "INV-2024", "INV-2024-000", "x" * 40]),
    st.lists(st.text("01é ", max_size=14), min_size=1, max_size=40),
)


def packed(strings):
    return in_words(np.array([string.encode() for string in strings], "S"))


@PROPERTY
@given(STRINGS, st.booleans())
def test_ordered_factorising_puts_short_texts_first(strings, is_sorted):
    expected = sorted({string.encode() for string in strings}, key=lambda text: (len(text), text))
    texts = packed([text.decode() for text in expected] if is_sorted else strings)
    distinct, codes = factorise_in_order(texts)
    assert distinct.tolist() == expected
    assert distinct[codes].tolist() == texts.tolist()


@PROPERTY
@given(STRINGS, st.lists(st.text("01é ", max_size=20), max_size=3))
def test_places_of_texts(strings, others):
    wanted = [strings[0], strings[-1] + "0", *others]
    assert places_of(packed(strings), wanted).tolist() == [at for at, each in enumerate(strings) if each in wanted]


@PROPERTY
@given(STRINGS)
def test_identifiers_are_the_texts_without_padding(strings):
    strings = [string if len(string.encode()) <= 48 else string.strip() for string in strings]
    cells = Cells.of(strings).distinct()
    identifiers, codes = find_identifiers(cells, ["0"])
    expected = ["" if string.strip() == "0" else string.strip() for string in strings]
    assert [identifiers[code] if code >= 0 else "" for code in cells.by_row(codes)] == expected
    assert sorted(identifiers) == sorted(set(expected) - {""})
    assert identifiers[:2] == tuple(identifiers)[:2]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.sampled_from([1, 3, 8, 9, 255, 256, 257, 5000, 70_000]), st.sampled_from(["S8", "S16"]))
def test_factorising_finds_levels_that_a_sample_lacks(levels, width):
    numbers = np.concatenate([np.zeros(100_000, int), np.arange(levels)])
    texts = np.random.default_rng(0).permutation(numbers).astype(width)
    distinct, codes = factorise(texts)
    assert len(distinct) == levels
    assert np.array_equal(distinct[codes], texts)
