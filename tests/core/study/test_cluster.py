"""Against a real scheduler and two worker processes on loopback."""

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

from tests.support import synthetic, table_of
from workbench.core.base import InputError, Progress
from workbench.core.study import Plan, train, training

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning:distributed")


@pytest.fixture
def cluster(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=60, **options) as cluster:
        yield cluster


def test_the_figures_match_the_local_run_though_a_worker_is_killed(cluster, every_default):
    table = table_of(synthetic(800))
    studies = training(table, Plan(), Progress(), scheduler=cluster.scheduler_address)
    assert next(studies).pending
    psutil.Process(cluster.workers[0].pid).kill()
    *_, remote = studies
    assert not remote.failures
    for result in train(table, Plan()).models:
        assert remote[result.name].settings == result.settings
        np.testing.assert_allclose(remote[result.name].scored.probabilities, result.scored.probabilities, atol=1e-9)


def test_a_scheduler_with_no_workers_is_refused():
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty,
        pytest.raises(InputError, match="no workers"),
    ):
        train(table_of(synthetic()), Plan(), scheduler=empty.scheduler_address)
