"""Projects that earlier versions saved. What is expected of each is what that version got from it."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench.core.base import Progress
from workbench.core.project import Project
from workbench.core.reading import find_changes, set_role, set_type
from workbench.core.storage import read_contents, read_project, write_project
from workbench.core.table import ColumnType, Role

RELEASED = Path(__file__).parent / "released"
FORMAT_1 = RELEASED / "format-1"
EXPECTED = json.loads((FORMAT_1 / "expected.json").read_text())
WHOLE = [name for name in EXPECTED if not name.endswith("without-data")]
TRAINED = [name for name in WHOLE if name != "untrained"]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # a stale or faulty project says so when it scores


@cache
def opened(name):
    return read_project(FORMAT_1 / f"{name}.cwb", Progress())


@pytest.mark.parametrize("name", [name for name in EXPECTED if name != "untrained"])
def test_new_rows_get_the_same_probabilities_and_decisions_also_after_saving_again(name, tmp_path):
    write_project(tmp_path / "again.cwb", opened(name), Progress())
    for content in (opened(name), read_project(tmp_path / "again.cwb", Progress())):
        scored = workbench.Analysis(content).predict(pd.read_csv(FORMAT_1 / "new.csv"))
        found = scored.filter(regex="^(probability|score)")
        np.testing.assert_allclose(found, EXPECTED[name]["probabilities"], atol=1e-9)
        assert scored["decision"].tolist() == EXPECTED[name]["decisions"]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_looks_and_the_checksum_are_known_with_or_without_opening(name):
    contents, looks = read_contents(FORMAT_1 / f"{name}.cwb"), opened(name).looks
    assert (contents.checksum, len(looks)) == (EXPECTED[name]["checksum"], EXPECTED[name]["look_count"])
    assert contents.looks == looks and contents.has_data == isinstance(opened(name), Project)


@pytest.mark.parametrize("name", WHOLE)
def test_choices_looks_and_cells_come_through(name):
    project = opened(name)
    found = {
        "classes": list(project.development().classes),
        "looks": [[look.when, look.model, look.rows] for look in project.looks],
        "is_stale": project.is_stale,
        "is_independent": project.is_independent,
        "card_text": project.card_text,
        "scenarios": [each.name for each in project.scenarios if each.pinned],
        "changed_cells": {
            each.name: [[change.text, change.rows.tolist()] for change in find_changes(each)]
            for each in project.source.columns
        },
    }
    assert found == {key: EXPECTED[name][key] for key in found}


@pytest.mark.parametrize("name", TRAINED)
def test_every_model_and_result_is_the_one_that_was_saved(name):
    project, expected = opened(name), EXPECTED[name]
    study = project.study
    assert (project.model, project.decision.threshold) == (expected["model"], pytest.approx(expected["threshold"]))
    assert {each.name: each.summary.values["log_loss"] for each in study.results} == expected["log_loss"]
    for model, probabilities in expected["models"].items():
        found = study[model].probabilities(study.development.table.take(slice(4)))
        np.testing.assert_allclose(found, probabilities, atol=1e-9)


@pytest.mark.parametrize("name", TRAINED)
def test_the_final_test_is_of_the_rows_that_the_release_sealed(name):
    project, expected = opened(name), EXPECTED[name]
    if name == "stale-untested":
        project = project.with_source(set_role(project.source, ["seen"], Role.TIME))
    final = project.final or project.tested().final
    assert final.rows.tolist() == project.study.development.test_rows.tolist() == expected["test_rows"]
    assert final.summary.values["log_loss"] == pytest.approx(expected["test_log_loss"])


def test_a_majority_of_yes_stays_the_negative_class_when_it_is_trained_again():
    for name in ("untrained", "mostly-yes"):
        project = replace(opened(name), runs=())
        assert project.development().classes == ("yes", "no")
        assert replace(project, plan=replace(project.plan, positive=())).development().classes == ("no", "yes")


def test_a_column_can_be_retyped_from_its_cells():
    table = opened("untrained").source
    assert {"lost", "n/a"} & {*table["dose"].cells.strings()} == {"lost", "n/a"}
    assert "lost" in set_type(table, ["dose"], ColumnType.CATEGORY)["dose"].levels
    assert table["note"].cells.text(13) == "Größe 13 " + "long " * 13


@pytest.mark.parametrize("ending", ["", "-without-data"])
def test_an_svm_that_was_refitted_another_way_says_so(ending):
    (caution,) = workbench.Analysis(opened(f"svm-wrong-scale{ending}")).cautions
    assert "calibrated on another scale" in caution
    assert not workbench.Analysis(opened(f"svm-right-scale{ending}")).cautions


@pytest.mark.parametrize("name", ["two-classes", "two-classes-without-data"])
def test_the_card_keeps_its_text_and_counts_its_looks(name):
    card = workbench.Analysis(opened(name)).card()
    assert "Ward 3 – Zoë" in repr(card.document) and card.figures["test"]["looks"] == 2


@pytest.mark.parametrize("folder", sorted(set(RELEASED.glob("format-*")) - {FORMAT_1}), ids=lambda path: path.name)
def test_a_later_format_gives_the_same_probabilities(folder):
    new, project = pd.read_csv(folder / "new.csv"), workbench.load(folder / "whole.cwb").project
    expected = new.filter(like="expected ").rename(columns=lambda name: name.removeprefix("expected "))
    assert project.is_independent and len(project.looks) == 1
    for name in expected:
        found = workbench.Analysis(replace(project.with_run(final=None), chosen=name)).predict(new).probability
        np.testing.assert_allclose(found, expected[name], atol=1e-9)
    found = workbench.load(folder / "without-data.cwb").predict(new).probability
    np.testing.assert_allclose(found, expected["logistic"], atol=0.02)  # rare values are withheld
    new = pd.read_csv(folder / "renewed.csv")
    np.testing.assert_allclose(workbench.load(folder / "renewed.cwb").predict(new).probability, new.expected, atol=1e-9)
