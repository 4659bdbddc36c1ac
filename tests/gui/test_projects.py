"""Training, saving and recovering, in the window."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

import workbench
from workbench import Analysis
from workbench.core.reading import SAMPLES
from workbench.gui import dialogs
from workbench.gui.pilot import piloted
from workbench.gui.widgets import Button

Answer = QMessageBox.StandardButton


def answer(window, choice):
    next(box for box in window.findChildren(QMessageBox) if box.isVisible()).button(choice).click()


def test_cancel_returns_the_controls_at_once(pilot, table):
    pilot.open(table)
    page = pilot.visit("models")
    page.train.click()
    page.cancel.click()
    assert page.train.isVisible() and not pilot.state.is_training
    pilot.settle()
    assert not pilot.state.is_trained


def test_cancelling_a_new_training_keeps_the_models_the_rule_and_undo(trained):
    state = trained.state
    trained.visit("decide").form.costs["fn"].enter("9")
    before = state.project
    state.set_plan("Set the positive class", positive=("no",))
    state.changed.connect(
        lambda: state.is_training and state.project.study is not before.study and state.jobs.cancel_shown()
    )
    trained.train()
    state.undo()
    assert (state.project.study, state.project.policy, state.is_stale) == (before.study, before.policy, False)


def test_closing_and_opening_a_file_again_does_not_unsee_its_test_rows(trained, table):
    trained.visit("card").test.click()
    trained.settle()
    trained.window.files.opener.close()
    trained.open(table)
    assert trained.window.strip.facts["Test set"] == "Looked at once"


def test_reopening_a_project_without_saving_does_not_unsee_its_test_rows(pilot, table, tmp_path):
    analysis = workbench.run(table, "outcome", models="lda", save=tmp_path / "study.cwb")
    pilot.open(tmp_path / "study.cwb")
    pilot.state.set(analysis.project.tested())
    pilot.open(tmp_path / "study.cwb")
    assert len(pilot.state.project.looks) == 1 and not pilot.state.project.is_independent


def test_the_apply_page_offers_a_workbooks_sheets(pilot, table, choose, tmp_path):
    workbench.run(table, "outcome", models="lda", save=tmp_path / "model.cwb", without_data=True)
    with pd.ExcelWriter(tmp_path / "new.xlsx") as book:
        for name, rows in (("May", 30), ("June", 20)):
            pd.read_csv(table)[:rows].to_excel(book, sheet_name=name, index=False)
    pilot.open(tmp_path / "model.cwb")
    page = pilot.visit("apply")
    choose(tmp_path / "new.xlsx", tmp_path / "scored.csv")
    page.choose.click()
    pilot.settle()
    page.reading.choices["sheet"].choose("June")
    page.score.click()
    pilot.settle()
    assert len(pd.read_csv(tmp_path / "scored.csv")) == 20


def test_closing_during_training_is_clean(pilot):
    pilot.open(SAMPLES[0])
    pilot.state.train()
    pilot.wait_until(lambda: pilot.state.is_trained)
    pilot.window.close()
    answer(pilot.window, Answer.Discard)
    assert not pilot.window.isVisible() and pilot.state.jobs.is_idle


def test_a_failed_model_is_shown_in_its_row(pilot, table):
    pilot.open(table)
    settings = pilot.visit("models").settings.families["bayes"]
    settings.included.click()
    settings.fields["priors"].setText("nonsense")
    settings.fields["priors"].editingFinished.emit()
    pilot.train()
    *others, last = pilot.window.page("models").leaderboard.rows
    assert len(others) == 8 and last[0].detail == "failed" and "Priors must be" in last[0].help


def test_an_unexpected_error_keeps_the_work(trained):
    before = trained.state.project
    trained.state.jobs.run("broken", lambda _: 1 / 0, print)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        trained.settle()
    trained.window.banner.findChild(Button).click()
    assert "ZeroDivisionError" in QGuiApplication.clipboard().text() and trained.state.project is before


def test_a_saved_project_reopens_as_it_was(trained, choose, tmp_path):
    window, path = trained.window, tmp_path / "study.cwb"
    trained.visit("decide").form.threshold.enter("0.31")
    trained.visit("card").fields["owner"].setPlainText("Ward 3")
    board = trained.visit("models").leaderboard.rows
    choose(path)
    window.close()
    assert window.isVisible() and window.isWindowModified()
    answer(window, Answer.Cancel)
    window.files.saver.save()
    trained.settle()
    assert not window.isWindowModified() and dialogs.recent_files()[0] == path
    trained.open(SAMPLES[2])
    trained.open(path)
    assert window.page("models").leaderboard.rows == board and window.strip.facts["Threshold"] == "0.31"
    assert trained.visit("card").fields["owner"].toPlainText() == "Ward 3"


def test_a_model_that_holds_rows_is_handed_on_only_with_consent(trained, choose, tmp_path):
    trained.visit("models").chosen.choose("knn")
    choose(tmp_path / "model.cwb")
    for choice in (Answer.Cancel, Answer.Yes):
        assert not (tmp_path / "model.cwb").exists()
        trained.window.files.saver.save_without_data()
        answer(trained.window, choice)
        trained.settle()
    trained.open(tmp_path / "model.cwb")
    assert trained.window.step == "apply" and trained.visit("card").sheets.pages


def test_unsaved_work_is_recovered_after_a_crash(trained, tmp_path):
    recovery, board = trained.window.files.recovery, trained.window.page("models").leaderboard.rows
    assert recovery.timer.isActive()
    recovery.timer.timeout.emit()
    trained.settle()
    assert os.name == "nt" or recovery.path.stat().st_mode & 0o077 == 0
    assert recovery.abandoned() is None
    shutil.copy(recovery.path, recovery.path.with_name("crashed.cwb"))
    with piloted(tmp_path) as later:
        later.window.files.opener.begin(None)
        later.window.banner.findChild(Button).click()
        later.settle()
        assert later.window.page("models").leaderboard.rows == board and later.state.is_unsaved
    trained.window.close_now()
    assert not list(recovery.path.parent.iterdir())


def test_the_window_asks_before_it_replaces_a_fuller_project_and_keeps_its_looks(trained, table, choose, tmp_path):
    path, files = tmp_path / "study.cwb", trained.window.files
    workbench.run(table, "outcome", models="lda", final_test=True, save=path)
    before = path.read_bytes()
    trained.visit("models").chosen.choose("logistic")
    for choice in (Answer.Cancel, Answer.Yes):
        assert path.read_bytes() == before
        choose(path)
        files.saver.save_without_data()
        trained.settle()
        answer(trained.window, choice)
        trained.settle()
    assert len(workbench.load(path).handover.looks) == 1
    choose(path)
    files.saver.save_as()
    trained.settle()
    assert len(workbench.load(path).project.looks) == len(trained.state.project.looks) == 1
    assert not trained.state.is_unsaved


def test_a_stale_project_says_so_and_scoring_spares_its_training_file(pilot, table, choose, tmp_path):
    project = workbench.run(table, "outcome", models="lda").project
    Analysis(replace(project, plan=replace(project.plan, seed=5))).save(tmp_path / "study.cwb")
    pilot.open(tmp_path / "study.cwb")
    assert pilot.window.banner.isVisible() and "changed since training" in pilot.window.banner.label.text()
    page, before = pilot.visit("apply"), table.read_bytes()
    choose(Path(shutil.copy(table, tmp_path / "new.csv")), table)
    page.choose.click()
    pilot.settle()
    page.score.click()
    pilot.settle()
    assert "trained on" in pilot.window.findChild(QMessageBox).text()
    answer(pilot.window, Answer.Cancel)
    pilot.settle()
    assert table.read_bytes() == before and "changed since training" in page.unfinished.label.text()
