import errno
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace

import msgspec
import numpy as np
import pandas as pd
import pytest

import workbench
from tests.core.projects.released.make_current import renewed
from tests.support import synthetic, table_of
from workbench.core.base import InputError, Progress
from workbench.core.card import ModelCard
from workbench.core.decision import Capacity, Goal, Policy, Scenario
from workbench.core.models import CATALOGUE
from workbench.core.project import Project, run_json
from workbench.core.reading import read_table, set_role
from workbench.core.scoring import score_file
from workbench.core.storage import read_project, write_project
from workbench.core.study import Plan
from workbench.core.table import Cells, Role


@pytest.fixture(scope="module", params=[2, 3])
def project(request):
    plan = Plan(models=tuple(CATALOGUE), comparison="validation")  # one fit each is enough to save
    untrained = Project(table_of(synthetic(300, request.param)), plan, subgroups=(("sex",),))
    return replace(untrained, scenarios=(Scenario("Usual", Policy()),), card_text={"owner": "Ward 3"}).trained()


@pytest.fixture
def saved(project, tmp_path):
    workbench.Analysis(project.tested()).save(tmp_path / "study.cwb")
    return tmp_path / "study.cwb"


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_model_scores_as_it_did_in_memory(project, tmp_path, name):
    analysis, new = workbench.Analysis(replace(project, chosen=name)), synthetic(80, seed=1)
    analysis.save(tmp_path / "study.cwb")
    new.to_csv(tmp_path / "new.csv", index=False)
    score_file(workbench.load(tmp_path / "study.cwb").scorer, tmp_path / "new.csv", tmp_path / "scored.csv")
    found = pd.read_csv(tmp_path / "scored.csv").filter(like="probability")
    np.testing.assert_array_equal(found, analysis.project.result.probabilities(table_of(new))[:, -found.shape[1] :])


def test_the_whole_analysis_comes_back(project, saved):
    reopened = workbench.load(saved).project
    assert run_json(reopened) == run_json(project.tested())
    assert not reopened.is_stale and reopened.is_independent and len(reopened.looks) == 1
    assert [(each.name, each.policy) for each in reopened.scenarios] == [("Usual", Policy())]
    for part in ("plan", "policy", "subgroups", "card_text"):
        assert getattr(reopened, part) == getattr(project, part)
    assert "Looked at the test set" in reopened.log[-1].what


def test_a_stale_or_untrained_analysis_comes_back(project, tmp_path):
    stale = project.tested().with_source(set_role(project.table, ["age"], Role.IGNORED))
    for each in (stale, Project(project.table)):
        workbench.Analysis(each).save(tmp_path / "study.cwb", overwrite=True)
        reopened = read_project(tmp_path / "study.cwb", Progress())
        assert (reopened.table.schema, reopened.is_stale) == (each.table.schema, each.is_stale)


def assert_same(found, wanted, where="project"):
    """Field by field, so that one which is neither stored nor derived shows."""
    if isinstance(wanted, np.ndarray):
        np.testing.assert_array_equal(found, wanted, where)
    elif isinstance(wanted, Cells):
        assert found.strings() == wanted.strings(), where
    elif isinstance(wanted, ModelCard):  # its figures are JSON, which has no tuples
        assert msgspec.json.encode(found) == msgspec.json.encode(wanted)
    elif is_dataclass(wanted):
        assert type(found) is type(wanted), where
        for field in (each for each in fields(wanted) if each.compare):
            assert_same(getattr(found, field.name), getattr(wanted, field.name), f"{where}.{field.name}")
    elif isinstance(wanted, Mapping):
        assert found.keys() == wanted.keys(), where
        for key in wanted:
            assert_same(found[key], wanted[key], f"{where}[{key!r}]")
    elif isinstance(wanted, Sequence) and not isinstance(wanted, str):
        for place, pair in enumerate(zip(found, wanted, strict=True)):
            assert_same(*pair, f"{where}[{place}]")
    else:
        assert found == wanted, where


