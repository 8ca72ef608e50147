import os
from contextlib import closing

import pytest

from harness.execution.processes import Processes, Task
from harness.execution.workers import MOST_SPARE_CORES, workers_for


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


def test_by_default_only_the_tasks_that_spread_leave_this_process(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 64)

    def places(*spreads):
        tasks = [Task(lambda report: report(os.getpid()) or os.getpid(), spreads=flag) for flag in spreads]
        heard = {}
        results = dict(workers.run(tasks, heard.__setitem__))
        assert results == heard
        return [results[index] for index in range(len(tasks))]

    with workers_for(None, None) as workers:
        assert places(True, False) == [os.getpid()] * 2 and not workers.has_spread
        here, *elsewhere = places(False, *[True] * 6)
    assert here == os.getpid() and here not in elsewhere and len(set(elsewhere)) == MOST_SPARE_CORES
