"""What became of the free text."""

from collections.abc import Iterator

from workbench.core.base import Notice, Remedy
from workbench.core.features import LEAST_HOLDERS, TEXT_ROWS, Encoder
from workbench.core.study.development import Development
from workbench.core.table import ColumnType, Role


def text_notices(development: Development, encoder: Encoder, exact: bool) -> Iterator[Notice]:
    used = {text.column for text in encoder.texts}
    for column in (each for each in development.feature_table.columns if each.type is ColumnType.TEXT):
        name = column.name
        if name not in used and column.spec.confirmed:
            message = f"“{name}” has no word that {LEAST_HOLDERS} development rows hold, so its words are not used."
            yield Notice("text_unused", message, name, "info")
        elif name not in used:
            message = f"The words of “{name}” tell the classes apart no better than chance, so they are not used."
            yield Notice("text_unused", message, name, "info", (Remedy("Use them", "set_role", name, (Role.FEATURE,)),))
        elif len(development) > TEXT_ROWS and not exact:
            message = f"The vocabulary of “{name}” was learned from a sample of {TEXT_ROWS:,} rows."
            yield Notice("text_sampled", message, name, "info")
