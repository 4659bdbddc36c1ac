"""Every tick is tried both ways, and page one on results that are wrong and on results that are not."""

from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader

import workbench
from tests.core.card.outputs import page_one, ticked
from tests.support import synthetic
from workbench import Analysis
from workbench.core.base import Notice
from workbench.core.card import check_calibration, checklist, review
from workbench.core.decision import Policy, decide
from workbench.core.evaluation import Scored, summarise
from workbench.core.subgroups import Audit, group_rows, widest_gaps
from workbench.core.table import Column, ColumnSpec, ColumnType

TICKS = {"Objective", "Split", "Preparation", "Features", "Better", "Test", "Results", "Calibration"}
TICKS |= {"Uncertainty", "Subgroups", "Monitoring"}
GRAVE = {
    "Split": ("near_copies", "copies_on_both_sides", "entity_on_both_sides", "date_ignored"),
    "Features": ("filled_only_for_one_class", "suspiciously_strong", "giveaway_in_use", "near_perfect"),
    "Calibration": ("scale_mismatch",),
    "Better": ("no_better_than_baseline",),
}


def run(frame, **options):
    return workbench.run(frame, "outcome", models="logistic", **options)


def warned(project, *codes):
    notices = tuple(Notice(code, f"The warning {code}. {'It is long. ' * 15}", "age", "warning") for code in codes)
    development = replace(project.study.development, notices=notices)
    return project.with_run(study=replace(project.study, development=development))


@pytest.fixture(scope="module")
def sound():
    text = {"intended_use": "Calls", "monitoring": "Monthly"}
    return run(synthetic(5000), final_test=True, test_size=0.5, subgroup="sex", card_text=text)


@pytest.fixture(scope="module")
def broken():
    """In the test rows the outcome is half noise, and men look older."""
    frame, random = synthetic(3000), np.random.default_rng(0)
    frame["part"] = np.where(frame.index < 1500, "development", "test")
    noisy = (frame.part == "test") & (random.random(len(frame)) < 0.5)
    frame.loc[noisy, "outcome"] = random.permutation(frame.outcome[noisy])
    frame.loc[(frame.part == "test") & (frame.sex == "male"), "age"] += 12
    return run(frame, partition="part", subgroup="sex", final_test=True)


def test_a_sound_run_passes_every_check_and_raises_no_alarm(sound):
    assert ticked(sound) == TICKS
    assert "largest subgroup gap" in page_one(sound)
    assert not any(words in page_one(sound) for words in ("Calibration", "far from", "clear subgroup"))


def test_a_broken_run_loses_its_ticks(broken):
    assert TICKS - ticked(broken) == {"Objective", "Results", "Calibration", "Subgroups", "Monitoring"}


def test_too_few_cases_pass_nothing():
    frame = synthetic(120).assign(outcome=["yes"] * 7 + ["no"] * 113)
    assert ticked(run(frame, final_test=True)) == {"Split", "Preparation", "Features", "Test"}


def test_a_draft_of_a_score_made_elsewhere():
    analysis = run(synthetic(), score_column="age", select="age", ignore="sex")
    assert not ticked(analysis) & {"Preparation", "Features", "Test", "Results", "Calibration"}


@pytest.mark.parametrize(("tick", "code"), [(tick, code) for tick, codes in GRAVE.items() for code in codes])
def test_a_grave_warning_costs_its_tick_and_is_on_page_one(sound, tick, code):
    project = warned(sound.project, code)
    found = review(project, [])
    boxes = checklist(project, found)
    assert {item.split()[0] for item, ok in zip(boxes.items, boxes.ticks, strict=True) if not ok} == {tick, "Subgroups"}
    assert code in found.caveats[0]


def test_the_first_page_of_the_pdf_holds_every_finding_however_many(broken, tmp_path):
    codes = [code for each in GRAVE.values() for code in each]
    Analysis(warned(broken.project, *codes)).write_card(tmp_path / "card.pdf")
    text = "".join(PdfReader(tmp_path / "card.pdf").pages[0].extract_text().split())
    wanted = [*codes, "Calibration is off", "too extreme", "far from development", "largest clear subgroup gap"]
    assert [each for each in wanted if each.replace(" ", "") not in text] == []


def test_a_warning_that_may_quote_a_cell_is_worded_from_its_column(sound):
    caveats = review(warned(sound.project, "extreme_values", "not_known"), []).caveats
    assert sum("“age”" in each for each in caveats) == 2 and not any("The warning" in each for each in caveats)


