from dataclasses import replace

import numpy as np
import pytest

from corefio import Text
from harness.systems.learning.pairs import Pairs
from harness.systems.ranker import softmax
from harness.systems.ranker.candidates import candidate_pairs
from harness.systems.ranker.decoding import link_entities
from harness.systems.ranker.entities import entity_columns
from harness.systems.ranker.excerpts import excerpts
from harness.systems.ranker.lexical import TEMPLATES, LexicalModel
from harness.systems.ranker.mentions import RankerMentions
from harness.systems.ranker.stages import fit_whole_and_unseen
from harness.systems.ranker.voices import quotations
from tests.support.pairwise import graph, groups, listed, parsed_view, sample


def table(text, *spans):
    """A mention is a word's number, or (start, end). Nouns are persons."""
    spans = [(span, span) if isinstance(span, int) else span for span in spans]
    return RankerMentions(parsed_view(text, *((*span, "person") for span in spans)))


def side_by_side(*words):
    tagged = (f"{word}/{'NNP' if word.istitle() else 'PRP'}/0/root" for word in words)
    return table(" ".join(tagged), *range(len(words)))


def heads(mentions):
    return [row.word for row in mentions.attributes]


def test_a_fronted_pronoun_waits_for_the_subject():
    text = "In/IN/3/case her/PRP$/3/nmod:poss book/NN/5/obl Loy/NNP/5/nsubj wrote/VBD/0/root"
    assert heads(table(text, 1, (1, 2), 3)) == ["book", "loy", "her"]


def test_a_description_waits_for_the_name_apposed_to_it():
    text = "the/DT/2/det actress/NN/4/nsubj Loy/NNP/2/appos left/VBD/0/root"
    assert heads(table(text, (0, 1), 2)) == ["loy", "actress"]


def test_a_surname_takes_the_gender_of_its_last_bearer():
    text = """Mary/NNP/0/root Hill/NNP/1/flat Hill/NNP/0/root
        John/NNP/0/root Hill/NNP/4/flat Hill/NNP/0/root Moss/NNP/0/root"""
    genders = [row.gender for row in table(text, (0, 1), 2, (3, 4), 5, 6).attributes]
    assert genders == ["feminine", "feminine", "masculine", "masculine", None]


def test_a_controlled_verb_takes_the_object_above_it_for_its_subject():
    text = """Ann/NNP/2/nsubj asked/VBD/0/root Bob/NNP/2/obj to/TO/5/mark help/VB/2/xcomp her/PRP/5/obj
        and/CC/8/cc thanked/VBD/2/conj him/PRP/8/obj"""
    assert table(text, 5, 8).anchors["subject"].tolist() == [2, 0]


@pytest.mark.parametrize(
    ("words", "paragraphs", "expected"),
    [
        ('" Go , " he said , " now . "', (0,), [(0, 3), (7, 10)]),
        ("“ He said ‘ no ’ . ”", (0,), [(0, 7)]),
        ("the boys ' ball and the girls ' bat", (0,), []),
        ("“ never closed New paragraph", (0, 3), [(0, 2)]),
    ],
)
def test_quotations(words, paragraphs, expected):
    assert list(quotations(Text(id="d", words=tuple(words.split()), paragraph_starts=paragraphs))) == expected


def test_i_and_you_in_a_dialogue_stand_for_its_speakers():
    text = """Ann/NNP/2/nsubj say/VBD/0/root “/``/5/punct I/PRP/5/nsubj won/VBD/2/ccomp ”/''/5/punct
        “/``/9/punct you/PRP/9/nsubj lost/VBD/12/ccomp ”/''/9/punct Bob/NNP/12/nsubj say/VBD/0/root"""
    view = parsed_view(text, (3, 3), (7, 7))
    classes = ["VERB" if tag == "VBD" else "X" for tag in view.syntax.xpos]
    mentions = RankerMentions(replace(view, syntax=replace(view.syntax, upos=classes)))
    assert mentions.anchors["speaker"].tolist() == [0, 10]
    assert mentions.anchors["party"].tolist() == [0, 0]


