"""Failures on single documents, saved answers, --resume and --limit."""

import json
import os
import random
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

import harness
from harness.runs.store import Store
from tests.support.evaluation import counts, evaluated, put, refusal, sample, saved, systems

IDS = [document.id for document in sample("test")]
PAID = """
    import json, os, random, sys, time

    def work(name):
        with open("asked", "a") as log:
            print(name, file=log)
        time.sleep(float(os.environ.get("PAUSE", 0)))
        if name in os.environ.get("FAIL", "").split():
            raise ConnectionError("refused")
        if name in os.environ.get("DIE", "").split():
            os._exit(1)

    def system(view, size: int = 9, api_key: str = ""):
        work(view.id)
        return [random.sample(view.mentions, size)]

    if __name__ == "__main__":
        for line in map(json.loads, sys.stdin):
            work(line["doc_key"])
            print(json.dumps(line | {"clusters": [line["mentions"]]}))
"""
FUNCTION = systems("paid=paid.py:system")
COMMAND = systems(f"paid=command:{shlex.quote(sys.executable)} paid.py")


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put("paid.py", PAID)


def asked():
    """Return the documents that were asked for since the last look."""
    Path("asked").touch()
    names = Path("asked").read_text().split()
    Path("asked").unlink()
    return names


def saved_ids():
    files = (Store().root / "answers").glob("*.jsonl")
    lines = [line for file in files for line in file.read_text().splitlines() if line.endswith("}")]
    return {json.loads(line)["document"] for line in lines}


@pytest.mark.parametrize(("system", "fault"), [(FUNCTION, "FAIL"), (FUNCTION, "DIE"), (COMMAND, "FAIL")])
def test_one_failure_gives_a_partial_run_that_resumes_to_the_clean_one(cli, monkeypatch, system, fault):
    clean = evaluated(cli, *system, "--out", "baseline.json")
    asked()
    monkeypatch.setenv(fault, IDS[2])
    partial = evaluated(cli, *system, "--baseline", "baseline.json", "--tolerance", "100", code=3)
    assert asked() == IDS and partial["systems"]["paid"]["unanswered"] == [IDS[2]]
    assert partial["partial"] == ["paid"] and "partial:yes" in partial["signature"] and not partial["passed"]
    assert "PARTIAL RUN" in cli("report", "latest").stdout and "(partial)" in cli("runs").stdout
    assert cli("check", partial["id"], "baseline.json").exit_code == 2
    monkeypatch.delenv(fault)
    assert counts(evaluated(cli, *system, "--resume")) == counts(clean) and asked() == [IDS[2]]


def test_a_long_run_of_failures_stops_the_system_and_resuming_gets_past_it(cli, monkeypatch):
    monkeypatch.setenv("FAIL", " ".join(IDS[1:6]))
    evaluated(cli, *FUNCTION, code=3)
    assert asked() == IDS[:6]
    evaluated(cli, *FUNCTION, "--resume", code=3)
    assert asked() == IDS[6:] + IDS[1:6]


def test_answers_are_reused_only_when_asked_for_and_only_for_the_same_work():
    calls = []

    def system(view, size=9, api_key="hunter2-first"):
        calls.append(view.id)
        return view.text

    def calls_of(name="paid", **options):
        calls.clear()
        harness.evaluate({name: system}, **options)
        return len(calls)

    other_text = saved(sample("test")[:-1], "fewer.conllu")
    with pytest.warns(harness.InputWarning):
        assert calls_of(limit=3) == 3 and calls_of(resume=True) == 5 and calls_of() == 8
        assert calls_of(resume=True, settings={"paid": {"size": 9, "api_key": "hunter2-renewed"}}) == 0
        assert calls_of(resume=True, settings={"paid": {"size": 2}}) == 8
        assert calls_of("other", resume=True) == calls_of(resume=True, mentions="none") == 8
        assert calls_of(resume=True, test=other_text) == 7
    assert not any(b"hunter2" in file.read_bytes() for file in Store().root.rglob("*") if file.is_file())


def test_a_setting_cannot_turn_resuming_on(cli):
    put("pyproject.toml", "[tool.harness.evaluate]\nresume = true")
    assert "cannot be a setting" in refusal(cli, *systems("singletons"))


def test_a_torn_line_costs_only_its_own_answer(cli):
    evaluated(cli, *FUNCTION)
    [file] = (Store().root / "answers").glob("*.jsonl")
    file.write_bytes(file.read_bytes()[:-30])
    evaluated(cli, *FUNCTION, "--resume")
    evaluated(cli, *FUNCTION, "--resume")
    assert asked() == [*IDS, IDS[-1]]


def test_a_limited_run_says_so_and_stays_out_of_the_gate(cli):
    floor = systems("head-match")
    whole = evaluated(cli, *floor, "--limit", "8", "--out", "baseline.json")
    limited = [*floor, "--limit", "3"]
    result = cli("evaluate", *limited, "--out", "baseline.json")
    assert "only the first 3 of 8 documents" in result.stdout and "limited-from:8" in result.stdout
    assert json.loads(Path("baseline.json").read_text())["id"] == whole["id"]
    assert "--limit" in refusal(cli, *limited, "--baseline", "baseline.json")
    assert "--limit" in refusal(cli, *limited, "--baseline", "new.json", "--accept")


@pytest.mark.parametrize(("system", "seed"), [(FUNCTION, 1), (COMMAND, 2)])
def test_a_run_that_is_killed_again_and_again_ends_as_a_clean_one(cli, monkeypatch, tmp_path, system, seed):
    clean, chance = evaluated(cli, *system), random.Random(seed)
    asked()
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "killed"))
    command = [sys.executable, "-P", "-c", "from harness.cli import main; main()", "evaluate", "--resume"]
    kills = 0
    while len(finished := saved_ids()) < len(IDS) - 1:
        environment = os.environ | {"PAUSE": "0.1"}
        with subprocess.Popen([*command, *system], env=environment, stderr=subprocess.PIPE) as process:
            while not Path("asked").exists() and process.poll() is None:
                time.sleep(0.01)
            time.sleep(chance.uniform(0.05, 0.45))
            process.kill()
            process.communicate(timeout=60)  # the pipe closes only when every child has ended too
        kills += 1
        names = asked()
        assert finished.isdisjoint(names) and saved_ids() >= finished | set(names[:-2])
    assert counts(evaluated(cli, *system, "--resume")) == counts(clean)
    assert kills > 1 and finished.isdisjoint(asked())


def test_one_document_that_kills_concurrent_calls_does_not_stop_the_rest(cli):
    code = f"""
        import os, threading
        together = threading.Barrier(6)

        def system(view):
            if view.id in {IDS[:6]}:
                together.wait()
                os._exit(1)
            return [view.mentions]
    """
    put("paid.py", code)
    run = evaluated(cli, *FUNCTION, "--concurrency", "6", code=3)
    assert run["systems"]["paid"]["unanswered"] == sorted(IDS[:6])
