"""The headers of programs that write more than one row of them: Qualtrics, SurveyMonkey and Orange."""

import re
from collections.abc import Sequence

from workbench.core.reading.layout.block import Row, filled
from workbench.core.reading.layout.header import Header, joined_names
from workbench.core.reading.sources import Declaration
from workbench.core.reading.values import is_figure
from workbench.core.table import Role

_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|basket|(\S+ )+\S+|")
_ORANGE_FLAGS = re.compile(r"(\s*(class|meta|ignore|weight|[cmiw]|\S+=\S*)(\s|$))*")
_ORANGE_PREFIX = re.compile(r"(?=[^#])([cmi]?)([CDST]?)#(.+)")


def export_header(rows: Sequence[Row]) -> Header | None:
    """These are told by their own marks, so one response is as good as a thousand."""
    if len(rows) < 2 or len(rows[0]) != len(rows[1]):
        return None
    first, second, third = rows[0], rows[1], rows[2] if len(rows) > 2 else []
    if filled(third) and all(cell.startswith('{"ImportId"') for cell in filled(third)):
        return Header(_questions(first, second), 1, 3)
    if (first[0], second[0]) in (("StartDate", "Start Date"), ("V1", "ResponseID")):
        return Header(_questions(first, second), 1, 2)
    if _is_survey_monkey(first, second, rows[2:]):
        return Header(joined_names(first, second), 0, 2)
    return _orange(first, second, third)


def _is_survey_monkey(questions: Row, options: Row, responses: Sequence[Row]) -> bool:
    """Its second row has nothing under the respondent's number, and an option or "Response" under each question."""
    if not questions[0].strip() or options[0].strip() or any(map(is_figure, options[:4])):
        return False
    places = [place for place, option in enumerate(options) if option in ("Response", "Open-Ended Response")]
    if places:
        return not any(row[place : place + 1] == options[place : place + 1] for row in responses for place in places)
    return bool(re.fullmatch(r"respondent[ _]?id", questions[0].strip(), re.IGNORECASE)) and "" in questions


def _questions(codes: Row, questions: Row) -> Row:
    return [question if question.strip() else code for code, question in zip(codes, questions, strict=True)]


def _orange(names: Row, types: Row, flags: Row) -> Header | None:
    prefixed = [_ORANGE_PREFIX.fullmatch(name) for name in names]
    if any(match and (match[1] + match[2] in ("cD", "cC", "mS") or all(prefixed)) for match in prefixed):
        declared = {place: _declared(match[2].lower(), match[1]) for place, match in enumerate(prefixed) if match}
        return Header(
            [match[3] if match else name for name, match in zip(names, prefixed, strict=True)], 0, 1, declared
        )
    words = [kind for kind in filled(types) if " " not in kind]
    if not words or not all(_ORANGE_TYPE.fullmatch(kind.strip()) for kind in types):
        return None
    has_flags = bool(flags) and all(map(_ORANGE_FLAGS.fullmatch, flags))
    is_marked = has_flags and any(flag in ("class", "meta", "ignore") for flag in " ".join(flags).split())
    if not is_marked and not {"continuous", "discrete"} & {*words} and not _types_fit(types, flags):
        return None
    has_flags = has_flags and (is_marked or len(filled(flags)) < len(names))
    padded = [*(flags if has_flags else ()), *[""] * len(names)]
    classes = [place for place, flag in enumerate(padded) if {"class", "c"} & {*flag.split()}]
    padded = [flag if place not in classes[1:] else "ignore" for place, flag in enumerate(padded)]  # one at a time
    by_place = {place: _declared(kind, padded[place]) for place, kind in enumerate(types)}
    return Header(names, 0, 3 if has_flags else 2, by_place)


def _types_fit(types: Row, row: Row) -> bool:
    """Single letters could be data, but hardly a "c" above each number."""
    numbers = [cell for kind, cell in zip(types, row, strict=False) if kind.strip() == "c"]
    return bool(numbers) and all(re.fullmatch(r"-?[\d.]+", cell.strip()) for cell in numbers)


def _declared(kind: str, flags: str) -> Declaration:
    kind, words = kind.strip(), {*flags.split()}
    is_category, is_numeric = kind in ("d", "discrete") or " " in kind, kind in ("c", "continuous")
    if words & {"meta", "m", "ignore", "i", "weight", "w"}:
        return Declaration(is_numeric, is_category, role=Role.IGNORED, reason="The file marks it as no feature.")
    return Declaration(is_numeric, is_category, role=Role.TARGET if words & {"class", "c"} else None)
