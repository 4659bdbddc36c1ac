"""Weak segments, mistakes, the learning curve and the smallest set of columns."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

import workbench
from tests.support import synthetic
from workbench.core.base import Cancelled, InputError, Progress
from workbench.core.diagnosis import refitting, wording
from workbench.core.models import CATALOGUE
from workbench.core.project import Diagnosis
from workbench.core.study import encode

FEW_TREES = {"forest.trees": 10}


def signal(rows, seed=0, noise=4):
    """`a` and `b` decide the outcome, and nothing else does."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        random.normal(size=(rows, 2 + noise)).round(3), columns=["a", "b", *(f"n{k}" for k in range(noise))]
    )
    frame["region"] = random.choice(["east", "north", "south", "west"], rows)
    frame["outcome"] = np.where(random.random(rows) < expit(2.5 * frame.a - 2 * frame.b), "yes", "no")
    return frame


def diagnosed(frame, model="logistic", **options):
    return Diagnosis.of(workbench.run(frame, "outcome", models=model, **options).project)


@pytest.fixture(scope="module")
def planted():
    frame = signal(4000).assign(case_id=[f"C-{k:05}" for k in range(4000)])
    broken = (frame.region == "north") & (frame.n0 >= 0.5)
    frame.loc[broken, "outcome"] = frame.outcome[broken].map({"yes": "no", "no": "yes"})
    return frame, diagnosed(frame)


def test_a_planted_segment_is_found_and_measured_on_the_other_half(planted):
    _, diagnosis = planted
    segments, scored = diagnosis.segments(), diagnosis.project.scored
    first = segments.found[0]
    cut, level = sorted(first.conditions, key=str)
    assert (cut.column, cut.relation, cut.value) == ("n0", "from", pytest.approx(0.5, abs=0.1))
    assert str(level) == "region is “north”"
    assert first.is_overconfident
    rows = segments.confirming[first.members[segments.confirming]]
    assert first.loss == pytest.approx(log_loss(scored.truth[rows], scored.score[rows]))
    assert segments.searched + len(segments.confirming) == len(scored)


@pytest.mark.parametrize("seed", range(4))
def test_noise_has_no_segment_even_where_an_entitys_rows_repeat_its_luck(seed):
    frame = signal(150, seed).assign(outcome=np.random.default_rng(seed).choice(["no", "yes"], 150, p=[0.8, 0.2]))
    frame = frame.assign(person=[f"P{k}" for k in range(150)]).loc[np.repeat(range(150), 12)]
    frame["visit"] = np.random.default_rng(seed).normal(size=len(frame))
    diagnosis = diagnosed(frame, group="person")
    segments, people = diagnosis.segments(), diagnosis.project.scored.entities
    assert not segments.found
    assert not set(people[segments.confirming]) & set(np.delete(people, segments.confirming))


def test_a_model_that_is_next_to_perfect_has_no_weak_segment_and_needs_no_more_rows():
    frame = signal(3000)[["region", "n0"]].assign(n0=lambda each: each.n0.round())
    frame["outcome"] = np.where((frame.region == "north") ^ (frame.n0 > 1), "yes", "no")
    diagnosis = diagnosed(frame, "tree")
    assert not diagnosis.segments().found
    assert diagnosis.learning_curve().verdict == "level"


def test_mistakes_are_the_surest_wrong_decisions_of_each_class(planted):
    frame, diagnosis = planted
    cases, scored = diagnosis.mistakes(10), diagnosis.project.scored
    misses, alarms = np.sort(scored.score[scored.outcome])[:5], np.sort(scored.score[~scored.outcome])[-5:]
    assert sorted(each.probability for each in cases) == [*misses, *alarms]
    for each in cases:
        assert each.decision != each.truth
        assert tuple(frame.iloc[each.row - 1][["case_id", "outcome"]]) == (each.identifier, ("no", "yes")[each.truth])
    within = diagnosis.mistakes(30, diagnosis.segments().found[0])
    assert {frame.region[each.row - 1] for each in within} == {"north"}


def test_a_case_is_found_by_its_identifier_unless_it_is_sealed(planted):
    frame, diagnosis = planted
    development = diagnosis.development
    (case,) = diagnosis.find(f" {frame.case_id[development.rows[7]].lower()} ")
    assert case.row == development.rows[7] + 1
    for absent in (frame.case_id[development.test_rows[0]], "C-0", ""):
        with pytest.raises(InputError, match="No development row"):
            diagnosis.find(absent)


