"""Who gets a slot: ties, part-periods, people and small batches."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from workbench.core.decision import Capacity, Goal, Policy, apply_rule, decide, decisions, findings, judge

MONDAY = 18_995.0
WEEKLY = Policy(Goal.CAPACITY, capacity=Capacity(300))
cases = st.lists(
    st.tuples(st.booleans(), st.integers(0, 3), st.integers(0, 3), st.integers(-1, 9), st.integers(0, 5)),
    min_size=2,
    max_size=40,
)


def _days(days, each=1000):
    return np.repeat(MONDAY + np.array(days), each)


@given(cases, st.integers(1, 8), st.randoms())
def test_the_slots_go_to_the_highest_people_in_any_row_order(scored_from, rows, slots, random):
    truth, tenths, week, entities, keys = np.array(rows).T
    time, keys = MONDAY + 7.0 * week, (100 * keys + entities + 1).astype(np.uint64)
    scored = scored_from(truth, tenths / 10, time=time, entities=entities, tie_keys=keys)
    decision = decide(scored, replace(WEEKLY, capacity=Capacity(slots)))
    frame = pd.DataFrame(
        {"week": week, "score": tenths, "who": np.where(entities < 0, -1 - np.arange(len(rows)), entities)}
    )
    for flags in (
        decisions(scored, decision.rule),
        apply_rule(decision.rule, scored.probabilities, time, entities, keys).decisions,
    ):
        assert flags.sum() == decision.counts.flagged
        for _, part in frame.assign(flag=flags > 0).groupby("week"):
            flagged = part[part.flag]
            assert flagged.who.is_unique
            assert sorted(flagged.score) == sorted(part.groupby("who").score.max())[-slots:]
    shuffled = scored.take(np.array(random.sample(range(len(rows)), len(rows))))
    assert judge(shuffled, decision.rule).confusion.tolist() == decision.confusion.tolist()


@pytest.mark.parametrize("kind", ["alike", "telling", "distinct"])
def test_lots_favour_no_outcome(scored_from, kind):
    """The rows are sorted by outcome, and the telling keys are a copy of it."""
    truth = np.arange(10_000) < 3000
    keys = {"alike": truth * 0, "telling": truth, "distinct": np.arange(10_000)}[kind].astype(np.uint64)
    scored = scored_from(truth, np.full(10_000, 0.3), tie_keys=keys)
    decision = decide(scored, replace(WEEKLY, capacity=Capacity(200, "cases")))
    assert (decision.counts.flagged, decision.usage.tied, decision.usage.drawn) == (2000, 10_000, 2000)
    assert decision.rates["precision"] == pytest.approx(0.3, abs=0.03)
    assert "10,000 cases were tied for the last 2,000 slots" in decision.messages[0].message
    assert "10,000 cases were tied" in " ".join(findings(scored, judge(scored, decision.rule), ("no", "yes")))


@pytest.mark.parametrize(
    ("usual", "batch", "slots"),
    [
        (range(28), range(32, 37), 214),  # Friday to Tuesday: five days of seven
        (range(28), range(28, 35), 300),
        ([day for day in range(28) if day % 7 < 5], range(28, 33), 300),  # Monday to Friday is their whole week
        ([day for day in range(28) if day % 7 < 5], [31, 32, 35], 180),
        ([0, 7, 14, 21], [30], 300),  # dated once a week
        (range(3), range(3), 128),
    ],
)
def test_a_part_week_gets_its_share_of_the_slots(simulate, usual, batch, slots):
    earlier, later = (replace(simulate(1000 * len(days)), time=_days(days)) for days in (usual, batch))
    rule = decide(earlier, WEEKLY).rule
    assignment = apply_rule(rule, later.probabilities, later.time)
    assert assignment.decisions.sum() == judge(later, rule).counts.flagged == slots
    assert bool(assignment.notes) == (slots < 300)


@pytest.mark.parametrize("days", [[-2, 29, 57, 88], [-2, 12, 29, 43, 57, 71]])
def test_cases_dated_once_or_twice_a_month_have_the_whole_month(simulate, days):
    scored = replace(simulate(1000 * len(days)), time=_days(days))
    assert set(decide(scored, replace(WEEKLY, capacity=Capacity(300, "month"))).usage.slots) == {300}


@pytest.mark.parametrize("capacity", [Capacity(10, "cases"), Capacity(2, "month")])
def test_a_small_batch_has_a_slot(simulate, capacity):
    rule, batch = decide(simulate(2000, days=90), replace(WEEKLY, capacity=capacity)).rule, simulate(20, days=1)
    assert np.flatnonzero(apply_rule(rule, batch.probabilities, batch.time).decisions) == [batch.score.argmax()]
    assert judge(batch, rule).counts.flagged == 1


def test_a_policy_that_an_earlier_version_saved_decides_as_it_did(scored_from):
    scored = scored_from([1, 0] * 500, np.repeat([0.9, 0.2], [100, 900]), time=_days([0]), entities=np.zeros(1000, int))
    rule = decide(scored, replace(WEEKLY, is_legacy=True)).rule
    assert apply_rule(rule, scored.probabilities, scored.time, scored.entities).decisions.sum() == 100


def _flagged(project, frame):
    return set(frame.ticket[project.predict(frame).decision == "yes"])


def test_a_whole_run_fills_its_slots_with_the_same_cases_from_any_file(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": random.choice(list("ABC"), 1500), "h": random.choice(list("PQ"), 1500)})
    frame["y"] = np.where(random.random(1500) < frame.g.map({"A": 0.5, "B": 0.2, "C": 0.1}), "yes", "no")
    project = workbench.run(frame, "y", models="logistic", capacity=100, per=1000, final_test=True)
    test = project.figures["test"]
    assert test["tp"] + test["fp"] == test["rows"] // 10 and test["capacity"]["decided_by_lot"] > test["rows"] // 10

    new = frame.assign(
        ticket=np.arange(1500), fee=random.integers(1, 9999, 1500) / 1000, seen=pd.Timestamp("2024-03-02")
    )
    flagged = _flagged(project, new)
    assert len(flagged) == 150
    other = new.sample(frac=1, random_state=0).assign(y="no", g=new.g.str.lower()).iloc[:, ::-1]
    other.to_csv(tmp_path / "new.csv", sep=";", decimal=",", index=False, date_format="%d.%m.%Y", float_format="%.4f")
    assert _flagged(project, pd.read_csv(tmp_path / "new.csv", sep=";", dtype=str).astype({"ticket": int})) == flagged
    assert _flagged(project, new.join(project.predict(new))) == flagged


def test_scoring_and_monitoring_give_a_person_one_slot():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"patient_id": [f"P{k}" for k in random.integers(0, 400, 1200)]})
    frame["x"] = frame.patient_id.str[1:].astype(int) / 100 + random.normal(0, 0.1, 1200)
    frame["y"] = np.where(random.random(1200) < frame.x / 8, "yes", "no")
    project = workbench.run(frame, "y", models="logistic", group="patient_id", capacity=50, per=1000)
    flagged = frame[project.predict(frame).decision == "yes"]
    assert len(flagged) == flagged.patient_id.nunique() == 60
    assert project.monitoring(frame).outcomes.figures.values["precision"] == pytest.approx((flagged.y == "yes").mean())


def test_a_supposed_prevalence_reaches_scored_probabilities():
    random = np.random.default_rng(0)

    def rows(share, count):
        outcome = random.random(count) < share
        return pd.DataFrame({"x": random.normal(1.5 * outcome), "y": np.where(outcome, "yes", "no")})

    project = workbench.run(rows(0.4, 2000), "y", models="logistic", prevalence=0.05, cost_fp=1, cost_fn=9)
    scored = project.predict(rows(0.05, 5000))
    assert scored.probability.mean() == pytest.approx(0.05, abs=0.008)
    assert project.figures["policy"]["threshold"] == 0.1
    assert ((scored.probability >= 0.1) == (scored.decision == "yes")).all()
