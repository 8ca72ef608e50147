import json
from dataclasses import replace

import pytest
from nltk.tree import Tree

from corefio import InputError
from harness.systems import view_of
from harness.systems.floors import Nearest
from harness.systems.pronouns.anaphors import MAX_CANDIDATES
from harness.systems.pronouns.candel.resolver import Candel
from harness.systems.pronouns.decisions import route
from harness.systems.pronouns.hobbs import Hobbs
from tests.support.parsed_sentences import answers, parsed, training_set

TOLD = "Ann/NNP/2/nsubj told/VBD/0/root Bo/NNP/2/iobj she/PRP/5/nsubj won/VBD/2/ccomp"
SUBJECT_WON = parsed(TOLD, entities=[("person", (0, 0), (3, 3)), ("person", (2, 2))])
OBJECT_WON = parsed(TOLD, entities=[("person", (0, 0)), ("person", (2, 2), (3, 3))])
AFTER_CY = parsed(
    "Cy/NNP/0/root", TOLD, entities=[("person", (0, 0), (4, 4)), ("person", (1, 1)), ("person", (3, 3))]
)


def trained(*documents, **settings):
    system = Candel(**settings)
    system.fit(training_set(*documents))
    return system


def with_people(*sentences, at):
    return parsed(*sentences, entities=[("person", (word, word)) for word in at])


@pytest.mark.parametrize(
    ("candidate", "kind", "pronoun", "agrees"),
    [
        ("doctor/NN", "person", "she", True),
        ("man/NN", "person", "she", False),
        ("doctor/NN", "person", "it", False),
        ("doctors/NNS", "person", "she", False),
        ("dog/NN", "animal", "he", True),
        ("rock/NN", "object", "he", False),
        ("rock/NN", "object", "they", False),
        ("bank/NN", "organization", "they", True),
        ("doctor/NN", "person", "I", False),
        ("me/PRP", "person", "I", True),
        ("me/PRP", "person", "we", False),
        ("me/PRP", "person", "she", False),
    ],
)
def test_agreement(candidate, kind, pronoun, agrees):
    document = parsed(f"{candidate}/0/root", f"{pronoun}/PRP/0/root", entities=[(kind, (0, 0), (1, 1))])
    assert answers(Nearest(), document) == ({1: (0, 0)} if agrees else {})


def test_first_person_keeps_to_its_speaker():
    document = replace(with_people(*["I/PRP/0/root"] * 4, at=range(4)), speakers=("A", "B", "A", "B"))
    assert answers(Nearest(), document) == {2: (0, 0), 3: (1, 1)}


def test_nearest_takes_the_closest():
    assert answers(Nearest(), SUBJECT_WON) == {3: (2, 2)}


@pytest.mark.parametrize(("pronoun", "expected"), [("her", (0, 0)), ("herself", (2, 2))])
def test_hobbs_gives_its_own_subject_only_to_a_reflexive(pronoun, expected):
    sentence = f"Ann/NNP/2/nsubj said/VBD/0/root Bo/NNP/4/nsubj hurt/VBD/2/ccomp {pronoun}/PRP/4/obj"
    assert answers(Hobbs(), with_people(sentence, at=[0, 2, 4])) == {4: expected}


@pytest.mark.parametrize(("preposition", "expected"), [("in", (2, 5)), ("of", (0, 0))])
def test_hobbs_on_a_driver_in_or_of_his_truck(preposition, expected):
    sentence = (
        "Smith/NNP/2/nsubj saw/VBD/0/root driver/NN/2/obj "
        f"{preposition}/IN/6/case his/PRP$/6/nmod:poss truck/NN/3/nmod"
    )
    document = parsed(sentence, entities=[("person", span) for span in [(0, 0), (2, 5), (4, 4)]])
    assert answers(Hobbs(), document) == {4: expected}


