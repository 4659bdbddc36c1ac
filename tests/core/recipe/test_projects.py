"""A recipe through the command line and Python: trained, saved, replayed on raw files, and kept private."""

import json
import shlex
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench
from workbench.core.base import InputError, resource
from workbench.core.recipe import AddColumn, KeepRows, LabelLevels
from workbench.core.table import Role

ALL = pd.read_csv(resource("samples", "appointments.csv")).query("patient_id < 'P0500'")
PAST, LATER = ALL[ALL.appointment_date < "2025-06-01"], ALL[ALL.appointment_date >= "2025-06-01"]
STEPS = [
    *("--label", "no_show=1:misses,0:comes", "--label", "visit_type=1:new,2:review,4:review"),
    *("--add", "wait=DAYS([appointment_date], [booked_at])", "--keep", "[wait] > 0"),
    *("--add", 'misses=EARLIER_COUNT([no_show] = "misses")', "--join", "clinics.csv=clinic"),
]
RUN = ["run", "past.csv", "--target", "no_show", "--models", "logistic", *STEPS]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(resource("samples", "clinics.csv"), tmp_path)
    for name, frame in {"all": ALL, "past": PAST, "later": LATER}.items():
        frame.to_csv(f"{name}.csv", index=False)


@pytest.fixture
def done(command):
    def run(*words):
        status, output, messages = command(*words)
        assert status == 0, messages
        return output

    return run


def by_hand(frame):
    days = pd.to_datetime(frame.appointment_date) - pd.to_datetime(frame.booked_at).dt.normalize()
    kept = frame.assign(wait=days.dt.days).query("wait > 0")
    pairs = kept.merge(kept, on="patient_id").query("appointment_date_y < appointment_date_x")
    misses = pairs.groupby("appointment_id_x").no_show_y.sum()
    return kept.assign(misses=kept.appointment_id.map(misses).fillna(0))


def test_prepare_writes_what_pandas_would(done, command):
    words = ["prepare", "all.csv", "--target", "no_show", "--out", "out.csv", *STEPS]
    done(*words)
    done(*words)  # over its own earlier output
    written, expected = pd.read_csv("out.csv"), by_hand(ALL)
    assert np.array_equal(written[["wait", "misses"]], expected[["wait", "misses"]])
    assert (set(written.no_show), written.free_parking.notna().all()) == ({"misses", "comes"}, True)
    for other in ("later.csv", "clinics.csv"):
        assert command(*words, "--out", other)[0] == 2


def test_a_fault_in_a_formula_is_pointed_out(command):
    status, _, messages = command("prepare", "all.csv", "--out", "out.csv", "--add", "x=2 * [agee]")
    assert (status, messages.splitlines()[-2:]) == (2, ["2 * [agee]", "    ^^^^^^"])


def test_a_raw_file_is_scored_as_its_prepared_rows_would_be(done):
    done(*RUN, "--save", "p.cwb")
    done("score", "p.cwb", "later.csv", "--out", "out.csv", "--reasons")
    scored, loaded = pd.read_csv("out.csv"), workbench.load("p.cwb")
    whole = workbench.run(
        "all.csv",
        "no_show",
        models="logistic",
        steps=[f"{a[2:]} {b}" for a, b in zip(STEPS[::2], STEPS[1::2], strict=True)],
    )
    rows = np.flatnonzero(whole.project.table.kept & (ALL.appointment_date >= "2025-06-01"))
    is_kept = scored.appointment_id.isin(by_hand(ALL).appointment_id)
    expected = loaded.scorer.probabilities(whole.project.table.take(rows))[:, 1]
    np.testing.assert_allclose(scored.probability[is_kept], expected, atol=1e-9)
    assert list(scored.appointment_id) == list(LATER.appointment_id)
    assert scored.probability[~is_kept].isna().all() and scored.warning[~is_kept].str.contains("wait is over 0").all()
    np.testing.assert_allclose(loaded.predict(LATER).probability, scored.probability, atol=1e-9)
    assert loaded.predict(LATER[~is_kept.to_numpy()][:1], reasons=True).probability.isna().all()
    assert loaded.monitor("later.csv")["rows"] == is_kept.sum()


