"""MUC's rules for matching mentions, and GAP's for counting answers.

No official program gave these values. Each is worked out by hand from the rule that its test names.
"""

import pytest

import harness

MUC_WORDS = ["the", "old", "Tarn", "Mill", "shut", "and", "it", "fell"]
MUC_KEY = """<DOC>
<DOCNO>d</DOCNO>
<TXT>
<COREF ID="1" MIN="Tarn Mill">the old Tarn Mill</COREF> shut and <COREF ID="2" REF="1">it</COREF>
<COREF ID="3" REF="1" STATUS="OPT">fell</COREF>
</TXT>
</DOC>
"""
GAP_KEY = """ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
t-1\tAnn met Eve and she left.\tshe\t16\tAnn\t0\tTRUE\tEve\t8\tFALSE\t-
t-2\tBob met Tom and he left.\the\t16\tBob\t0\tFALSE\tTom\t8\tTRUE\t-
"""


@pytest.fixture
def score(tmp_path):
    def score_texts(key, response, extension):
        paths = tmp_path / f"key.{extension}", tmp_path / f"response.{extension}"
        for path, text in zip(paths, (key, response), strict=True):
            path.write_text(text)
        return harness.score(*paths, warn=False)

    return score_texts


def muc_response(*mentions):
    """One entity of these mentions, each given as its words."""
    text = " ".join(MUC_WORDS)
    for number, words in enumerate(mentions, 1):
        link = ' REF="1"' if number > 1 else ""
        text = text.replace(words, f'<COREF ID="{number}"{link}>{words}</COREF>')
    return f"<DOC>\n<DOCNO>d</DOCNO>\n<TXT>\n{text}\n</TXT>\n</DOC>\n"


@pytest.mark.parametrize(
    ("words", "f1"),
    [("Tarn Mill", 100), ("old Tarn Mill", 100), ("old Tarn", 0), ("Mill", 0), ("Tarn Mill shut", 0)],
)
def test_a_response_mention_must_cover_min_and_stay_inside_the_keys(score, words, f1):
    assert score(MUC_KEY, muc_response(words, "it"), "sgml")["muc"]["f1"] == f1


@pytest.mark.parametrize("optional", [[], ["fell"]])
def test_an_optional_mention_counts_only_if_the_response_has_it(score, optional):
    assert score(MUC_KEY, muc_response("the old Tarn Mill", "it", *optional), "sgml")["muc"]["f1"] == 100


def test_an_unanswered_name_is_a_false_negative_even_where_the_key_says_false(score):
    assert score(GAP_KEY, "t-1\tTRUE\tFALSE\n", "tsv")["gap"]["recall"] == pytest.approx(100 / 3)


@pytest.mark.parametrize(
    ("feminine", "masculine", "bias"),
    [
        ("TRUE\tFALSE", "TRUE\tTRUE", 1.5),
        ("FALSE\tFALSE", "TRUE\tTRUE", None),
        ("TRUE\tTRUE", "TRUE\tFALSE", None),
    ],
)
def test_bias_is_feminine_f1_over_masculine_and_undefined_if_either_is_0(score, feminine, masculine, bias):
    scores = score(GAP_KEY, f"t-1\t{feminine}\nt-2\t{masculine}\n", "tsv")
    assert scores["gap_bias"]["ratio"] == pytest.approx(bias)