def test_the_curve_rises_while_rows_are_few_and_levels_when_they_are_many():
    few, many = (diagnosed(signal(rows, noise=noise)).learning_curve() for rows, noise in ((200, 15), (4000, 1)))
    assert (few.verdict, many.verdict) == ("rising", "level")
    assert [each.rows for each in many.points] == pytest.approx([160, 320, 640, 1280, 2560], abs=2)


def test_one_of_two_twins_stays_and_the_noise_goes():
    frame = signal(2500)
    found = diagnosed(frame.assign(twin=(frame.a * 2 + 1).round(2))).fewer_columns()
    assert sorted(found.columns) in (["a", "b"], ["b", "twin"])
    assert len(found.spare) == 6


def test_every_column_that_matters_is_kept():
    found = diagnosed(signal(1500)[["a", "b", "outcome"]]).fewer_columns()
    assert not found.spare
    assert wording.columns_sentence(found).startswith("Keep all 2 columns")


def test_a_wide_table_is_screened_first():
    found = diagnosed(signal(600, noise=45), "naive_bayes").fewer_columns()
    assert found.is_screened
    assert {"a", "b"} <= set(found.columns)
    assert len(found.columns) < 15


@pytest.mark.parametrize("split", ["entities", "time", "copies"])
def test_every_fit_keeps_to_the_split_and_the_judging_rows_choose_nothing(split, monkeypatch):
    frame = signal(900, noise=1)
    unit = np.arange(900) // 3
    if split == "copies":
        frame, options = frame.iloc[unit], {}
    elif split == "entities":
        frame, options = frame.assign(person=[f"P{k}" for k in unit]), {"group": "person"}
    else:
        frame, options = frame.assign(day=pd.Timestamp("2020-01-01") + pd.to_timedelta(unit, "D")), {"time": "day"}
    diagnosis, fits = diagnosed(frame, **options), []

    def watched(development, plan, progress, fold):
        fits.append((development.rows[fold.training], development.rows[fold.held_out]))
        return encode(development, plan, progress, fold)

    monkeypatch.setattr(refitting, "encode", watched)
    diagnosis.learning_curve()
    start = len(fits)
    diagnosis.fewer_columns()
    for learned, judged in fits:
        assert not set(unit[learned]) & set(unit[judged])
        assert set(learned) | set(judged) <= set(diagnosis.development.rows)
        assert split != "time" or learned.max() < judged.min()
    judging = set(fits[-1][1])
    choosing = [each for each in fits[start:] if set(each[1]) != judging]
    assert choosing
    assert not judging & set(np.concatenate([rows for each in choosing for rows in each]))


def test_a_large_table_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr("workbench.core.diagnosis.learning._MOST_ROWS", 400)
    diagnosis = diagnosed(signal(1500))
    curve = diagnosis.learning_curve()
    assert curve.points[-1].rows == pytest.approx(400, abs=2)
    assert "a sample of 400 of the 1,200 development rows" in wording.curve_method(curve)
    project = diagnosis.project
    exact = project.with_run(study=replace(project.study, plan=replace(project.plan, exact=True)))
    assert not Diagnosis.of(exact).learning_curve().is_sampled


@pytest.fixture(scope="module")
def every_model():
    frame = synthetic(330, classes=3)[["age", "ward", "outcome"]]
    return workbench.run(frame, "outcome", models=list(CATALOGUE), set=FEW_TREES, comparison="validation").project


@pytest.mark.parametrize("name", CATALOGUE)
def test_any_model_of_several_classes_can_be_diagnosed(every_model, name):
    diagnosis = Diagnosis.of(every_model, name)
    assert len(diagnosis.learning_curve().points) >= 2
    assert "age" in diagnosis.fewer_columns().columns
    assert not diagnosis.segments().found
    assert all(each.decision != each.truth for each in diagnosis.mistakes())


@pytest.mark.parametrize("question", ["segments", "learning_curve", "fewer_columns"])
def test_cancel_stops_the_work(planted, question):
    progress = Progress(lambda done, _: progress.cancel())
    with pytest.raises(Cancelled):
        getattr(planted[1], question)(progress)


def test_too_few_rows_are_said_to_be_so():
    diagnosis = diagnosed(signal(36, noise=0))
    assert "too few" in wording.segments_sentence(diagnosis.segments())
    with pytest.raises(InputError, match="too few"):
        diagnosis.learning_curve()
