"""200 cycles of open, train, cancel or finish, draw and close, in the real window"""

import ctypes
import platform
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtWidgets import QApplication

from tests.benchmarks.measuring import apart, show
from workbench.core.reading import SAMPLES
from workbench.gui.pilot import piloted
from workbench.gui.steps import STEPS
from workbench.gui.warming import WarmUp


def in_use():
    """What glibc has handed out. The resident size also holds what it keeps for reuse."""
    if platform.libc_ver()[0] != "glibc":
        return None
    report = ctypes.CDLL("libc.so.6").mallinfo2
    report.restype = type("Report", (ctypes.Structure,), {"_fields_": [("sizes", ctypes.c_size_t * 10)]})
    sizes = report().sizes
    return (sizes[4] + sizes[7]) / 1e6  # hblkhd and uordblks


def soak():
    found, own = {}, psutil.Process()
    with TemporaryDirectory() as folder, piloted(Path(folder)) as pilot:
        WarmUp(pilot.state.jobs)
        for cycle in range(1, 201):
            pilot.open(SAMPLES[cycle % len(SAMPLES)])
            pilot.visit("models").train.click()
            pilot.wait_until(lambda: pilot.state.is_trained)
            if cycle % 3:
                pilot.window.page("models").cancel.click()
            for step in ["decide"] if cycle % 3 else STEPS:
                pilot.visit(step)
            pilot.window.files.opener.close()
            pilot.settle()
            if cycle % 40 == 0:
                counts = {"threads": own.num_threads(), "widgets": len(QApplication.allWidgets())}
                found[str(cycle)] = {"resident MB": own.memory_info().rss / 1e6, "MB in use": in_use()} | {
                    name: str(n) for name, n in counts.items()
                }
    return found


def main(_):
    show("After cycle", apart(soak))
