"""The launcher makes a sound environment, or says at once what is really wrong."""

import ast
import importlib.util
import runpy
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAUNCHER = ROOT / "packaging" / "launch.py"


@pytest.fixture
def launcher(tmp_path):
    """The launcher of an empty checkout."""
    (tmp_path / "packaging").mkdir()
    for name in ("packaging/pins.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    spec = importlib.util.spec_from_file_location("launch", shutil.copy(LAUNCHER, tmp_path / "packaging"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def installs(launcher, monkeypatch):
    """The extras of each installation. Environments are real, but have no pip, which takes seconds to add."""
    done = []

    def call(words):
        assert words[1:3] == ["-m", "venv"]
        venv.main(["--without-pip", *map(str, words[3:])])
        (launcher.PYTHON.parent / ("pip.exe" if sys.platform == "win32" else "pip")).touch(0o755)

    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(launcher, "install_libraries", done.append)
    return done


def test_an_old_python_can_read_the_launcher_and_is_told_what_is_needed(monkeypatch):
    ast.parse(LAUNCHER.read_text(encoding="utf-8"), feature_version=(3, 7))
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["requires-python"][2:]
    assert needed == (ROOT / ".python-version").read_text().strip()
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=f"needs Python {needed} or later"):
        patch.setattr(sys, "version_info", (3, int(needed.split(".")[1]) - 1, 9))
        runpy.run_path(str(LAUNCHER))


def test_libraries_are_installed_again_only_when_something_changes(launcher, installs):
    for extras in ("", "", "[dev]", "", "[dev]"):
        launcher.make_environment(extras)
    assert installs == ["", "[dev]"]
    (launcher.ENVIRONMENT / "kept").touch()
    for pins in ("numpy==9", ""):  # and back, as after a look at another branch
        launcher.PINS.write_text(pins)
        launcher.make_environment("")
    assert installs == ["", "[dev]", "", ""]
    assert (launcher.ENVIRONMENT / "kept").exists()


@pytest.mark.parametrize("change", ["upgraded", "another build", "removed"])
def test_another_pythons_environment_is_made_again(launcher, installs, monkeypatch, change):
    launcher.make_environment("")
    (launcher.ENVIRONMENT / "stale").touch()
    if change == "upgraded":
        settings = launcher.ENVIRONMENT / "pyvenv.cfg"
        settings.write_text(settings.read_text().replace("version = 3.", "version = 3.9"))
    elif change == "another build":
        monkeypatch.setattr(sys, "version", f"{sys.version} free-threading")
    else:
        launcher.PYTHON.unlink()
    launcher.make_environment("")
    assert installs == ["", ""]
    assert launcher.PYTHON.exists() and not (launcher.ENVIRONMENT / "stale").exists()


def test_the_venv_package_is_blamed_before_anything_is_cleared(launcher, monkeypatch):
    launcher.ENVIRONMENT.mkdir()
    (launcher.ENVIRONMENT / "kept").touch()
    monkeypatch.setattr(launcher, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"python3\.\d+-venv"):
        launcher.make_environment("")
    assert (launcher.ENVIRONMENT / "kept").exists()


NO_WHEEL = "ERROR: No matching distribution found for scipy>=1.18.1\n"
NO_PINNED_WHEEL = """ERROR: ResolutionImpossible
Additionally, some packages in these conflicts have no matching distributions available for your environment:
    scikit-learn
"""
OFFLINE = "WARNING: Retrying (Retry(total=0)) after connection broken by 'NewConnectionError'\n" + NO_WHEEL


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (NO_WHEEL, "no wheel .* of scipy,"),
        (NO_PINNED_WHEEL, "no wheel .* of scikit-learn,"),
        (OFFLINE, "Check the network"),
        ("ERROR: No space left on device", "(?s)No space left.*the reason is above"),
    ],
    ids=["no wheel", "no pinned wheel", "offline", "other"],
)
def test_a_failed_installation_names_its_cause(launcher, monkeypatch, report, expected):
    def pip(words, **options):
        assert "pip" not in words or "--only-binary=:all:" in words
        return subprocess.CompletedProcess(words, 1, "", report)

    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(SystemExit, match=expected) as refusal:
        launcher.install_libraries("")
    assert "-venv" not in str(refusal.value)
