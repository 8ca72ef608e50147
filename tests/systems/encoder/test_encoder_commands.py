"""The encoder through the commands, the Python API and the dashboard, on a tiny encoder."""

import gzip
import json
import subprocess
import sys
from dataclasses import replace

import pytest
from streamlit.testing.v1 import AppTest

import corefio
import harness
from harness.dashboard.views.resolve_text import ResolvingWork
from harness.storage.home import home
from harness.systems.registry import SYSTEMS
from harness.text import resolver
from tests.support.pairwise import sample
from tests.support.spacy_model import with_spacy  # noqa: F401

pytestmark = [pytest.mark.xdist_group("encoder"), pytest.mark.usefixtures("with_spacy")]

STORY = "Anna Berg sold her car to a neighbour.\n\nShe was glad, and\nshe thanked him.\n"


@pytest.fixture(scope="module")
def options(neural, folders, tmp_path_factory):
    """The options that train the tiny encoder for a few steps on two documents."""
    file = tmp_path_factory.mktemp("corpus") / "train.conllu"
    corefio.write(sample("train", 2), file)
    settings = [f"encoder.model={folders['roberta']}", "encoder.folds=2", "encoder.epochs=1"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(neural.networks, "_LEAST_STEPS", 20)
        yield ["--train", str(file), "--system", "encoder", *(f"--set={each}" for each in settings)]


@pytest.fixture(scope="module")
def model(options, tmp_path_factory):
    from harness.cli import main

    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_HOME", str(folder / "home"))
        main(["train", *options, "--out", str(folder / "tiny.json.gz")], standalone_mode=False)
    return folder / "tiny.json.gz"


@pytest.fixture(scope="module")
def resolve(model, folders):
    return harness.Resolver(model=model, settings={"encoder": {"model": str(folders["roberta"])}})


@pytest.mark.parametrize("mentions", ["gold", "predicted", "none"])
def test_evaluate_shows_it_nothing_of_the_test_chains(neural, cli, options, mentions, tmp_path, monkeypatch):
    answers, answer = [], neural.system.Encoder.resolve

    def noting(system, view):
        answers.append((view, answer(system, view)))
        return answers[-1][1]

    monkeypatch.setattr(neural.system.Encoder, "resolve", noting)
    [key] = sample("dev", 1)
    apart = replace(key, entities=tuple((mention,) for mention in reversed(key.mentions)))
    for number, document in enumerate([key, apart]):
        corefio.write([document], file := tmp_path / f"test{number}.conllu")
        result = cli("evaluate", *options, "--test", file, "--mentions", mentions, "--jobs", 1, "--json")
        assert result.exit_code == 0 and json.loads(result.stdout), result.stderr
    [(view, resolution), again] = answers
    assert again == (view, resolution) and bool(view.mentions) == (mentions == "gold")
    assert max(map(len, resolution.entities)) > 1


def test_resolve_prints_only_its_answer_and_leaves_nothing_on_disk(
    cli, model, folders, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    result = cli("resolve", "--model", model, f"--set=encoder.model={folders['roberta']}", input=STORY)
    assert (result.exit_code, result.stderr) == (0, "") and "[her]" in result.stdout
    assert not home().exists() and not list(tmp_path.iterdir())


def test_line_ends_change_no_chain(resolve):
    assert resolve(STORY.replace("\n", "\r\n")).entities == resolve(STORY).entities != ()


ODD_TEXTS = [
    "",
    " \n",
    "Anna",
    "... !?",
    "Go!",
    "\u200b",
    "安娜卖掉了她的旧车。",
    "She " + "x" * 5000,
    "I 👩‍👩‍👧 <mask> it",
]


@pytest.mark.parametrize("text", ODD_TEXTS, ids=range(len(ODD_TEXTS)))
def test_an_odd_text_before_a_story_or_alone_gives_mentions_of_that_text(resolve, text):
    alone, before = resolve(text, singletons=True), resolve(f"{text}\n\n{STORY}", singletons=True)
    assert all(mention and mention in text for chain in alone.chains for mention in chain)
    assert "her" in [mention for chain in before.chains for mention in chain]


def test_a_head_trained_on_a_folder_does_not_download_the_folders_name(neural, cli, model, monkeypatch):
    monkeypatch.setattr(neural.pretrained, "hf_hub_download", lambda *_, **__: pytest.fail("it downloads"))
    result = cli("resolve", "--model", model, input=STORY)
    assert result.exit_code == 2 and "there is no folder roberta" in result.stderr


@pytest.mark.parametrize(
    "damage", [{"scale": "AAAA"}, {"linker": {}}, {"finder": {"labels": []}}, {"features": []}], ids=str
)
def test_a_damaged_model_gets_one_message(cli, model, folders, damage, tmp_path):
    content = json.loads(gzip.decompress(model.read_bytes()))
    content["systems"]["encoder"]["state"] |= damage
    (file := tmp_path / "damaged.json.gz").write_bytes(gzip.compress(json.dumps(content).encode(), 0))
    result = cli("resolve", "--model", file, f"--set=encoder.model={folders['roberta']}", input=STORY)
    assert result.exit_code == 2 and "not a usable model" in result.stderr
    assert "Traceback" not in result.stderr


def test_without_the_extra_each_command_says_how_to_install_it(model, options, tmp_path):
    commands = [
        ["resolve", "--model", str(model)],
        ["train", *options, "--out", str(tmp_path / "model.json.gz")],
        ["evaluate", "--system", "encoder"],
    ]
    code = f"""
from importlib.machinery import PathFinder
find_spec = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name == "torch" else find_spec(name, *rest)

from click.testing import CliRunner
from harness.cli import main
for command in {commands!r}:
    result = CliRunner().invoke(main, command, input="Anna left.")
    print(result.exit_code, result.stderr, end="")
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path)
    message = (
        "2 Error: the system encoder needs PyTorch and transformers\n"
        "  Fix: install the extra neural: run `pip install '.[neural]'` in a clone of harness\n"
    )
    assert (result.stdout, result.stderr) == (message * 3, "")


def page():
    from harness.dashboard.views import resolve_text

    resolve_text.draw()


def test_the_dashboard_shows_its_chains(model, folders, monkeypatch):
    entry = SYSTEMS["encoder"]
    presets = {**entry.raw_text_presets, "model": str(folders["roberta"])}
    monkeypatch.setitem(SYSTEMS, "encoder", entry._replace(raw_text_presets=presets))
    monkeypatch.setattr(resolver, "_shipped_resolver", lambda system: harness.Resolver(system, model))
    work = ResolvingWork(text=STORY, system="encoder")
    monkeypatch.setattr("harness.dashboard.desk.kept", lambda name, make: work)  # there is no cookie here
    app = AppTest.from_function(page, default_timeout=120).run()
    app.button[0].click().run()
    assert work.resolved_by == "encoder" and work.resolving.result(120).chains
    assert not app.run().exception
    assert "neighbour" in " ".join(element.proto.body for element in app.get("html"))
    assert not list(home().rglob("*.npz"))
