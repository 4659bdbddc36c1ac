"""What the analyst is told about how a file and its columns were read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.base import Notice, Remedy
from workbench.core.presentation import counted
from workbench.core.reading.changes import Change, find_changes
from workbench.core.reading.layout import Body
from workbench.core.reading.values import currencies, missing_codes
from workbench.core.table import (
    CODE_PAGES,
    DECIMALS,
    Column,
    ColumnType,
    Role,
    SkippedRow,
    Table,
    choices_in,
    name_of,
    spread,
    write_dates,
)

_EXAMPLES = 3
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DAY_NUMBER = re.compile(r"\d{4,6}(\.\d+)?")


def with_notices(table: Table) -> Table:
    """The table with the notices of its file and of the columns in use."""
    notices = list(table.reading.notices if table.reading else ())
    for column in table.columns:
        if column.role is not Role.IGNORED:
            notices += column.notices
        if column.spec.reason and not column.spec.confirmed and column.role is not Role.TIME:  # the split says that
            code, verb = ("entity", "groups the rows") if column.role is Role.ENTITY else ("set_aside", "is set aside")
            notices.append(Notice(code, f"“{column.name}” {verb}. {column.spec.reason}", column.name))
    return replace(table, notices=merged_notices(notices))


def merged_notices(notices: Iterable[Notice]) -> tuple[Notice, ...]:
    """Notices of one kind on several columns become one, which keeps them as its parts."""
    kinds: dict[object, list[Notice]] = {}
    for notice in notices:
        kinds.setdefault((notice.code, notice.severity) if notice.column else notice, []).append(notice)
    return tuple(alike[0] if len(alike) == 1 else _as_one(alike) for alike in kinds.values())


def _as_one(notices: Sequence[Notice]) -> Notice:
    first, *others = notices
    if len(others) == 1:
        message = f"{first.message} {others[0].message}"
    else:
        names = _some([f"“{notice.column}”" for notice in others], 6)
        message = f"{first.message} {counted(len(others), 'other column')} have such a notice: {names}."
    undo = (Remedy("Keep all as written", "keep_missing_codes"),) if first.code == "missing_codes" else ()
    return Notice(first.code, message, None, first.severity, undo, tuple(notices))


def _some(items: Sequence[str], most: int, between: str = ", ") -> str:
    return between.join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def file_notices(
    body: Body, skipped: Sequence[SkippedRow], empty: int, followers: Sequence[Column]
) -> Iterator[Notice]:
    """`followers` took their decimal mark from other columns."""
    source, layout = body.source, body.layout
    if source.words:
        words = ", ".join(f"“{word[:20]}”" for word in source.words)
        script = CODE_PAGES.get(source.encoding or "")
        read = f"Read as {script} text ({source.encoding})" if script else f"Read as {source.encoding} text"
        message = f"{read}, which gives {words}. If that looks wrong, choose another encoding."
        yield Notice("encoding", message, severity="info" if body.options.encoding else "warning")
    if faults := [f"line {row.line:,} has {row.reason}" for row in skipped if row.is_fault]:
        message = f"Left out {counted(len(faults), 'row')} with too many or too few fields: {_some(faults, 5, '; ')}."
        yield Notice("misshapen_rows", message, severity="warning")
    if others := [f"line {row.line:,} ({row.reason.lower()})" for row in skipped if row.text and not row.is_fault]:
        yield Notice("skipped_rows", f"Skipped {counted(len(others), 'row')} without data: {_some(others, 5)}.")
    if empty:
        yield Notice("empty_rows", f"Skipped {counted(empty, 'empty row')}.")
    names = zip(layout.names, layout.header, strict=True)
    if not layout.header_row:
        message = "The file has no row of names, so the columns are called column_1, column_2 and so on."
        yield Notice("no_header", message)
    elif renamed := [new for new, old in names if new[-1].isdigit() and new not in old]:
        yield Notice("renamed_columns", f"Blank or repeated names became {_some(renamed, 10)}.")
    if body.merged:
        yield Notice("merged_cells", f"Filled {counted(len(body.merged), 'merged cell')} down the rows covered.")
    if len(source.sheets) > 1:
        unread = [f"“{sheet}”" for sheet in source.sheets if sheet != source.sheet]
        yield Notice("sheet", f"Read “{source.sheet}”. The file also holds {_some(unread, 20)}.")
    if followers and (followers[0].spec.decimal, layout.separator) in ((",", ","), (".", ";")):
        message = (
            f"The numbers in {_some([f'“{column.name}”' for column in followers], 8)} could be read two ways. They are "
            f"read with a decimal {name_of(followers[0].spec.decimal, DECIMALS)}, which other columns have."
        )
        yield Notice("borrowed_decimal", message, severity="warning")


def with_column_notices(column: Column) -> Column:
    """The column with notices of what reading it changed."""
    notices = (*_change_notices(column), *_number_notices(column), *_date_notices(column), *_choice_notices(column))
    return replace(column, notices=notices)


def _change_notices(column: Column) -> Iterator[Notice]:
    name, changes = column.name, dict[str, list[Change]]()
    for change in find_changes(column):
        changes.setdefault(change.kind, []).append(change)
    if marks := changes.get("mark"):
        message = f"In “{name}”, {_tally(marks)} read as missing: {_listed(marks)}."
        if codes := numeric_marks(column):
            undo = Remedy(f"Keep {' and '.join(codes)} as written", "remove_missing_mark", name, codes)
            yield Notice("missing_codes", message, name, remedies=(undo,))
        else:
            yield Notice("missing_marks", message, name)
    if unreadable := changes.get("unreadable"):
        kind = "dates" if column.type is ColumnType.DATE else "numbers"
        message = (
            f"In “{name}”, {_tally(unreadable)} not like the other {kind}, and read as missing: "
            f"{_listed(unreadable)}. The first is in row {min(change.rows[0] for change in unreadable) + 1:,}."
        )
        yield Notice("unreadable_cells", message, name, "warning")
    if merged := changes.get("merged"):
        yield Notice("merged_levels", f"In “{name}”, {_tally(merged)} spelled another way: {_listed(merged)}.", name)
    if limits := changes.get("limit"):
        yield Notice("limits", f"In “{name}”, {_tally(limits)} beyond a limit: {_listed(limits)}.", name)


def numeric_marks(column: Column) -> tuple[str, ...]:
    return () if column.type is ColumnType.DATE else tuple(filter(_NUMBER.fullmatch, column.spec.missing_marks))


def _tally(changes: Sequence[Change]) -> str:
    cells = sum(len(change.rows) for change in changes)
    return f"{counted(cells, 'cell')} {'is' if cells == 1 else 'are'}"


def _listed(changes: Sequence[Change]) -> str:
    shown = [f"“{c.text[:40]}”" + ("" if c.level is None else f" is read as “{c.level}”") for c in changes]
    return _some(shown, _EXAMPLES)


def _number_notices(column: Column) -> Iterator[Notice]:
    if not column.type.is_numeric or column.cells is None:
        return
    name, written = column.name, "|".join(column.cells.sample(500))
    if "%" in written:
        yield Notice("percentages", f"In “{name}”, percentages are read as shares: 50% is 0.5.", name)
    if not column.spec.unit and len(signs := currencies(written)) > 1:
        message = f"“{name}” mixes currencies ({', '.join(signs)}), which are not converted."
        yield Notice("mixed_currencies", message, name, "warning")
    if column.spec.unit and len(rows := np.flatnonzero(~column.missing)):
        row = max(spread(rows, 50).tolist(), key=lambda row: len(column.cells.text(row)) if column.cells else 0)
        unit = {"h": "hours", "min": "minutes"}.get(column.spec.unit, column.spec.unit)
        example = f"“{column.cells.text(row).strip()}” is {column.values[row]:.6g}"
        yield Notice("units", f"“{name}” is read as numbers, in {unit}: {example}.", name)


def _date_notices(column: Column) -> Iterator[Notice]:
    if column.type is not ColumnType.DATE or column.cells is None:
        return
    for row in spread(np.flatnonzero(~column.missing), 50).tolist():
        if _DAY_NUMBER.fullmatch(text := column.cells.text(row).strip()):
            day = write_dates(np.floor(column.values[[row]]))[0]
            message = f"In “{column.name}”, numbers are read as a spreadsheet counts days: {text} is {day}."
            yield Notice("day_numbers", message, column.name)
            return


def _choice_notices(column: Column) -> Iterator[Notice]:
    if column.type is ColumnType.CHOICES:
        choices = sorted({each for level in column.levels for each in choices_in(level, column.spec.list_separator)})
        listed = _some([f"“{choice[:40]}”" for choice in choices], 5)
        yield Notice("choices", f"“{column.name}” lists choices, and each is a yes or a no: {listed}.", column.name)


def sentinel_notices(column: Column, noun: str = "row") -> Iterator[Notice]:
    """Numbers that may be codes, but stand too near the other values to be read as missing unasked."""
    known = column.values[~column.missing] if column.type.is_numeric else np.empty(0)
    for extreme in {known.max(), known.min()} if len(known) else ():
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
        if stands_out and extreme not in missing_codes(known):  # such a code is here because the analyst kept it
            message = (
                f"“{column.name}” is {text} in {counted(count, noun)}, apart from its other "
                "values. That often stands for “unknown” or “does not apply”."
            )
            remedy = Remedy(f"Treat {text} as missing", "add_missing_mark", column.name, (text,))
            yield Notice("sentinel", message, column.name, "warning", (remedy,))
