import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import workbench
from tests.support import synthetic
from workbench.core.study import Plan

FRAME = synthetic()


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("table.csv", index=False)
    return "table.csv"


def test_inspect(command, table):
    report = json.loads(command("inspect", table, "--json", "--type", "visits=category")[1])
    columns = {column["name"]: column for column in report["columns"]}
    assert report["rows"] == 400 and columns["visits"]["type"] == "category"
    assert (columns["dose"]["missing"], columns["dose"]["mean"]) == (FRAME.dose.isna().sum(), approx(FRAME.dose.mean()))
    assert columns["ward"]["levels"] == FRAME.ward.value_counts().to_dict()
    assert "400 rows, 6 columns" in command("inspect", table, "--changes")[1]


def test_run_prints_the_agreed_json_and_python_gives_the_same(command, table):
    status, output, _ = command(
        "run", table, "--target", "outcome", "--cost-fp", 20, "--cost-fn", 80, "--final-test", "--json"
    )
    report, figures = (
        json.loads(output),
        workbench.run(FRAME, "outcome", cost_fp=20, cost_fn=80, final_test=True).figures,
    )
    assert status == 0 and (report["rows"], report["classes"], report["positive"]) == (400, ["no", "yes"], "yes")
    assert list(report["models"]) == list(Plan().models) and report["policy"]["threshold"] == 0.2
    assert sum(report["test"][key] for key in ("tn", "fp", "fn", "tp")) == report["test"]["rows"] == 80
    assert (report["policy"], report["test"]) == (figures["policy"], figures["test"])


def test_several_classes_get_a_confusion_matrix_or_one_merged_positive(command, table):
    synthetic(400, 4).to_csv(table, index=False)
    words = "run", table, "--target", "outcome", "--models", "lda", "--final-test"
    report = json.loads(command(*words, "--json")[1])
    assert report["positive"] is None and np.shape(report["test"]["confusion"]) == (4, 4)
    assert "Mean recall" in command(*words, "--subgroup", "sex")[1]
    merged = json.loads(command(*words, "--json", "--positive", "grade c", "--positive", "grade d")[1])
    assert merged["test"]["tp"] + merged["test"]["fn"] == 40


def test_from_a_run_to_a_card_scores_and_monitoring(command, table):
    assert command("run", table, "--target", "outcome", "--models", "lda", "--save", "study.cwb")[0] == 0
    assert command("card", "study.cwb", "--out", "card.md", "--card-text", "owner=Ward 3")[0] == 0
    assert "Ward 3" in Path("card.md").read_text(encoding="utf-8")
    status, _, messages = command("score", "study.cwb", table, "--out", "scored.csv")
    assert status == 0 and "no final test" in messages and len(pd.read_csv("scored.csv")) == 400
    assert command("monitor", "study.cwb", table)[0] == 0
    FRAME.assign(age=FRAME.age + 20).to_csv("later.csv", index=False)
    status, output, _ = command("monitor", "study.cwb", "later.csv", "--json", "--report", "report.html")
    assert status == 3 and json.loads(output)["drift"] and "age" in Path("report.html").read_text(encoding="utf-8")


def test_a_fresh_split_saved_over_a_project_is_a_second_look(command, table):
    words = "run", table, "--target", "outcome", "--models", "lda", "--final-test", "--save", "study.cwb", "--json"
    tests = [json.loads(command(*words, "--seed", seed)[1])["test"] for seed in (0, 0, 1)]
    assert [(test["looks"], test["independent"]) for test in tests] == [(1, True), (1, True), (2, False)]


BAD_TABLES = {
    "huge numbers": (FRAME.assign(age=FRAME.age * 1e200), "beyond"),
    "empty": (FRAME.iloc[:0, :0], "empty"),
    "header only": (FRAME[:0], "no rows"),
    "one class": (FRAME.assign(outcome="yes"), "only one class"),
    "a tiny class": (FRAME.assign(outcome=["yes"] * 2 + ["no"] * 398), "too small to split"),
    "an id": (FRAME.assign(outcome=[f"A{row}" for row in range(400)]), "identifier"),
    "a measurement": (FRAME.assign(outcome=FRAME.age), "measurement"),
    "no feature": (FRAME[["outcome"]].assign(same=1), "No column is left"),
}


@pytest.mark.parametrize("fault", BAD_TABLES)
def test_a_bad_table_names_the_cause(command, table, fault):
    frame, cause = BAD_TABLES[fault]
    frame.to_csv(table, index=False)
    status, output, messages = command("run", table, "--target", "outcome")
    assert (status, output) == (2, "") and cause in messages


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--positive maybe", "no class “maybe”"),
        ("--ignore nothing", "no column named “nothing”"),
        ("--models jungle", "no model named"),
        ("--set knn.k=0", "at least 1"),
        ("--threshold 2", "from 0 to 1"),
        ("--cost-fn 5", "both sides"),
        ("--capacity 5 --per week", "needs a date column"),
        ("--test-size 0 --final-test", "needs a test set"),
        ("--card card.doc", "must end in"),
        ("--save table.csv", "never overwritten"),
        ("--save nowhere/study.cwb", "no folder"),
    ],
)
def test_a_bad_option_names_the_cause(command, table, words, cause):
    status, output, messages = command("run", table, "--target", "outcome", *words.split())
    assert (status, output) == (2, "") and cause in messages


@pytest.mark.parametrize(
    "words", ["inspect gone.csv", "gone.csv", "card gone.cwb --out a.html", "card table.csv --out a.html"]
)
def test_a_missing_or_wrong_file_is_named(command, table, words):
    status, _, messages = command(*words.split())
    assert status == 2 and re.search(r"gone|table\.csv", messages)


def test_no_command_loads_qt_or_dask(table):
    script = f"""
import sys
from workbench.cli.main import main
main("run {table} --target outcome --card card.pdf --save study.cwb".split())
main("score study.cwb {table} --out scored.csv".split())
sys.exit(bool({{"PySide6", "pyqtgraph", "distributed"}} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
    assert Path("scored.csv").exists()
