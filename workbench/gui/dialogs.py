"""Asks where a file is or should go, starting in the folder that was used last."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

_UNSAFE_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*\n', "-"))


def last_folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.home()))))


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def ask_open(parent: QWidget, title: str, filters: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)
    if not name:
        return None
    remember_folder(Path(name))
    return Path(name)


def ask_save(parent: QWidget, title: str, suggested: str, filters: str) -> Path | None:
    """A name that is typed without an ending takes that of `suggested`."""
    start = last_folder() / suggested.translate(_UNSAFE_IN_NAMES)
    name, _ = QFileDialog.getSaveFileName(parent, title, str(start), filters)
    if not name:
        return None
    path = Path(name)
    if not path.suffix:
        path = path.with_suffix(start.suffix)
        # The dialog asked about the name as it was typed, not about this one.
        question = "A file of that name exists. Replace it?"
        if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
            return None
    remember_folder(path)
    return path
