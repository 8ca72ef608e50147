import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from corefio import InputError
from harness.dashboard import unpacking
from harness.dashboard.unpacking import Upload
from harness.dashboard.upload_box import Box
from harness.dashboard.uploads import score_uploads
from harness.runs.store import Store
from tests.support.runs import conll

RIGHT, WRONG = "(1) (1) -", "(1) - (1)"


def file(name, *documents):
    return Upload(name, conll(*documents).encode())


def zipped(name, *files):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for member in files:
            archive.writestr(*member)
    return Upload(name, content.getvalue())


def muc(key, responses):
    run = Store().load(score_uploads(key, responses, Store()).run)
    return {name: system.metrics["muc"]["f1"] for name, system in run.systems.items()}


KEY = [file("key.conll", ("a", RIGHT), ("b", RIGHT))]
GOOD = [file("1.conll", ("a", RIGHT)), file("2.conll", ("b", RIGHT))]
HALF = [GOOD[0], file("2.conll", ("b", WRONG))]


def inside(folder, files):
    return [one._replace(name=f"{folder}/{one.name}") for one in files]


def test_responses_of_one_name_stay_apart():
    box = Box("Responses", keeps_namesakes=True)
    box.add([file("out.conll", ("a", RIGHT)), file("out.conll", ("a", WRONG))])
    assert muc([file("out.conll", ("a", RIGHT))], box.files) == {"out.conll": 100, "2/out.conll": 0}


def test_a_second_system_keeps_the_file_that_it_shares_with_the_first():
    box = Box("Responses", keeps_namesakes=True)
    for files in (GOOD, HALF, GOOD):
        box.add(files)
    assert muc(KEY, box.files) == {"response": 100, "2/response": 50}


def test_a_repaired_file_replaces_the_faulty_one():
    box = Box("Responses", keeps_namesakes=True, files=list(HALF), faulty={"2.conll"})
    box.add(GOOD[1:])
    assert box.files == GOOD


def test_files_named_like_the_keys_are_one_response():
    key = [file("a.conll", ("a", RIGHT)), file("b.conll", ("b", RIGHT))]
    assert muc(key, [key[0], file("b.conll", ("b", WRONG))]) == {"response": 50}


def test_files_that_answer_different_documents_are_one_system_beside_a_whole_one():
    assert muc(KEY, [*HALF, KEY[0]._replace(name="whole.conll")]) == {"response": 50, "whole.conll": 100}


def test_each_folder_and_each_archive_is_a_system():
    responses = [*inside("good", GOOD), zipped("half.zip", *inside("out", HALF))]
    assert muc([zipped("key.zip", *GOOD)], responses) == {"good": 100, "half.zip": 50}


def test_an_archive_may_hold_rival_systems():
    both = zipped("all.zip", *inside("good", GOOD), *inside("half", HALF))
    assert muc(KEY, [both]) == {"all.zip/good": 100, "all.zip/half": 50}


def test_stand_off_annotations_go_with_their_text():
    notes = b"T1\tPER 0 3\tAda\nT2\tPER 9 12\tshe\nR1\tCoreference Arg1:T2 Arg2:T1\n"
    one = [Upload("one.txt", b"Ada said she left.\n"), Upload("one.ann", notes)]
    both = [*one, Upload("two.txt", b"Ada said she came.\n"), Upload("two.ann", notes)]
    assert muc(one, one) == {"one.ann": 100}
    assert muc(both, both) == {"response": 100}


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (file("../key/key.conll", ("a", WRONG)), "leads out"),
        (zipped("x.zip", GOOD[0], file("../../key/key.conll", ("a", WRONG))), "leads out"),
        (zipped("x.zip", file("..\\out.conll", ("a", WRONG))), "leads out"),
        (zipped("x.zip", Upload("big.conll", b"0" * 5000)), "limit"),
        (zipped("x.zip", *GOOD, *inside("more", GOOD)), "limit"),
        (zipped("x.zip", Upload("README.md", b"Hello")), "no annotation"),
        (Upload("x.zip", zipped("x.zip", *GOOD).content[:60]), "damaged"),
        (file("bad.conll", ("a", "- (1 -")), "never"),
    ],
)
def test_a_bad_response_is_refused_and_the_good_one_is_scored(upload, cause, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_SIZE", 4000)
    monkeypatch.setattr(unpacking, "MAX_FILES", 3)
    scored = score_uploads(KEY, [upload, *KEY], Store())
    [fault] = scored.faults.values()
    assert (cause in fault.cause, fault.file) == (True, upload.name)
    [system] = Store().load(scored.run).systems.values()
    assert system.metrics["muc"]["f1"] == 100


def test_a_readme_is_not_called_an_empty_folder():
    with pytest.raises(InputError, match=r"README.md: this holds no annotation"):
        score_uploads([Upload("README.md", b"Hello")], KEY, Store())


def test_warnings_name_the_pages_controls():
    key, response = file("key.conll", ("a", "(1) (1) (2)")), file("out.conll", ("a", RIGHT))
    [warning] = score_uploads([key], [response], Store()).warnings["out.conll"]
    assert "“Singletons: drop”" in warning


def test_errors_and_stored_warnings_name_the_pages_controls():
    key = file("key.conll", ("a", "(1) (1) (2)"))
    miscopied = Upload("typo.conll", conll(("a", "(1) (1) - -"), word="x").encode())
    scored = score_uploads([key], [miscopied, file("out.conll", ("a", RIGHT))], Store())
    assert "“Repair miscopied text”" in scored.faults["typo.conll"].fix
    [stored] = Store().load(scored.run).systems["out.conll"].warnings
    assert "“Singletons: drop”" in stored


def test_a_prediction_given_as_the_key_warns_here_and_on_the_command_line(cli, tmp_path):
    gold = {"doc_key": "a", "clusters": [[[0, 0], [2, 2], [4, 4]]]}
    both = gold | {"predicted_clusters": [[[0, 0], [2, 2]]]}
    gold, both = (Upload(f"{n}.jsonl", json.dumps(record).encode()) for n, record in enumerate([gold, both]))
    for upload in (gold, both):
        (tmp_path / upload.name).write_bytes(upload.content)
    for key, response, warns in [(both, gold, True), (gold, both, False), (both, both, False)]:
        assert ("swapped" in str(score_uploads([key], [response], Store()).warnings)) == warns
        assert ("swapped" in cli("score", tmp_path / key.name, tmp_path / response.name).stderr) == warns
