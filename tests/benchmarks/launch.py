"""From launch to the first paint of a usable window, against an empty PySide6 window"""

import sys

from tests.benchmarks.measuring import process, show

PRELUDE = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
QMainWindow.paintEvent = lambda *_: os._exit(0)
"""
EMPTY = "app = QApplication([]); window = type('Empty', (QMainWindow,), {})(); window.show(); app.exec()"
OURS = "from workbench.cli.main import main; main([])"


def main(_):
    empty, ours = (process(sys.executable, "-c", PRELUDE + script, tries=7)[0] for script in (EMPTY, OURS))
    show("Best of seven", {"launch": {"workbench, s": ours, "empty window, s": empty, "ratio": ours / empty}})
