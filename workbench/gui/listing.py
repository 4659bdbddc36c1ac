"""A window of rows to read and to save."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.core.presentation import formats
from workbench.gui import exports, theme
from workbench.gui.widgets import Button, Card, Cell, ElidedLabel, Heading, Label, TableView, column, row

_SHOWN = 200
_SHOWN_COLUMNS = 60


def plain_cell(value: object) -> Cell:
    if isinstance(value, int | float):
        return Cell(f"{value:,}" if isinstance(value, int) else formats.figure(value, 4), value)
    return Cell("" if value is None else str(value))


def show_rows(table: TableView, header: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    """Of a very wide table, the first and the last columns."""
    half = _SHOWN_COLUMNS // 2
    places = sorted({*range(len(header))[:half], *range(len(header))[-half:]})
    cells = [[plain_cell(row[place]) for place in places] for row in rows]
    numeric = [any(row[k].value is not None for row in cells) for k in range(len(places))]
    table.set_rows(
        [Heading(str(header[place]), numeric=each) for place, each in zip(places, numeric, strict=True)], cells
    )


class Listing(QDialog):
    """`rows` gives a header and then `count` rows, afresh each time."""

    def __init__(self, parent: QWidget, title: str, rows: Callable[[], Iterator[Sequence[object]]], count: int) -> None:
        super().__init__(parent)
        self.table, self._window = TableView(title), parent.window()
        header, *shown = islice(rows(), _SHOWN + 1)
        show_rows(self.table, header, shown)
        self.save = Button("Save all as CSV…", lambda: exports.save_rows(self._window, title, rows()))
        size = f"The first {_SHOWN} of {count:,} rows." if count > _SHOWN else f"{formats.counted(count, 'row')}."
        ends = row(Label(size, "muted", wrap=False), None, self.save, Button("Close", self.accept, "primary"))
        self.setLayout(
            column(ElidedLabel(title, "heading"), (Card((self.table, 1), margin=2), 1), ends, margin=theme.MARGIN)
        )
        self.setWindowTitle("Classifier Workbench")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(self._window.size() * 0.8)