def test_in_an_earlier_sentence_hobbs_goes_breadth_first_and_candel_takes_the_nearest():
    document = with_people("Ann/NNP/2/nsubj met/VBD/0/root Bo/NNP/2/obj", "She/PRP/0/root", at=[0, 2, 3])
    assert answers(Hobbs(), document) == {3: (0, 0)}
    assert answers(trained(SUBJECT_WON), document) == {3: (2, 2)}
    assert answers(Hobbs(fallback=False), document) == {}


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"score": "ratio", "pairs": "all"},
        {"version_space": "boundaries"},
        {"version_space": "queue", "max_widened": None, "max_negatives": None, "max_general": None},
    ],
)
def test_candel_learns_what_its_training_data_prefers(settings):
    assert answers(trained(SUBJECT_WON, SUBJECT_WON, **settings), OBJECT_WON) == {3: (0, 0)}
    assert answers(trained(OBJECT_WON, OBJECT_WON, **settings), SUBJECT_WON) == {3: (2, 2)}


def test_an_abstention_goes_to_an_earlier_sentence():
    assert answers(trained(AFTER_CY), AFTER_CY)[4] in [(1, 1), (3, 3)]
    assert answers(trained(AFTER_CY, min_score=0), AFTER_CY) == {4: (0, 0)}
    assert answers(trained(AFTER_CY, min_score=0, fallback=False), AFTER_CY) == {}


@pytest.mark.parametrize(("pairs", "negatives"), [("agreeing", 0), ("all", 1)])
def test_training_pairs(pairs, negatives):
    document = parsed(TOLD, entities=[("person", (0, 0), (3, 3)), ("place", (2, 2))])
    learned = trained(document, pairs=pairs).describe()["pronoun_types"]["personal"]
    assert (learned["positives"], learned["negatives"]) == (1, negatives)


@pytest.mark.parametrize("score", ["sum", "ratio"])
@pytest.mark.parametrize("documents", [[], [SUBJECT_WON]])
def test_a_pronoun_type_unseen_in_training_takes_the_nearest(documents, score):
    document = with_people(TOLD.replace("she", "herself"), at=[0, 2, 3])
    assert answers(trained(*documents, score=score), document) == {3: (2, 2)}


def test_a_decision_is_explained():
    system, view = trained(SUBJECT_WON), view_of(AFTER_CY)
    explanation = json.loads(json.dumps(system.resolve(view).explanation))
    (decision,) = explanation["decisions"]
    best, other = decision["candidates"]
    assert (decision["antecedent"], best["span"], other["span"]) == ([1, 1], [1, 1], [3, 3])
    assert best["path"] == "#P +hS +SBAR +hVP +hS -N"
    assert best["patterns"][0] == {"pattern": best["path"], "origin": "S", "positives": 1, "negatives": 0}
    tree = Tree.fromstring(explanation["trees"]["1"])
    labels = [tree[position].label() for position in route(decision["position"], best["position"])]
    assert labels == ["NP", "S", "SBAR", "VP", "S", "NP"]
    (choice,) = system.choices(view).values()
    assert (choice.antecedent.span, list(choice.scores.values())) == ((1, 1), [best["score"], other["score"]])


@pytest.mark.parametrize("score", ["sum", "ratio"])
def test_a_restored_model_is_the_same(score):
    system, restored = trained(SUBJECT_WON, SUBJECT_WON, OBJECT_WON, score=score), Candel(score=score)
    restored.restore(json.loads(json.dumps(system.state())))
    assert restored.resolve(view_of(AFTER_CY)) == system.resolve(view_of(AFTER_CY))
    assert restored.describe() == system.describe()


def test_the_order_of_training_documents_changes_nothing():
    assert trained(SUBJECT_WON, OBJECT_WON).state() == trained(OBJECT_WON, SUBJECT_WON).state()


def test_a_negative_bound_is_refused():
    with pytest.raises(InputError, match="max_general is -1"):
        Candel(max_general=-1)


def test_a_deep_sentence_full_of_pronouns():
    clauses = [f"he/PRP/{word + 2}/nsubj said/VBD/{word}/ccomp" for word in range(0, 300, 2)]
    document = parsed(" ".join(clauses), entities=[("person", *[(word, word) for word in range(0, 300, 2)])])
    for system in (trained(document), Hobbs()):
        decisions = system.resolve(view_of(document)).explanation["decisions"]
        assert (len(decisions), decisions[1]["antecedent"]) == (150, (0, 0))
        assert len(decisions[-1]["candidates"]) == MAX_CANDIDATES
