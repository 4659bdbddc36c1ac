"""Whole jobs, through the real widgets."""

import json
import subprocess
import sys

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton

from workbench.core.project import run_json
from workbench.core.reading import SAMPLES

LEFT = Qt.MouseButton.LeftButton


def button(parent, text):
    return next(each for each in parent.findChildren(QAbstractButton) if each.text() == text and each.isVisible())


def test_the_hospital_case_from_launch_to_card(pilot, qtbot, choose, tmp_path, command):
    window, actions = pilot.window, []

    def click(widget):
        assert widget.isVisible() and widget.isEnabled()
        qtbot.mouseClick(widget, LEFT)
        pilot.settle()
        actions.append(widget)

    click(window.page("start").samples["hospital.csv"])
    click(button(window, "Train the models"))
    click(window.rail.buttons["decide"])
    click(slots := window.page("decide").form.slots)
    qtbot.keyClicks(slots, "200\r")
    actions.append("type the capacity")
    click(window.rail.buttons["subgroups"])
    on_card = window.page("subgroups").on_card
    qtbot.mouseClick(on_card, LEFT, pos=QPoint(8, on_card.height() // 2))
    actions.append(on_card)
    click(window.rail.buttons["card"])
    click(button(window, "Run the final test"))
    actions.extend(pilot.questions)
    choose(tmp_path / "card.html")
    click(button(window, "Web page"))
    actions.append("name the file")
    assert len(actions) <= 15

    options = "--score-column risk_score --capacity 200 --per week --subgroup sex --final-test"
    figures = json.loads(command("run", SAMPLES[0].path, "--target", "readmitted", "--json", *options.split())[1])
    assert figures["test"] == json.loads(json.dumps(run_json(pilot.state.project)["test"]))
    html = (tmp_path / "card.html").read_text(encoding="utf-8")
    low, high = figures["test"]["subgroups"][0]["groups"][0]["recall_interval"]
    assert "Each week, flag the 200 cases" in html and f"{low:.1%} to {high:.1%}" in html
    assert window.strip.facts["Test set"] == "Looked at once"


def test_scoring_and_monitoring(trained, table, choose, tmp_path):
    page = trained.visit("apply")
    assert page.unfinished.isVisible()
    choose(table, tmp_path / "scored.csv", tmp_path / "report.html")
    page.choose.click()
    page.score.click()
    trained.settle()
    assert len(pd.read_csv(tmp_path / "scored.csv")) == 600 and "Scored 600 rows" in page.scored.label.text()
    page.view.choose("monitor")
    trained.settle()
    assert page.finding.label.text().startswith("Holding") and len(page.drift.rows) == 6
    button(page, "Export the report…").click()
    trained.settle()
    assert "Monitoring report" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_self_test_passes(tmp_path):
    words = [sys.executable, "-m", "workbench", "self-test", "--keep", tmp_path]
    assert "passed" in subprocess.run(words, check=True, capture_output=True, text=True).stdout
    assert (tmp_path / "card.pdf").read_bytes().startswith(b"%PDF")


LAUNCH = """
import sys, threading
from pathlib import Path
from workbench.gui.pilot import piloted
from workbench.gui.warming import WarmUp

imported = []
sys.addaudithook(lambda event, details: event == "import" and imported.append((details[0], threading.current_thread())))
with piloted(Path(sys.argv[1])) as pilot:
    warming = WarmUp(pilot.state.jobs)
    pilot.wait_until(lambda: warming.is_done)
print(*{name.split(".")[0] for name, thread in imported if thread is not threading.main_thread()})
"""


def test_nothing_of_qt_is_imported_on_a_worker(tmp_path):
    run = subprocess.run([sys.executable, "-c", LAUNCH, tmp_path], check=True, capture_output=True, text=True)
    assert {"numpy", "sklearn", "pyqtgraph", "PySide6"} & set(run.stdout.split()) == {"numpy", "sklearn"}


def test_the_start_page_needs_no_numerical_library():
    script = (
        "import sys; from workbench.gui.app import *; application(); Window().show(); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
