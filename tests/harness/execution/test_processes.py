import os
import time
from contextlib import closing

import pytest

from harness.execution.choice import workers_for
from harness.execution.processes import Processes, Task
from harness.execution.spare_cores import MOST_CORES


def process_ids(workers, isolated=False):
    tasks = [Task(lambda report: os.getpid(), isolated)] * 2
    return {result for _, result in workers.run(tasks, print)}


def test_workers_stay_between_steps_and_an_isolated_task_gets_a_fresh_one():
    with workers_for(2, None) as workers:
        first = process_ids(workers)
        assert len(first) == 2 and process_ids(workers) == first
        assert len(process_ids(workers, isolated=True) | first) == 4
    for process in first:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_what_a_task_reported_outlives_its_process():
    def work(report):
        report("first")
        report("second")
        os._exit(1)

    heard = []
    with closing(Processes()) as processes:
        assert processes.run_one(Task(work), heard.append) is None
        assert heard == ["first", "second"]
        assert processes.call(lambda: 7) == 7


@pytest.fixture
def default_workers(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 64)
    with workers_for(None, None) as workers:
        yield workers


def meeting(folder, count):
    """A task's work that returns its process's id once so many processes have joined it."""

    def work(report):
        (folder / str(os.getpid())).touch()
        while len(list(folder.glob("[0-9]*"))) < count:
            time.sleep(0.01)
        report(os.getpid())
        return os.getpid()

    return work


def places(workers, work, *spreads):
    heard = {}
    results = dict(workers.run([Task(work, spreads=flag) for flag in spreads], heard.__setitem__))
    assert results == heard
    return [results[index] for index in range(len(spreads))]


def test_by_default_only_the_tasks_that_spread_leave_this_process(default_workers, tmp_path):
    assert places(default_workers, meeting(tmp_path, 1), True, False) == [os.getpid()] * 2
    assert not default_workers.has_spread
    alone, first, *others = places(default_workers, meeting(tmp_path, MOST_CORES), False, *[True] * 8)
    assert alone == first == os.getpid() and len({first, *others}) == MOST_CORES


def test_on_one_core_nothing_leaves_this_process(default_workers, tmp_path, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 1)
    assert places(default_workers, meeting(tmp_path, 1), True, True, True) == [os.getpid()] * 3


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
@pytest.mark.parametrize("failing", [0, 1], ids=["here", "in a child"])
def test_an_error_on_a_spare_core_is_raised_and_ends_the_other_tasks(
    default_workers, tmp_path, error, failing
):
    meet = meeting(tmp_path, 3)

    def fail(report):
        meet(report)
        raise error

    works = [meet, meet, lambda report: time.sleep(meet(report) + 1000)]
    works[failing] = fail
    with pytest.raises(error):
        list(default_workers.run([Task(work, spreads=True) for work in works], print))
    default_workers.close()
    for process in {int(file.name) for file in tmp_path.glob("[0-9]*")} - {os.getpid()}:
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)
