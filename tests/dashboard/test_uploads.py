import pytest

from corefio import InputError
from harness.dashboard.uploads import score_uploads
from harness.runs.store import Store
from tests.support.runs import conll

RIGHT, WRONG = "(1) (1) -", "(1) - (1)"


def file(name, *documents):
    return name, conll(*documents).encode()


def muc(key, responses, together=False):
    run = Store().load(score_uploads(key, responses, Store(), together).run)
    return {name: system.metrics["muc"]["f1"] for name, system in run.systems.items()}


def test_responses_of_one_name_stay_apart():
    responses = [file("out.conll", ("a", RIGHT)), file("out.conll", ("a", WRONG))]
    assert muc([file("out.conll", ("a", RIGHT))], responses) == {"out.conll": 100, "2/out.conll": 0}


def test_files_named_like_the_keys_are_one_response():
    key = [file("a.conll", ("a", RIGHT)), file("b.conll", ("b", RIGHT))]
    assert muc(key, [key[0], file("b.conll", ("b", WRONG))]) == {"response": 50}


def test_files_of_other_names_are_one_response_on_request():
    key = [file("key.conll", ("a", RIGHT), ("b", RIGHT))]
    parts = [file("1.conll", ("a", RIGHT)), file("2.conll", ("b", RIGHT))]
    assert muc(key, parts, together=True) == {"response": 100}
    assert list(muc(key, parts)) == ["1.conll", "2.conll"]


def test_stand_off_annotations_go_with_their_text():
    notes = b"T1\tPER 0 3\tAda\nT2\tPER 9 12\tshe\nR1\tCoreference Arg1:T2 Arg2:T1\n"
    files = [("story.txt", b"Ada said she left.\n"), ("story.ann", notes)]
    assert muc(files, files) == {"story.ann": 100}


def test_a_name_cannot_leave_the_upload_folder():
    key = [file("key.conll", ("a", RIGHT))]
    assert muc(key, [file("../key/key.conll", ("a", WRONG))]) == {"key.conll": 0}


def test_a_fault_names_the_file_as_it_was_uploaded():
    with pytest.raises(InputError) as caught:
        muc([file("key.conll", ("a", RIGHT))], [file("bad.conll", ("a", "- (1 -"))])
    assert (caught.value.file, caught.value.line) == ("bad.conll", 3)
