"""Saved answers go only to the system that gave them, and a run that was cut short keeps them."""

import os
import subprocess
import sys
from functools import partial
from threading import Lock

import pytest

import harness
from harness.runs.publishing import changed_settings, published
from harness.runs.store import Store
from tests.support.evaluation import evaluated, put, sample, systems

IDS = [document.id for document in sample("test")]
ASKED = []
pytestmark = pytest.mark.filterwarnings("ignore::harness.InputWarning")


def ask(view):
    ASKED.append(view.id)
    return []


class Made:
    def __init__(self, **attributes):
        vars(self).update(attributes)
        self.calls = 0

    def resolve(self, view):
        self.calls += 1
        return ask(view)


def closure(model):
    calls = 0

    def system(view):
        nonlocal calls
        calls += 1
        return model and ask(view)

    return system


def with_settings(view, prompt_key="", config=None, **others):
    return ask(view)


@pytest.mark.parametrize(
    "make",
    [
        lambda value: Made(parameters={"model": value}),
        lambda value: Made(examples=[value]),
        lambda value: Made(config=Made(model=value)),
        lambda value: Made(model=value, client=Lock()),
        lambda value: Made(model=value).resolve,
        closure,
        lambda value: partial(lambda model, view: ask(view), value),
        lambda value: partial(with_settings, model=value),
        lambda value: partial(with_settings, prompt_key=value),
        lambda value: partial(with_settings, config=Made(model=value)),
    ],
)
def test_a_system_resumes_its_own_answers_and_not_those_of_one_set_up_otherwise(make):
    def asked_of(system):
        ASKED.clear()
        harness.evaluate({"llm": system}, limit=1, resume=True)
        return len(ASKED)

    small = make("small")
    assert list(map(asked_of, [small, small, make("small"), make("large")])) == [1, 0, 0, 1]


def test_a_set_among_the_settings_is_the_same_in_every_process():
    code = "from harness.loading.identity import *; print(settings_digest({'stop': set('abcdefgh')}))"
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_a_credential_inside_a_setting_is_not_stored():
    config = {"headers": {"Authorization": "hunter2"}, "url": "http://me:hunter2@127.0.0.1/v1?key=hunter2"}
    run = harness.evaluate({"llm": with_settings}, limit=1, settings={"llm": {"config": config}})
    stored = Store().find(run.id).systems["llm"]
    assert stored.settings["config"]["url"] == "http://127.0.0.1/v1?key="
    assert not list(changed_settings(published(run).systems["llm"], stored))
    assert not any(b"hunter2" in file.read_bytes() for file in Store().root.rglob("*") if file.is_file())


PAID = systems("paid=paid.py:Paid")


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Write a version of a system, which fails on the document, or at the stage, that FAIL names."""
    monkeypatch.chdir(tmp_path)
    code = """
        import os

        class Paid:
            def __init__(self):
                assert os.environ.get("FAIL") != "start"

            def resolve(self, view):
                assert os.environ.get("FAIL") != view.id
                return [view.mentions[:SIZE]]
    """
    return lambda size: put("paid.py", code.replace("SIZE", str(size)))


def test_trials_do_not_lose_the_answers_of_a_run_that_was_cut_short(cli, monkeypatch, edit):
    edit(2)
    monkeypatch.setenv("FAIL", IDS[-1])
    evaluated(cli, *PAID, code=3)
    for _ in range(2):
        evaluated(cli, *PAID, "--limit", "1")
    result = cli("evaluate", *PAID, "--resume")
    assert "7 of 8 documents have saved answers" in result.stderr and "last changed" not in result.stderr
    edit(3)
    assert "from before its code was last changed" in cli("evaluate", *PAID, "--resume").stderr
    for _ in range(2):
        evaluated(cli, *PAID, "--limit", "1")
    [kept] = (Store().root / "answers").glob("*.unfinished")
    assert all(document in kept.read_text() for document in IDS)


def test_a_run_that_ends_before_its_first_answer_does_not_resume_an_older_version(cli, monkeypatch, edit):
    edit(2)
    evaluated(cli, *PAID)
    edit(3)
    monkeypatch.setenv("FAIL", "start")
    evaluated(cli, *PAID, code=3)
    monkeypatch.delenv("FAIL")
    assert "no answers are saved" in cli("evaluate", *PAID, "--resume").stderr
