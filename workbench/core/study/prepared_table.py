"""A table that a recipe made. It has every source row, and it brings the split that was decided on those."""

from dataclasses import dataclass, fields

from workbench.core.base import Bools, Ints
from workbench.core.study.classes import Target
from workbench.core.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class PreparedTable(Table):
    target: Target
    kept: Bools  # by the recipe's filters
    repeated: Bools  # left out as copies of an earlier source row
    test: Bools
    by_time: bool
    fingerprint: str  # of what it was made from

    def take(self, rows: Ints | slice) -> Table:
        return Table(**table_fields(self)).take(rows)


def table_fields(table: Table) -> dict:
    return {each.name: getattr(table, each.name) for each in fields(Table)}
