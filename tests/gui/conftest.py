import gc
import threading

import pytest

from tests.support import synthetic
from workbench.gui import dialogs
from workbench.gui.app import application
from workbench.gui.pilot import piloted


@pytest.fixture(scope="session")
def qapp():
    gc.disable()  # as in the app: a collection on a worker thread would destroy widgets there
    yield application()
    gc.enable()


@pytest.fixture
def pilot(qapp, qtbot, tmp_path, monkeypatch):
    """The real window, on a clean profile. The test fails if it leaves a problem unread or a thread running."""
    monkeypatch.setattr("workbench.gui.recovery._folder", lambda: tmp_path / "recovery")
    threads = set(threading.enumerate())
    with piloted(tmp_path) as pilot:
        pilot.window.resize(1280, 720)
        yield pilot
        pilot.settle()
    gc.collect()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def choose(monkeypatch):
    """Says which paths the next file dialogs give."""
    answers = []
    for name in ("ask_open", "ask_save"):
        monkeypatch.setattr(dialogs, name, lambda *_: answers.pop(0))
    return lambda *paths: answers.extend(paths)


@pytest.fixture
def table(tmp_path):
    synthetic(600).to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


@pytest.fixture
def trained(pilot, table):
    pilot.open(table)
    pilot.train()
    return pilot
