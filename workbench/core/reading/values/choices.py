"""Answers that list several choices, such as "bus;train" or "1,2"."""

import re

from workbench.core.reading.values.missing import is_mark
from workbench.core.table import Cells, choices_in, level_key

MOST_CHOICES = 60
_SEPARATORS = ";|,"
_TEXTS_JUDGED = 2000


def commonest_separator(cells: Cells) -> str:
    texts = cells.sample(_TEXTS_JUDGED)
    return max(_SEPARATORS, key=lambda separator: sum(separator in text for text in texts))


def find_list_separator(cells: Cells) -> str:
    """Empty unless the cells are lists from one small set. In "Austin, TX", the later part never comes first."""
    written = "".join(cells.sample(_TEXTS_JUDGED))
    separators = [separator for separator in _SEPARATORS if separator in written]
    if not separators or (cells.codes is None and len({*re.split("[;|,]", written)}) > _TEXTS_JUDGED):
        return ""
    texts = {level_key(text) for text in cells.sample(_TEXTS_JUDGED) if not is_mark(text)}
    for separator in separators:
        answers = {answer for text in texts if (answer := tuple(choices_in(text, separator)))}
        if _are_lists(answers, separator):
            return separator
    return ""


def _are_lists(answers: set[tuple[str, ...]], separator: str) -> bool:
    lists = [answer for answer in answers if len(answer) > 1]
    choices = {choice for answer in answers for choice in answer}
    if not lists or len(choices) > MOST_CHOICES or any(len(set(answer)) < len(answer) for answer in lists):
        return False
    first, later = {answer[0] for answer in answers}, {choice for answer in lists for choice in answer[1:]}
    if 2 * len(later & first) < len(later):
        return False
    if separator != "," or not all(choice[-1].isdigit() or choice[0].isdigit() for choice in choices):
        return True
    if not all(re.fullmatch(r"[1-9]\d?", choice) for choice in choices):
        return max(map(len, lists)) > 2 and not any(re.match(r"\d{3}", choice) for choice in later)
    return max(map(len, lists)) > 2 or _are_pairs_of_codes(lists, answers)


def _are_pairs_of_codes(pairs: list[tuple[str, ...]], answers: set[tuple[str, ...]]) -> bool:
    """Rather than decimals: the halves 1,5 and 2,5, or measurements, whose second part is as often the smaller."""
    seconds = {second for _, second in pairs}
    if seconds <= {"5", "25", "50", "75"}:
        return False
    stand_alone = sum((second,) in answers for second in seconds)
    if all(int(first) < int(second) for first, second in pairs):
        return 2 * stand_alone > len(seconds) or len(pairs) >= 6
    return len(pairs) >= 6 and stand_alone == len(seconds)
