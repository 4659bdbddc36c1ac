import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import jsonschema
import msgspec
import pandas as pd
import pytest
import yaml

import workbench
from tests.core.card.outputs import texts, ticked
from tests.support import synthetic
from workbench import Analysis
from workbench.core.card import ModelCard
from workbench.core.decision import Policy
from workbench.core.presentation.documents import to_html
from workbench.core.reading import SAMPLES

SCHEMA = Path(__file__).parents[3] / "docs" / "card.schema.json"
MARKUP = ["<script>x</script>", "*a*_b_|[c](d)", '#panic("x")$y$', "&amp;`{{z}}`", "Größe Возраст 年齢 나이"]


@pytest.fixture(scope="module")
def hospital():
    options = {"time": "admission_date", "capacity": 200, "per": "week", "cost_fp": 50, "cost_fn": 900}
    options |= {"score_column": "risk_score", "subgroup": ["sex", "insurance,age_band"], "select": "logistic"}
    return workbench.run(SAMPLES[0].path, "readmitted", final_test=True, **options)


def test_all_four_formats_carry_the_same_figures_and_no_individual(hospital, tmp_path):
    test, checksum = hospital.figures["test"], hospital.project.table.checksum
    wanted = [f"{test[key]:.1%}" for key in ("recall", "precision")] + [f"{test['roc_auc']:.3f}", checksum]
    wanted += [
        f"{test['recall_interval'][0]:.1%}to{test['recall_interval'][1]:.1%}",
        "Testedonce",
        "Ethicalconsiderations",
        "Newandreturning",
    ]
    for text in texts(hospital, tmp_path):
        assert [each for each in wanted if each not in text] == []
        assert not re.search(r"(?<![\w+/])P\d{5}\b", text) and str(SAMPLES[0].path.parent) not in text


def test_the_json_follows_the_documented_schema(hospital, tmp_path):
    hospital.write_card(tmp_path / "card.json")
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    jsonschema.validate(json.loads((tmp_path / "card.json").read_bytes()), schema)
    assert schema == json.loads(json.dumps(msgspec.json.schema(ModelCard)))


def test_the_markdown_has_front_matter_for_a_model_repository(hospital, tmp_path):
    hospital.write_card(tmp_path / "README.md")
    metadata = yaml.safe_load((tmp_path / "README.md").read_text(encoding="utf-8").split("---\n")[1])
    (result,) = metadata["model-index"][0]["results"]
    assert {"type": "roc_auc", "value": hospital.figures["test"]["roc_auc"]} in result["metrics"]


@pytest.mark.parametrize("model", ["logistic", "tree"])
def test_markup_stays_literal(tmp_path, model):
    frame = synthetic(600)
    frame["ward"] = frame.ward.map(dict(zip(["east", "north", "south", "west"], MARKUP, strict=False)))
    frame = frame.rename(columns=dict(zip(frame.columns, MARKUP, strict=False)))
    frame["outcome"] = frame.outcome.map({"no": "<i>no", "yes": "**yes**"})
    typed = {"owner": "</dd>\n# <img src=x>", "title": MARKUP[0]}
    analysis = workbench.run(frame, "outcome", models=model, subgroup=MARKUP[3], card_text=typed, final_test=True)
    for text in texts(analysis, tmp_path):
        assert [each for each in (*MARKUP, "<i>no", "**yes**", "<imgsrc=x>") if each.replace(" ", "") not in text] == []


def test_a_supposed_prevalence_is_said_on_page_one_and_holds_in_the_front_matter(tmp_path):
    analysis = workbench.run(
        synthetic(),
        "outcome",
        models="lda",
        prevalence=0.03,
        threshold=0.05,
        final_test=True,
        card=tmp_path / "card.md",
    )
    _, metadata, text = (tmp_path / "card.md").read_text(encoding="utf-8").split("---\n", 2)
    summary, precision = text.split("## Model details")[0], analysis.figures["test"]["restated"]["precision"]
    assert "suppose that 3.0%" in summary and f"{precision:.1%}" in summary and str(precision) in metadata


def test_a_second_look_is_on_the_card(hospital):
    again = Analysis(replace(hospital.project, policy=Policy(threshold=0.2)).tested())
    assert "no longer independent" in to_html(again.card().document) and "Test" not in ticked(again)


@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (
            2,
            {
                "type": "visits=category",
                "ignore": "sex",
                "min_recall": 0.8,
                "seed": 7,
                "split": "random",
                "set": "knn.k=9",
                "select": "knn",
            },
        ),
        (
            2,
            {"positive": "no", "cost_fp": 2, "cost_fn": 9, "cost_tp": -1, "capacity": 30, "per": 100, "test_size": 0.3},
        ),
        (4, {"merge_classes": "grade a,grade b", "class_cost": "grade c:grade d=5", "order": "ward=west,east"}),
    ],
)
def test_the_cards_own_command_gives_its_figures(tmp_path, monkeypatch, command, classes, options):
    frame = synthetic(500, classes).assign(seen=pd.date_range("2024-01-01", periods=500).date)
    frame.to_csv(tmp_path / "ward's data.csv", index=False, sep=";", decimal=",")
    card = workbench.run(
        tmp_path / "ward's data.csv", "outcome", subgroup="ward,age", final_test=True, **options
    ).card()
    (line,) = (block.text for block in card.document.sections[-1].blocks if getattr(block, "style", "") == "command")
    monkeypatch.chdir(tmp_path)
    status, output, _ = command(*shlex.split(line)[1:], "--json")
    again, figures = json.loads(output), json.loads(json.dumps(card.figures))
    assert status == 0 and (again["selected"], again["features"]) == (figures["selected"], figures["features"])
    for key in ("log_loss", "roc_auc_interval", "recall", "cost", "threshold"):
        assert again["test"][key] == figures["test"][key]