def test_an_entity_that_was_set_aside_costs_the_split_its_tick():
    frame = synthetic().assign(patient_id=[f"P{row // 4}" for row in range(400)])
    assert "Split" in ticked(run(frame)) and "Split" not in ticked(run(frame, ignore="patient_id"))


def test_copies_that_an_earlier_version_split_apart_cost_it_too():
    project = run(synthetic(200).iloc[np.arange(400) // 2]).project
    name = "Split fits deployment, as far as the columns show"
    assert not review(project, []).why_not[name] and review(warned(project, "duplicates"), []).why_not[name]


def test_a_leak_that_was_set_aside_costs_no_tick():
    frame = synthetic()
    frame["refund"] = frame.age.where(frame.outcome == "yes")
    assert "Features" in ticked(run(frame)) and "Features" not in ticked(run(frame, use="refund"))


def test_sex_and_age_are_assessed_unasked():
    assert "subgroup gap" in page_one(run(synthetic()))
    assert "No subgroup was assessed" in page_one(run(synthetic().rename(columns={"sex": "a", "age": "b"})))


def test_a_cancelled_comparison_has_no_winner(sound):
    plan = replace(sound.project.plan, models=("logistic", "svm"))
    analysis = Analysis(
        replace(sound.project, plan=plan).with_run(study=replace(sound.project.study, plan=plan), final=None)
    )
    assert " won" not in repr(analysis.card().document) and "not finished" in page_one(analysis)


def test_a_draft_of_a_small_table_leads_with_the_nested_estimate():
    analysis = workbench.run(synthetic(120), "outcome", models="logistic,knn", test_size=0)
    tiles = next(each for each in analysis.card().document.sections[0].blocks if type(each).__name__ == "Headlines")
    assert ("ROC AUC", f"{analysis.project.study.nested.values['roc_auc']:.3f}") in [each[:2] for each in tiles.items]


@pytest.mark.parametrize(
    ("slope", "shift", "words"),
    [(1, 0, ""), (0.56, 0, "too extreme"), (1.7, 0, "too cautious"), (1, -0.6, "too high"), (1, 0.6, "too low")],
)
def test_calibration_is_judged_against_the_truth(slope, shift, words):
    random = np.random.default_rng(0)
    odds = random.normal(0, 1.5, 2000)
    truth, said = (random.logistic(size=2000) < slope * odds + shift).astype(int), 1 / (1 + np.exp(-odds))
    check = check_calibration(summarise(Scored(truth, np.column_stack([1 - said, said]))))
    assert words in check.finding and bool(check.why_not) == bool(check.finding) == bool(words)


def gaps(*groups):
    """Each group is its cases of each outcome, its recall and its false-alarm rate."""
    rows = [
        (code, truth, float(row < round(rate * size)))
        for code, (size, *rates) in enumerate(groups)
        for truth, rate in zip((1, 0), rates, strict=True)
        for row in range(size)
    ]
    codes, truth, score = map(np.array, zip(*rows, strict=True))
    scored = Scored(truth, np.column_stack([0.9 - 0.8 * score, 0.1 + 0.8 * score]))
    grouping = group_rows([Column(ColumnSpec("kind", ColumnType.CATEGORY), codes, tuple("abc"))])
    return widest_gaps([Audit(scored, grouping).report(decide(scored, Policy(threshold=0.5)))])


def test_the_widest_gap_is_between_any_two_groups_in_either_rate():
    assert (
        str(gaps((400, 0.7, 0.45), (300, 0.55, 0.23))[0])
        == "by kind, the false-alarm rate is 45.0% for “a” against 23.0% for “b”"
    )
    assert "recall is 40.0% for “a” against 80.0% for “b”" in str(gaps((900, 0.4, 0.2), (100, 0.8, 0.2))[0])
    assert "40.0% for “c” against 80.0% for “b”" in str(gaps((900, 0.6, 0.2), (100, 0.8, 0.2), (100, 0.4, 0.2))[0])


def test_a_tiny_group_neither_raises_an_alarm_nor_hides_one():
    assert gaps((400, 0.7, 0.2), (10, 0.4, 0.2))[0] is None
    clear, widest = gaps((900, 0.7, 0.2), (900, 0.7, 0.3), (10, 0.4, 0.2))
    assert (clear.key, widest.key) == ("false_positive_rate", "recall")
