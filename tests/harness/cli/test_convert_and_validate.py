import json

import pytest

import corefio
from tests.support.standoff_samples import ALL_SAMPLES, CHAINS, SAMPLES, WORDS, chains, edited, save


@pytest.fixture
def key(tmp_path):
    (tmp_path / "in").mkdir()
    return save(tmp_path / "in", SAMPLES["conllu"])


def test_convert_says_what_is_lost(cli, key, tmp_path):
    result = cli("convert", key, tmp_path / "out.conll")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "conll2012 cannot hold entity types" in result.stderr
    assert chains(corefio.read(tmp_path / "out.conll")[0]) == CHAINS


def test_convert_between_standard_streams(cli):
    result = cli(
        "convert", "-", "-", "--from", "conll2012", "--to", "CRAC", input=SAMPLES["conll2012"]["cat.conll"]
    )
    assert result.stdout == SAMPLES["crac"]["cat.txt"]


@pytest.mark.parametrize("way", ["same", "dots", "symlink", "hardlink", "folder", "linked folder", "key"])
def test_convert_never_overwrites_its_input(cli, key, tmp_path, way):
    before = key.read_bytes()
    (tmp_path / "soft.conllu").symlink_to(key)
    (tmp_path / "hard.conllu").hardlink_to(key)
    (tmp_path / "alias").symlink_to(key.parent)
    arguments = {
        "same": [key, key],
        "dots": [key, key.parent / ".." / "in" / key.name],
        "symlink": [key, tmp_path / "soft.conllu"],
        "hardlink": [key.parent, tmp_path / "hard.conllu"],
        "folder": [key.parent, key],
        "linked folder": [key.parent, tmp_path / "alias" / "new.conllu"],
        "key": [save(tmp_path, SAMPLES["crac"]), key, "--key", key],
    }
    result = cli("convert", *arguments[way])
    assert result.exit_code == 2
    assert "would change the input" in result.stderr
    assert (key.read_bytes(), list(key.parent.iterdir())) == (before, [key])


@pytest.mark.parametrize(("given", "output"), [("cat.ann", "cat.txt"), ("cat.txt", "cat.ann")])
def test_convert_never_overwrites_a_companion(cli, tmp_path, given, output):
    save(tmp_path, SAMPLES["litbank"])
    assert cli("convert", tmp_path / given, tmp_path / output, "--to", "crac").exit_code == 2
    assert (tmp_path / output).read_text() == SAMPLES["litbank"][output]


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        (SAMPLES["crac"], ["out.unknown"], "does not say which format"),
        (SAMPLES["crac"], ["out.conll", "--to", "brat"], "cannot be written"),
        (ALL_SAMPLES["apf"], ["out.conll"], "no words"),
        (edited("crac", "Hart|e1]", "Hart"), ["out.conll"], "never closes"),
    ],
)
def test_convert_refuses_and_writes_nothing(cli, tmp_path, files, arguments, cause):
    result = cli("convert", save(tmp_path, files), tmp_path / arguments[0], *arguments[1:])
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == list(files)


def test_convert_says_which_chains_it_takes(cli, tmp_path):
    both = {
        "doc_key": "a_0",
        "sentences": [list(WORDS)],
        "clusters": [[[0, 1]]],
        "predicted_clusters": [[[3, 3]]],
    }
    source, output = save(tmp_path, {"a.jsonl": json.dumps(both)}), tmp_path / "out.conll"
    assert "the prediction was taken" in cli("convert", source, output).stderr
    (predicted,) = corefio.read(output)
    assert not cli("convert", source, output, "--chains", "gold").stderr
    assert (predicted.id, chains(predicted)) == ("(a); part 000", {frozenset({(3, 3)})})
    assert chains(corefio.read(output)[0]) == {frozenset({(0, 1)})}


def test_convert_onto_a_key(cli, key, tmp_path):
    response = save(tmp_path, {"r.txt": "Zo|[e1 ë Hart|e1] fed her 🐈. She|[e1] likes it today."})
    assert cli("convert", response, tmp_path / "out.conllu", "--key", key).exit_code == 0
    (document,) = corefio.read(tmp_path / "out.conllu")
    assert (document.id, document.words, document.sentence_ids) == ("cat", WORDS, ("a", "b"))
    assert chains(document) == {frozenset({(0, 1), (6, 6)})}


@pytest.mark.parametrize("output", ["out.conllu", "out.jsonl"])
def test_a_document_without_an_id_still_finds_its_key(cli, key, tmp_path, output):
    cli("convert", save(tmp_path, SAMPLES["crac"]), tmp_path / output)
    scores = json.loads(cli("score", key, tmp_path / output, "--match", "exact", "--json").stdout)
    assert scores["metrics"]["conll"]["f1"] == 100


def test_validate_a_sound_file(cli, key):
    result = cli("validate", key)
    assert (result.exit_code, result.stderr) == (0, "")
    assert "valid conllu (documents: 1, words: 11, entities: 3, mentions: 6)" in result.stdout


def test_validate_lists_every_fault_in_order(cli, tmp_path):
    sound = SAMPLES["conll2012"]["cat.conll"]
    broken = sound.replace("*) 0)", "*) -").replace("(DATE) (2)", "(DATE) 2)").replace("(VP* like", "VP like")
    result = cli("validate", save(tmp_path, {"a.conll": broken + sound}), "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["valid"]) == (2, False)
    assert [fault["line"] for fault in report["faults"]] == [2, 10, 12, 16]
    assert result.stderr.count("Fix:") == 4


def test_validate_goes_on_through_a_folder(cli, tmp_path):
    save(tmp_path, edited("apf", "</entity>", "") | edited("muc", 'ID="5"', 'ID="4"'))
    assert "2 faults" in cli("validate", tmp_path).stdout


def test_validate_warns_of_a_repeated_mention(cli, tmp_path):
    result = cli("validate", save(tmp_path, edited("crac", "it|[e2]", "it|[e2],[e3]")))
    assert (result.exit_code, "more than once" in result.stderr) == (0, True)
