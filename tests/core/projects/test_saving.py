import errno
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from workbench.core.workflow.opened import Deliverables, load_project

import workbench
from tests.support import synthetic, table_of
from workbench.core.base.errors import InputError
from workbench.core.decision.policy import Policy, Scenario
from workbench.core.models.catalogue import CATALOGUE
from workbench.core.project.json_figures import run_json
from workbench.core.project.project import Project
from workbench.core.reading import set_role
from workbench.core.scoring.batch import score_file
from workbench.core.storage.faults import WRONG_SCALE
from workbench.core.study.plan import Plan
from workbench.core.table import Role

FIXTURES = Path(__file__).parent / "released"


@pytest.fixture(scope="module", params=[2, 3])
def project(request):
    untrained = Project(table_of(synthetic(300, request.param)), Plan(models=tuple(CATALOGUE)), subgroups=(("sex",),))
    return replace(untrained, scenarios=(Scenario("Usual", Policy()),), card_text={"owner": "Ward 3"}).trained()


@pytest.fixture
def saved(project, tmp_path):
    Deliverables(project.tested()).save(tmp_path / "study.cwb")
    return tmp_path / "study.cwb"


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_model_scores_as_it_did_in_memory(project, tmp_path, name):
    deliverables, new = Deliverables(replace(project, chosen=name)), synthetic(80, seed=1)
    deliverables.save(tmp_path / "study.cwb")
    new.to_csv(tmp_path / "new.csv", index=False)
    score_file(workbench.load(tmp_path / "study.cwb").scorer, tmp_path / "new.csv", tmp_path / "scored.csv")
    found = pd.read_csv(tmp_path / "scored.csv").filter(like="probability")
    np.testing.assert_array_equal(found, deliverables.project.result.probabilities(table_of(new))[:, -found.shape[1] :])


def test_the_whole_analysis_comes_back(project, saved):
    reopened = workbench.load(saved).project
    assert run_json(reopened) == run_json(project.tested())
    assert not reopened.is_stale and reopened.is_independent and len(reopened.looks) == 1
    assert [(each.name, each.policy) for each in reopened.scenarios] == [("Usual", Policy())]
    for part in ("plan", "policy", "subgroups", "card_text"):
        assert getattr(reopened, part) == getattr(project, part)
    assert "Looked at the test set" in reopened.log[-1].what


def test_a_stale_or_untrained_analysis_comes_back(project, tmp_path):
    stale = project.tested().with_table(set_role(project.table, ["age"], Role.IGNORED))
    for each in (stale, Project(project.table)):
        Deliverables(each).save(tmp_path / "study.cwb", overwrite=True)
        reopened = load_project(tmp_path / "study.cwb").project
        assert (reopened.table.schema, reopened.is_stale) == (each.table.schema, each.is_stale)


def test_the_file_holds_only_json_and_plain_arrays(saved):
    with zipfile.ZipFile(saved) as archive:
        document, *arrays = archive.namelist()
        assert json.loads(archive.read(document))["version"] == 1
        assert all(np.load(archive.open(name), allow_pickle=False).dtype.kind in "fiubS" for name in arrays)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.cwb")), ids=lambda path: path.stem)
def test_a_released_project_gives_the_same_probabilities(path, tmp_path):
    expected, deliverables = pd.read_csv(FIXTURES / "probabilities.csv"), workbench.load(path)
    names = CATALOGUE if deliverables.project else ["logistic"]
    for name in names:
        own = (
            Deliverables(replace(deliverables.project, chosen=name, final=None))
            if deliverables.project
            else deliverables
        )
        np.testing.assert_allclose(own.predict(expected).probability, expected[name], atol=1e-9)
    assert not deliverables.card().is_draft


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, change(name, data))


def test_a_newer_project_says_to_update(saved):
    rewritten(saved, lambda _, data: data.replace(b'"version":1', b'"version":2'))
    with pytest.raises(InputError, match="newer version"):
        workbench.load(saved)


@pytest.mark.parametrize("damage", ["cut short", "a flipped bit", "a wrong type", "a pickle", "a short array"])
def test_a_damaged_project_says_so(saved, damage):
    data, array = saved.read_bytes(), io.BytesIO()
    np.save(array, np.array([{"an": "object"}]) if damage == "a pickle" else np.zeros(3))
    if damage == "cut short":
        saved.write_bytes(data[: len(data) // 2])
    elif damage == "a flipped bit":
        at = data.index(b"\x93NUMPY") + 200
        saved.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
    elif damage == "a wrong type":
        rewritten(saved, lambda _, data: data.replace(b'"test_size":0.2', b'"test_size":"x"'))
    else:
        rewritten(saved, lambda name, data: array.getvalue() if name == "arrays/0.npy" else data)
    with pytest.raises(InputError, match="damaged"):
        workbench.load(saved)


def test_a_full_disk_leaves_the_earlier_file_whole(project, saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        Deliverables(project).save(saved)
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
@pytest.mark.parametrize("project", [2], indirect=True)
def test_fifty_kills_during_a_save_lose_nothing(project, saved):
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
    deliverables = workbench.run(synthetic(200), "outcome", models=name, set=setting)
    with pytest.raises(InputError, match="training rows"):
        deliverables.without_data()
    assert deliverables.without_data(allow_training_rows=True).project is None


@pytest.mark.parametrize("without_data", [False, True])
@pytest.mark.parametrize(("rows", "is_faulty"), [(2600, True), (3300, False)])
def test_an_svm_that_the_release_refitted_another_way_says_so(tmp_path, rows, is_faulty, without_data):
    path, settings = tmp_path / "study.cwb", {"svm.C": 1, "svm.gamma": 0.1}
    deliverables = workbench.run(synthetic(rows), "outcome", models="svm", set=settings)
    (deliverables.without_data(True) if without_data else deliverables).save(path)
    assert not load_project(path).cautions

    def as_released(_, data):
        data = data.replace(b',"fault":""', b"")
        return data.replace(b',"checksum":"%s"' % deliverables.checksum.encode(), b"") if without_data else data

    rewritten(path, as_released)
    assert load_project(path).cautions == ([WRONG_SCALE] if is_faulty else [])
