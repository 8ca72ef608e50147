import pytest

from corefio import InputError
from corefio.syntax.treebank import with_dependencies
from corefio.syntax.treebank.heads import dependencies
from tests.support.standoff_samples import SAMPLES, edited, read_one


def test_the_columns(tmp_path):
    document = read_one(tmp_path, SAMPLES["conll2012"])
    syntax = document.syntax
    assert (
        syntax.trees[0] == "(TOP (S (NP (NNP Zoë) (NNP Hart)) (VP (VBD fed) (NP (PRP$ her) (NN 🐈))) (. .)))"
    )
    assert (syntax.xpos[3], syntax.lemmas[1:3]) == ("PRP$", ("Hart", "feed"))
    assert syntax.named_entities == [(0, 1, "PERSON"), (9, 9, "DATE")]
    assert document.speakers == ["Ann", ""]
    assert not syntax.parents
    assert not any(mention.type for mention in document.mentions)


def test_what_is_derived(tmp_path):
    document = with_dependencies(read_one(tmp_path, SAMPLES["conll2012"]))
    parsed = read_one(tmp_path, SAMPLES["conllu"])
    for column in ("upos", "parents", "relations"):
        assert getattr(parsed.syntax, column) == getattr(document.syntax, column)
    assert {m.span: m.type for m in document.mentions if m.type} == {(0, 1): "PER", (9, 9): "DATE"}
    assert with_dependencies(parsed) is parsed


def test_blank_columns_are_absent(tmp_path):
    text = "#begin document (a); part 0\na\t0\t0\tHi" + "\t_" * 8 + "\t(1)\n#end document\n"
    document = read_one(tmp_path, {"a.conll": text})
    assert not any([document.speakers, *vars(document.syntax).values()])
    assert with_dependencies(document) is document


def test_a_bracket_in_a_word_does_not_break_its_tree(tmp_path):
    assert "(NN :--RRB-)" in read_one(tmp_path, edited("conll2012", "🐈", ":-)")).syntax.trees[0]


@pytest.mark.parametrize(
    ("old", "new", "column", "line"),
    [
        ("(VP* feed", "* feed", "trees", 7),
        ("(VP* feed", "(VP" * 300 + "* feed", "trees", 4),
        ("Ann *)", "Ann *", "named_entities", 2),
    ],
)
def test_a_broken_column_is_refused_only_when_read(tmp_path, old, new, column, line):
    document = read_one(tmp_path, edited("conll2012", old, new))
    with pytest.raises(InputError) as caught:
        len(getattr(document.syntax, column))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("tree", "parents", "relations"),
    [
        (
            "(S (NP (NP (NNP Ann) (POS 's)) (NN dog)) (VP (VBZ is) (NP (DT a) (NN show) (NN poodle))))",
            [2, 0, 6, 6, 6, 6, -1],
            "nmod:poss case nsubj cop det compound root",
        ),
        (
            "(NP (NP (NNP Ann)) (, ,) (NP (NP (DT the) (NN mayor)) (PP (IN of) (NP (NNP Leeds)))))",
            [-1, 0, 3, 0, 5, 3],
            "root punct det appos case nmod",
        ),
        (
            "(NP (NNS cats) (, ,) (NNS dogs) (CC and) (JJ old) (NNS hens))",
            [-1, 2, 0, 5, 5, 0],
            "root punct conj cc amod conj",
        ),
        (
            "(S (NP (PRP It)) (VP (VBD was) (VP (VBN sold) (PP (IN by) (NP (PRP her))))))",
            [2, 2, -1, 4, 2],
            "nsubj:pass aux:pass root case obl",
        ),
        ("(S (NP (EX There)) (VP (VBZ is) (NP (NN tea))))", [1, -1, 1], "expl root nsubj"),
        (
            "(NP (NP (NNS men)) (SBAR (WHNP (WP who)) (S (VP (VBD gave) (NP (PRP us)) (NP (NN tea))))))",
            [-1, 2, 0, 2, 2],
            "root nsubj acl:relcl iobj obj",
        ),
    ],
)
def test_head_rules(tree, parents, relations):
    assert dependencies([tree]) == (parents, relations.split())
