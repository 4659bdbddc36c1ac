"""What is worth knowing about the development rows before trusting any figure."""

from collections.abc import Iterator

import numpy as np

from workbench.core import formats
from workbench.core.arrays import Ints
from workbench.core.data.findings import sentinel_notices
from workbench.core.data.table import ColumnType, Role, Table
from workbench.core.notices import Notice, Remedy
from workbench.core.progress import Progress
from workbench.core.study.classes import Target
from workbench.core.study.sealing import repeated_rows

_ENOUGH_CASES = 50


def check_rows(
    table: Table, features: tuple[str, ...], target: Target, truth: Ints, can_spare_test: bool, progress: Progress
) -> list[Notice]:
    notices = [*_few_cases(target, truth, can_spare_test), *_ignored_date(table, features), *_duplicates(table)]
    for name in features:
        progress.check()
        notices += sentinel_notices(table[name], "development row")
    return notices


def _few_cases(target: Target, truth: Ints, can_spare_test: bool) -> Iterator[Notice]:
    counts = np.bincount(truth)
    if counts.min() < _ENOUGH_CASES:
        message = (
            f"The development rows hold only {formats.counted(counts.min(), 'case')} of "
            f"“{target.classes[counts.argmin()]}”, so figures about it are uncertain: read the intervals."
        )
        remedies = (Remedy("Use every row, with no test set", "set_test_size", values=("0",)),) * can_spare_test
        yield Notice("few_cases", message, target.column, "warning", remedies)


def _ignored_date(table: Table, features: tuple[str, ...]) -> Iterator[Notice]:
    dates = [
        each
        for each in table.columns
        if each.type is ColumnType.DATE and (each.name in features or each.role is Role.IGNORED)
    ]
    if dates and not table.only(Role.TIME):
        names = ", ".join(f"“{each.name}”" for each in dates[:3])
        message = (
            f"The split ignores the dates in {names}, so models learn from later cases to predict earlier ones. "
            "If the model will run on future cases, split by time."
        )
        remedies = tuple(Remedy(f"Split by {each.name}", "set_role", each.name, (Role.TIME,)) for each in dates[:3])
        yield Notice("date_ignored", message, dates[0].name, "warning", remedies)


def _duplicates(table: Table) -> Iterator[Notice]:
    if count := int(repeated_rows(table).sum()):
        message = (
            f"Duplicates: {formats.counted(count, 'development row')} ({formats.percent(count / len(table))}) with "
            "the same values as another. Copies of one case flatter the models; different cases that look alike do not."
        )
        remedy = Remedy("Keep one of each", "drop_duplicates")
        yield Notice("duplicates", message, None, "warning" if count > len(table) / 100 else "info", (remedy,))
