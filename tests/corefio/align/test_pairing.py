from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio import Document, InputError, Mention
from corefio.align import documents as pairing
from corefio.align.documents import pair_documents
from corefio.align.spelling import alike
from corefio.align.unplaced import cuts_word
from corefio.align.waiting_keys import AlikeTexts
from corefio.align.words import align
from corefio.document import EmptyNode, Origin, Syntax
from corefio.formats.common.tokenization import SplitText
from harness.scoring import score
from tests.support.json_samples import spans


def document(name, text, *mentions, file=None, format=None, **fields):
    entities = (tuple(m if isinstance(m, Mention) else Mention(*m) for m in mentions),) if mentions else ()
    origin = Origin(file, 1, format)
    return Document(id=name, words=tuple(text.split(" ")), entities=entities, origin=origin, **fields)


def paired(keys, responses):
    return [(key.id, response and response.id) for key, response in pair_documents(keys, responses)]


SPELLINGS = ["(a/x); part 000", "(a/x); part 0", "a/x_0", "(a/x_0); part 000", "a_x-000", "a/x"]


@pytest.mark.parametrize("key", SPELLINGS)
@pytest.mark.parametrize("response", SPELLINGS)
def test_spellings_of_an_id_are_one(key, response):
    keys = [document("other", "a b"), document(key, "a b")]
    assert paired(keys, [document(response, "a b")]) == [("other", None), (key, response)]


def test_an_exact_id_wins_over_a_spelling():
    keys = [document("x_0", "a"), document("x", "a")]
    assert paired(keys, keys[::-1]) == [("x_0", "x_0"), ("x", "x")]


@pytest.mark.parametrize("name", ["", "x", "same", "(document.1); part 000"])
def test_absent_bare_and_repeated_ids_pair_by_text(name):
    keys = [document(f"(x); part 00{part}", text) for part, text in enumerate(["a b", "c d", "c d"])]
    responses = [document(name, "c d", (0, 0)), document(name, "c d", (1, 1)), document(name, "ab", (0, 0))]
    found = [spans(response) for _, response in pair_documents(keys, responses)]
    assert found == [[[(0, 1)]], [[(0, 0)]], [[(1, 1)]]]


def test_the_ids_that_writers_make_up_pair_by_text():
    responses = [document("(document.1); part 000", "b"), document("document.2", "a")]
    assert paired([document("x", "a"), document("y", "b")], responses)[0] == ("x", "document.2")


def test_file_names_give_way_to_the_text_and_keys_get_distinct_ids():
    keys = [document("all", text, file="k/all.conll") for text in "ab"] + [document("", "c", file="k/c.json")]
    responses = [document("all", text, file="r/all.conll") for text in "cba"]
    assert paired(keys, responses) == [("all", "all"), ("all#2", "all"), ("c#3", "all")]


@pytest.mark.parametrize(
    ("keys", "responses", "cause"),
    [
        (["x", "x"], ["x"], "two documents"),
        (["x", "y"], ["x", "x"], "twice"),
        (["x", "y"], ["x", "x_0"], "twice"),
        (["x", "y"], ["x", "z"], "no such document"),
        (["wsj_0174"], ["wsj"], "no such document"),
        (["x"], ["", ""], "no key document is left"),
    ],
)
def test_extra_and_repeated_documents_are_refused(keys, responses, cause):
    with pytest.raises(InputError, match=cause):
        paired([document(name, "a") for name in keys], [document(name, "a") for name in responses])


def test_a_text_that_no_key_has_is_shown_against_the_nearest():
    with pytest.raises(InputError, match=r"document y.*'e' and the response has 'f'"):
        paired([document("x", "a b c"), document("y", "d e f")], [document("", "d f")])


