"""The tables of rates add up to MUC, and the changed links to the change in their counts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harness
from corefio import Document, Mention
from harness import diff, errors
from harness.findings.error_summaries import analysis_summary
from harness.scorers.analysis import LINK_ERRORS

WORDS = ("Ada", "told", "the", "old", "miller", "she", "sold", "his", "mill", "and", "he", "left")
ADA, MILLER, SHE, HIS, MILL, HE = (0, 0), (2, 4), (5, 5), (7, 7), (7, 8), (10, 10)


def document(clusters, name="story", genre=None, words=WORDS):
    entities = tuple(tuple(Mention(*span) for span in cluster) for cluster in clusters)
    return Document(id=name, words=words, sentence_starts=(0, 9), entities=entities, genre=genre)


def corpus(clusterings, words=WORDS):
    return [document(found, f"d{n}", f"g{n % 2}", words) for n, found in enumerate(clusterings)]


# Spans may repeat, within an entity and across entities.
spans = st.tuples(st.integers(0, 9), st.integers(0, 1)).map(lambda span: (span[0], sum(span)))
clusterings = st.lists(st.lists(spans, min_size=1, max_size=5), max_size=4)
options = st.fixed_dictionaries(
    {
        "protocol": st.sampled_from(["conll2012", "corefud"]),
        "singletons": st.sampled_from(["keep", "drop"]),
        "match": st.sampled_from(["exact", "partial", "head"]),
        "warn": st.just(False),
    }
)


def sides(count):
    return st.lists(st.tuples(*[clusterings] * count), min_size=1, max_size=3).map(
        lambda rows: list(zip(*rows, strict=True))
    )


@given(sides(2), options, st.sampled_from([WORDS, ()]))
def test_every_table_adds_up_to_muc(both, options, words):
    key, response = (corpus(side, words) for side in both)
    kept, wanted, right, made = harness.score(key, response, **options).counts["muc"].sum(axis=0)
    expected = {"missed": (wanted - kept, wanted), "wrong": (made - right, made)}
    analysis = errors(key, response, **options)
    for rows in [{"all": analysis.rates.overall}, *analysis.rates.by.values()]:
        for error in LINK_ERRORS:
            rates = [row[error] for row in rows.values()]
            assert (sum(r.errors for r in rates), sum(r.links for r in rates)) == expected[error]
            assert all(0 <= r.interval[0] <= r.value <= r.interval[1] <= 100 for r in rates if r.interval)
    mentions = analysis.mentions
    for rows in mentions.by.values():
        assert sum(row.key.found for row in rows.values()) == mentions.overall.key.found
        assert sum(row.response.mentions for row in rows.values()) == mentions.overall.response.mentions


@given(sides(3), options)
def test_broken_less_fixed_is_the_change_in_errors(all_three, options):
    key, old, new = map(corpus, all_three)
    changes = diff(key, old, new, **options)
    before, after = (errors(key, response, **options).rates.overall for response in (old, new))
    for error in LINK_ERRORS:
        broken, fixed = (
            [c.link.error for c in found].count(error) for found in (changes.broken, changes.fixed)
        )
        assert broken - fixed == after[error].errors - before[error].errors
    assert diff(key, new, old, **options).fixed == [(link, b, a) for link, a, b in changes.broken]


def test_a_changed_link_says_what_each_response_did():
    key = [[ADA, SHE], [MILLER, HIS, HE]]
    changes = diff(document(key), key, [[ADA, SHE, HE], [MILLER]], warn=False)
    found = [
        (link.error, link.anaphor.span, old.antecedent.span, new.antecedent and new.antecedent.span)
        for link, old, new in changes.broken
    ]
    assert found == [("missed", HIS, MILLER, None), ("missed", HE, HIS, SHE), ("wrong", HE, HIS, SHE)]
    assert changes.broken[0].new.mention is None


def test_another_span_with_the_same_head_is_the_same_error():
    key = document([[ADA, SHE], [(7, 8), HE]])
    old, new = [[ADA, SHE, (7, 8)]], [[ADA, SHE, (7, 7)]]
    assert diff(key, old, new, match="head", warn=False).broken == []
    assert len(diff(key, old, new, match="exact", warn=False).broken) == 1


def test_a_fault_in_one_genre_is_named_with_its_genre():
    right, faulty = [[ADA, SHE], [MILLER, HIS, HE]], [[ADA, SHE], [MILLER, HE]]
    key = corpus([right] * 20)
    everywhere, *_ = diff(key, key, corpus([faulty] * 20), warn=False).shifts
    assert everywhere.slice == (("pronoun_type", "possessive"),)
    [in_one] = diff(key, key, corpus([right, faulty] * 10), warn=False).shifts
    assert in_one.slice == (("pronoun_type", "possessive"), ("genre", "g1"))
    assert (in_one.change.old.value, in_one.change.new.value, in_one.broken) == (0, 100, 10)


def test_the_loss_is_divided_between_mentions_and_links():
    key = document([[ADA, SHE], [MILLER, HIS, HE]])
    unfound = errors(key, [[ADA, SHE], [MILLER, HE]], warn=False)
    assert unfound.mentions.lost_to_links == 0
    assert unfound.mentions.lost_to_mentions == pytest.approx(100 - unfound.conll)
    assert unfound.mentions.by["kind"]["pronoun"].key.share == pytest.approx(200 / 3)
    assert unfound.mentions.by["length"]["3 to 5"].key.share == 100

    unlinked = errors(key, [[ADA, SHE], [MILLER, HE], [HIS]], singletons="drop", warn=False)
    assert unlinked.conll == unfound.conll
    assert unlinked.mentions.lost_to_mentions == 0
    assert unlinked.mentions.overall.key == (5, 5, 1)
    assert (unlinked.errors["missing_mention"].alone, unfound.errors["missing_mention"].alone) == (1, 0)


def test_a_singleton_of_the_key_is_no_span_error():
    key, response = document([[MILLER, HIS], [MILL]]), [[MILLER, MILL], [HIS]]
    found = errors(key, response, singletons="drop", warn=False).errors
    assert [found[name].count for name in ("span_error", "extra_mention", "missing_mention")] == [0, 1, 1]


def test_an_example_has_the_span_that_the_response_gave():
    key = document([[ADA, SHE, HE], [MILL, (11, 11)]])
    found = errors(key, [[ADA, SHE, HE, HIS]], match="head", warn=False).errors
    assert [mention.span for mention in found["conflated_entities"].examples[0].mentions] == [HIS]


def test_input_in_memory_is_taken_as_score_takes_it():
    clusters = [[ADA, SHE, HE]]
    generators = ((iter(cluster) for cluster in found) for found in [clusters, clusters])
    changes = diff(generators, [clusters, clusters], [clusters, None], warn=False)
    assert [change.link.document for change in changes.broken] == ["#2", "#2"]
    assert errors({"a": clusters}, {"a": clusters}).conll == 100
    for response in ([[(3, 1)]], {"b": clusters}, 7):
        with pytest.raises(harness.InputError):
            errors({"a": clusters}, response)


def test_a_fault_in_one_document_is_not_blamed_on_its_genre():
    right = [[(word, word) for word in range(len(WORDS))]]
    key = corpus([right] * 6)
    [shift] = diff(key, key, corpus([right] * 5 + [[]]), warn=False).shifts
    assert shift.slice == (("document", "d5"),)


def test_a_few_documents_that_agree_give_no_certainty():
    key = corpus([[[ADA, SHE]]] * 3)
    unlinked = corpus([[]] * 3)
    # Wilson's interval for 0 of 3 reaches 56.15%.
    for found, expected in [
        (errors(key, key, warn=False), (0, 56.15)),
        (errors(key, unlinked, warn=False), (43.85, 100)),
        (diff(key, unlinked, key, warn=False), (-100, -43.85)),
        (diff(key, key, key, warn=False), (-56.15, 56.15)),
    ]:
        assert found.rates.overall["missed"].interval == pytest.approx(expected, abs=0.01)


def test_a_wrong_link_at_a_repeated_mention_names_the_copy_at_fault():
    key = document([[MILLER, HE], [ADA, SHE]])
    new = [[MILLER, HE], [ADA, SHE], [(3, 3), MILL], [HIS, MILL]]
    wrong = [change for change in diff(key, key, new, warn=False).broken if change.link.error == "wrong"]
    assert sorted(change.new.antecedent.span for change in wrong) == [(3, 3), HIS]


SPANISH = """\
# newdoc id = venta
# global.Entity = eid-etype-head-other
# sent_id = 1
1 Ada Ada PROPN _ _ 2 nsubj 2:nsubj Entity=(e1--1)
2 dijo decir VERB _ _ 0 root 0:root _
2.1 _ _ PRON _ _ _ _ 4:nsubj Entity=(e1--1)
3 le él PRON _ Person=3|PronType=Prs 4 obl 4:obl Entity=(e1--1)
4 vendió vender VERB _ _ 2 ccomp 2:ccomp _
5 su su DET _ Poss=Yes|PronType=Prs 6 det 6:det Entity=(e1--1)
6 molino molino NOUN _ _ 4 obj 4:obj _
7 sí él PRON _ PronType=Prs|Reflex=Yes 4 obl 4:obl Entity=(e1--1)
8 esta este PRON _ PronType=Dem 4 obl 4:obl Entity=(e1--1)
"""


def test_zeros_and_the_pronouns_of_other_languages_have_their_own_types(tmp_path):
    path = tmp_path / "key.conllu"
    lines = [line if line.startswith("#") else line.replace(" ", "\t") for line in SPANISH.splitlines()]
    path.write_text("\n".join(lines) + "\n\n", encoding="utf-8")
    rows = errors(path, path, warn=False).rates.by["pronoun_type"]
    assert {name: row["missed"].links for name, row in rows.items()} == {
        "personal": 1,
        "possessive": 1,
        "reflexive": 1,
        "zero": 1,
        "other pronoun": 1,
        "not a pronoun": 0,
    }


def test_a_rate_is_never_rounded_to_none_or_all():
    key = [[(word, word) for word in range(1001)]]
    assert analysis_summary(errors(key, [key[0][:-1]], warn=False))[0].startswith("0.1% (1 of 1,000)")
    assert analysis_summary(errors(key, [key[0][:2]], warn=False))[0].startswith("99.9% (999 of 1,000)")
