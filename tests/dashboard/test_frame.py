"""What every page has around it: the choice of a run, filters, warnings, help and names."""

import asyncio
import os
import random
import re
import socket
import sys
from html import unescape

import pytest
from starlette.responses import PlainTextResponse
from streamlit.testing.v1 import AppTest

from harness.cli.dashboard import SCRIPT
from harness.cli.shared import visitors
from harness.cli.shared.visitors import account_of
from harness.dashboard.unpacking import Upload
from harness.reports import glossary
from harness.reports.html.terms import meaning_of
from harness.reports.names import short_names
from harness.runs.from_files import run_from_files
from harness.runs.store import Store
from harness.scorers.measures import title_of
from harness.scorers.metrics import METRICS
from tests.support.runs import conll

RIGHT, WRONG = "(1) (1) -", "(1) - (1)"


@pytest.fixture
def store_run(tmp_path):
    def store(label=None, answers=(("c", WRONG), ("d", WRONG))):
        files = {
            "key/news.conll": conll(("a", RIGHT), ("b", RIGHT)),
            "key/talk.conll": conll(("c", RIGHT), ("d", RIGHT)),
            "mine/news.conll": conll(("a", RIGHT), ("b", RIGHT)),
            "mine/talk.conll": conll(*answers),
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        scored = run_from_files(tmp_path / "key", {"mine": tmp_path / "mine"}, label=label)
        scored.save(Store())
        return scored.run

    return store


def overview(**parameters):
    app = AppTest.from_file(SCRIPT, default_timeout=120)
    app.query_params.update(parameters)
    return app


def text_of(app):
    assert not app.run().exception
    return unescape(re.sub(r"<[^>]*>", "", "".join(element.proto.body for element in app.main.get("html"))))


def test_the_newest_run_is_followed_until_one_is_chosen(store_run):
    first = store_run("first")
    following, chosen, labelled = overview(), overview(run=first.id), overview(run="first")
    assert first.id in text_of(following)
    second = store_run("second")
    assert second.id in text_of(following)
    assert "newer run" not in text_of(following)
    for app in (chosen, labelled):
        assert first.id in (text := text_of(app))
        assert "A newer run exists: second" in text
    chosen.button[0].click()
    assert second.id in text_of(chosen)


def test_the_dataset_filter_gives_the_datasets_score(store_run):
    by_dataset = store_run().scores("mine").by("dataset")
    for dataset in ("news", "talk"):
        assert f"mine{by_dataset[dataset]['conll']['f1']:.2f}" in text_of(overview(dataset=dataset))


def test_unanswered_documents_are_named_above_the_scores_that_they_lower(store_run):
    store_run(answers=[("c", RIGHT)])
    text = text_of(overview())
    assert text.index("mine has no response for 1 of 4 documents") < text.index("Leaderboard")
    assert "no response" not in text_of(overview(dataset="news"))


def test_every_metric_has_help_under_its_title():
    for name, metric in METRICS.items():
        assert meaning_of(title_of(name)) == meaning_of(metric.title) == glossary.METRICS[name]


def test_long_names_stay_apart_wherever_they_differ():
    choose = random.Random(0)
    for _ in range(200):
        length = choose.randrange(1, 120)
        names = {"x" * place + "y" + "x" * (length - place) for place in choose.choices(range(length), k=5)}
        labels = short_names(names, 28)
        assert len(set(labels.values())) == len(names)
        assert max(map(len, labels.values())) <= 28 + len(" (2)")
    seeds = short_names(f"experiments/large-model/seed-{seed}/predictions-on-dev.jsonl" for seed in (1, 2))
    assert [f"seed-{seed}" in label for seed, label in enumerate(seeds.values(), 1)] == [True, True]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists the owners of sockets")
def test_a_connections_account_is_found():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        with socket.create_connection(address) as client:
            assert account_of(client.getsockname(), address) == os.geteuid()
        assert account_of(("127.0.0.1", 1), address) is None


def test_an_owner_who_is_not_root_is_let_in_and_a_colleague_is_not(monkeypatch):
    def status(account):
        sent = []

        async def send(message):
            sent.append(message)

        monkeypatch.setattr(visitors, "account_of", lambda client, server: account)
        scope = {"type": "http", "path": "/", "client": None, "server": None}
        asyncio.run(visitors.owner_only(PlainTextResponse("a page"))(scope, None, send))
        return sent[0]["status"]

    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    assert [status(account) for account in (1000, visitors.ROOT, None, 1001)] == [200, 200, 200, 403]


def score_files_page(key, responses):
    from harness.dashboard import address, desk
    from harness.dashboard.views import score_files

    with address.tracked():
        work = desk.kept("uploads", score_files.ScoringWork)
        work.key.files, work.responses.files = key, responses
        score_files.draw()


def test_score_files_gives_the_verdict_of_the_command(cli, tmp_path, monkeypatch):
    choose = random.Random(1)
    uploads = []
    for name, share in [("key", 1), ("a", 0.9), ("b", 0.5), ("c", 0.3)]:
        text = conll(*((f"d{n}", RIGHT if choose.random() < share else WRONG) for n in range(20)))
        (tmp_path / name).write_text(text)
        uploads.append(Upload(name, text.encode()))
    monkeypatch.chdir(tmp_path)
    app = AppTest.from_function(score_files_page, args=(uploads[:1], uploads[1:]), default_timeout=120).run()
    [answer] = [element.proto.body for element in app.get("html") if 'class="answer"' in element.proto.body]
    sentence = unescape(re.sub(r"<[^>]*>", "", answer))
    assert "ahead of" in sentence
    assert sentence in " ".join(cli("compare", "key", "a", "b", "c").stdout.split())


def test_score_files_says_when_its_uploads_are_gone():
    app = AppTest.from_function(score_files_page, args=([], []), default_timeout=120)
    app.query_params["uploads"] = "before"
    assert "the dashboard was restarted" in text_of(app)
