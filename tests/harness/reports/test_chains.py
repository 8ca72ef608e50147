"""A text is drawn with its chains marked around exactly their words."""

from xml.etree import ElementTree

from hypothesis import example, given
from hypothesis import strategies as st

from corefio import Mention, Text
from harness.reports.html.chains import WORDS_SHOWN, AnnotatedColumn, chains_html, numbered, parts_of, rows_of


@given(st.lists(st.sets(st.integers(0, 7), min_size=1), max_size=6))
@example([{0, 2}, {0, 1, 2}, {0, 1, 3}])  # At word 2 the outer mention changes, and the inner one goes on.
def test_any_mentions_are_drawn_around_exactly_their_words(covered):
    """Nested, crossing, discontinuous, and across sentences."""
    text = Text(id="", words=tuple(f"<{word}&" for word in range(8)), sentence_starts=(0, 5))
    chains = {
        number: (Mention(min(words), max(words), nodes=tuple(sorted(words))),)
        for number, words in enumerate(covered, 1)
    }
    page = ElementTree.fromstring(chains_html(text, [AnnotatedColumn("", chains)], rows_of(text)))
    for number, words in enumerate(covered, 1):
        pieces = [span for span in page.iter("span") if f"entity-{number}" in span.get("class").split()]
        inside = "".join(part for piece in pieces for part in piece.itertext())
        assert {word for word in range(8) if text.words[word] in inside} == words
    assert sorted(int(label.text) for label in page.iter("sub")) == list(chains)


def test_a_zero_is_drawn_between_its_words():
    text = Text(id="", words=("Vino", "ayer"))
    page = chains_html(text, [AnnotatedColumn("", {1: (Mention(0, 0, nodes=(0.05,)),)})], rows_of(text))
    assert "".join(ElementTree.fromstring(page).find(".//td").itertext()) == "Vino ∅1 ayer"


def test_a_chain_takes_the_number_of_the_key_chain_that_it_is_most_like():
    a, b, c, d, e = (Mention(word, word) for word in range(5))
    key = numbered([(d, e), (a, b, c)])
    assert key == {1: (a, b, c), 2: (d, e)}
    assert numbered([(a,), (b, c), (d, e)], like=key) == {1: (b, c), 2: (d, e), 3: (a,)}


def test_a_book_with_no_sentences_is_cut_into_parts():
    parts = parts_of(rows_of(Text(id="", words=("w",) * (5 * WORDS_SHOWN))))
    assert len(parts) == 5
    assert [word for rows in parts for row in rows for word in row] == list(range(5 * WORDS_SHOWN))
