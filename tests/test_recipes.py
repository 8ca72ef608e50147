"""The files and commands of docs/recipes.md work as the page shows them.

Each resolver is made to know the right answer, so any slip in a recipe's offsets lowers a perfect score.
"""

import json
import re
import sys
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import pytest

from harness.runs.store import Store
from harness.systems.view import view_of
from tests.support.evaluation import evaluated, put, sample
from tests.test_docs import DOCS, blocks, commands

PAGE = blocks(DOCS / "recipes.md")
KEYS = sample("test")
API_KEY = "sk-only-for-this-test"

# The stand-ins follow fastcoref/modeling.py, maverick/models/maverick_model.py and, in Stanza,
# pipeline/coref_processor.py. Each looks up a document's chains by its words.
CHAINS = """
    import json

    def chains_of(words):
        with open("chains.json") as file:
            return json.load(file)[" ".join(words)]
"""
STAND_INS = {
    "fastcoref": """
        from chains import chains_of

        class CorefResult:
            def __init__(self, words):
                self.words = words

            def get_clusters(self, as_strings=True):
                assert not as_strings
                return [[None, *((first, last + 1) for first, last in c)] for c in chains_of(self.words)]

        class FCoref:
            def __init__(self, model_name_or_path="", device=None, nlp="en", enable_progress_bar=True):
                pass

            def predict(self, texts, is_split_into_words=False, max_tokens_in_batch=10000, output_file=None):
                assert is_split_into_words and isinstance(texts[0], str)
                return CorefResult(texts)
    """,
    "maverick": """
        from chains import chains_of

        class Maverick:
            def __init__(self, hf_name_or_path="", device="cuda"):
                print(hf_name_or_path, "loading")

            def predict(self, sample, singletons=False):
                assert isinstance(sample, list) and isinstance(sample[0], list)
                tokens = sum(sample, [])
                clusters = [tuple(map(tuple, chain)) for chain in chains_of(tokens)]
                return {"tokens": tokens, "clusters_token_offsets": clusters, "clusters_char_offsets": None}
    """,
    "stanza": """
        from types import SimpleNamespace
        from chains import chains_of

        class Pipeline:
            def __init__(self, lang="en", processors={}, **kwargs):
                assert kwargs["tokenize_pretokenized"] and not kwargs["coref_use_zeros"]

            def __call__(self, doc):
                places = [(number, word) for number, words in enumerate(doc) for word in range(len(words))]

                def mention(first, last):
                    sentence, start = places[first]
                    return SimpleNamespace(sentence=sentence, start_word=start, end_word=places[last][1] + 1)

                chains = [[mention(*span) for span in chain] for chain in chains_of(sum(doc, []))]
                return SimpleNamespace(coref=[SimpleNamespace(mentions=chain) for chain in chains])
    """,
}


@pytest.fixture(autouse=True)
def with_the_pages_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _, code in PAGE:
        if named := re.match(r"# (\w+\.py)\n", code):
            put(named[1], code)


def options_of(system):
    """Return what follows `harness evaluate` in the page's command for a system."""
    shown = [words[1:] for language, code in PAGE if language == "sh" for words in commands(code)]
    [options] = [words for words in shown if words[words.index("--system") + 1].startswith(f"{system}=")]
    return options


def conll(run, system):
    return run["systems"][system]["metrics"]["conll"]["f1"]


@pytest.mark.parametrize("library", STAND_INS)
def test_a_library_that_knows_the_answer_gets_full_marks(cli, library):
    chains = {" ".join(key.words): [[m.span for m in entity] for entity in key.entities] for key in KEYS}
    Path("chains.json").write_text(json.dumps(chains))
    put("chains.py", CHAINS)
    put(f"{library}.py", STAND_INS[library])
    options = [word.replace("maverick-env/bin/python", f"'{sys.executable}'") for word in options_of(library)]
    run = evaluated(cli, *options, "--match", "exact")
    assert conll(run, library) == pytest.approx(100) and "mentions:none" in run["signature"]


def marked(key):
    words = list(key.words)
    mentions = [(mention, number) for number, entity in enumerate(key.entities, 1) for mention in entity]
    for mention, number in sorted(mentions, key=lambda pair: pair[0].end - pair[0].start):
        words[mention.start] = "[" + words[mention.start]
        words[mention.end] += f"]_{number}"
    return "Here is the text:\n" + " ".join(words)


class Endpoint(BaseHTTPRequestHandler):
    """A chat API that first does what the server's script holds for a document, and then answers rightly."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert (self.path, request["model"]) == ("/v1/chat/completions", "my-model")
        assert self.headers["Authorization"] == f"Bearer {API_KEY}"
        [key] = [key for key in KEYS if request["messages"][0]["content"].endswith(view_of(key).text)]
        self.server.asked[key.id] += 1
        status = next(self.server.script.get(key.id, iter([])), 200)
        if status == "hang":
            self.server.is_closing.wait()
            return
        reply = {"choices": [{"index": 0, "message": {"role": "assistant", "content": marked(key)}}]}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply if status == 200 else {"error": {"message": "not now"}}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.asked, server.script, server.is_closing = Counter(), {}, Event()
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.is_closing.set()
        server.shutdown()


def test_a_prompted_model_gets_through_a_rate_limit_a_hang_and_an_outage(cli, server):
    limited, hung, failing = (key.id for key in KEYS[-3:])
    server.script = {limited: iter([429]), hung: iter(["hang"]), failing: iter([500] * 3)}
    options = [word.replace(":8000/", f":{server.server_port}/") for word in options_of("llm")]
    assert f"llm.base_url=http://127.0.0.1:{server.server_port}/v1" in options
    options += ["--document-timeout", "6", "--match", "exact"]

    partial = evaluated(cli, *options, code=3)
    assert partial["systems"]["llm"]["unanswered"] == [failing] and partial["partial"] == ["llm"]
    assert server.asked == {key.id: 1 for key in KEYS} | {limited: 2, hung: 2, failing: 3}

    server.asked.clear()
    assert conll(evaluated(cli, *options, "--resume"), "llm") == pytest.approx(100)
    assert server.asked == {failing: 1}
    stored = [file.read_bytes() for file in Store().root.rglob("*") if file.is_file()]
    assert stored and not any(API_KEY.encode() in content for content in stored)
