"""Each check finds its fault, and its remedy mends it."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.support import synthetic, table_of
from workbench.core.base import InputError
from workbench.core.project import Project, remedied
from workbench.core.reading import read_table, set_role
from workbench.core.table import Role


def notices(project):
    return {notice.code: notice for notice in project.development().notices}


FRAME = synthetic(600)
IS_POSITIVE, NOISE = FRAME.outcome == "yes", np.random.default_rng(1).normal(size=600)
FAULTS = {
    "gives_target_away": FRAME.assign(refund=IS_POSITIVE * 50 + NOISE),
    "suspiciously_strong": FRAME.assign(follow_up=IS_POSITIVE * 3.4 + NOISE),
    "duplicates": pd.concat([FRAME, FRAME[:60]]),
    "sentinel": FRAME.assign(gain=np.where(NOISE > 2, 999, np.where(NOISE > 1, 200 * NOISE, 0).round())),
    "date_ignored": FRAME.assign(day=pd.date_range("2024-01-01", periods=600).where(NOISE < 0.5)),
    "split_by_time": FRAME.assign(day=pd.date_range("2024-01-01", periods=600)),
    "filled_only_for_one_class": FRAME.assign(refund=NOISE.clip(0) * IS_POSITIVE),
    "few_cases": FRAME[~IS_POSITIVE | (IS_POSITIVE.cumsum() <= 55)],
}


def test_a_sound_table_gets_no_notice():
    assert not notices(Project(table_of(FRAME)))


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_is_found_and_mended(code):
    project = Project(table_of(FAULTS[code]))
    assert code not in notices(remedied(project, notices(project)[code].remedies[0]))


def test_a_giveaway_is_set_aside_until_it_is_asked_for(public_data):
    def features(**options):
        return workbench.run(public_data / "Smarket.csv", "Direction", models="lda", **options).figures["features"]

    assert set(features(use="Today")) - set(features()) == {"Today"}


@pytest.mark.parametrize(("remedy", "classes"), [(0, 7), (1, 6)])
def test_classes_too_small_to_split_are_offered_for_merging_or_dropping(public_data, remedy, classes):
    project = Project(set_role(read_table(public_data / "ecoli.csv"), ["column_8"], Role.TARGET))
    with pytest.raises(InputError, match="too small to split") as refusal:
        project.trained()
    study = remedied(project, refusal.value.remedies[remedy]).trained().study
    assert not study.failures and len(study.classes) in (classes, classes - 1)
