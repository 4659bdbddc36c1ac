"""What is worth knowing about the development rows before trusting any figure."""

from collections.abc import Iterator

import numpy as np

from workbench.core.base import Ints, Notice, Progress, Remedy
from workbench.core.presentation import formats
from workbench.core.reading import sentinel_notices
from workbench.core.study.classes import Target
from workbench.core.table import Table

_ENOUGH_CASES = 50


def check_rows(
    table: Table, features: tuple[str, ...], target: Target, truth: Ints, can_spare_test: bool, progress: Progress
) -> list[Notice]:
    notices = list(_few_cases(target, truth, can_spare_test))
    for name in features:
        progress.check()
        notices += sentinel_notices(table[name], "development row")
    return notices


def _few_cases(target: Target, truth: Ints, can_spare_test: bool) -> Iterator[Notice]:
    counts = np.bincount(truth)
    if counts.min() < _ENOUGH_CASES:
        message = (
            f"The development rows hold only {formats.counted(counts.min(), 'case')} of "
            f"“{target.classes[counts.argmin()]}”, so figures about it are very uncertain."
        )
        remedies = (
            (Remedy("Use every row, with no test set", "set_test_size", values=("0",)),) if can_spare_test else ()
        )
        yield Notice("few_cases", message, target.column, "warning", remedies)
