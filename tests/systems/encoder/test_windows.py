"""Cutting a text into windows."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harness.systems import View
from tests.support.pairwise import sample

pytestmark = pytest.mark.xdist_group("encoder")

ODD_WORDS = [
    "",
    " ",
    "\u200b",
    "\r\n",
    "<s>",
    "<mask>",
    "[SEP]",
    "😀" * 50,
    "安娜",
    "x" * 500,
    "n't",
    "é",
    ".",
]
KINDS = pytest.mark.parametrize("kind", ["roberta", "bert"])


def view_of_sentences(sentences, spaces=()):
    starts = [sum(map(len, sentences[:index])) for index in range(len(sentences))]
    words = tuple(word for sentence in sentences for word in sentence)
    return View(id="d", words=words, sentence_starts=tuple(starts), space_after=spaces)


@st.composite
def odd_views(draw):
    random = draw(st.randoms(use_true_random=True))
    words = draw(st.lists(st.sampled_from([*ODD_WORDS, "the", "ferry"]), min_size=1, max_size=6))
    lengths = draw(st.lists(st.sampled_from([1, 2, 9, 30, 200]), min_size=1, max_size=5))
    spaced = draw(st.sampled_from([0, 0.7, 1]))
    spaces = [random.random() < spaced for _ in range(sum(lengths))]
    return view_of_sentences([random.choices(words, k=length) for length in lengths], spaces)


def spelled(window, tokenizer):
    """The words of a window, its context's too, as its pieces spell them."""
    edges = zip(window.firsts, window.lasts, strict=True)
    return [tokenizer.decode(window.pieces[first : last + 1]).strip() for first, last in edges]


@KINDS
@given(view=odd_views())
@example(view=view_of_sentences([["word"] * 5000]))
@example(view=view_of_sentences([["\u200b"]]))
def test_windows_hold_each_word_once_and_fit(neural, pretrained, kind, view):
    tokenizer = pretrained[kind].tokenizer
    windows = neural.windows.windows_of(view, tokenizer)
    assert [word for window in windows for word in window.words] == list(range(len(view.words)))
    for words, pieces, firsts, lasts in windows:
        assert len(pieces) <= neural.windows.WINDOW
        assert (pieces[0], pieces[-1]) == (tokenizer.cls_token_id, tokenizer.sep_token_id)
        assert 0 < len(words) <= len(firsts) == len(lasts)
        assert ((firsts >= 1) & (firsts <= lasts) & (lasts < len(pieces) - 1)).all()
        assert firsts[-len(words)] <= 1 + neural.windows.CONTEXT


def test_a_text_with_no_words_has_no_window(neural, pretrained):
    assert neural.windows.windows_of(View(id=""), pretrained["roberta"].tokenizer) == []


def test_windows_are_whole_sentences_after_the_words_that_lead_up_to_them(neural, pretrained):
    sentences = [each.words[s.start : s.stop] for each in sample("train", 4) for s in each.sentences]
    view, tokenizer = view_of_sentences(sentences), pretrained["roberta"].tokenizer
    windows = neural.windows.windows_of(view, tokenizer)
    assert len(windows) > 2
    for window in windows:
        lead = window.words.stop - len(window.firsts)
        assert window.words.start in view.sentence_starts
        assert lead < window.words.start or lead == window.words.start == 0
        assert spelled(window, tokenizer) == list(view.words[lead : window.words.stop])


@pytest.mark.parametrize(
    ("spaces", "text"), [((True, False, True, False), "I don't know"), ((), "I do n't know")]
)
def test_the_text_keeps_its_own_spacing(neural, pretrained, spaces, text):
    tokenizer = pretrained["roberta"].tokenizer
    [window] = neural.windows.windows_of(view_of_sentences([["I", "do", "n't", "know"]], spaces), tokenizer)
    assert window.pieces.tolist() == tokenizer(text)["input_ids"]


@KINDS
def test_the_tokenizers_own_marks_in_a_text_are_only_text(neural, pretrained, kind):
    tokenizer = pretrained[kind].tokenizer
    marks = [tokenizer.cls_token, tokenizer.sep_token, tokenizer.mask_token, tokenizer.pad_token]
    [window] = neural.windows.windows_of(view_of_sentences([marks]), tokenizer)
    assert not set(window.pieces[1:-1].tolist()) & set(tokenizer.convert_tokens_to_ids(marks))
