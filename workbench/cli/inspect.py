"""Show how a file is read."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from typing import Any

from workbench.cli.reading import add_reading_arguments
from workbench.core.presentation import amount, counted
from workbench.core.reading import find_changes, merged_notices, require_settled, sentinel_notices
from workbench.core.table import (
    DECIMALS,
    SEPARATORS,
    Column,
    Role,
    Table,
    level_counts,
    name_of,
    propose_target,
    summarise,
)
from workbench.core.workflow import TableRequest


def add_arguments(parser: ArgumentParser) -> None:
    add_reading_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every changed cell and skipped row")
    parser.add_argument("--changes", action="store_true", help="also list the skipped rows and the changed cells")


def main(arguments: Namespace) -> int:
    table = TableRequest.among(vars(arguments)).read(arguments.file)
    require_settled(table)
    sentinels = (notice for column in table.having(Role.FEATURE) for notice in sentinel_notices(column))
    table = replace(table, notices=(*table.notices, *merged_notices(sentinels)))
    if arguments.json:
        print(json.dumps(_report(table), indent=2, allow_nan=False))
    else:
        print("\n".join(_overview(table) + (_changes(table) if arguments.changes else [])))
    return 0


def _decisions(table: Table) -> dict[str, Any]:
    assert table.reading
    found = table.reading.found
    return {
        "encoding": found.encoding,
        "separator": found.separator and name_of(found.separator, SEPARATORS),
        "header_row": found.header_row,
        "data_row": found.data_row,
        "decimal": found.decimal and name_of(found.decimal, DECIMALS),
        "sheet": found.sheet,
    }


def _report(table: Table) -> dict[str, Any]:
    return {
        "rows": len(table),
        "reading": _decisions(table),
        "proposed_target": propose_target(table),
        "columns": [_column_report(column) for column in table.columns],
        "skipped": [{"line": row.line, "reason": row.reason, "text": row.text} for row in table.skipped],
        "merged_cells": [asdict(cell) for cell in table.reading.merged] if table.reading else [],
        "notices": [asdict(notice) for notice in table.notices],
    }


def _column_report(column: Column) -> dict[str, Any]:
    summary = summarise(column)
    report = {"name": column.name, "type": column.type, "role": column.role, "reason": column.spec.reason or None}
    figures: dict[str, Any] = {"missing": summary.missing, "distinct": summary.distinct}
    if column.type.is_numeric:
        figures["mean"] = summary.mean
    elif column.type.is_categorical:
        figures["levels"] = dict(zip(column.levels, level_counts(column).tolist(), strict=True))
    elif not column.type.has_levels:
        figures["range"] = summary.description
    changes = [
        {"text": change.text, "read_as": change.level, "cells": len(change.rows), "first_row": int(change.rows[0]) + 1}
        for change in find_changes(column)
    ]
    return report | figures | {"missing_marks": column.spec.missing_marks, "changes": changes}


def _overview(table: Table) -> list[str]:
    decided = [f"{name.replace('_', ' ')} {value}" for name, value in _decisions(table).items() if value]
    rows = [("Column", "Type", "Role", "Missing", "Distinct", "Values")]
    for column in table.columns:
        summary = summarise(column)
        figures = amount(summary.missing), amount(summary.distinct)
        rows.append((column.name, column.type, column.role, *figures, " ".join(summary.description.split())[:70]))
    width = max(len(row[0]) for row in rows)
    lines = [f"{table.name}: {counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"]
    lines += [f"Read with {', '.join(decided)}", ""]
    lines += ["{:{width}}  {:10}  {:9}  {:>9}  {:>9}  {}".format(*row, width=width) for row in rows]
    notices = [f"{'Warning' if each.severity == 'warning' else 'Note'}: {each.message}" for each in table.notices]
    return [*lines, "", *notices] if notices else lines


def _changes(table: Table) -> list[str]:
    lines = ["", *(f"Line {row.line} skipped. {row.reason}: {row.text}" for row in table.skipped)]
    for merged in table.reading.merged if table.reading else ():
        lines.append(f"Lines {merged.first_line} to {merged.last_line}: the merged cell “{merged.text}” filled down.")
    for column in table.columns:
        for change in find_changes(column):
            became = "missing" if change.level is None else f"“{change.level}”"
            rows = ", ".join(map(str, (change.rows + 1).tolist()))
            lines.append(f"{column.name}: “{change.text}” read as {became}. Rows: {rows}")
    return lines
