"""Records the present format in format-N/: its schema, some projects, and their probabilities.

    python -m tests.core.projects.released.make_current [--unreleased]

A format that is on record is replaced only with --unreleased, which says that no release has written it.
"""

import json
import sys
import tempfile
from dataclasses import is_dataclass, replace
from pathlib import Path
from typing import TypeAliasType, get_args, get_origin, get_type_hints

import msgspec
import pandas as pd

import workbench
from tests.support import synthetic, table_of
from workbench.core.card import ModelCard
from workbench.core.features import Encoder
from workbench.core.models import CATALOGUE, Calibrator
from workbench.core.project import Project
from workbench.core.storage import declared_fields, schema
from workbench.core.study import Plan

FOLDER = Path(__file__).parent / f"format-{schema.VERSION}"


def outline(hint, path, lines, within=()):
    """One line for each stored field, with its type. The names of classes are not stored, so they are left out."""
    if isinstance(hint, TypeAliasType):
        is_array = hint.__name__ in ("Floats", "Ints", "Bools")
        return hint.__name__ if is_array else outline(hint.__value__, path, lines, within)
    if isinstance(hint, type) and (is_dataclass(hint) or issubclass(hint, msgspec.Struct)):
        if hint.__module__ == schema.__name__:
            path = hint.__name__
        if tag := not is_dataclass(hint) and hint.__struct_config__.tag:
            lines.add(f"{path}.{hint.__struct_config__.tag_field}: {tag!r}")
        if hint not in within:
            for name, each in (declared_fields(hint) if is_dataclass(hint) else get_type_hints(hint)).items():
                if not name.startswith("__"):
                    lines.add(f"{path}.{name}: {outline(each, f'{path}.{name}', lines, (*within, hint))}")
        return path if hint.__module__ == schema.__name__ else "fields"
    if parts := get_args(hint):
        return f"{get_origin(hint).__name__}[{', '.join(outline(each, path, lines, within) for each in parts)}]"
    return getattr(hint, "__name__", repr(hint))


def present_schema():
    roots = {"file": schema.Document, "card": ModelCard, "encoder": Encoder, "calibrator": Calibrator}
    outlines = {}
    for name, kind in (roots | {f"family {name}": family for name, family in CATALOGUE.items()}).items():
        outline(kind, name.removeprefix("family "), lines := set())
        outlines[name] = sorted(lines)
    return outlines


def visits(rows, seed):
    return synthetic(rows, seed=seed).assign(clinic=[f"C{row % 5}" for row in range(rows)])


def renewed(folder):
    """A project with every kind of step, which has been trained again, recalibrated and monitored."""
    pd.DataFrame({"clinic": [f"C{k}" for k in range(5)], "beds": [12, 40, 7, 25, 31]}).to_csv(
        folder / "clinics.csv", index=False
    )
    first = workbench.run(
        visits(150, 2),
        "outcome",
        models="lda",
        final_test=True,
        join={folder / "clinics.csv": "clinic"},
        label={"sex": {"female": "F", "male": "M"}},
        add={"decades": "[age] / 10"},
        keep="[age] > 0",
    )
    analysis = first.retrain(visits(160, 3)).recalibrate(visits(300, 4))
    analysis.monitor(visits(100, 5))
    return analysis


if __name__ == "__main__":
    if FOLDER.exists() and "--unreleased" not in sys.argv:
        sys.exit(f"Format {schema.VERSION} is on record. Raise VERSION and add a migration.")
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "schema.json").write_text(json.dumps(present_schema(), indent=1) + "\n")
    project = Project(table_of(synthetic(120)), Plan(models=tuple(CATALOGUE))).trained().choosing("logistic")
    new = synthetic(12, seed=1).drop(columns="outcome")
    answers = {name: workbench.Analysis(replace(project, chosen=name)).predict(new).probability for name in CATALOGUE}
    pd.concat([new, pd.DataFrame(answers).add_prefix("expected ")], axis=1).to_csv(FOLDER / "new.csv", index=False)
    for path in FOLDER.glob("*.cwb"):
        path.unlink()
    analysis = workbench.Analysis(project.tested())
    analysis.save(FOLDER / "whole.cwb")
    analysis.without_data().save(FOLDER / "without-data.cwb")
    with tempfile.TemporaryDirectory() as scratch:
        analysis, new = renewed(Path(scratch)), visits(12, 1).drop(columns="outcome")
        analysis.save(FOLDER / "renewed.cwb")
        new.assign(expected=analysis.predict(new).probability).to_csv(FOLDER / "renewed.csv", index=False)
