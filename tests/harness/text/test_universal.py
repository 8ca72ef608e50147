"""The conversion alone, on parses written out in spaCy's labels."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefio.syntax.dependencies import IN_A_CYCLE, depths
from harness.text.parsing.pipeline import Parse
from harness.text.parsing.universal import universal

CLASSES = {
    "NN": "NOUN",
    "NNP": "PROPN",
    "PRP": "PRON",
    "IN": "ADP",
    "VBD": "VERB",
    "VB": "VERB",
    "VBG": "VERB",
}


def converted(cells, names=()):
    """From word/tag/parent/label cells."""
    words, tags, parents, labels = map(list, zip(*(cell.split("/") for cell in cells.split()), strict=True))
    parse = Parse(
        sentence_starts=[0],
        lemmas=[{"was": "be", "said": "say"}.get(word, word) for word in words],
        upos=[CLASSES.get(tag, "X") for tag in tags],
        xpos=tags,
        parents=list(map(int, parents)),
        relations=labels,
        named_entities=list(names),
    )
    return words, universal(words, parse)


def arcs(cells, names=()):
    words, syntax = converted(cells, names)
    heads = [words[parent] if parent >= 0 else "" for parent in syntax.parents]
    return " ".join(f"{relation}({head})" for relation, head in zip(syntax.relations, heads, strict=True))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            "sat/VBD/-1/ROOT on/IN/0/prep top/NN/1/pobj of/IN/2/prep it/PRP/3/pobj",
            "root() case(top) obl(sat) case(it) nmod(top)",
        ),
        (
            "ran/VBD/-1/ROOT out/IN/0/prep of/IN/1/prep town/NN/2/pobj",
            "root() case(town) case(town) obl(ran)",
        ),
        ("won/VBD/-1/ROOT by/IN/0/prep running/VBG/1/pcomp", "root() mark(running) advcl(won)"),
        ("seen/VBN/-1/ROOT by/IN/0/agent her/PRP/1/pobj", "root() case(her) obl:agent(seen)"),
        ("she/PRP/1/nsubj was/VBD/-1/ROOT queen/NN/1/attr", "nsubj(queen) cop(queen) root()"),
        (
            "she/PRP/1/nsubj was/VBD/-1/ROOT in/IN/1/prep Rome/NNP/2/pobj",
            "nsubj(Rome) cop(Rome) case(Rome) root()",
        ),
        ("there/EX/1/expl was/VBD/-1/ROOT snow/NN/1/attr", "expl(was) root() nsubj(was)"),
        (
            "A/NNP/-1/ROOT ,/,/0/punct B/NNP/0/conj and/CC/2/cc C/NNP/2/conj",
            "root() punct(B) conj(A) cc(C) conj(A)",
        ),
        ("Ann/NNP/2/poss 's/POS/0/case dog/NN/-1/ROOT", "nmod:poss(dog) case(Ann) root()"),
        ("let/VBD/-1/ROOT him/PRP/2/nsubj go/VB/0/ccomp", "root() obj(let) xcomp(let)"),
        ("knew/VBD/-1/ROOT he/PRP/2/nsubj went/VBD/0/ccomp", "root() nsubj(went) ccomp(knew)"),
        ("came/VBD/1/ccomp saw/VBD/-1/ROOT", "root() parataxis(came)"),
        ("came/VBD/1/ccomp said/VBD/-1/ROOT", "ccomp(said) root()"),
    ],
)
def test_constructions(cells, expected):
    assert arcs(cells) == expected


def test_a_name_hangs_from_its_first_word_after_any_title():
    cells = "Dr./NNP/3/compound Ann/NNP/3/compound B./NNP/3/compound Lee/NNP/4/nsubj left/VBD/-1/ROOT"
    assert arcs(cells, [(1, 3, "PERSON")]) == "nmod:desc(Ann) nsubj(left) flat(Ann) flat(Ann) root()"


@given(st.data())
def test_any_tree_stays_one_tree(data):
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 9)))))
    parents = {word: data.draw(st.sampled_from(order[:place] or [-1])) for place, word in enumerate(order)}
    words = st.sampled_from(["was/VBD", "go/VB", "Ann/NNP", "of/IN"])
    labels = st.sampled_from(["prep", "pobj", "pcomp", "attr", "conj", "cc", "ccomp", "nsubj", "compound"])
    cells = (
        f"{data.draw(words)}/{parents[word]}/{'ROOT' if parents[word] < 0 else data.draw(labels)}"
        for word in sorted(order)
    )
    _, syntax = converted(" ".join(cells), [(0, len(order) - 1, "PERSON")])
    assert IN_A_CYCLE not in depths(syntax.parents)
    assert [parent < 0 for parent in syntax.parents] == [name == "root" for name in syntax.relations]
    assert syntax.parents.count(-1) == 1
