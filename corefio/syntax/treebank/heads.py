"""Turning the Penn Treebank's constituent trees into trees that are nearly Universal Dependencies.

A head rule chooses one child of each constituent as its head, and the other children become its dependents.
As in Universal Dependencies, content words are chosen, and not prepositions, auxiliaries or the copula.
"""

from collections.abc import Container, Iterable
from typing import Any

from nltk import Tree

from corefio.document import ROOT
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
# For each label, these are the classes of children that may be the head, with the best first.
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
    """Return each word's parent, counted through all the bracketed trees, and each word's relation.

    `people` holds the numbers of the words that are part of a person's name.
    """
    converter = _Converter(people)
    for tree in trees:
        converter.phrase(Tree.fromstring(tree), existential=False)
    return converter.parents, converter.relations


class _Converter:
    """The parents and relations of the words of all the trees that have been converted so far."""

    def __init__(self, people: Container[int]) -> None:
        self.people = people
        self.parents: list[int] = []
        self.relations: list[str] = []

    def phrase(self, tree: Any, *, existential: bool) -> Phrase:
        """Attach all of a tree's words but its head, and return the tree as a Phrase.

        The tree is `existential` if it follows the "there" of "there is", where "be" is no copula.
        """
        label = tree.label()
        if not label.startswith("-"):  # A function tag, as in NP-SBJ, is dropped, but -LRB- stays whole.
            label = label.partition("-")[0]
        if isinstance(tree[0], str):
            self.parents.append(ROOT)
            self.relations.append("root")
            number = len(self.parents) - 1
            return Phrase(label, number, tree[0].lower(), tag=label, possessive=label in ("PRP$", "WP$"))
        children: list[Phrase] = []
        for child in tree:
            children.append(self.phrase(child, existential=existential and child.label() == "VP"))
            existential |= children[-1].tag == "EX"
        head, *others = (self._join(label, group, existential) for group in _conjuncts(label, children))
        for other in others:
            self._attach(other, head, "conj")
        is_possessor = children[-1].label == "POS" or (label == "WHNP" and head.possessive)
        return head._replace(possessive=is_possessor)

    def _join(self, label: str, children: list[Phrase], existential: bool) -> Phrase:
        """Attach the children to the one that is their head, and return the phrase that they make."""
        at = self._noun_head(children) if label in NOUN_PHRASES else _head(label, children, existential)
        head = children[at]
        for place, child in enumerate(children):
            if place != at:
                name = relation(label, children, place, at)
                self._attach(child, head, name)
                if name.startswith("nsubj"):
                    head = head._replace(has_subject=True)
                elif name == "aux:pass":
                    head = head._replace(passive=True)
        return head._replace(label=label)

    def _noun_head(self, children: list[Phrase]) -> int:
        """Return the place of the head among a noun phrase's children, which is usually its last noun."""
        # A possessor never heads the phrase, so its label is hidden from the searches.
        candidates = [child._replace(label="") if child.possessive else child for child in children]
        inner_phrase = first(candidates, {"NP", "WHNP"})
        noun = last(candidates, NOUNS | {"NML", "NX"})
        if noun is None:
            return _nounless_head(candidates, children) if inner_phrase is None else inner_phrase
        if inner_phrase is not None and inner_phrase < noun and candidates[noun - 1].label in (",", ":"):
            return inner_phrase  # The noun is in apposition to it.
        # A person's name is flat, and is headed by its first word.
        while noun > 0 and self._continues_name(candidates[noun - 1], candidates[noun]):
            noun -= 1
        return noun

    def _continues_name(self, previous: Phrase, word: Phrase) -> bool:
        return previous.label in PROPER_NOUNS and previous.head in self.people and word.head in self.people

    def _attach(self, child: Phrase, head: Phrase, name: str) -> None:
        self.parents[child.head], self.relations[child.head] = head.head, name


def _head(label: str, children: list[Phrase], existential: bool) -> int:
    """Return the place of the head among the children of any phrase but a noun phrase."""
    verb = first(children, VERBS | {"MD", "TO"})
    if label in ("VP", "SQ", "SINV") and verb is not None:
        if (lower := first(children, {"VP"}, verb)) is not None:
            return lower
        if children[verb].word in BE and not existential and all(child.tag != "EX" for child in children):
            # The predicate heads a copula. In a question, it follows the subject as well.
            subject = None if label == "VP" else first(children, NOUN_PHRASES, verb)
            before_predicate = verb if subject is None else subject
            predicate = first(children, _PREDICATES, before_predicate + 1)
            return verb if predicate is None else predicate
        return verb
    if label == "S" and first(children, {"VP", "S"}) is None:  # a small clause, as in "made him king"
        return last(children, _PREDICATES) or _fallback(children)
    find = last if label.removeprefix("WH") in _HEAD_LAST else first
    for labels in _HEADS.get(label.removeprefix("WH"), _ANY_HEAD):
        if (at := find(children, labels)) is not None:
            return at
    return _fallback(children)


def _nounless_head(candidates: list[Phrase], children: list[Phrase]) -> int:
    for labels in ({"PRP", "$"}, {"CD", "QP"}, _ADJECTIVES):
        place = last(candidates, labels)
        if place is not None:
            return place
    return _fallback(children)


def _fallback(children: list[Phrase]) -> int:
    """Return the place of the first child that is neither punctuation nor a conjunction, or else 0."""
    for place, child in enumerate(children):
        if not is_punctuation(child) and child.label != "CC":
            return place
    return 0


def _conjuncts(label: str, children: list[Phrase]) -> list[list[Phrase]]:
    """Divide the children into conjuncts. A conjunction or comma goes with what follows it."""
    conjunction = last(children, _CONJUNCTIONS)
    if not conjunction or label == "QP" or not any(map(_is_content, children[conjunction:])):
        return [children]
    following = [child for child in children[conjunction:] if _is_content(child)]
    kinds = {_kind(child) for child in following}
    groups: list[list[Phrase]] = [[]]
    complete = False  # The last group is complete once it has a phrase of a kind that is being joined.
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
    """Return a broad class of the phrase's label, which the conjuncts of one coordination share."""
    if phrase.label in NOUNS or phrase.label in NOUN_PHRASES:
        return "NP"
    return "S" if phrase.label in CLAUSES else UNIVERSAL.get(phrase.label, phrase.label)
