"""The messages for a response that does not fit a key whose datasets share their ids."""

import pytest

import harness

TEXT = harness.Document(id="a", words=("Ann", "hurt", "herself"))


@pytest.fixture
def gold(tmp_path):
    for folder in ("gold", "out/1", "out/2"):
        (tmp_path / folder).mkdir(parents=True)
        for name in ("en", "fr"):
            harness.write([[(0, 0), (2, 2)]], tmp_path / folder / f"{name}.jsonl", key=TEXT)
    return tmp_path / "gold"


def test_a_missing_response_is_reported_before_the_shared_ids(gold):
    with pytest.raises(harness.InputError) as caught:
        harness.score(gold, gold.parent / "nowhere")
    assert caught.value.file.endswith("nowhere")


def test_a_folder_of_seeds_points_to_compare(gold):
    with pytest.raises(harness.InputError, match="harness compare"):
        harness.score(gold, gold.parent / "out")


def test_converting_to_one_file_says_how_to_keep_the_ids(gold):
    notices = harness.convert(gold, gold.parent / "all.jsonl")
    assert any("end the output in /" in notice.message for notice in notices)
