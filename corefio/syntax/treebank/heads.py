"""Head rules that choose content words, so that constituent trees become nearly Universal Dependencies."""

from collections.abc import Container, Iterable
from typing import Any

from corefio.syntax.treebank.phrases import (
    CLAUSES,
    NOUN_PHRASES,
    NOUNS,
    PROPER_NOUNS,
    VERBS,
    Phrase,
    first,
    last,
)
from corefio.syntax.treebank.relations import BE, is_punctuation, relation
from corefio.syntax.treebank.tags import UNIVERSAL

_CONJUNCTIONS = frozenset(["CC", "CONJP"])
_ADJECTIVES = frozenset(["JJ", "JJR", "JJS", "ADJP"])
_ADVERBS = frozenset(["RB", "RBR", "RBS", "WRB", "ADVP"])
_PREDICATES = NOUN_PHRASES | {"ADJP", "UCP", "PP"}
_HEADS: dict[str, list[Container[str]]] = {
    "PP": [NOUN_PHRASES, CLAUSES, {"PP", "ADJP", "ADVP", "UCP", "VP"}],
    "SBAR": [{"S", "SQ", "SINV", "FRAG"}, {"SBAR", "SBARQ", "VP"}],
    "SBARQ": [{"SQ", "S", "SINV"}, {"SBARQ", "FRAG"}],
    "ADJP": [_ADJECTIVES, VERBS, NOUNS | NOUN_PHRASES, {"$", "CD", "QP"}],
    "ADVP": [_ADVERBS],
    "QP": [{"$"}, {"CD"}],
}
_ANY_HEAD: list[Container[str]] = [
    {"VP"},
    {"S", "SQ", "SINV", "SBARQ"},
    VERBS,
    NOUN_PHRASES | NOUNS,
    _ADJECTIVES,
    {"PP", "SBAR", "FRAG"},
]
_HEAD_LAST = ("ADJP", "ADVP", "QP")


def dependencies(trees: Iterable[str], people: Container[int] = ()) -> tuple[list[int], list[str]]:
    """Each word's parent, counted through the trees, and its relation. `people`: the words of their names."""
    from nltk import Tree  # slow to import, and only OntoNotes needs it

    converter = _Converter(people)
    for tree in trees:
        converter.phrase(Tree.fromstring(tree), existential=False)
    return converter.parents, converter.relations


class _Converter:
    def __init__(self, people: Container[int]) -> None:
        self.people = people
        self.parents: list[int] = []
        self.relations: list[str] = []

    def phrase(self, tree: Any, *, existential: bool) -> Phrase:
        """Attach all of a tree's words but its head. After "there", "be" is no copula."""
        label = tree.label() if tree.label().startswith("-") else tree.label().partition("-")[0]
        if isinstance(tree[0], str):
            self.parents.append(-1)
            self.relations.append("root")
            return Phrase(
                label, len(self.parents) - 1, tree[0].lower(), label, possessive=label in ("PRP$", "WP$")
            )
        children: list[Phrase] = []
        for child in tree:
            children.append(self.phrase(child, existential=existential and child.label() == "VP"))
            existential |= children[-1].tag == "EX"
        head, *others = (self._join(label, group, existential) for group in _conjuncts(label, children))
        for other in others:
            self._attach(other, head, "conj")
        return head._replace(possessive=children[-1].label == "POS" or (label == "WHNP" and head.possessive))

    def _join(self, label: str, children: list[Phrase], existential: bool) -> Phrase:
        at = self._noun_head(children) if label in NOUN_PHRASES else _head(label, children, existential)
        head = children[at]
        for place, child in enumerate(children):
            if place != at:
                name = relation(label, children, place, at)
                self._attach(child, head, name)
                if name.startswith("nsubj") or name == "aux:pass":
                    head = (
                        head._replace(has_subject=True) if name != "aux:pass" else head._replace(passive=True)
                    )
        return head._replace(label=label)

    def _noun_head(self, children: list[Phrase]) -> int:
        owned = [child._replace(label="") if child.possessive else child for child in children]
        phrase, at = first(owned, {"NP", "WHNP"}), last(owned, NOUNS | {"NML", "NX"})
        if at is None or (phrase is not None and phrase < at and owned[at - 1].label in (",", ":")):
            places = (phrase, *(last(owned, labels) for labels in ({"PRP", "$"}, {"CD", "QP"}, _ADJECTIVES)))
            return next((place for place in places if place is not None), _fallback(children))
        while (
            at
            and owned[at - 1].label in PROPER_NOUNS
            and all(o.head in self.people for o in owned[at - 1 : at + 1])
        ):
            at -= 1  # a person's name is flat, and headed by its first word
        return at

    def _attach(self, child: Phrase, head: Phrase, name: str) -> None:
        self.parents[child.head], self.relations[child.head] = head.head, name


def _head(label: str, children: list[Phrase], existential: bool) -> int:
    verb = first(children, VERBS | {"MD", "TO"})
    if label in ("VP", "SQ", "SINV") and verb is not None:
        if (lower := first(children, {"VP"}, verb)) is not None:
            return lower
        if children[verb].word in BE and not existential and all(child.tag != "EX" for child in children):
            subject = None if label == "VP" else first(children, NOUN_PHRASES, verb)
            return first(children, _PREDICATES, (subject or verb) + 1) or verb
        return verb
    if label == "S" and first(children, {"VP", "S"}) is None:  # a small clause, as in "made him king"
        return last(children, _PREDICATES) or _fallback(children)
    find = last if label.removeprefix("WH") in _HEAD_LAST else first
    for labels in _HEADS.get(label.removeprefix("WH"), _ANY_HEAD):
        if (at := find(children, labels)) is not None:
            return at
    return _fallback(children)


def _fallback(children: list[Phrase]) -> int:
    return next(
        (at for at, child in enumerate(children) if not is_punctuation(child) and child.label != "CC"), 0
    )


def _conjuncts(label: str, children: list[Phrase]) -> list[list[Phrase]]:
    """The children, cut before each conjunct but the first. A conjunction or comma goes with what follows."""
    conjunction = last(children, _CONJUNCTIONS)
    if not conjunction or label == "QP" or not any(map(_is_content, children[conjunction:])):
        return [children]
    following = [child for child in children[conjunction:] if _is_content(child)]
    kinds = {_kind(child) for child in following}
    groups: list[list[Phrase]] = [[]]
    complete = False
    for at, child in enumerate(children):
        if complete and at <= conjunction and (child.label in _CONJUNCTIONS or child.word in (",", ";")):
            groups.append([])
            complete = False
        groups[-1].append(child)
        complete |= _is_content(child) and (_kind(child) in kinds or label == "UCP")
    return groups


def _is_content(phrase: Phrase) -> bool:
    return phrase.label not in _CONJUNCTIONS and not is_punctuation(phrase)


def _kind(phrase: Phrase) -> str:
    if phrase.label in NOUNS or phrase.label in NOUN_PHRASES:
        return "NP"
    return "S" if phrase.label in CLAUSES else UNIVERSAL.get(phrase.label, phrase.label)
