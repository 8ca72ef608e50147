import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tree import Tree

from corefio import InputError, Syntax, Text
from harness.systems import view_of
from harness.systems.linguistics.attributes import attributes_of
from harness.systems.linguistics.trees import SentenceTree
from harness.systems.linguistics.trees_from_dependencies import project
from harness.systems.pronouns.tree_resolver import parse_path
from tests.support.parsed_sentences import NEGOTIATES, parsed

RELATIONS = "nsubj obj obl nmod conj cc punct case mark aux cop acl advcl advmod det parataxis dep"


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            NEGOTIATES,
            "(S (NP (NNP Dawn) (NNP Capital))"
            " (VP (VBZ negotiates) (PP (IN with) (NP (PRP$ its) (NNS clients)))))",
        ),
        (
            "Ann/NNP/2/nsubj said/VBD/0/root she/PRP/6/nsubj may/MD/6/aux"
            " be/VB/6/cop late/JJ/2/ccomp ././2/punct",
            "(S (NP (NNP Ann)) (VP (VBD said) (SBAR (S (NP (PRP she))"
            " (VP (MD may) (VP (VB be) (ADJP (JJ late))))))) (. .))",
        ),
        (
            "Ann/NNP/4/nsubj and/CC/3/cc Bo/NNP/1/conj ate/VBD/0/root and/CC/6/cc left/VBD/4/conj",
            "(S (NP (NP (NNP Ann)) (CC and) (NP (NNP Bo))) (VP (VP (VBD ate)) (CC and) (VP (VBD left))))",
        ),
        (
            "news/NN/2/nsubj came/VBD/0/root of/IN/4/case war/NN/1/nmod",  # the last arc crosses the root's
            "(S (NP (NN news)) (VP (VBD came) (PP (IN of) (NP (NN war)))))",
        ),
        ("yes/UH/0/root :)/SYM/0/root", "(NP (UH yes)) (NP (SYM :-RRB-))"),
    ],
)
def test_projection(sentence, expected):
    assert project(parsed(sentence), 0) == f"(ROOT {expected})"


@given(st.data(), st.integers(1, 12))
def test_any_arcs_project_to_a_tree_with_the_words_in_order(data, length):
    def column(values):
        return data.draw(st.lists(st.sampled_from(values), min_size=length, max_size=length))

    syntax = Syntax(
        parents=column(range(-1, length)),
        upos=column(["VERB", "NOUN", "ADJ"]),
        relations=column(RELATIONS.split()),
    )
    words = tuple(map(str, range(length)))
    assert Tree.fromstring(project(Text(id="", words=words, syntax=syntax), 0)).leaves() == list(words)


def test_odd_words_stay_one_leaf_each():
    text = Text(id="", words=("New York", "\\", "", "("), syntax=Syntax(parents=(-1, 0, 0, 0)))
    assert Tree.fromstring(project(text, 0)).leaves() == ["New_York", "_", "_", "-LRB-"]


def test_nodes_have_the_positions_that_nltk_gives_them():
    given_tree = r"( (S (NP-SBJ (-NONE-) a (X \()) ( VP (VP c))))"
    tree = SentenceTree(parsed("a/NN/0/root b/NN/1/dep c/NN/1/dep", trees=[given_tree]), 0)
    theirs = Tree.fromstring(given_tree)
    assert {at: node.end - node.start + 1 for at, node in tree.nodes.items()} == {
        at: len(theirs[at].leaves())
        for at in theirs.treepositions()
        if isinstance(theirs[at], Tree) and theirs[at].leaves()
    }
    assert [tree.nodes[at].label for at in sorted(tree.nodes)] == ["X", "S", "NP", "X", "VP", "VP"]


def path_between(document, pronoun, candidate, source="given"):
    mentions = {item.mention.span: item for item in attributes_of(view_of(document))}
    return str(parse_path(SentenceTree(document, 0, source), mentions[pronoun], mentions[candidate]))


def test_the_papers_path_from_a_given_tree_and_from_a_projected_one():
    given_tree = """(ROOT (SINV (NP-SBJ (NNP Dawn) (NNP Capital))
        (VP (VBZ negotiates) (PP-CLR (IN with) (NP=2 (PRP$ its) (NNS clients))))))"""
    document = parsed(NEGOTIATES, entities=[("organization", (0, 1), (4, 4))], trees=[given_tree])
    assert path_between(document, (4, 4), (0, 1)) == "#P +hNP +PP +hVP +hSINV -N"
    assert path_between(document, (4, 4), (0, 1), "projected") == "#P +hNP +PP +hVP +hS -N"


def test_the_path_to_an_enclosing_mention_only_climbs():
    sentence = "men/NNS/0/root in/IN/4/case their/PRP$/4/nmod:poss prime/NN/1/nmod"
    document = parsed(sentence, entities=[("person", (0, 3), (2, 2)), ("person", (0, 0))])
    assert path_between(document, (2, 2), (0, 3)) == "#P +hNP +PP +N"
    assert path_between(document, (2, 2), (0, 0)) == "#P +hNP +PP +hNP -N"


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(S (X a))", "fewer leaves"),
        ("(S (X a) (X b) (X c))", "more leaves"),
        ("(S (X a) (X b)", "expected"),
        ("(S (X a)) (X b)", "one tree"),
        ("(S (X a) (X b)))", "one tree"),
        ("a (X b)", "one tree"),
        ("(S " * 300 + "a b" + ")" * 300, "nested"),
    ],
    ids=["short", "long", "unclosed", "two", "overclosed", "bare", "deep"],
)
def test_a_tree_that_does_not_fit_its_sentence_is_refused(tree, cause):
    with pytest.raises(InputError, match=f"sentence 1 .*{cause}"):
        SentenceTree(parsed("a/NN/0/root b/NN/1/dep", trees=[tree]), 0)
