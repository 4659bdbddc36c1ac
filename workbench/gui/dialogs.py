"""Questions for the analyst, and the files and folder that were used last."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

TABLES = (
    "*.csv *.tsv *.tab *.txt *.data *.gz *.zip *.zst *.xz *.bz2 *.xlsx *.xlsm *.xls *.xlsb *.ods *.parquet *.feather "
    "*.sav *.zsav *.dta *.sas7bdat *.xpt *.arff *.db *.sqlite *.sqlite3"
)
_MOST_RECENT = 8
_UNSAFE_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*\n', "-"))


def last_folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.home()))))


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def recent_files() -> list[Path]:
    return [path for name in json.loads(str(QSettings().value("recent", "[]"))) if (path := Path(name)).is_file()]


def remember_file(path: Path) -> None:
    names = dict.fromkeys(str(each.absolute()) for each in (path, *recent_files()))
    QSettings().setValue("recent", json.dumps(list(names)[:_MOST_RECENT]))


def ask(
    parent: QWidget,
    question: str,
    detail: str,
    answers: Mapping[QMessageBox.StandardButton, Callable[[], object]],
    default: QMessageBox.StandardButton | None = None,
) -> None:
    """Returns at once. The action of the button that is pressed follows later."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Classifier Workbench", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for button in answers:
        box.addButton(button).setIcon(QIcon())
    if default:
        box.setDefaultButton(default)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.finished.connect(lambda answer: answers.get(QMessageBox.StandardButton(answer), lambda: None)())
    box.open()


def ask_open(parent: QWidget, title: str, filters: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)
    if not name:
        return None
    remember_folder(Path(name))
    return Path(name)


def ask_save(parent: QWidget, title: str, suggested: str, filters: str) -> Path | None:
    """A name that is typed without an ending takes that of the chosen kind."""
    start = last_folder() / suggested.translate(_UNSAFE_IN_NAMES)
    name, kind = QFileDialog.getSaveFileName(parent, title, str(start), filters)
    if not name:
        return None
    path = Path(name)
    if not path.suffix:
        path = path.with_suffix(found[0] if (found := re.search(r"\.\w+", kind)) else start.suffix)
        # The dialog asked about the name as it was typed, not about this one.
        question = "A file of that name exists. Replace it?"
        if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
            return None
    remember_folder(path)
    return path
