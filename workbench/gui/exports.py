"""Copies and saves what a table or a chart shows."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.core.files import write_file
from workbench.core.spreadsheet import delimited
from workbench.gui import dialogs

Rows = Iterable[Sequence[object]]


def copy_rows(rows: Rows) -> None:
    QGuiApplication.clipboard().setText(delimited(rows, "\t"))


def save_rows(widget: QWidget, name: str, rows: Rows) -> None:
    # The byte order mark tells a spreadsheet that this is UTF-8.
    save(widget, name, "csv", lambda: delimited(rows).encode("utf-8-sig"))


def save(widget: QWidget, name: str, suffix: str, content: Callable[[], bytes]) -> None:
    """Ask where, then make the content and write it in the background."""
    kind = suffix.upper()
    if path := dialogs.ask_save(widget, f"Save as {kind}", f"{name[:80]}.{suffix}", f"{kind} (*.{suffix})"):
        _write(widget.window(), path, content)


def _write(window: Any, path: Path, content: Callable[[], bytes]) -> None:
    window.state.jobs.run(
        path,
        lambda _: write_file(path, content()),
        lambda _: window.state.tell(f"Saved {path.name}."),
        title=f"Saving {path.name}",
    )