def reopened(content, folder):
    write_project(folder / "again.cwb", content, Progress())
    return read_project(folder / "again.cwb", Progress())


def test_every_field_of_every_model_comes_back(project, tmp_path):
    assert_same(reopened(tested := project.tested(), tmp_path), tested)


def test_every_field_of_a_timed_project_with_copies_comes_back(tmp_path):
    frame = synthetic(300).assign(
        patient_id=[f"P{row % 200}" for row in range(300)],
        day=pd.date_range("2024-01-01", periods=300),
        points=np.arange(300) % 17,
    )
    pd.concat([frame, frame[5::20]]).to_csv(tmp_path / "visits.csv", index=False)
    table = read_table(tmp_path / "visits.csv")
    for name, role in {"outcome": "target", "patient_id": "entity", "day": "time", "points": "score"}.items():
        table = set_role(table, [name], Role(role))
    project = (
        Project(table, Plan(models=("lda",)), policy=Policy(Goal.CAPACITY, capacity=Capacity(2))).trained().tested()
    )
    assert project.study.development.copies is not None
    stale = project.with_source(set_role(table, ["age"], Role.IGNORED))
    for content in (project, stale, workbench.Analysis(project).without_data().handover):
        assert_same(reopened(content, tmp_path), content)


def test_every_field_of_a_recipe_and_of_earlier_versions_comes_back(tmp_path):
    analysis = renewed(tmp_path)
    assert len(analysis.project.ledger.versions) > 1 and analysis.project.ledger.checks
    for content in (analysis.project, analysis.without_data().handover):
        assert_same(reopened(content, tmp_path), content)


def test_a_full_disk_leaves_the_earlier_file_whole(project, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        workbench.Analysis(project).save(saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


KILLER = """
import os, random, signal, sys, time, workbench
project = workbench.load(sys.argv[1])
start = time.perf_counter()
project.save(sys.argv[1])
seconds = time.perf_counter() - start
for _ in range(50):
    if not (child := os.fork()):
        while True:
            project.save(sys.argv[1])
    time.sleep(random.uniform(0.5, 2) * seconds)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    workbench.load(sys.argv[1])
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_fifty_kills_during_a_save_lose_nothing(tmp_path):
    project, saved = Project(table_of(synthetic(300)), Plan(models=("lda",))).trained(), tmp_path / "study.cwb"
    workbench.Analysis(project.tested()).save(saved)
    subprocess.run([sys.executable, "-c", KILLER, saved], check=True, timeout=200)
    assert run_json(workbench.load(saved).project) == run_json(project.tested())


def test_without_the_data_no_cell_is_left(tmp_path):
    frame = synthetic(300).assign(patient_id=[f"SECRET{row // 2}" for row in range(300)])
    frame.loc[:19, "ward"], frame.loc[20:29, "age"] = [f"SECRET ward {row}" for row in range(20)], 987.654
    whole = workbench.run(frame, "outcome", models="logistic", subgroup="ward", final_test=True)
    whole.without_data().save(tmp_path / "model.cwb")
    with zipfile.ZipFile(tmp_path / "model.cwb") as archive:
        assert not any(re.search(rb"SECRET|987\.654", archive.read(name)) for name in archive.namelist())
        assert max(np.load(archive.open(name)).size for name in archive.namelist()[1:]) < 50
    handed = workbench.load(tmp_path / "model.cwb")
    assert handed.predict(frame).probability.equals(whole.predict(frame).probability)
    assert handed.card().document == whole.card().document


@pytest.mark.parametrize(("name", "setting"), [("knn", []), ("svm", []), ("bayes", "bayes.density=kernel")])
def test_a_model_that_holds_rows_needs_consent(name, setting):
    analysis = workbench.run(synthetic(200), "outcome", models=name, set=setting)
    with pytest.raises(InputError, match="training rows"):
        analysis.without_data()
    assert analysis.without_data(allow_training_rows=True).project is None
