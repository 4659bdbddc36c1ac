"""A family is one module and one line of the catalogue."""

import ast
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import workbench
from tests.support import synthetic
from workbench.core.base import Floats, Progress
from workbench.core.explain import case_at, case_reasons
from workbench.core.models import CATALOGUE, GivesContributions, Model, Setting

# The blend is fitted on a study, not on rows, and the migration knows the models of its day.
MAY_KNOW = ("core/models/families/", "core/models/catalogue", "core/study/blending", "core/storage/migration/")


@dataclass(frozen=True, eq=False)
class Centroids(Model, GivesContributions):
    name, label, help = "centroids", "Nearest centroid", "Goes by the distance to each class's mean."
    settings = (Setting("sharpness", "Sharpness", "Multiplies the distances."),)
    complexity, color = 2, 10

    means: Floats
    sharpness: float

    @classmethod
    def grid(cls, training, fixed):
        return {"sharpness": (0.5, 1.0)}

    @classmethod
    def fit(cls, training, settings):
        numbers = training.design.filled_numbers()
        means = [numbers[training.truth == k].mean(axis=0) for k in range(len(training.classes))]
        return cls(np.transpose(means), settings["sharpness"])

    def contributions(self, design):
        parts = -self.sharpness * (design.filled_numbers()[..., None] - self.means) ** 2
        return np.zeros(self.means.shape[1]), np.pad(parts, ((0, 0), (0, len(design.codes)), (0, 0)))

    def scores(self, design):
        return self.contributions(design)[1].sum(axis=1)


def test_a_new_family_trains_explains_saves_and_writes_a_card(monkeypatch, tmp_path):
    monkeypatch.setitem(CATALOGUE, Centroids.name, Centroids)
    frame, files = synthetic(), {"card": tmp_path / "card.html", "save": tmp_path / "whole.cwb"}
    analysis = workbench.run(frame, "outcome", models=["centroids"], final_test=True, **files)
    analysis.without_data().save(tmp_path / "model.cwb")
    study = analysis.project.trained_study
    assert study["centroids"].summary.values["roc_auc"] > 0.7 and study["centroids"].tuned == ("sharpness",)
    reasons = case_reasons(study["centroids"], case_at(study.development, 0), 1, Progress())
    assert "add up exactly" in reasons.chart.subtitle
    assert "Nearest centroid" in files["card"].read_text(encoding="utf-8")
    for name in ("whole.cwb", "model.cwb"):
        np.testing.assert_allclose(workbench.load(tmp_path / name).predict_proba(frame), analysis.predict_proba(frame))


def test_only_a_family_knows_its_name_and_only_the_file_looks_inside_a_predictor():
    root, found = Path(workbench.__file__).parent, []
    for path in root.rglob("*.py"):
        where = path.relative_to(root).as_posix()
        if where.startswith(MAY_KNOW):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Constant(value=str(text)) if text in CATALOGUE:
                    found.append(f"{where}:{node.lineno} names {text}")
                case ast.ImportFrom(module=str(module)) if ".models.families" in module:
                    found.append(f"{where}:{node.lineno} imports {module}")
                case ast.Attribute(
                    value=ast.Name(id="predictor") | ast.Attribute(attr="predictor"),
                    attr="model" | "calibrator" | "prior_shift",
                ) if not where.startswith("core/storage/"):
                    found.append(f"{where}:{node.lineno} reads {node.attr}")
    assert not found
