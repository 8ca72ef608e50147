import gzip
import json
import os

import pytest

from corefio import InputError, read, reading
from corefio.files import paths
from harness.inputs.paths import Key
from harness.scoring import score
from tests.support.json_samples import RECORDS, save

E2E = RECORDS["e2e"]


def test_a_folder_is_read_at_any_depth_without_its_companions_and_notes(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    (tmp_path / "deep" / "d.jsonl.gz").write_bytes(gzip.compress(json.dumps(E2E).encode()))
    for name, text in {"README.md": "Hi", ".DS_Store": "x", "a.txt": "No mention.", "a.ann": ""}.items():
        (tmp_path / name).write_text(text)
    save(tmp_path / "readme_corpus.json", E2E | {"doc_key": "r"})
    assert [document.id for document in read(tmp_path)] == ["a", "d_0", "r"]
    assert [document.id for document in read(tmp_path / "a.txt")] == ["a"]


def test_no_other_file_is_skipped_and_all_faults_are_collected(tmp_path):
    for name, text in {"a.txt": "Plain text.", "b.json": " \n", "c.json": "[]"}.items():
        (tmp_path / name).write_text(text)
    save(tmp_path / "d.json", E2E)
    faults = []
    assert len(list(reading.stream(tmp_path, faults=faults))) == 1
    assert [fault.cause.split()[-1] for fault in faults] == ["text.'", "empty", "documents"]
    with pytest.raises(InputError, match=r"a\.txt"):
        read(tmp_path)


def test_an_empty_folder_and_a_missing_file_are_refused(tmp_path):
    with pytest.raises(InputError, match="folder is empty"):
        read(tmp_path)
    with pytest.raises(InputError, match="No such file"):
        read(tmp_path / "absent")


def test_standard_input_is_read_within_the_limit(tmp_path, cli, monkeypatch):
    key = save(tmp_path / "key.jsonl", E2E)
    result = cli("score", key, "-", "--json", input=gzip.compress(key.read_bytes()))
    assert json.loads(result.stdout)["metrics"]["conll"]["f1"] == 100
    monkeypatch.setattr(paths, "MAX_FILE_SIZE", 10)
    result = cli("score", key, "-", input=key.read_bytes())
    assert (result.exit_code, "stdin: the input is larger" in result.stderr) == (2, True)


def test_a_pipe_is_read():
    output, source = os.pipe()
    os.write(source, json.dumps(E2E).encode())
    os.close(source)
    assert read(f"/dev/fd/{output}")[0].id == "d_0"
    os.close(output)


def test_a_key_file_with_no_mentions_is_refused_only_for_scoring(tmp_path, cli):
    blind = save(tmp_path / "blind.jsonl", E2E | {"clusters": [[]]})
    response = save(tmp_path / "response.jsonl", E2E)
    result = cli("score", blind, response)
    assert (result.exit_code, "the key has no mentions" in result.stderr) == (2, True)
    assert cli("validate", blind).exit_code == 0
    assert cli("convert", response, tmp_path / "out.jsonl", "--key", blind).exit_code == 0
    assert score(read(blind), response, warn=False)["conll"]["f1"] == 0


def test_one_singleton_in_one_document_makes_a_key(tmp_path):
    records = E2E | {"clusters": [[(0, 0)]]}, E2E | {"doc_key": "e", "clusters": []}
    assert len(Key(save(tmp_path / "key.jsonl", *records)).documents) == 2


def conllu(text, entity="e1"):
    """A document with no id of its own, whose first word is a mention."""
    rows = [
        f"{number}\t{word}\t_\t_\t_\t_\t0\tdep\t_\t{f'Entity=({entity})' if number == 1 else '_'}\n"
        for number, word in enumerate(text.split(), 1)
    ]
    return "# global.Entity = eid\n" + "".join(rows) + "\n"


STORY = "Ann said that she would be late"
BACKUPS = ["a.conllu~", "a.conllu.~1~", "#a.conllu#", "a.conllu.bak", "a.BAK", "a.conllu.orig", "~$a.conllu"]
COPIES = [
    "a copy.conllu",
    "a copy 2.conllu",
    "a - Copy (2).conllu",
    "Copy of a.conllu",
    "a (1).conllu",
    "a(1).conllu",
    "a 2.conllu",
    "a_old.conllu",
    "a.bak.conllu",
    "a.conllu.1",
]


@pytest.mark.parametrize("role", ["key", "response"])
@pytest.mark.parametrize("name", BACKUPS + COPIES)
def test_a_backup_or_copy_is_never_another_document(name, role, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(STORY))
    (tmp_path / name).write_text(conllu(STORY))
    assert [document.id for document in read(tmp_path, role=role)] == ["a"]

    (tmp_path / name).write_text(conllu(STORY.replace("late", "early")))
    if name in BACKUPS:
        assert [document.words[-1] for document in read(tmp_path, role=role)] == ["late"]
    else:
        with pytest.raises(InputError, match=r"copy of a\.conllu"):
            read(tmp_path, role=role)


@pytest.mark.parametrize("name", [*COPIES, "b.orig"])
def test_another_text_under_such_a_name_is_a_document(name, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu(STORY))
    (tmp_path / name).write_text(conllu("Bob left his hat"))
    assert len(read(tmp_path)) == 2


def test_a_mention_after_a_leading_blank_token_has_integer_offsets(tmp_path):
    record = {"tokens": ["Ann", " ", "left"], "clusters": [[(0, 0)]]}
    assert type(read(save(tmp_path / "a.json", record))[0].mentions[0].start) is int
