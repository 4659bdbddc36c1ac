"""Finds the row of names among the first rows, by how unlike the rows below it is."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.core.reading.layout.block import Row, filled
from workbench.core.reading.sources import Declaration
from workbench.core.reading.values import is_figure, is_mark, reads_as_number

_COLUMNS_JUDGED = 60
_ROWS_JUDGED = 60
_ROWS_FOR_LEVELS = 12  # in fewer, any row may hold levels that no other has
_MOST_LINES_WITH_A_NUMBER = 2
_UNIT = re.compile(
    r"[\[({].*[\])}]|[-=_]{2,}|[-–%#$€£°]|°\s?[CF]|[mckµμn]?(?:m|g|l|s|mol|Pa|W|Wh|V|Hz)[²³23]?(?:/\S{1,6})?|\S{1,5}/[dm]?[lL]"
    r"|(?:year|yr|day|hour|month|week|minute|second|unit|point|dollar|lb)s|mmHg|bpm|min|sec|ppm|pct|percent|USD|EUR|GBP"
    r"|yes/no|y/n|0/1|n/a|units?|text|string|numeric|integer|int|float|boolean|continuous|discrete|nominal|categorical",
    re.IGNORECASE,
)
_CODE = re.compile(r"(?:[a-z]{0,3}|column|field)[_ ]?\d+[a-z]?|[a-z]", re.IGNORECASE)


class Votes(NamedTuple):
    words: int  # where the column holds numbers or dates
    numbers: int
    novel: int  # where the column holds a few levels
    familiar: int

    @property
    def for_names(self) -> int:
        return self.words + self.novel

    @property
    def for_data(self) -> int:
        return self.numbers + self.familiar


class Header(NamedTuple):
    """Places are among the rows that are not empty."""

    names: Row | None
    place: int | None
    data: int  # the first row of it
    declared: Mapping[int, Declaration] = {}


def _is_bound(text: str) -> bool:
    """Such as <0.01, which is as likely a measurement as a name."""
    return text.lstrip().startswith(("<", ">", "≤", "≥")) and reads_as_number(text.lstrip("<>≤≥= "))


def find_header(rows: Sequence[Row], width: int) -> Header:
    body = _Body(rows, width)
    if headings := _find_headings(body):
        best = max(headings, key=lambda place: (_merit(rows[place]), place))
        pairs = [(rows[at], rows[at + 1]) for at in (best - 1, best) if {at, at + 1} <= set(headings)]
        if best and _tells_apart(rows[best - 1], rows[best]):
            pairs.insert(0, (rows[best - 1], rows[best]))
        names = next((joined_names(*pair) for pair in pairs if _fills_in(*pair)), rows[best])
        return Header(names, best, headings[-1] + 1)
    start = next((place for place, row in enumerate(rows) if len(row) == width and body.votes(place).for_data), None)
    return Header(rows[0], 0, 1) if start is None else Header(None, None, start)


def _find_headings(body: _Body) -> list[int]:
    """The rows above the data that could name or describe its columns."""
    rows, width = body.rows, body.width
    headings: list[int] = []
    preamble, like_data = body.preamble(), 0
    for place, row in enumerate(rows[:_ROWS_JUDGED]):
        votes = body.votes(place)
        if place < preamble and any(map(is_figure, row)):
            continue
        if len(row) != width and any(map(body.could_name, headings)) and any(map(is_figure, row)):
            break  # a misshapen row of data, whose shifted cells only look like names
        are_units = bool(headings) and not votes.for_data and all(map(_UNIT.fullmatch, filled(row)))
        is_all_words = votes.words > 0 and not votes.numbers  # though a name such as "smoker" may also be a level
        is_second_half = headings == [place - 1] and _fills_in(rows[place - 1], row)
        is_top = body.could_name(place) and not any(map(body.could_name, range(place)))
        is_top &= not any(cell[:1].isdigit() for cell in filled(row))
        if are_units or (is_all_words and (is_second_half or is_top)):
            headings.append(place)
        elif body.is_full(row) and _could_be_names(row, votes, not any(map(body.could_name, headings)), len(rows)):
            if headings and row == rows[headings[-1]]:
                break
            headings.append(place)
        elif body.is_full(row) and len(row) >= width and (votes.for_data or headings):
            like_data += 1  # one number could be a line such as "Year, 2024"
            if votes.familiar or votes.numbers > 1 or headings or like_data > _MOST_LINES_WITH_A_NUMBER:
                break
        elif votes.words and not votes.for_data and headings and any(map(_UNIT.fullmatch, filled(row))):
            headings.append(place)
    return headings


def _fills_in(upper: Row, lower: Row) -> bool:
    """Whether the two rows are one header: each has gaps that the other fills."""
    if len(upper) != len(lower) or not _merit(lower):
        return False
    gaps = [(not above.strip(), not below.strip()) for above, below in zip(upper, lower, strict=True)]
    fills_both_ways = (True, False) in gaps[1:] and (False, True) in gaps and (True, True) not in gaps[1:-1]
    return fills_both_ways or _tells_apart(upper, lower)


def _tells_apart(groups: Row, names: Row) -> bool:
    """Whether names that are repeated all differ once their groups are put before them."""
    if len(groups) != len(names) or not 1 < len(filled(groups)) < len(groups):
        return False
    own, joined = filled(names), filled(joined_names(groups, names))
    return len(set(own)) < len(own) and len(set(joined)) == len(joined)


def joined_names(upper: Row, lower: Row) -> Row:
    """The lower name is the more exact. Where it is repeated, the group that it stands under goes before it."""
    counts, names, group = Counter(lower), [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above.strip() or group
        if not below.strip() or (below.endswith("Response") and above.strip()):
            names.append(above)
        else:
            names.append(below if counts[below] == 1 else f"{group} {below.strip()}".strip())
    return names


def _could_be_names(row: Row, votes: Votes, is_first: bool, rows: int) -> bool:
    if not votes.familiar and _counts_up(row, votes):
        return is_first or votes.for_names > 0
    if is_first:
        return votes.for_names > votes.for_data or not votes.for_data
    is_strange = votes.words > 0 or (votes.novel > 2 and rows >= _ROWS_FOR_LEVELS)
    return is_strange and not votes.familiar and votes.for_names > max(1, 2 * votes.numbers)


def _counts_up(row: Row, votes: Votes) -> bool:
    """Whether the numbers in the row are names, such as years, wavelengths, 30, 60, 90 or 0, 1, 2."""
    numbers = [float(cell) for cell in filled(row) if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if votes.for_names and len(steps) == 1 and steps != {0} and (len(numbers) > 2 or 1900 <= min(numbers) <= 2100):
        return True
    if not steps or min(steps) <= 0:
        return False
    if steps == {1} and (len(numbers) > 3 or (numbers[0] == 0 and len(numbers) > 2)):
        return True
    return votes.for_names > 0 and (len(numbers) > 4 or 1900 <= numbers[0] < numbers[-1] <= 2100)


def _merit(row: Row) -> float:
    """Good names are all different, and are not units, codes or whole sentences."""
    cells = filled(row)
    if 3 * sum(len(cell) > 1 and bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells):
        return 0
    are_codes = cells[0].startswith("# ") or 2 * sum(bool(_CODE.fullmatch(cell)) for cell in cells) > len(cells)
    return sum(0.6 if are_codes else 0.9 if len(cell) > 40 else 1 for cell in set(cells))


class _Body:
    """What the columns hold, judged on the rows of the usual width."""

    def __init__(self, rows: Sequence[Row], width: int) -> None:
        self.rows, self.width = rows, width
        usual = [row for row in rows if len(row) == width]
        later = usual[min(len(usual) // 2, _ROWS_JUDGED) :]
        self.usually_filled = sorted(len(filled(row)) for row in later)[len(later) // 2]
        self.figures: dict[int, Callable[[str], bool]] = {}  # with the test for a cell that is like the column's own
        self.levels: dict[int, Counter[str]] = {}
        for column in {*range(0, width, 1 + width // _COLUMNS_JUDGED), width - 1}:
            cells = [row[column] for row in later[:_ROWS_JUDGED] if not is_mark(row[column])]
            if 2 * sum(map(is_figure, cells)) > len(cells):
                # Among plain numbers, a date is the name of a period.
                are_numbers = all(map(reads_as_number, filter(is_figure, cells)))
                self.figures[column] = reads_as_number if are_numbers else is_figure
                continue
            seen = Counter(row[column].strip().casefold() for row in usual)
            if cells and len(seen) <= 1 + len(usual) / 2:
                self.levels[column] = seen

    def is_full(self, row: Row) -> bool:
        return 2 * len(filled(row)) > self.usually_filled

    def could_name(self, place: int) -> bool:
        return len(filled(self.rows[place])) >= self.usually_filled - 1

    def preamble(self) -> int:
        """How many rows stand above an unmistakable header. Figures in them, such as an export's date, are no data."""
        for place, row in enumerate(self.rows[:_ROWS_JUDGED]):
            votes = self.votes(place)
            if self.could_name(place) and votes.for_data > votes.for_names:
                break
            if votes.words and len(filled(row)) >= self.usually_filled and not any(map(is_figure, row)):
                return place
        return 0

    def votes(self, place: int) -> Votes:
        row = self.rows[place]
        cells = {column: cell.strip() for column, cell in enumerate(row) if not is_mark(cell) and not _is_bound(cell)}
        figures = [is_alike(cells[column]) for column, is_alike in self.figures.items() if column in cells]
        # A heading may be repeated in the row above or below, which does not make it a level.
        copies = [other for other in self.rows[max(0, place - 1) : place + 2] if len(other) == self.width]
        copies = copies if figures and not any(figures) else [row]
        levels = [
            seen[cells[column].casefold()] > max(1, sum(other[column].strip() == cells[column] for other in copies))
            for column, seen in self.levels.items()
            if column in cells
        ]
        if len(figures) > 1 and not any(figures) and self.rows.count(row) > 1:
            levels = [False] * len(levels)  # nor does a header that is repeated on every page
        return Votes(figures.count(False), figures.count(True), levels.count(False), levels.count(True))
