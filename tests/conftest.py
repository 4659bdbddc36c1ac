import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

from workbench.cli.main import main
from workbench.core.models import CATALOGUE

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# Most tests need some trained model, not the best. They get the quick ones, unless they ask for `every_default`.
SLOWER_DEFAULTS = [CATALOGUE[name] for name in ("additive", "boosting", "blend")]
for family in SLOWER_DEFAULTS:
    family.by_default = False
# A forest of a few trees takes every path that one of a hundred does.
CATALOGUE["forest"].settings = tuple(
    replace(each, default=12) if each.name == "trees" else each for each in CATALOGUE["forest"].settings
)


@pytest.fixture
def every_default(monkeypatch):
    for family in SLOWER_DEFAULTS:
        monkeypatch.setattr(family, "by_default", True)


def pytest_addoption(parser):
    parser.addoption("--require-data", action="store_true", help="fail the tests that lack the public data sets")


@pytest.fixture(scope="session")
def public_data(request):
    if not PUBLIC_DATA.is_dir():
        absent = pytest.fail if request.config.getoption("require_data") else pytest.skip
        absent("the public data sets are not in ../shared/data")
    return PUBLIC_DATA


@pytest.fixture
def command(capsys):
    """Runs `workbench` with these words, and gives its exit status, output and messages."""

    def run(*words):
        status = main([str(word) for word in words])
        return (status, *capsys.readouterr())

    return run
