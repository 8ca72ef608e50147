"""Secrets and corpus text stay out of baselines, reports and logs."""

import json
from pathlib import Path

import pytest
from msgspec import structs

from harness.runs.publishing import changed_settings, published
from harness.runs.store import Store
from tests.support.evaluation import evaluated, put, refusal, systems

KEY = {"doc_key": "d", "sentences": [["Zebulon", "saw", "himself"]], "clusters": [[[0, 0], [2, 2]]]}
LEAKY = """
    import os
    from typing import Literal

    from harness import Mention, Resolution

    SECRET = os.environ["SECRET"]

    class Leaky:
        def __init__(
            self,
            api_key: str = SECRET,
            url: str = f"https://me:{SECRET}@example.invalid/v1",
            headers: dict = {"Authorization": SECRET, SECRET: 1},
            written: str = "hunter2-in-the-code",
            pin: int = 73519,
            model: str = "first",
            size: Literal["small", "large"] = "small",
            heat: float = 0.5,
        ):
            self.written = written

        def resolve(self, view):
            self.word = view.words[0]
            entities = [[Mention(0, 0, self.word), Mention(2, 2, self.word)], [Mention(1, 1, self.word)]]
            return Resolution(entities=entities, tallies={"calls": 1, self.word: 1, self.written: 1})

        def describe(self):
            return {"layers": 2, "seen": [self.word, SECRET], self.word: 1}

    class Wordy:
        def resolve(self, view):
            return [view.words]

    class Refused(Leaky):
        def resolve(self, view):
            raise ValueError(f"wrong key {SECRET}")
"""
OWN = ("--test", "key.jsonl", *systems("own=leaky.py:Leaky"))


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SECRET", "hunter2-laptop")
    put("key.jsonl", json.dumps(KEY))
    put("leaky.py", LEAKY)


def leaks(*texts):
    return [private for private in ("hunter2", "Zebulon", "zebulon", ": 73519") if private in "".join(texts)]


def test_every_way_out_holds_only_what_is_safe_and_the_store_holds_all(cli):
    run = evaluated(cli, *OWN, "--out", "out.json")
    assert cli("check", "accepted.json", "latest", "--accept").exit_code == 0
    assert not leaks(json.dumps(run), Path("out.json").read_text(), Path("accepted.json").read_text())
    own = run["systems"]["own"]
    assert (own["settings"]["size"], own["settings"]["heat"]) == ("small", 0.5)
    assert (own["tallies"], own["description"]) == ({"calls": 1}, {"layers": 2, "seen": [None, None]})
    stored = Store().find("latest")
    assert stored.systems["own"].description["Zebulon"] == 1
    assert published(published(stored)) == published(stored)


def test_the_gate_names_changed_settings_and_shows_only_safe_values(cli, monkeypatch):
    evaluated(cli, *OWN, "--out", "baseline.json")
    monkeypatch.setenv("SECRET", "hunter2-runner")
    changes = [f"--set=own.{change}" for change in ("model=second", "size=large", "heat=1")]
    result = cli("evaluate", *OWN, *changes, "--baseline", "baseline.json", "--markdown", "report.md")
    assert result.exit_code == 0 and "hunter2" not in result.output + Path("report.md").read_text()
    for note in "model: changed", "size: small in the baseline, large now", "heat: 0.5 in the baseline":
        assert note in result.stdout
    assert "own's url" not in result.stdout and "own's written" not in result.stdout


def test_the_secrets_of_an_older_baseline_are_not_repeated(cli):
    evaluated(cli, *OWN)
    current = Store().find("latest").systems["own"]
    older = structs.replace(current, public_words=(), settings=current.settings | {"model": "hunter2"})
    [(name, change)] = changed_settings(older, current)
    assert name == "model" and not leaks(change)


def test_a_failure_quotes_neither_the_output_nor_a_setting(cli):
    result = cli("evaluate", "--json", "--test", "key.jsonl", *systems("leaky.py:Wordy", "leaky.py:Refused"))
    assert result.exit_code == 3 and not leaks(result.stdout)
    assert "wrong key <api_key>" in result.stderr and "hunter2" not in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        systems("command:TOKEN=hunter2 python run.py"),
        systems("python run.py --token hunter2"),
        systems("https://me:hunter2@example.invalid:8000/v1"),
        [*OWN, "--set", "api_key=hunter2"],
        [*OWN, "--set", "own.heat=hunter2"],
    ],
)
def test_a_mistyped_option_is_not_repeated_whole(cli, arguments):
    assert not leaks(refusal(cli, *arguments))


def test_a_type_that_only_the_response_gives_is_not_published(cli):
    header = "# newdoc id = d\n# global.Entity = eid-etype-head-other\n"
    rows = ["Al Al PROPN _ _ 0 root _ Entity=(e1-{0}-1)", "he he PRON _ _ 1 dep _ Entity=(e1-{0}-1)"]
    body = "".join("\t".join([str(number), *row.split()]) + "\n" for number, row in enumerate(rows, 1))
    key, response = (
        put(f"{kind}.conllu", f"{header}{body.format(kind)}\n") for kind in ("person", "zebulon")
    )
    assert cli("score", key, response, "--by", "entity-type", "--out", "out.json").exit_code == 0
    assert "muc/zebulon" in Store().find("latest").systems["response"].counts
    assert "muc/person" in Path("out.json").read_text() and not leaks(Path("out.json").read_text())


@pytest.mark.parametrize(("name", "is_shown"), [("accessToken", False), ("userPIN", False), ("monkey", True)])
def test_a_number_under_a_credential_s_name_in_any_style(cli, tmp_path, monkeypatch, name, is_shown):
    monkeypatch.chdir(tmp_path)
    methods = f"    def __init__(self, {name}: int = 1): pass\n    def resolve(self, view): return []\n"
    (tmp_path / "styled.py").write_text(f"class Styled:\n{methods}")
    options = ["--system=styled.py:Styled", f"--set=Styled.{name}=918273645", "--out=run.json"]
    assert cli("evaluate", *options).exit_code == 0
    assert ("918273645" in (tmp_path / "run.json").read_text()) == is_shown
