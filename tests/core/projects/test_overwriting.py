"""No writer replaces a file of another kind, or a fuller project, unasked."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.support import synthetic
from workbench.cli import run
from workbench.core.base import InputError, files
from workbench.core.storage import read_contents

RUN = "run table.csv --target outcome --models lda"
WRITERS = {
    "out.cwb": f"{RUN} --save",
    "out.json": f"{RUN} --card",
    "out.pdf": "card model.cwb --out",
    "out.md": "card model.cwb --out",
    "out.html": "card model.cwb --out",
    "out.csv": "score model.cwb new.csv --out",
    "out.xlsx": "score model.cwb new.csv --out scored.csv --contacts",
    "report.html": "monitor model.cwb new.csv --report",
}


def trained(**options):
    return workbench.run("table.csv", "outcome", models="lda", **options)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    for seed, name in enumerate(("table.csv", "new.csv")):
        synthetic(300, seed=seed).to_csv(folder / name, index=False)
    analysis = workbench.run(folder / "table.csv", "outcome", models="lda", capacity=10, per=100, final_test=True)
    analysis.save(folder / "study.cwb")
    analysis.without_data().save(folder / "model.cwb")
    return folder


@pytest.fixture(autouse=True)
def folder(made, tmp_path, monkeypatch):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def looks(name):
    return len(read_contents(Path(name)).looks)


@pytest.mark.parametrize("name", WRITERS)
def test_another_kind_is_replaced_only_on_request_and_ones_own_output_always(command, name):
    words = *WRITERS[name].split(), name
    Path(name).write_text("my notes")
    status, output, messages = command(*words)
    assert (status, output, Path(name).read_text()) == (2, "", "my notes") and "--overwrite" in messages
    assert command(*words, "--overwrite")[0] != 2 and Path(name).read_bytes() != b"my notes"
    assert command(*words)[0] != 2
    assert "must end in" in command(*words[:-1], "out.docx", "--overwrite")[2]


def test_a_card_and_a_report_are_two_kinds(command):
    command("card", "model.cwb", "--out", "page.html")
    assert "is not a monitoring report" in command("monitor", "model.cwb", "new.csv", "--report", "page.html")[2]


@pytest.mark.parametrize("analysis", ["study.cwb", "model.cwb"])
def test_the_training_file_is_known_by_its_content(command, analysis):
    assert "trained on" in command("score", analysis, "new.csv", "--out", "table.csv")[2]


def test_a_scored_file_that_was_trained_on_is_kept(command):
    command("score", "model.cwb", "table.csv", "--out", "scored.csv")
    workbench.run("scored.csv", "outcome", models="lda", ignore=["decision", "probability", "rank"], save="second.cwb")
    assert "trained on" in command("score", "second.cwb", "new.csv", "--out", "scored.csv")[2]


def test_python_keeps_the_source_table():
    before, analysis = Path("table.csv").read_bytes(), workbench.load("study.cwb")
    for write in (analysis.save, analysis.write_card):
        with pytest.raises(InputError, match="must end in"):
            write("table.csv")
    assert Path("table.csv").read_bytes() == before


@pytest.mark.parametrize("words", ["--save study.cwb --without-data", "--save new.csv", "--card a.md --card gone/b.md"])
def test_the_destination_is_checked_before_training(command, monkeypatch, words):
    monkeypatch.delattr(run, "analyse")
    assert command(*f"{RUN} {words}".split())[0] == 2


def test_a_fuller_or_unrelated_project_is_kept():
    study = workbench.load("study.cwb")
    untrained = workbench.Analysis(replace(study.project, runs=()))
    for analysis in (study.without_data(), untrained, workbench.run("new.csv", "outcome", models="lda")):
        with pytest.raises(InputError, match="would be lost"):
            analysis.save("study.cwb")


def test_looks_outlive_every_save_over_the_same_data():
    trained(seed=1).save("study.cwb")
    assert looks("study.cwb") == 1
    second = trained(seed=1, final_test=True)
    for _ in range(2):
        second.save("study.cwb")
        assert looks("study.cwb") == 2
    for _ in range(2):
        trained(seed=2, final_test=True, save="study.cwb", without_data=True, overwrite=True)
        assert looks("study.cwb") == workbench.load("study.cwb").figures["test"]["looks"] == 3
    with pytest.raises(InputError, match="does not count"):
        second.without_data().save("study.cwb")
    assert trained(seed=2, ignore="sex", final_test=True, save="study.cwb").figures["test"]["looks"] == 4


def test_the_very_same_test_saved_without_the_data_stays_one_look():
    for _ in range(3):
        analysis = trained(cost_fn=5, cost_fp=1, final_test=True, save="again.cwb", without_data=True)
    assert analysis.figures["test"]["independent"] and looks("again.cwb") == 1


INTERRUPTED = """
import os, resource, signal, sys
from workbench.cli.main import main
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))
for words in sys.argv[1:]:
    assert main(words.split()) == 2
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
main(sys.argv[1].split())
"""


@pytest.mark.skipif(os.name != "posix", reason="it limits the size of files")
def test_a_failed_or_killed_write_leaves_no_traceback_and_no_file(tmp_path):
    before = set(tmp_path.iterdir())
    commands = [f"score model.cwb new.csv --out out.{ending}" for ending in ("xlsx", "csv")] + [f"{RUN} --save out.cwb"]
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": str(Path(workbench.__file__).parents[1])}
    done = subprocess.run([sys.executable, "-Bc", INTERRUPTED, *commands], capture_output=True, env=environment)
    assert done.returncode < 0 and done.stderr.count(b"could not be written") == 3 and b"Traceback" not in done.stderr
    assert set(tmp_path.iterdir()) == before


@pytest.mark.skipif(os.name != "posix", reason="it checks permissions")
def test_a_system_that_cannot_link_an_open_file_writes_the_same(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "_linkable", lambda *_: None)
    before = set(tmp_path.iterdir())
    with files.replacing(tmp_path / "private", private=True) as file:
        file.write(b"whole")
        assert set(tmp_path.iterdir()) == before
    assert Path("private").read_bytes() == b"whole" and Path("private").stat().st_mode & 0o777 == 0o600
