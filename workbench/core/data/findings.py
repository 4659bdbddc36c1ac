"""What the analyst is told, or asked, about how the columns were read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.base.errors import InputError
from workbench.core.base.notices import Notice, Remedy
from workbench.core.data.building import Parser, cells_of
from workbench.core.data.cells import Cells
from workbench.core.data.changes import Change, find_changes
from workbench.core.data.dates import write_dates
from workbench.core.data.missing import missing_codes
from workbench.core.data.numbers import currencies
from workbench.core.data.options import DATE_ORDERS, DECIMALS, name_of
from workbench.core.data.packing import spread
from workbench.core.data.table import Column, ColumnType, Role, Table
from workbench.core.presentation.formats import counted

_EXAMPLES = 3
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DAY_NUMBER = re.compile(r"\d{4,6}(\.\d+)?")


@dataclass(frozen=True)
class Question:
    column: str
    text: str
    answers: dict[str, str]  # each decimal mark or date order, and what the example would then be
    options: str  # how to answer on the command line


def ask(column: Column) -> Question:
    """The choice that an unsettled column leaves open, shown on a cell whose reading depends on it."""
    is_date, choices = column.type is ColumnType.DATE, column.spec.unsettled
    cells = cells_of(column)
    sample = Parser(Cells(cells.texts[:20_000], None, cells.long))
    readings = np.array([sample.dates(column.name, each) if is_date else sample.numbers(each) for each in choices])
    row = int(np.argmax((np.diff(np.sort(readings, axis=0), axis=0) > 0).sum(axis=0)))
    values = readings[:, row]
    meanings = write_dates(np.floor(values)).tolist() if is_date else [f"{value:.15g}" for value in values]
    words = [name_of(choice, DATE_ORDERS if is_date else DECIMALS) for choice in choices]
    labels = [word.replace("-", " ") if is_date else f"decimal {word}" for word in words]
    answers = {choice: f"{meaning} ({label})" for choice, meaning, label in zip(choices, meanings, labels, strict=True)}
    example = sample.cells.text(row).strip()
    text = f"In “{column.name}”, “{example}” could be {' or '.join(answers.values())}, and no cell settles it."
    return Question(
        column.name, text, answers, " or ".join(f"--{'date-order' if is_date else 'decimal'} {word}" for word in words)
    )


def open_questions(table: Table) -> list[Question]:
    return [ask(column) for column in table.columns if column.spec.unsettled and column.role is not Role.IGNORED]


def require_settled(table: Table) -> None:
    """Nothing is trained or scored on a guess."""
    if questions := open_questions(table):
        raise InputError(f"{questions[0].text} Say which on the Data page, or with {questions[0].options}.")


def examined(column: Column) -> Column:
    """The column with notices of what reading it changed."""
    return replace(column, notices=(*_change_notices(column), *_number_notices(column), *_date_notices(column)))


def with_notices(table: Table) -> Table:
    notices = list(table.reading.notices if table.reading else ())
    for column in table.columns:
        if column.role is not Role.IGNORED:
            notices += column.notices
        if column.spec.reason and not column.spec.confirmed and column.role is not Role.TIME:  # the split says that
            code, verb = ("entity", "groups the rows") if column.role is Role.ENTITY else ("set_aside", "is set aside")
            notices.append(Notice(code, f"“{column.name}” {verb}. {column.spec.reason}", column.name))
    return replace(table, notices=tuple(notices))


def _change_notices(column: Column) -> Iterator[Notice]:
    changes, name = find_changes(column), column.name
    marks, unreadable, merged = ([c for c in changes if c.kind == kind] for kind in ("mark", "unreadable", "merged"))
    if marks:
        message = f"In “{name}”, {_tally(marks)} read as missing: {_listed(marks)}."
        yield Notice("missing_marks", message, name, remedies=tuple(_undoing_codes(column)))
    if unreadable:
        kind = "dates" if column.type is ColumnType.DATE else "numbers"
        message = (
            f"In “{name}”, {_tally(unreadable)} not like the other {kind}, and read as missing: "
            f"{_listed(unreadable)}. The first is in row {min(change.rows[0] for change in unreadable) + 1:,}."
        )
        yield Notice("unreadable_cells", message, name, "warning")
    if merged:
        yield Notice("merged_levels", f"In “{name}”, {_tally(merged)} spelled another way: {_listed(merged)}.", name)


def _undoing_codes(column: Column) -> Iterator[Remedy]:
    if column.type is not ColumnType.DATE and (codes := tuple(filter(_NUMBER.fullmatch, column.spec.missing_marks))):
        yield Remedy(f"Keep {' and '.join(codes)} as written", "remove_missing_mark", column.name, codes)


def _tally(changes: Sequence[Change]) -> str:
    cells = sum(len(change.rows) for change in changes)
    return f"{counted(cells, 'cell')} {'is' if cells == 1 else 'are'}"


def _listed(changes: Sequence[Change]) -> str:
    shown = [f"“{c.text[:40]}”" + ("" if c.level is None else f" is read as “{c.level}”") for c in changes[:_EXAMPLES]]
    return ", ".join(shown) + (f" and {len(changes) - _EXAMPLES:,} more" if len(changes) > _EXAMPLES else "")


def _number_notices(column: Column) -> Iterator[Notice]:
    if not column.type.is_numeric:
        return
    name = column.name
    written = "|".join(column.cells.decode(spread(column.cells.texts, 500))) if column.cells else ""
    if "%" in written:
        yield Notice("percentages", f"In “{name}”, percentages are read as shares: 50% is 0.5.", name)
    if len(signs := currencies(written)) > 1:
        message = f"“{name}” mixes currencies ({', '.join(signs)}), which are not converted."
        yield Notice("mixed_currencies", message, name, "warning")


def _date_notices(column: Column) -> Iterator[Notice]:
    if column.type is not ColumnType.DATE or column.cells is None:
        return
    for row in spread(np.flatnonzero(~column.missing), 50).tolist():
        if _DAY_NUMBER.fullmatch(text := column.cells.text(row).strip()):
            day = write_dates(np.floor(column.values[[row]]))[0]
            message = f"In “{column.name}”, numbers are read as a spreadsheet counts days: {text} is {day}."
            yield Notice("day_numbers", message, column.name)
            return


def sentinel_notices(column: Column, noun: str = "row") -> Iterator[Notice]:
    """Numbers that may be codes, but stand too near the other values to be read as missing unasked."""
    known = column.values[~column.missing] if column.type.is_numeric else np.empty(0)
    certain = missing_codes(known) if len(known) else []  # still there only because the analyst kept them
    for extreme in {known.max(), known.min()}.difference(certain) if len(known) else ():
        text = f"{extreme:.15g}"
        if not re.fullmatch(r"-1|-9|-?9{2,}(\.9+)?", text):
            continue
        rest = known[known != extreme]
        count = len(known) - len(rest)
        if len(rest) < 2 or np.ptp(rest) < 3:
            continue
        if extreme < 0 and rest.min() >= 0:
            stands_out = extreme < -1 or count > 2 * (rest < 1).sum() + 1
        else:
            stands_out = abs(extreme) > 2 * np.abs(rest).max()
        if stands_out:
            message = (
                f"“{column.name}” is {text} in {counted(count, noun)}, apart from its other "
                "values. That often stands for “unknown” or “does not apply”."
            )
            remedy = Remedy(f"Treat {text} as missing", "add_missing_mark", column.name, (text,))
            yield Notice("sentinel", message, column.name, "warning", (remedy,))
