"""A diagnosis in sentences and tables, the same in the window and in a terminal."""

from collections.abc import Sequence

import numpy as np

from workbench.core.base import Bools
from workbench.core.diagnosis.cases import Case, identifier_columns
from workbench.core.diagnosis.columns import FewerColumns
from workbench.core.diagnosis.learning import LearningCurve
from workbench.core.diagnosis.refitting import shortfall
from workbench.core.diagnosis.segments import Segment, Segments
from workbench.core.presentation import TextTable, formats
from workbench.core.study import Development

_WIDE_SHARE = 0.1  # of the shortfall: a loss this large that cannot be ruled out is worth a warning
_MOST_NAMED = 25


def fine(value: float | None) -> str:
    return formats.figure(value, 4)


def segments_sentence(segments: Segments) -> str:
    if not segments.had_rows_enough and not segments.found:
        return "There are too few held-out rows to find a segment on one half and confirm it on the other."
    rows = f"{'A sample of ' if segments.is_sampled else ''}{segments.searched:,} held-out rows"
    if not segments.suggested:
        return f"No segment was found in which the model does clearly worse. {rows} suggested none."
    story = (
        f"{rows} suggested {formats.counted(segments.suggested, 'segment')}, and {len(segments.confirming):,} others "
        f"confirmed {len(segments.found) or 'none'}."
    )
    if not segments.found:
        return f"No segment was found in which the model does clearly worse. {story}"
    return f"{story} Errors and log losses are those of the confirming rows."


def error_rates(segments: Segments, segment: Segment, is_wrong: Bools) -> tuple[float, float]:
    """Among the confirming rows: in the segment, and elsewhere."""
    inside, wrong = segment.members[segments.confirming], is_wrong[segments.confirming]
    return float(wrong[inside].mean()), float(wrong[~inside].mean())


def segment_table(segments: Segments, is_wrong: Bools) -> TextTable:
    header = (
        "Segment",
        "Share of cases",
        "Wrongly decided",
        "Wrong elsewhere",
        "Log loss",
        "Loss elsewhere",
        "The model is",
    )
    rows = (
        (
            str(each),
            formats.percent(float(np.mean(each.members))),
            *map(formats.percent, error_rates(segments, each, is_wrong)),
            formats.with_interval(each.loss, each.interval),
            formats.figure(each.loss_elsewhere),
            "too sure" if each.is_overconfident else "rightly unsure",
        )
        for each in segments.found
    )
    return TextTable(header, tuple(rows))


def case_table(development: Development, cases: Sequence[Case]) -> TextTable:
    classes, named = development.classes, identifier_columns(development)
    is_binary = len(classes) == 2
    actions = ("Not flagged", "Flagged") if is_binary else classes
    title = named[0].name if len(named) == 1 else "Identifier"
    header = (
        "Row",
        title,
        "True class",
        "Decision",
        f"Probability of “{classes[1]}”" if is_binary else "Its probability",
    )
    rows = [
        (
            str(each.row),
            each.identifier,
            classes[each.truth],
            "never held out" if each.decision is None else actions[each.decision],
            "" if each.probability is None else formats.percent(each.probability),
        )
        for each in cases
    ]
    lines = [each if named else (each[0], *each[2:]) for each in (header, *rows)]
    return TextTable(lines[0], tuple(lines[1:]))


def curve_sentence(curve: LearningCurve) -> str:
    half, whole = curve.points[-2:]
    verdict = {
        "rising": "More rows would probably help.",
        "level": "More rows of this kind would help this model little.",
        "unclear": "These rows cannot tell whether more would help.",
    }[curve.verdict]
    if curve.is_sampled and curve.verdict == "rising":
        verdict = f"It was still improving at {whole.rows:,} rows, where the curve stops."
    gain = formats.with_interval(curve.last_gain.value, curve.last_gain.interval, fine)
    return f"{verdict} Going from {half.rows:,} to {whole.rows:,} rows gained {gain} in {curve.metric.phrase}."


def curve_method(curve: LearningCurve) -> str:
    sentences = [f"Each fit keeps the tuned settings, and is judged on the same {curve.judged_rows:,} unseen rows."]
    if curve.by_time:
        sentences.append("Fewer rows are the latest ones, so more rows are a longer history.")
    if curve.is_sampled:
        sentences.append(
            f"To save time, it stops at a sample of {curve.points[-1].rows:,} of the {curve.development_rows:,} "
            "development rows."
        )
    return " ".join(sentences)


def curve_table(curve: LearningCurve) -> TextTable:
    rows = ((f"{each.rows:,}", formats.with_interval(each.value, each.interval)) for each in curve.points)
    return TextTable(("Rows learned from", curve.metric.label), tuple(rows))


def columns_sentence(found: FewerColumns) -> str:
    count, phrase = len(found.columns), found.metric.phrase
    if not found.spare:
        return (
            "There is only one column."
            if count == 1
            else f"Keep all {count:,} columns: the smaller sets that were tried did worse."
        )
    sign = 1 if found.metric.higher_is_better else -1
    low, high = sorted(sign * each for each in found.gain.interval)
    difference = formats.with_interval(sign * found.gain.value, (low, high), fine)
    text = (
        f"{count:,} of the {count + len(found.spare):,} columns {'is' if count == 1 else 'are'} not clearly worse "
        f"than all. On rows that did not pick them, {phrase} is {formats.figure(found.value)} against "
        f"{formats.figure(found.value_with_all)}, a difference of {difference}."
    )
    if -found.gain.interval[0] > _WIDE_SHARE * shortfall(found.value_with_all, found.metric):
        text += f" So few rows cannot rule out a loss of {formats.figure(-found.gain.interval[0])}."
    return text


def columns_lists(found: FewerColumns) -> list[str]:
    lists = {"Keep": found.columns, "Leave out": found.spare} if found.spare else {}
    return [f"{title}: {named(names)}." for title, names in lists.items()]


def named(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - _MOST_NAMED:,} more" if len(columns) > _MOST_NAMED else ""
    return ", ".join(columns[:_MOST_NAMED]) + more


def columns_method(found: FewerColumns) -> str:
    sentences = [
        f"The least needed columns were dropped in turn, and {found.judged_rows:,} other rows judged what was left."
    ]
    if found.rejected:
        sentences.append(f"They found {formats.counted(found.rejected, 'smaller set')} clearly worse.")
    if found.is_screened:
        sentences.append("With so many columns, the first to go were those that say least by themselves.")
    if found.is_sampled:
        sentences.append(f"To save time, each fit learned from a sample of {found.learned_rows:,} rows at most.")
    return " ".join(sentences)
