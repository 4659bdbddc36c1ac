"""200 cycles of open, train, cancel or finish, draw and close, in the real window"""

from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtWidgets import QApplication

from tests.benchmarks.measuring import apart, show
from workbench.core.data.samples import SAMPLES
from workbench.gui.pilot import piloted
from workbench.gui.steps import STEPS
from workbench.gui.warming import WarmUp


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
            pilot.window.files.close()
            pilot.settle()
            if cycle % 40 == 0:
                counts = {"threads": own.num_threads(), "widgets": len(QApplication.allWidgets())}
                found[str(cycle)] = {"MB": own.memory_info().rss / 1e6} | {name: str(n) for name, n in counts.items()}
    return found


def main(_):
    show("After cycle", apart(soak))