def test_without_the_data_it_holds_no_row_and_scores_the_same_given_the_files(done, command):
    done(*RUN, "--save", "full.cwb")
    done(*RUN, "--save", "bare.cwb", "--without-data")
    with zipfile.ZipFile("bare.cwb") as archive:
        held = b"".join(map(archive.read, archive.namelist()))
    assert not any(text.encode() in held for text in (*PAST.patient_id[:20], *PAST.appointment_id[:20]))
    assert "--history" in command("score", "bare.cwb", "later.csv", "--out", "bare.csv")[2]
    shutil.move("clinics.csv", "newer.csv")
    done("score", "bare.cwb", "later.csv", "--out", "bare.csv", "--history", "all.csv", "--join", "newer.csv=clinic")
    done("score", "full.cwb", "later.csv", "--out", "full.csv")
    pd.testing.assert_frame_equal(pd.read_csv("bare.csv"), pd.read_csv("full.csv"), atol=1e-6)
    given = workbench.load("bare.cwb").predict(LATER, history=PAST, join={"newer.csv": "clinic"})
    np.testing.assert_allclose(given.probability, pd.read_csv("full.csv").probability, atol=1e-6)


def test_the_cards_command_gives_the_figures_again(done):
    words = ["--append", "later.csv", "--ignore", "free_parking", "--outcome-delay", "7", "--suggested"]
    words += ["--order-levels", "visit_type=new,review", "--final-test", "--json"]
    first = json.loads(done(*RUN, *words, "--card", "card.md"))
    with open("card.md", encoding="utf-8") as card:
        text = card.read()
    assert "Keep rows where wait is over 0" in text and first["positive"] == "misses"
    command = next(line for line in text.splitlines() if line.strip().startswith("workbench run"))
    again = json.loads(done(*shlex.split(command)[1:], "--json"))
    assert (again["test"]["log_loss"], again["rows"]) == (first["test"]["log_loss"], len(by_hand(ALL)))


def test_no_rare_value_leaves_through_the_recipe(done):
    PAST.assign(
        note=["SOLO"] + ["usual", "other"] * (len(PAST) // 2 - 1) + ["usual"] * (1 + len(PAST) % 2),
        fee=np.arange(len(PAST)) + 0.125,
    ).to_csv("past.csv", index=False)
    words = ["--keep", '[patient_id] <> "P0293"', "--label", "note=SOLO:usual", "--add", "dear=[fee] >= 777.125"]
    done(
        "run",
        "past.csv",
        "--target",
        "no_show",
        "--models",
        "logistic",
        *words,
        "--card",
        "card.json",
        "--save",
        "p.cwb",
        "--without-data",
    )
    with zipfile.ZipFile("p.cwb") as archive, open("card.json", "rb") as card:
        held = b"".join(map(archive.read, archive.namelist())) + card.read()
    assert [text for text in (b"P0293", b"SOLO", b"777.125") if text in held] == []
    assert workbench.load("p.cwb").predict("past.csv").probability.notna().all()


def test_a_model_keeps_the_recipe_that_it_was_trained_with():
    trained = workbench.run("past.csv", "no_show", models="logistic", add={"x": "[age] * EARLIER_COUNT()"})
    project = trained.project
    edited = project.with_recipe(project.recipe.replacing(0, AddColumn("x", "[nothing]"))).with_role(
        ["sex"], Role.IGNORED
    )
    workbench.Analysis(edited).save("p.cwb")
    with pytest.warns(UserWarning, match="changed since training"):
        loaded = workbench.load("p.cwb")
        assert np.array_equal(loaded.predict(LATER).probability, trained.predict(LATER).probability)
    assert loaded.project.recipe == edited.recipe
    assert "age times" in str(loaded.card().figures["recipe"])


def test_a_made_target_is_trained_scored_and_monitored():
    made = {"late": "[wait] > 20", "wait": "DAYS([appointment_date], [booked_at])"}
    analysis = workbench.run("past.csv", "late", models="logistic", add=made, label={"late": {"TRUE": "long"}})
    assert not {"wait", "booked_at"} & set(analysis.figures["features"])
    assert set(analysis.predict(LATER.drop(columns="booked_at")).decision) <= {"long", "FALSE"}
    assert analysis.monitoring(LATER).outcomes.rows == len(LATER)


def test_edits_that_would_move_the_seal_are_refused_and_labels_keep_the_positive_class():
    project = workbench.run("past.csv", "no_show", models="logistic", add={"day": "[booked_at]"}, time="day").project
    with pytest.raises(InputError, match="across the seal"):
        project.with_recipe(project.recipe.replacing(0, AddColumn("day", "[appointment_date]")))
    named = project.with_recipe(
        project.recipe.adding(LabelLevels("no_show", (("0", "comes"),)), KeepRows("[age] > 30"))
    )
    named = replace(named, plan=replace(named.plan, positive=("comes",)))
    renamed = named.with_recipe(named.recipe.replacing(1, LabelLevels("no_show", (("0", "attends"),))))
    assert renamed.development().target.positive == "attends"
