"""Which of the training file's reading choices hold for a new file.

What the user asks for comes first, then what the new file proves, then the training file's way, and only then a guess.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.core.base import InputError, Progress
from workbench.core.reading import Body, Source, absent_columns, is_figure, open_source
from workbench.core.table import AUTOMATIC, ColumnSpec, Reading, ReadOptions

_LEGACY = ("cp1252", "cp1250", "cp1251", "cp1254", "cp1257", "cp1253", "mac_roman", "cp850", "cp932", "gb18030")
_MOST_WORDS = 200


@dataclass(frozen=True)
class Habits:
    """How the training file was read. It holds no cell."""

    asked: ReadOptions = AUTOMATIC
    found: ReadOptions = AUTOMATIC

    @classmethod
    def of(cls, reading: Reading | None) -> Habits:
        """Missing marks are left out, since each column's spec has them."""
        return cls(*(replace(each, missing_marks=()) for each in (reading.asked, reading.found))) if reading else cls()


@dataclass(frozen=True)
class Located:
    body: Body
    notes: tuple[str, ...]


def locate(path: Path, specs: Sequence[ColumnSpec], habits: Habits, asked: ReadOptions, progress: Progress) -> Located:
    """The first way of reading the file that shows all of the model's columns or, failing that, the most."""
    asked = replace(
        asked,
        pad_short_rows=asked.pad_short_rows or habits.asked.pad_short_rows,
        keep_last_rows=asked.keep_last_rows or habits.asked.keep_last_rows,
    )
    ways, errors = list[tuple[int, Located]](), list[InputError]()
    for sheet in _sheets(path, habits.found.sheet, asked, progress):
        source, notes = _decoded(path, sheet, specs, habits.found.encoding, asked, progress)
        for options in _layouts(source, habits.asked, asked):
            try:
                found = Located(Body.of(source, options), notes)
            except InputError as error:
                errors.append(error)
                continue
            if not (absent := absent_columns(specs, found.body.layout)):
                return found
            ways.append((len(absent), found))
    if not ways:
        raise errors[0]
    return min(ways, key=lambda way: way[0])[1]


def _sheets(path: Path, trained: str | None, asked: ReadOptions, progress: Progress) -> Iterator[Source]:
    def opened(sheet: str | None) -> Source:
        return open_source(path, replace(asked, sheet=sheet), progress, math.inf)

    first = None
    if trained and not asked.sheet:
        with suppress(InputError):  # the new file need not have it
            first = opened(trained)
    yield (first := first or opened(asked.sheet))
    for sheet in () if asked.sheet else first.sheets:
        if sheet != first.sheet:
            try:
                source = opened(sheet)
            except InputError:  # an empty one
                continue
            yield source


def _decoded(
    path: Path, source: Source, specs: Sequence[ColumnSpec], trained: str | None, asked: ReadOptions, progress: Progress
) -> tuple[Source, tuple[str, ...]]:
    def opened(encoding: str) -> Source:
        return open_source(path, replace(asked, sheet=source.sheet, encoding=encoding), progress, math.inf)

    notes = []
    if len(source.sheets) > 1 and not asked.sheet:
        others = ", ".join(f"“{sheet}”" for sheet in source.sheets if sheet != source.sheet)
        notes.append(f"Read “{source.sheet}”. The file also holds {others}.")
    if asked.encoding or not source.encoding or _is_unicode(source.encoding):
        return source, tuple(notes)
    texts = (text for spec in specs for text in (spec.name, *spec.levels) if not text.isascii())
    words = [word for text in texts for word in re.split(r'[,;".\s\d]', text) if not word.isascii()]
    likely = [source.encoding] if not trained or _is_unicode(trained) else [trained, source.encoding]
    encoding = best_encoding(source.sample, words, likely)
    if encoding == source.encoding:
        return source, tuple(notes)
    why = "as the training file was" if encoding == trained else "which spells the training file’s words"
    return opened(encoding), (*notes, f"The text was read as {encoding}, {why}.")


def _is_unicode(encoding: str) -> bool:
    """Such text proves itself: hardly any other is valid UTF-8."""
    return encoding.lower().startswith(("utf", "ascii"))


def best_encoding(sample: bytes, words: Sequence[str], likely: Sequence[str]) -> str:
    """The one in which the sample holds most of the known words. A tie goes to the first of the `likely`."""

    def merit(encoding: str) -> int:
        text = sample.decode(encoding, "replace").casefold()
        return -1 if "\ufffd" in text[:-2] else sum(word.casefold() in text for word in words[:_MOST_WORDS])

    return max([*likely, *_LEGACY], key=merit)


def _layouts(source: Source, trained: ReadOptions, asked: ReadOptions) -> list[ReadOptions]:
    """A stated first line of data holds only while the lines that it passes over hold no figure."""
    split = replace(asked, separator=asked.separator or trained.separator)
    if asked.header_row is not None or asked.data_row is not None:
        return list(dict.fromkeys([asked, split]))
    placed = replace(split, header_row=trained.header_row, data_row=trained.data_row)
    ways = [asked, split, replace(placed, data_row=None)]
    if trained.data_row:
        with suppress(InputError):
            layout = Body.of(source, placed).layout
            passed = [row.text for row in layout.skipped if row.line > layout.header_row]
            if not any(is_figure(cell) for text in passed for cell in text.split(layout.separator)):
                ways.insert(0, placed)
    return list(dict.fromkeys(ways))
