import threading

import pytest

from workbench.core.base import InputError
from workbench.gui.jobs import CANCELLED, Jobs


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.close()


def until_cancelled(progress):
    while True:
        progress.check()
        threading.Event().wait(0.001)


def test_work_runs_on_a_thread_and_its_result_arrives_on_this_one(jobs, qtbot):
    threads = []
    jobs.run(
        "a", lambda _: threading.current_thread(), lambda there: threads.extend([there, threading.current_thread()])
    )
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert threads[0] is not threading.main_thread() and threads[1] is threading.main_thread()


def test_of_a_burst_of_requests_only_the_newest_is_heard_and_threads_do_not_pile_up(jobs, qtbot):
    begun, heard = [], []
    for number in range(50):
        jobs.run("a", lambda _, number=number: begun.append(number) or number, heard.append)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert (begun, heard) == ([0, 49], [49])


def test_a_generator_delivers_each_value_with_its_progress(jobs, qtbot):
    def work(progress):
        for step in (1, 2):
            progress.report(step / 2, "counting")
            yield step

    heard = []
    jobs.run("a", work, lambda value: heard.append((value, jobs.get("a").share)))
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert heard[0] in ((1, 0.5), (1, 1.0)) and heard[1] == (2, 1.0)


def test_cancel_returns_control_before_the_work_has_stopped(jobs, qtbot):
    release, heard = threading.Event(), []
    jobs.run("a", lambda _: release.wait(5), heard.append, title="Waiting", failed=heard.append)
    jobs.cancel_shown()
    assert (jobs.shown, jobs.is_idle) == ([], False)
    release.set()
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert heard == [CANCELLED]


def test_delayed_work_that_is_replaced_never_starts(jobs, qtbot):
    begun = []
    for number in range(3):
        jobs.run("a", lambda _, number=number: begun.append(number), lambda _: None, delay=10)
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert begun == [2]


@pytest.mark.parametrize(
    ("error", "signal", "words"),
    [
        (InputError("Pick a target."), "refused", "Pick a target."),
        (PermissionError(13, "Permission denied", "card.pdf"), "refused", "Permission denied: card.pdf"),
        (ZeroDivisionError(), "crashed", "Traceback"),
    ],
)
def test_failures_are_told_apart(jobs, qtbot, error, signal, words):
    def work(_):
        raise error

    with qtbot.waitSignal(getattr(jobs, signal)) as heard:
        jobs.run("a", work, pytest.fail)
    assert words in heard.args[0]


def test_closing_stops_and_joins_every_thread(jobs):
    before = set(threading.enumerate())
    for key in "abc":
        jobs.run(key, until_cancelled, pytest.fail)
    jobs.close()
    assert set(threading.enumerate()) <= before