@pytest.mark.parametrize("spelling", ["d{}", "d{}_0", ""])
@pytest.mark.parametrize("step", [1, 2])
def test_responses_are_not_read_far_ahead(spelling, step, monkeypatch):
    monkeypatch.setattr(pairing, "BATCH_WORDS", 100)
    held, most, answered = set(), 0, 0

    def responses():
        for number in range(0, 300, step):
            held.add(f"w{number}")
            yield document(spelling.format(number), f"w{number}")

    for key, response in pair_documents((document(f"d{n}", f"w{n}") for n in range(300)), responses()):
        most, answered = max(most, len(held)), answered + bool(response)
        held.discard(key.words[0])
    assert (most <= 10, answered) == (True, 300 // step)


@given(st.sets(st.integers(1, 11)), st.sets(st.integers(1, 11)), st.data())
def test_a_span_keeps_its_characters_or_is_marked_as_cutting(key_cuts, cuts, data):
    def split(edges):
        return " ".join("abcdefghijkl"[start:stop] for start, stop in pairwise([0, *sorted(edges), 12]))

    start, end = sorted(data.draw(st.tuples(*[st.integers(0, len(cuts))] * 2)))
    key, response = document("d", split(key_cuts)), document("d", split(cuts), (start, end))
    aligned = align(key, response)
    [mention] = aligned.mentions
    same = key.quote(*mention.span).replace(" ", "") == response.quote(start, end).replace(" ", "")
    assert cuts_word(mention) == (not same) == bool(aligned.notices)


@pytest.mark.parametrize("match", ["exact", "partial", "head"])
@pytest.mark.parametrize("protocol", ["conll2012", "corefud", "ace", None])
def test_a_span_that_cuts_a_word_is_never_correct(match, protocol):
    syntax = Syntax(parents=(1, -1, 1), upos=("NOUN", "VERB", "PRON"))
    key = document("d", "ticket-seller saw himself", (0, 0), (2, 2), syntax=syntax)
    response = document("d", "ticket - seller saw himself", (2, 2), (4, 4))
    scores = score(key, response, match=match, protocol=protocol, warn=False)
    assert (scores["mentions"]["precision"], scores["muc"]["f1"]) == (50, 0)
    assert any("inside a word" in warning and "(1: " in warning for warning in scores.warnings)


def test_escapes_are_undone():
    response = document("d", "-LRB- a-b -RRB- /.", (1, 1))
    assert spans(align(document("d", "( a - b ) ."), response)) == [[(1, 3)]]


def test_heads_minimal_spans_and_nodes_move_too():
    zero = EmptyNode(0.25, 0, "1.5")
    mentions = Mention(0, 2, head=1, minimal=((1, 1),), nodes=(0, 0.25, 1, 2)), Mention(0, 2, nodes=(0, 2))
    response = document(
        "d", "ab c d", *mentions, Mention(0, 0, nodes=(0.25,), zero=zero), empty_nodes=(zero,)
    )
    whole, gapped, alone = align(document("d", "a b c d", format="conllu"), response).mentions
    assert whole == Mention(0, 3, head=2, minimal=((2, 2),), nodes=(0, 1, 1.25, 2, 3))
    assert (gapped.nodes, alone.nodes, alone.zero.position) == ((0, 1, 3), (1.25,), 1.25)


def test_formats_that_say_less_of_empty_nodes_get_the_keys():
    zero, guess = EmptyNode(0.55, 1, "0.1", dependencies="1:nsubj"), EmptyNode(0.05, 0, "1.1")
    key = document("d", "a b", Mention(0, 1, nodes=(0, 0.55, 1)), empty_nodes=(zero,))
    assert align(key, document("d", "a b", (0, 1), format="e2e")).entities == key.entities
    crac = document("", "a b", Mention(0, 0, nodes=(0.05,), zero=guess), empty_nodes=(guess,), format="crac")
    assert align(key, crac).mentions[0].zero == EmptyNode(0.05, 0, "1.1", dependencies="1:dep")


def test_different_words_pair_by_position_only_in_the_same_shape():
    key = document("d", "a b c d", sentence_starts=(0, 2))
    [notice] = align(key, replace(key, words=("a", "x", "y", "d"))).notices
    assert "'x' for 'b'" in notice.place
    assert align(key, document("d", "_ _ _ _")).notices
    assert align(key, document("d", "a  c d")).notices
    assert not align(key, replace(key, words=("",) * 4)).notices
    with pytest.raises(InputError, match="the key has 'b' and the response has 'c'"):
        align(key, document("d", "a c d e"))
    with pytest.raises(InputError, match="3 tokens"):
        align(key, replace(key, words=("",) * 3))


def test_apf_pairs_only_with_apf():
    apf = Document(id="d", origin=Origin(format="apf"))
    assert paired([apf], [apf]) == [("d", "d")]
    with pytest.raises(InputError, match="only against APF"):
        paired([apf], [document("d", "a")])


def test_raw_text_is_split_at_every_mention_boundary():
    text = SplitText("Mr. Lee didn't go. Snowball's here.\n\nYes", [(19, 23)])
    assert " ".join(text.words) == "Mr. Lee did n't go . Snow ball 's here . Yes"
    assert (text.span(18, 23), text.span(3, 4)) == ((6, 6), None)
    fields = text.fields()
    assert (fields["sentence_starts"], fields["paragraph_starts"]) == ((0, 6, 11), (0, 11))


def test_scorch_ids_are_checked_against_the_other_side_as_far_as_they_can_be():
    labels = document("d", "0.0-0 1.0-1", (0, 0), (1, 1), format="scorch")
    text = document("d", "a b c", (0, 0), (1, 2), format="conll2012", sentence_starts=(0, 1))
    assert not align(labels, text).notices
    [notice] = align(labels, replace(text, origin=Origin(format="brat"))).notices
    assert "hold no text" in notice.message
    with pytest.raises(InputError, match="past the end of its sentence"):
        align(labels, replace(text, sentence_starts=(0,)))


def test_plain_clusters_are_refused_against_apf():
    with pytest.raises(InputError, match="only against APF"):
        score(Document(id="d", origin=Origin(format="apf")), [[(0, 0)]])


@pytest.mark.parametrize("name", ["a", ""])
def test_a_key_document_that_a_second_file_of_the_same_name_repeats_is_refused(name):
    first = document(name, "x y", file="key/a.conllu")
    with pytest.raises(InputError, match=r"also in key/a\.conllu"):
        paired([first, document(name, "x y", file="key/saved/a.conllu")], [])
    assert len(paired([first, document(name, "x z", file="key/dev/a.conllu")], [])) == 2


@pytest.mark.parametrize("format", ["conllu", "e2e"])
def test_an_id_that_is_also_its_files_name_may_not_be_given_twice(format):
    with pytest.raises(InputError, match="earlier document has this id"):
        paired([document("a", text, file="a.data", format=format) for text in "xy"], [])


@given(st.lists(st.tuples(*[st.sampled_from(["a", "A", "b", "[UNK]"])] * 2), min_size=1), st.data())
def test_alike_texts_finds_what_a_full_search_finds(texts, data):
    index = AlikeTexts()
    waiting = dict(enumerate(texts))
    for number, words in waiting.items():
        index.add(number, words, [number % 2])
    for removed in data.draw(st.permutations(list(waiting))):
        wanted, groups = data.draw(st.sampled_from(texts)), data.draw(st.sets(st.integers(0, 1)))
        found = (n for n, words in waiting.items() if n % 2 in groups and all(map(alike, words, wanted)))
        assert index.first(wanted, groups) == next(found, None)
        index.remove(removed)
        del waiting[removed]


def test_a_waiting_response_is_not_tried_again_until_there_is_a_new_key(monkeypatch):
    monkeypatch.setattr(pairing, "BATCH_WORDS", 100)
    tried, by_id = [], pairing._Pairing._by_id
    monkeypatch.setattr(pairing._Pairing, "_by_id", lambda *given: tried.append(1) or by_id(*given))
    keys = [document(f"d{number}", "a") for number in range(500)]
    responses = [document(f"d{number}_0", "") for number in range(500)]
    assert paired(keys, responses) == [(f"d{number}", f"d{number}_0") for number in range(500)]
    assert len(tried) < 5 * len(keys)
