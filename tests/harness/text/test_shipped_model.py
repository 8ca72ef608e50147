"""If one of these fails after a change to a system, rebuild the weights: see data/weights/README.md."""

import pytest

import harness
from harness.corpora import Corpus
from harness.storage.folders import shipped
from harness.text.model import SHIPPED, read_model
from tests.support.spacy_model import with_spacy  # noqa: F401

pytestmark = pytest.mark.usefixtures("with_spacy")

# CoNLL F1 when the weights were built. Features that change their meaning but not their names move it.
SCORES = {"ranker": 77.3, "greedy": 57.3, "candel": 62.6}


def test_the_model_is_small_and_its_note_gives_the_command_that_built_it():
    model = read_model(SHIPPED)
    options = " ".join(f"--system {name}" for name in model.systems)
    assert f"--corpus {model.training.name} {options} --out" in (shipped("weights") / "README.md").read_text(
        "utf-8"
    )
    assert list(model.systems) == list(SCORES)
    assert SHIPPED.stat().st_size < 10_000_000


def score(system):
    resolver, scorer = harness.Resolver(system), harness.Scorer(singletons="drop", match="head")
    for key in Corpus.named("sample").documents("dev"):
        scorer.add(key, resolver(" ".join(key.words)))
    return scorer.result(warn=False).headline("conll")


@pytest.mark.parametrize("system", SCORES)
def test_the_weights_fit_the_code(system):
    assert score(system) == pytest.approx(SCORES[system], abs=1)


def test_the_example_in_the_docs(cli):
    result = cli("resolve", input="Anna sold her old car to Tom. He drove it home and thanked her.\n")
    assert result.stdout in (shipped("weights").parents[1] / "docs" / "resolve.md").read_text("utf-8")
    assert "[Anna]_1 sold [[her]_1" in result.stdout
