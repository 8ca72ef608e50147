import gzip
import json
import re
import sys

import click
import pytest
from click.testing import CliRunner

import harness
from corefio import InputError, read
from corefio.writing import WRITERS
from harness.cli import main
from harness.reports.resolved_text import bracketed
from harness.storage.folders import shipped
from harness.text import resolver
from tests.support.evaluation import put
from tests.support.spacy_model import with_spacy  # noqa: F401

pytestmark = pytest.mark.usefixtures("with_spacy")

STORY = "Anna Berg sold her old car.\r\n\r\nAnna Berg was glad. 🎉 She thanked Tom.\r\n"
ANNA = ["Anna Berg", "her", "Anna Berg", "She"]
OWN_SYSTEMS = """
class Together:
    def resolve(self, view):
        return [view.mentions]

class Broken:
    def resolve(self, view):
        raise KeyError("oops")

class First:
    def __init__(self, count: int = 2):
        self.count = count
    def fit(self, documents):
        self.skipped = len(documents) - 7
    def state(self):
        return self.skipped
    def restore(self, state):
        self.skipped = state
    def resolve(self, view):
        return [view.mentions[self.skipped :][: self.count]]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("resolve")
    (folder / "story.txt").write_bytes(b"\xef\xbb\xbf" + STORY.encode())
    (folder / "own.py").write_text(OWN_SYSTEMS)
    return folder


def train(folder, name, *options):
    arguments = ["train", "--train", str(shipped("sample") / "dev.conllu"), "--out", str(folder / name)]
    result = CliRunner().invoke(main, [*arguments, *options], env={"HARNESS_HOME": str(folder / "home")})
    assert result.exit_code == 0, result.output
    return folder / name


GREEDY = ("--system", "greedy", "--set", "greedy.cost_ratio=2")


@pytest.fixture(scope="module")
def model(with_spacy, folder):  # noqa: F811
    return train(folder, "model.json.gz", *GREEDY)


@pytest.fixture
def resolve(cli, folder, model):
    return lambda *options: cli("resolve", folder / "story.txt", "--model", model, *options)


def test_python_call_gives_chains_and_their_characters(model):
    document = harness.resolve(STORY, model=model)
    assert isinstance(document, harness.Document)
    assert document.chains == [ANNA]
    assert document.characters(document.entities[0][-1]) == (STORY.index("She"), STORY.index("She") + 3)
    assert {mention.type for mention in document.entities[0]} == {"person"}
    assert ["her old car"] in harness.resolve(STORY, model=model, singletons=True).chains


@pytest.mark.parametrize("text", ["", " \n", "."])
def test_a_text_without_mentions_has_no_chains(model, text):
    assert harness.resolve(text, model=model).entities == ()


def test_piped_output_is_the_text_with_brackets(cli, resolve, model):
    expected = "[Anna Berg]_1 sold [her]_1 old car.\n\n[Anna Berg]_1 was glad. 🎉 [She]_1 thanked Tom.\n"
    assert resolve().stdout == expected
    assert cli("resolve", "--model", model, input=STORY).stdout == expected


def test_colours_nest_and_the_text_cannot_steer_the_terminal(model):
    document = harness.resolve(STORY + "\x1b]0;title\x07 \x9b2J \r[red]", model=model, singletons=True)
    plain, coloured = (bracketed(document, coloured=choice) for choice in (False, True))
    assert "[[her]_1 old car]_2" in plain
    assert click.style("her", fg="blue") + click.style("]_1", fg="blue") in coloured
    assert click.style(" old car", fg="red") in coloured
    assert click.unstyle(coloured) == plain
    assert not re.search(r"[\x1b\x07\x9b]|\r(?!\n)", plain)


def test_of_two_crossing_mentions_only_the_earlier_has_brackets(cli, model, tmp_path):
    system = tmp_path / "crossing.py"
    system.write_text("def resolve(view):\n    return [[(0, 2), (5, 5)], [(2, 3), (6, 6)]]\n")
    result = cli("resolve", "--model", model, f"--system={system}:resolve", input="a b c d e f g")
    assert result.stdout == "[a b c]_1 d e [f]_1 [g]_2\n"
    assert "a mention crosses another" in result.stderr and "c d" in result.stderr


def test_a_byte_order_mark_moves_the_offsets_and_nothing_else(model):
    clean, marked = (harness.resolve(mark + STORY, model=model) for mark in ("", "\ufeff"))
    assert (marked.words, marked.chains) == (clean.words, clean.chains)
    assert marked.offsets == tuple((start + 1, end + 1) for start, end in clean.offsets)
    assert harness.resolve("An\ufeffna left", model=model).words == ("An\ufeffna", "left")


def test_json_offsets_count_the_characters_of_the_file(resolve):
    [chain] = json.loads(resolve("--json").stdout)["chains"]
    assert [STORY[mention["start"] : mention["end"]] for mention in chain["mentions"]] == ANNA


@pytest.mark.parametrize("format", WRITERS)
def test_every_output_format_reads_back(resolve, tmp_path, format):
    path = tmp_path / f"out{WRITERS[format].suffixes[0]}"
    result = resolve("--out", path)
    assert (result.exit_code, result.output) == (0, "")
    [document] = read(path)
    assert [[document.quote(*m.span) for m in entity] for entity in document.entities] == [ANNA]
    assert resolve("--to", format).stdout == path.read_text(encoding="utf-8")


def test_a_pronoun_resolvers_pairs_become_chains(model):
    assert ["Anna Berg", "her"] in [
        chain[:2] for chain in harness.resolve(STORY, system="hobbs", model=model).chains
    ]


def test_own_systems_run_and_their_crash_is_exit_3(resolve, folder):
    assert "[Tom]_1" in resolve("--system", f"{folder}/own.py:Together").stdout
    crashed = resolve("--system", f"{folder}/own.py:Broken")
    assert (crashed.exit_code, crashed.stdout) == (3, "")
    assert "KeyError" in crashed.stderr


def test_an_own_system_is_saved_but_a_model_never_chooses_code(cli, folder):
    system = f"{folder}/own.py:First"
    own = train(folder, "own.json.gz", "--system", system, "--set", "First.count=3")
    assert harness.resolve(STORY, system=system, model=own).chains == [["her old car", "her", "Anna Berg"]]
    refused = cli("resolve", folder / "story.txt", "--model", own)
    assert refused.exit_code == 2
    assert "--system" in refused.stderr


def test_training_twice_writes_the_same_bytes(folder, model):
    assert train(folder, "again.json.gz", *GREEDY).read_bytes() == model.read_bytes()


def changed(change):
    def damage(content):
        data = json.loads(gzip.decompress(content))
        change(data)
        return json.dumps(data).encode()

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: content[:2000], "damaged"),
        (lambda content: b"{}", "not a usable model"),
        (lambda content: b"[" * 100_000, "not a usable model"),
        (changed(lambda data: data.update(model_format=2)), "format 2"),
        (changed(lambda data: data.update(systems={})), "no system"),
        (changed(lambda data: data["detector"]["heads"].update(trees="tree")), "checksum"),
        (changed(lambda data: data["detector"]["types"]["weights"].pop()), "not a usable model"),
        (changed(lambda data: data["detector"].update(threshold="high")), "not a usable model"),
        (changed(lambda data: data["systems"]["greedy"].update(state=[])), "not a usable model"),
    ],
)
def test_a_damaged_model_is_bad_input(cli, folder, model, tmp_path, damage, cause):
    (tmp_path / "bad").write_bytes(damage(model.read_bytes()))
    result = cli("resolve", folder / "story.txt", "--model", tmp_path / "bad")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert str(tmp_path / "bad") in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "no text"),
        ("Ann".encode("utf-16"), "UTF-8"),
        ("café".encode("latin-1"), "UTF-8"),
        (b"a " * 51, "limit"),
    ],
)
def test_bad_text_is_refused(cli, monkeypatch, content, cause):
    monkeypatch.setattr(resolver, "MAX_CHARACTERS", 100)
    result = cli("resolve", "-", input=content)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--system", "link-first"], "harness train --system link-first"),
        (["--system", "gredy"], "greedy"),
        (["--system", "command:true"], "Python system"),
        (["--out", "chains.xyz"], "conllu"),
        (["--to", "conllu", "--json"], "--out"),
    ],
)
def test_bad_requests_say_what_to_do(resolve, options, advice):
    result = resolve(*options)
    assert result.exit_code == 2
    assert advice in result.stderr


def test_an_annotated_file_is_not_taken_for_prose(cli):
    result = cli("resolve", shipped("sample") / "dev.conllu")
    assert result.exit_code == 2
    assert "evaluate --test" in result.stderr


def test_inputs_are_never_overwritten(cli, resolve, folder, model):
    before = {path: path.read_bytes() for path in (folder / "story.txt", model)}
    for path in before:
        assert resolve("--out", path, "--to", "conllu").exit_code == 2
    assert cli("train", "--train", folder / "story.txt", "--out", folder / "story.txt").exit_code == 2
    assert cli("train", "--corpus", "sample", "--system", "hobbs", "--out", model).exit_code == 2
    assert {path: path.read_bytes() for path in before} == before


def test_an_output_that_cannot_be_written_is_refused_before_training(cli, tmp_path):
    result = cli("train", "--corpus", "sample", "--out", tmp_path)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"Error: {tmp_path}: cannot be written")


def test_a_lone_surrogate_is_bad_input(model):
    with pytest.raises(InputError, match="not plain text"):
        harness.resolve("Ann \ud800", model=model)


def test_two_projects_train_together_and_resolve_side_by_side(folder, tmp_path):
    code = OWN_SYSTEMS.replace("[: self.count]", "[: __import__('utils').COUNT]")
    code = code.replace("len(documents) - 7", "__import__('utils').COUNT - 2")
    systems = []
    for project, count in ("two", 2), ("three", 3):
        put(tmp_path / project / "utils.py", f"COUNT = {count}")
        systems.append(f"{project}={put(tmp_path / project / 'own.py', code)}:First")
    both = train(folder, "both.json.gz", "--system", systems[0], "--system", systems[1])
    resolvers = [harness.Resolver(system, both) for system in systems]
    for _ in range(2):
        assert [each(STORY).chains for each in resolvers] == [
            [["Anna Berg", "her old car"]],
            [["her old car", "her", "Anna Berg"]],
        ]
    assert "utils" not in sys.modules


def test_a_resolver_keeps_its_system_through_errors_and_replaces_a_dead_one(model, tmp_path):
    code = """
        import os

        class Odd(Exception): ...

        class Counting:
            calls = 1
            def resolve(self, view):
                if "raise" in view.words: raise Odd("as asked")
                if "die" in view.words: os._exit(1)
                self.calls += 1
                return [view.mentions[: self.calls]]
    """
    counting = harness.Resolver(f"{put(tmp_path / 'counting.py', code)}:Counting", model)
    assert len(counting(STORY).chains[0]) == 2
    with pytest.raises(RuntimeError, match="Odd: as asked"):
        counting("Anna will raise it.")
    assert len(counting(STORY).chains[0]) == 3
    with pytest.raises(Exception, match="its process died"):
        counting("Anna will die.")
    assert len(counting(STORY).chains[0]) == 2


def test_a_model_that_names_a_former_module_opens(model, tmp_path):
    rename = changed(
        lambda data: data.update(systems={"systems.pairwise.system:Greedy": data["systems"]["greedy"]})
    )
    (tmp_path / "old").write_bytes(rename(model.read_bytes()))
    assert harness.resolve(STORY, model=tmp_path / "old").chains == [ANNA]
