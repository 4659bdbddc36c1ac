"""Copies and saves what the window shows."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.core.files import refuse_overwriting, write_file
from workbench.core.progress import Progress
from workbench.core.spreadsheet import delimited
from workbench.gui import dialogs
from workbench.gui.jobs import Work
from workbench.gui.state import State

type Rows = Iterable[Sequence[object]]


def copy_rows(rows: Rows) -> None:
    QGuiApplication.clipboard().setText(delimited(rows, "\t"))


def save_rows(widget: QWidget, name: str, rows: Rows) -> None:
    # The byte order mark tells a spreadsheet that this is UTF-8.
    save(widget, name, "csv", lambda: delimited(rows).encode("utf-8-sig"))


def save(widget: QWidget, name: str, suffix: str, content: Callable[[], bytes]) -> None:
    """Ask where, then make the content and write it in the background."""
    kind = suffix.upper()
    window: Any = widget.window()
    while parent := window.parentWidget():  # from a dialog up to the main window
        window = parent.window()
    if path := dialogs.ask_save(widget, f"Save as {kind}", f"{name[:80]}.{suffix}", f"{kind} (*.{suffix})"):
        write(window.state, path, lambda _: write_file(path, content()))


def write(state: State, path: Path, work: Work) -> None:
    def guarded(progress: Progress) -> None:
        refuse_overwriting(path, state.source_file)
        work(progress)

    state.jobs.run(path, guarded, lambda _: state.tell(f"Saved {path.name}."), title=f"Saving {path.name}")