def test_a_repeated_name_is_a_candidate_at_any_distance_and_candidates_stay_few():
    others = [f"N{''.join(chr(97 + int(digit)) for digit in f'{number:03}')}" for number in range(300)]
    pairs = candidate_pairs(side_by_side("Zorba", *others, "Zorba"))
    assert (301, 0) in listed(pairs)
    assert (pairs.antecedents < pairs.anaphors).all()
    assert np.bincount(pairs.anaphors).max() < 20


def test_the_slope_is_that_of_the_loss():
    anaphors, coreferent = np.array([0, 0, 0, 2, 2]), np.array([True, False, True, False, False])
    margins = np.random.default_rng(0).normal(size=5)

    def loss(margins):
        shares = softmax.probabilities(margins, anaphors)
        return -np.log(shares[0] + shares[2]) - np.log(1 - shares[3:].sum())

    numeric = [(loss(margins + step) - loss(margins - step)) / 2e-6 for step in 1e-6 * np.eye(5)]
    assert softmax.derivatives(margins, anaphors, coreferent)[0] == pytest.approx(numeric, abs=1e-6)


def test_the_lexicon_learns_seen_keys_and_gives_others_nothing():
    keys = np.tile([[7], [9]], (50, 1))
    examples = softmax.RankingExamples(keys, ["key"], np.arange(100), keys[:, 0] == 7)
    lexicon = LexicalModel(**LexicalModel.fit([(examples, np.zeros(100))]).state())
    weights = lexicon.columns({next(iter(TEMPLATES)): np.array([7, 8, 9, 10])})["lexical"]
    assert np.sign(weights).tolist() == [1, 0, -1, 0]


def test_an_entitys_candidates_pool_their_probability():
    pairs, shares = graph((1, 0, 0.9), (3, 0, 0.25), (3, 1, 0.25), (3, 2, 0.4))
    assert groups(link_entities(side_by_side("Xa", "Xa", "Yo", "they"), pairs, shares, 1)) == [[0, 1, 3], [2]]


def test_he_and_she_never_share_an_entity():
    pairs, shares = graph((2, 0, 0.9), (3, 0, 0.9), (3, 1, 0.05))
    assert groups(link_entities(side_by_side("Xa", "Yo", "he", "she"), pairs, shares, 1)) == [[0, 2], [1, 3]]


@pytest.mark.parametrize(("pronoun", "expected"), [("him", [[0], [1, 2]]), ("himself", [[0, 2], [1]])])
def test_only_a_reflexive_object_refers_to_its_subject(pronoun, expected):
    text = f"Xa/NNP/2/nsubj met/VBD/0/root Yo/NNP/2/obj and/CC/5/cc hurt/VBD/2/conj {pronoun}/PRP/5/obj"
    pairs, shares = graph((2, 0, 0.7), (2, 1, 0.25))
    assert groups(link_entities(table(text, 0, 2, 5), pairs, shares, 1)) == expected


def test_an_antecedents_entity_is_judged_by_its_mentions_before_the_anaphor():
    mentions = side_by_side("Xa", "she", "Yo", "her", "she")
    pairs = Pairs(np.array([3, 3]), np.array([0, 2]))
    columns = entity_columns(mentions, pairs, np.array([0, 0, 2, 0, 0]))
    assert columns["entity's size"].tolist() == [2, 1]
    assert columns["entity's feminine"].tolist() == [0.5, 0]
    assert columns["entity's same gender"].tolist() == [1, -1]
    assert columns["anaphor's later mentions"].tolist() == [2, 2]


def test_no_item_is_given_a_model_that_saw_it():
    whole, models = fit_whole_and_unseen(set, range(7), 3)
    assert whole == set(range(7))
    assert all(item not in model and len(model) >= 4 for item, model in enumerate(models))


def test_an_excerpt_keeps_the_words_and_entities_of_its_mentions():
    found = 0
    for document in sample("train", 6):
        owners = {m.span: number for number, entity in enumerate(document.entities) for m in entity}
        mentions = RankerMentions(document.view)
        for view, entities in excerpts(mentions, [owners[row.mention.span] for row in mentions.attributes]):
            found += 1
            assert len(view.sentences) <= 3
            for span, number in entities.items():
                assert view.quote(*span) in [document.quote(*m.span) for m in document.entities[number]]
    assert found
