"""Copies and saves what the window shows."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from workbench.core.base import (
    CARD,
    PNG,
    REPORT,
    SVG,
    TABLE,
    Kind,
    Progress,
    WouldReplace,
    check_destination,
    write_file,
)
from workbench.core.presentation import delimited
from workbench.gui import dialogs
from workbench.gui.jobs import Work
from workbench.gui.state import State
lazy from workbench.core.workflow import Deployment

type Rows = Iterable[Sequence[object]]
_KINDS = {"csv": TABLE, "png": PNG, "svg": SVG, "html": REPORT}
_Answer = QMessageBox.StandardButton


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
        write(window.state, path, lambda _: write_file(path, content()), _KINDS[suffix])


def write(state: State, path: Path, work: Work, kind: Kind = CARD) -> None:
    source, content = state.source_file, state.project or state.handover
    training = Deployment(content).checksum if content else ""

    def start() -> None:
        state.jobs.run(path, work, lambda _: state.tell(f"Saved {path.name}."), title=f"Saving {path.name}")

    if_allowed(state, [lambda: check_destination(path, kind, [source], training)], start)


def if_allowed(state: State, checks: Sequence[Callable[[], object]], then: Callable[[], object]) -> None:
    """Checks each destination off the window's thread, and asks before anything that matters is replaced."""

    def losses(_: Progress) -> list[str]:
        found = []
        for check in checks:
            try:
                check()
            except WouldReplace as error:
                found.append(error.loss)
        return found

    def go_on(found: list[str]) -> None:
        if not found:
            then()
            return
        window: Any = state.parent()
        answers = {_Answer.Yes: then, _Answer.Cancel: lambda: None}
        dialogs.ask(window, "Replace it for good?", " ".join(found), answers, default=_Answer.Cancel)

    state.jobs.run(then, losses, go_on)
