"""What there is to say about how the rows were split."""

from collections.abc import Iterator

import numpy as np

from workbench.core.base import Notice, Remedy
from workbench.core.presentation import formats
from workbench.core.study.plan import Plan
from workbench.core.study.sealing import Sealing, entities_of
from workbench.core.table import ColumnType, Role, Table, could_date_cases

_RISK = "models learn from later cases to predict earlier ones"
_ADVICE = "If the model will run on future cases, split by time."


def split_notices(table: Table, plan: Plan, sealing: Sealing) -> Iterator[Notice]:
    for reason, count in sealing.left_out.items():
        yield Notice("rows_left_out", f"Left out: {formats.counted(count, 'row')} with {reason}.")
    yield from _about_time(table, plan, sealing)
    yield from _about_copies(table, sealing)
    yield from _about_entities(table, sealing)


def _about_time(table: Table, plan: Plan, sealing: Sealing) -> Iterator[Notice]:
    time = table.only(Role.TIME)
    if time is None:
        yield from _unused_dates(table)
    elif sealing.splitter.time is not None:
        if not time.spec.confirmed:
            message = f"“{time.name}” says when each case happened, so models are judged on the latest cases."
            if undated := int(time.missing[sealing.development].sum()):
                message += f" Only learned from: {formats.counted(undated, 'row')} with no time."
            remedy = Remedy("Split at random", "set_split", values=("random",))
            yield Notice("split_by_time", message, time.name, "info", (remedy,))
    elif plan.split == "random":
        message = f"The split ignores “{time.name}”, so {_RISK}. {_ADVICE}"
        yield Notice(
            "date_ignored", message, time.name, "warning", (Remedy("Split by time", "set_split", values=("auto",)),)
        )
    elif not table.only(Role.PARTITION):
        message = (
            f"A split by “{time.name}” would leave one side with too few cases of a class, so the split is random and "
            f"{_RISK}. Future cases may be predicted less well."
        )
        yield Notice("date_ignored", message, time.name, "warning")


def _unused_dates(table: Table) -> Iterator[Notice]:
    """Those that could be the event's, though they were not taken for it."""
    dates = [
        each.name
        for each in table.columns
        if each.type is ColumnType.DATE and each.role in (Role.FEATURE, Role.IGNORED) and could_date_cases(each)
    ][:3]
    if dates and not table.only(Role.PARTITION):
        listed = ", ".join(f"“{name}”" for name in dates)
        message = f"The split ignores the dates in {listed}, so {_RISK}. {_ADVICE}"
        remedies = tuple(Remedy(f"Split by {name}", "set_role", name, (Role.TIME,)) for name in dates)
        yield Notice("date_ignored", message, dates[0], "warning", remedies)


def _about_copies(table: Table, sealing: Sealing) -> Iterator[Notice]:
    if (copies := sealing.copies) is None:
        return
    learned, tested = (copies[rows][copies[rows] >= 0] for rows in (sealing.development, sealing.test))
    shared = int(np.isin(tested, learned).sum())
    if shared and (partition := table.only(Role.PARTITION)):
        message = (
            f"“{partition.name}” puts copies on both sides: {formats.counted(shared, 'test row')} "
            f"({formats.percent(shared / len(sealing.test))}) with the same values as a development row. "
            "The final test flatters the model on those."
        )
        yield Notice(
            "copies_on_both_sides", message, partition.name, "warning" if shared > len(sealing.test) / 100 else "info"
        )
    if count := len(learned) - len(np.unique(learned)):
        share = formats.percent(count / len(sealing.development))
        message = (
            f"Copies: {formats.counted(count, 'development row')} ({share}) with the same features as another. "
            "Each is learned from, but they do not count as separate evidence."
        )
        yield Notice("duplicates", message, None, "info", (Remedy("Keep one of each", "drop_duplicates"),))


def _about_entities(table: Table, sealing: Sealing) -> Iterator[Notice]:
    partition, entities = table.only(Role.PARTITION), entities_of(table)
    if partition is None or entities is None or sealing.splitter.time is not None:
        return
    if shared := int((np.intersect1d(entities[sealing.development], entities[sealing.test]) >= 0).sum()):
        entity = table.having(Role.ENTITY)[0].name
        message = (
            f"“{partition.name}” puts {formats.counted(shared, 'value')} of “{entity}” in both the "
            "development and the test rows, so the final test will flatter the model on new ones."
        )
        yield Notice("entity_on_both_sides", message, partition.name, "warning")
