"""The rows of the Data page's tables. They are made off the window's thread."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

from workbench.core.base import Progress
from workbench.core.reading import Change, find_changes
from workbench.core.table import Column, Role, Table, summarise, with_role
from workbench.gui.widgets import Cell, Heading

ROLES = {
    Role.FEATURE: ("feature", "The models learn from it."),
    Role.TARGET: ("target", "The outcome to predict."),
    Role.ENTITY: (
        "entity",
        "Rows with the same value, such as one patient’s, stay on one side, unless the split is by time.",
    ),
    Role.TIME: ("time", "Models learn only from the past, and a capacity can be by day, week or month."),
    Role.PARTITION: ("partition", "Rows marked “test” are the test set."),
    Role.SCORE: ("existing score", "A score that is already in use, judged beside the models."),
    Role.IGNORED: ("set aside", "The models never see it. It can still define subgroups."),
}
COLUMN_HEADINGS = (
    *map(Heading, ("Column", "Type", "Role")),
    Heading("Missing", "Cells that are empty or hold a missing mark.", True, True),
    Heading("Distinct", "How many different values it has.", True, True),
    *map(Heading, ("Shape", "Values")),
)
CHANGE_HEADINGS = ("Where", "In the file", "What was done", Heading("Count", numeric=True, descending=True), "Rows")
_MOST_CHANGES, _MOST_ROWS = 3000, 300
_rows: WeakKeyDictionary[Column, list[Cell]] = WeakKeyDictionary()


def as_used(column: Column, giveaways: Collection[str | None]) -> Column:
    """A feature that the checks set aside is shown so."""
    return with_role(column, Role.IGNORED, "It gives the target away.") if column.name in giveaways else column


def column_rows(table: Table, giveaways: Collection[str | None], progress: Progress) -> list[list[Cell]]:
    columns = [as_used(each, giveaways) for each in table.columns]
    for each in columns:
        progress.check()
        if each not in _rows:
            _rows[each] = _column_row(each)
    return [_rows[each] for each in columns]


def _column_row(column: Column) -> list[Cell]:
    summary, (role, meaning) = summarise(column), ROLES[column.role]
    tone = {Role.IGNORED: "muted", Role.FEATURE: "ink"}.get(column.role, "accent")
    why = column.spec.reason if column.role is Role.IGNORED else ""
    return [
        Cell(column.name, tone=tone, bold=tone == "accent"),
        Cell(str(column.type)),
        Cell(role, help=column.spec.reason or meaning, tone=tone, bold=tone == "accent"),
        Cell(f"{summary.missing:,}", summary.missing, tone="ink" if summary.missing else "muted"),
        Cell(f"{summary.distinct:,}", summary.distinct),
        Cell("", bars=tuple((summary.bars / summary.bars.max(initial=1)).tolist())),
        Cell(why or " ".join(summary.description.split()), tone="muted"),
    ]


def change_rows(table: Table, progress: Progress) -> list[tuple[list[Cell], tuple[str, Change] | None]]:
    """Each skipped row and each changed text, the latter with its column's name."""
    found: list[tuple[list[Cell], tuple[str, Change] | None]] = [
        ([Cell(f"Line {row.line:,}"), Cell(row.text), Cell(f"Skipped: {row.reason}"), Cell("1", 1), Cell("")], None)
        for row in table.skipped[:_MOST_CHANGES]
    ]
    for merged in table.reading.merged[:_MOST_CHANGES] if table.reading else ():
        where, count = f"Lines {merged.first_line:,} to {merged.last_line:,}", merged.last_line - merged.first_line
        cells = [Cell(where), Cell(f"“{merged.text}”"), Cell("Filled down"), Cell(f"{count:,}", count), Cell("")]
        found.append((cells, None))
    for each in table.columns:
        progress.check()
        for change in find_changes(each)[: max(_MOST_CHANGES - len(found), 20)]:
            count, why = len(change.rows), (", as it is not like the others" if change.kind == "unreadable" else "")
            done = f"Read as missing{why}" if change.level is None else f"Merged into “{change.level}”"
            done = f"Read as {change.level}" if change.kind == "limit" else done
            rows = ", ".join(map(str, (change.rows[:_MOST_ROWS] + 1).tolist())) + (", …" if count > _MOST_ROWS else "")
            cells = [Cell(each.name), Cell(f"“{change.text}”"), Cell(done), Cell(f"{count:,}", count), Cell(rows)]
            found.append((cells, (each.name, change)))
    return found
