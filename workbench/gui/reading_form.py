"""The controls that say how a file is read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from workbench.core.base import read_list, write_list
from workbench.core.table import AUTOMATIC, CODE_PAGES, DATE_ORDERS, DECIMALS, SEPARATORS, ReadOptions, name_of
from workbench.gui.widgets import Check, Choice, Form, NumberField

ENCODINGS = {"UTF-8": "utf-8", "UTF-16": "utf-16"} | {f"{name} ({code})": code for code, name in CODE_PAGES.items()}
ENCODINGS |= {"Western, old Mac (mac_roman)": "mac_roman", "Western, DOS (cp850)": "cp850"}


class ReadingForm(Form):
    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._options = AUTOMATIC
        self.choices = {
            "sheet": Choice(
                "Sheet", help="A sheet of the workbook, a file in the archive, or a table in the database."
            ),
            "encoding": Choice("Encoding", help="How letters are stored. Try another if accents look wrong."),
            "separator": Choice("Separator", help="The character between two cells."),
            "decimal": Choice("Decimal mark", help="For every column. One column’s can be set under Columns."),
            "date_order": Choice("Dates", help="The order in dates such as 01/02/03."),
        }
        self.numbers = {
            "header_row": NumberField(
                "Names on line", 0, 1e6, whole=True, empty="automatic", help="0 if there are none."
            ),
            "data_row": NumberField(
                "Data from line", 1, 1e6, whole=True, empty="automatic", help="The first row of data."
            ),
        }
        self.checks = {
            "pad_short_rows": Check(
                "Fill rows that end early", "Read a row with too few fields as if its last were empty."
            ),
            "keep_last_rows": Check("Keep rows of totals", "Keep rows even if they look like totals or notes."),
        }
        self.marks = QLineEdit(placeholderText="none")
        for name, control in (self.choices | self.numbers).items():
            self.add(control.accessibleName(), control)
            control.edited.connect(partial(self._edit, name))
        self.add("Also missing", self.marks, "More marks that mean “no value” in every column, separated by commas.")
        self.marks.editingFinished.connect(self._read_marks)
        for name, check in self.checks.items():
            self.add_wide(check)
            check.edited.connect(partial(self._edit, name))

    def show_options(self, asked: ReadOptions, found: ReadOptions = AUTOMATIC, sheets: Sequence[str] = ()) -> None:
        self._options = asked
        names = {"separator": SEPARATORS, "decimal": DECIMALS, "date_order": DATE_ORDERS}
        names |= {"sheet": {each: each for each in sheets}, "encoding": ENCODINGS}
        for name, choice in self.choices.items():
            value, decided = getattr(asked, name), getattr(found, name)
            automatic = (
                f"{decided if name == 'encoding' else name_of(decided, names[name])} (found)"
                if decided and value is None
                else "automatic"
            )
            choice.set_options([(None, automatic), *((meaning, word) for word, meaning in names[name].items())])
            choice.set_value(value)
        for name, number in self.numbers.items():
            decided = getattr(found, name)
            number.setPlaceholderText("automatic" if decided is None else f"{decided or 'none'} (found)")
            number.set_value(getattr(asked, name))
        for name, check in self.checks.items():
            check.setChecked(getattr(asked, name))
        self.marks.setText(write_list(asked.missing_marks))
        self.set_shown(self.choices["sheet"], len(sheets) > 1)

    def _read_marks(self) -> None:
        self._edit("missing_marks", tuple(filter(None, map(str.strip, read_list(self.marks.text())))))

    def _edit(self, name: str, value: Any) -> None:
        if (options := replace(self._options, **{name: value})) != self._options:
            self._options = options
            self.edited.emit(options)
