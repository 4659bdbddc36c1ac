"""What the project depends on, according to pyproject.toml and the libraries' own metadata."""

import tomllib
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def applicable(requirements: Iterable[str], system: dict[str, str] | None = None) -> list[Requirement]:
    """Those that hold with no extra on this system, or on the one whose environment markers are given."""
    return [each for each in map(Requirement, requirements) if not each.marker or each.marker.evaluate(system)]


def run_time_libraries() -> dict[str, Distribution]:
    """Every installed library that the app needs, directly or not, by its canonical name."""
    found, waiting = {}, applicable(PROJECT["dependencies"])
    while waiting:
        name = canonicalize_name(waiting.pop().name)
        if name not in found:
            found[name] = distribution(name)
            waiting += applicable(found[name].requires or ())
    return dict(sorted(found.items()))
