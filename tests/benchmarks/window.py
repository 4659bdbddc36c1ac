"""Each feature in the real window, with its longest stall of the event loop, and drags"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.benchmarks.measuring import SHARED, apart, show, timed
from tests.benchmarks.tables import table
from workbench.gui import dialogs
from workbench.gui.pilot import piloted
from workbench.gui.warming import WarmUp


class Watch:
    """Times steps, and the longest that a timer due every millisecond had to wait during each."""

    def __init__(self, pilot):
        self.pilot, self.seconds, self.stalls, self._ticks = pilot, {}, {}, []
        self._timer = QTimer(interval=1)
        self._timer.timeout.connect(lambda: self._ticks.append(perf_counter()))
        self._timer.start()

    def step(self, name, action, *arguments):
        self._ticks = [perf_counter()]
        action(*arguments)
        self.pilot.settle()
        self._ticks.append(perf_counter())
        self.seconds[name], self.stalls[name] = self._ticks[-1] - self._ticks[0], 1000 * np.diff(self._ticks).max()


def drag(pilot, move, values):
    """The 95th percentile of a step and its repaint, in milliseconds, at 60 steps a second."""

    def frame(value):
        move(value)
        QApplication.processEvents()

    times = []
    for value in values:
        times.append(timed(frame, value)[0])
        time.sleep(max(0, 1 / 60 - times[-1]))
    pilot.settle()
    return 1000 * np.quantile(times, 0.95)


def drags(pilot):
    places, page = np.linspace(0.05, 0.6, 100).tolist(), pilot.visit("decide")
    found = {"Decide: threshold": drag(pilot, page.scores.dragged.emit, places)}
    page.form.costs["fp"].enter("1")
    found["Decide: cost"] = drag(pilot, page.form.costs["fn"].enter, map(str, range(2, 102)))
    found["Decide: capacity"] = drag(pilot, page.form.slots.enter, map(str, range(100, 200)))
    page.form.slots.enter("")
    for step in ("boundaries", "subgroups"):
        found[f"{step.title()}: threshold"] = drag(pilot, pilot.visit(step).slider.slider.setValue, range(100, 600, 5))
    return found


def cancel(pilot, after):
    """Milliseconds until the controls are back, and until the cores are free."""
    page = pilot.visit("models")
    pilot.state.set_plan("Change the split", seed=pilot.state.project.plan.seed + 1)
    pilot.settle()
    due = perf_counter() + after
    page.train.click()
    pilot.wait_until(lambda: perf_counter() > due)
    back, _ = timed(lambda: (page.cancel.click(), QApplication.processEvents()))
    assert page.train.isVisible()
    return 1000 * back, 1000 * (back + timed(pilot.settle)[0])


def warm_up(pilot):
    warming = WarmUp(pilot.state.jobs)
    pilot.wait_until(lambda: warming.is_done)


def upkeep(pilot, watch):
    """Diagnosis, runs and retraining. The Apply page already has its file."""
    watch.step("Mistakes", pilot.visit("explain").view.choose, "mistakes")
    models = pilot.visit("models")
    watch.step("Rows and columns", models.view.choose, "needs")
    watch.step("Runs", models.view.choose, "runs")
    models.view.choose("results")
    apply = pilot.visit("apply")
    apply.view.choose("versions")
    pilot.settle()
    watch.step("retrain", apply.retrain.click)


def session(path):
    with TemporaryDirectory() as folder, piloted(Path(folder)) as pilot:
        window, state, watch, firsts = pilot.window, pilot.state, Watch(pilot), []
        watch.step("load libraries", warm_up, pilot)
        watch.step("open", pilot.open, path)
        watch.step("Explore", window.go, "explore")
        pilot.visit("models")
        state.changed.connect(lambda: firsts.append(perf_counter()) if state.is_trained else None)
        start = perf_counter()
        watch.step("train", state.train)
        watch.seconds["train, to the first row"] = firsts[0] - start
        for step in ("decide", "boundaries", "explain", "subgroups", "card"):
            watch.step(step.title(), window.go, step)
        watch.step("final test", window.page("card").test.click)
        window.state.path = Path(folder) / "study.cwb"
        watch.step("save", window.files.saver.save)
        watch.step("reopen", pilot.open, window.state.path)
        page = pilot.visit("apply")
        with (
            patch.object(dialogs, "ask_open", lambda *_: path),
            patch.object(dialogs, "ask_save", lambda *_: Path(folder) / "scored.csv"),
        ):
            page.choose.click()
            watch.step("score", page.score.click)
        watch.step("monitor", page.view.choose, "monitor")
        moves = drags(pilot) if state.project.scored.is_binary else {}
        upkeep(pilot, watch)
        back, free = np.max([cancel(pilot, share * watch.seconds["train"]) for share in (0.1, 0.4, 0.7)], axis=0)
        return watch.seconds, watch.stalls, moves | {"Cancel: controls back": back, "Cancel: cores free": free}


def main(arguments):
    paths = {name: table(name, arguments.folder) for name in arguments.tables}
    paths |= {"bank": SHARED / "data" / "bank-full.csv"} if SHARED.is_dir() else {}
    sessions = {name: apart(session, path) for name, path in paths.items()}
    for place, corner in enumerate(("Window, s", "Longest stall, ms", "Drag (95th percentile) and Cancel, ms")):
        show(corner, {name: found[place] for name, found in sessions.items()})
