"""Retries, time limits and concurrency."""

import asyncio
import shlex
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

import harness
from tests.support.evaluation import evaluated, put, refusal, sample, systems

IDS = [document.id for document in sample("test")]
HANGS = f"""
    import json, re, sys, time

    def work(name, hang):
        with open("asked", "a") as log:
            print(name, file=log)
        if name == {IDS[1]!r}:
            hang()

    def sleeps(view):
        work(view.id, lambda: time.sleep(600))
        return [view.mentions]

    async def holds_the_interpreter(view):
        work(view.id, lambda: re.match("(a+)+b", "a" * 99))
        return [view.mentions]

    if __name__ == "__main__":
        for line in map(json.loads, sys.stdin):
            work(line["doc_key"], lambda: time.sleep(600))
            print(json.dumps(dict(doc_key=line["doc_key"], clusters=[line["mentions"]])))
"""


@pytest.mark.parametrize(
    ("system", "concurrency", "retries"),
    [
        ("hangs.py:sleeps", 3, 1),
        ("hangs.py:holds_the_interpreter", 1, 0),
        (f"command:{shlex.quote(sys.executable)} hangs.py", 2, 0),
    ],
)
def test_a_timeout_ends_a_hung_call_and_no_other(cli, tmp_path, monkeypatch, system, concurrency, retries):
    monkeypatch.chdir(tmp_path)
    put("hangs.py", HANGS)
    options = ["--document-timeout=2", f"--concurrency={concurrency}", f"--retries={retries}"]
    run = evaluated(cli, *systems(f"mine={system}"), *options, code=3)
    assert run["systems"]["mine"]["unanswered"] == [IDS[1]] and "timeout" in run["failures"]["mine"]
    assert sorted(Path("asked").read_text().split()) == sorted(IDS + [IDS[1]] * retries)


def test_retries_back_off_and_are_off_by_default(monkeypatch):
    pauses, tries = [], Counter()
    monkeypatch.setattr("tenacity.nap.time.sleep", pauses.append)

    def flaky(view):
        tries[view.id] += 1
        if view.id == IDS[0] and tries[view.id] <= 3:
            raise ConnectionError
        return [view.mentions]

    with pytest.warns(RuntimeWarning), pytest.warns(harness.InputWarning):
        assert harness.evaluate([flaky], save=False).partial == ("flaky",)
    assert tries.pop(IDS[0]) == 1
    assert not harness.evaluate([flaky], retries=3, save=False).failures
    assert [int(pause) for pause in pauses if pause >= 1] == [1, 2, 4]


def test_calls_overlap_on_threads_and_on_one_event_loop():
    threads, tasks = threading.Barrier(4, timeout=30), asyncio.Barrier(4)

    def blocking(view):
        threads.wait()
        return [view.mentions]

    async def waiting(view):
        await asyncio.wait_for(tasks.wait(), 30)
        return [view.mentions]

    run = harness.evaluate([blocking, waiting], concurrency=4, save=False)
    assert not run.failures and run.systems["blocking"].counts == run.systems["waiting"].counts


@pytest.mark.parametrize("option", ["--retries=-1", "--concurrency=0", "--document-timeout=nan", "--limit=0"])
def test_an_impossible_number_is_refused(cli, option):
    assert "cannot be" in refusal(cli, option)
