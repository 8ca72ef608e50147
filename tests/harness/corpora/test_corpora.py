import json
import os
import re
import shutil
import threading
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

import harness
from harness.corpora import Corpus, data_home, manifest
from harness.corpora.manifest import corpus_names, read_manifest
from tests.support.evaluation import SAMPLE, evaluated, put, refusal, sample, systems

FILES = ("train.conllu", "dev.conllu", "test.conllu")


def define(tmp_path, monkeypatch, text):
    put(tmp_path / "shipped/corpora/toy.toml", 'title = "Toy"\nlicence = "CC0"\ncredit = "Nobody"\n' + text)
    monkeypatch.setattr(manifest, "shipped", lambda name: tmp_path / "shipped" / name)


@pytest.fixture
def mishaps():
    """The status and headers with which the mirror answers for dev.conllu, before it serves the file."""
    return []


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that a fetch would have waited."""
    seconds = []
    event = SimpleNamespace(wait=seconds.append, set=lambda: None)
    monkeypatch.setattr("harness.corpora.fetch.Event", lambda: event)
    return seconds


@pytest.fixture
def mirror(tmp_path, monkeypatch, mishaps):
    """A server on loopback with the corpus `toy`. It gives its folder, and the files that were asked for."""
    served, asked = tmp_path / "served/owner/repo/abc/upstream", []
    shutil.copytree(SAMPLE, served)
    hashes = (f'"upstream/{name}" = "{sha256((SAMPLE / name).read_bytes()).hexdigest()}"\n' for name in FILES)
    text = """loader = "harness.corpora.loaders:sample"
        splits = ["train", "dev", "test"]
        protocol = "corefud"
        [[sources]]
        repository = "owner/repo"
        commit = "abc"
        strip = "upstream/"
        [sources.files]
    """
    define(tmp_path, monkeypatch, text + "".join(hashes))

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not (mishaps and self.path.endswith("dev.conllu")):
                super().do_GET()
                return
            code, headers = mishaps.pop(0)
            self.send_response(code)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()

        def log_message(self, *_):
            asked.append(self.path.rpartition("/")[2])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HARNESS_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served, asked
        server.shutdown()


def status(cli):
    return json.loads(cli("data", "list", "--json").stdout)["corpora"][0]["status"]


def test_fetch_shows_the_licence_and_makes_the_corpus_usable(cli, mirror):
    assert status(cli) == "missing" and "harness data fetch toy" in refusal(cli, "--corpus", "toy")
    result = cli("data", "fetch", "toy")
    assert result.exit_code == 0 and "Licence: CC0" in result.stdout and status(cli) == "ready"
    assert evaluated(cli, "--corpus", "toy", *systems("singletons"))["corpus"]["documents"] == 8


@pytest.mark.parametrize(("content", "message"), [(None, "HTTP 404"), ("# cut short", "sha256")])
def test_a_failed_fetch_never_looks_whole_and_resumes(cli, mirror, content, message):
    served, asked = mirror
    (served / "test.conllu").unlink()
    if content:
        put(served / "test.conllu", content)
    result = cli("data", "fetch", "toy")
    assert result.exit_code == 2 and message in result.stderr
    assert sorted(file.name for file in (data_home() / "toy").iterdir()) == ["dev.conllu", "train.conllu"]
    assert status(cli) == "incomplete"
    assert "harness data fetch toy" in refusal(cli, "--corpus", "toy", "--split", "dev")

    shutil.copy(SAMPLE / "test.conllu", served)
    asked.clear()
    assert cli("data", "fetch", "toy").exit_code == 0 and asked == ["test.conllu"]


def test_an_altered_file_is_refused_and_fetched_again(cli, mirror):
    cli("data", "fetch", "toy")
    file = data_home() / "toy/test.conllu"
    file.write_text(file.read_text().rpartition("# newdoc")[0])
    assert "test.conllu is absent or altered" in refusal(cli, "--corpus", "toy")
    altered = file.read_text()
    assert cli("data", "fetch", "toy").exit_code == 0 and status(cli) == "ready"
    assert [kept.read_text() for kept in data_home().glob("toy-replaced/*/test.conllu")] == [altered]


def test_fetch_tries_again_and_waits_as_long_as_the_server_asks(cli, mirror, mishaps, pauses):
    cut_short = (200, {"Content-Length": "100"})
    mishaps += [(429, {"Retry-After": "7"}), (503, {"Retry-After": "soon"}), cut_short]
    assert cli("data", "fetch", "toy").exit_code == 0 and status(cli) == "ready"
    assert pauses == [7, 1, 2]


@pytest.mark.parametrize(
    ("mishap", "message", "tries"),
    [
        ((500, {}), "HTTP 500", 6),
        ((403, {}), "HTTP 403", 1),
        ((429, {"Retry-After": "3600"}), "wait 3600 s", 1),
        ((429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "as the server asks", 1),
    ],
)
def test_fetch_gives_up_without_showing_the_login(cli, mirror, mishaps, pauses, mishap, message, tries):
    mishaps += [mishap] * 10
    result = cli(
        "data", "fetch", "toy", "--mirror", os.environ["HARNESS_MIRROR"].replace("//", "//me:hunter2@")
    )
    assert result.exit_code == 2 and message in result.stderr and "hunter2" not in result.output
    assert len(pauses) == tries - 1


def load_folds(folder, split, fold):
    return [d for place, d in enumerate(sample("dev")) if (place % 2 == fold) == (split == "test")]


def test_pooled_folds_each_train_on_the_others(tmp_path, monkeypatch):
    class Spy:
        def fit(self, documents):
            self.known = {document.id for document in documents}

        def resolve(self, view):
            assert len(self.known) == 4 and view.id not in self.known
            return [[mention] for mention in view.mentions]

    text = f'loader = "{__name__}:load_folds"\nsplits = ["train", "test"]\nprotocol = "corefud"\nfolds = 2'
    define(tmp_path, monkeypatch, text)
    one, pooled = (harness.evaluate([Spy], corpus="toy", fold=fold) for fold in (1, "all"))
    assert (one.corpus.split, one.corpus.documents) == ("test, fold 1", 4)
    assert len(pooled.systems["Spy"].counts["muc"]) == 8


@pytest.mark.parametrize("name", [name for name in corpus_names() if read_manifest(name).sources])
def test_manifests_pin_the_published_files(name, shared, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(shared / "corpora"))
    corpus = Corpus.named(name)
    assert corpus.status == "ready"
    assert all(re.fullmatch("[0-9a-f]{40}", source.commit) for source in corpus.manifest.sources)


def test_gum_has_its_splits_and_a_tree_for_each_sentence(shared, monkeypatch):
    monkeypatch.setenv("HARNESS_DATA", str(shared / "corpora"))
    splits = [Corpus.named("gum").documents(split) for split in ("train", "dev", "test")]
    assert list(map(len, splits)) == [177, 30, 30]
    assert all(len(d.syntax.trees) == len(d.sentences) for documents in splits for d in documents)
