"""Constituent trees in the style of the Penn Treebank, projected from Universal Dependencies.

Each word heads a stack of phrases, one for each layer in which it has dependents. In
(SBAR that (S she (VP is (PP in (NP (NP the house) (PP on the hill)))))), "house" heads six.
"""

import re
from enum import IntEnum
from itertools import accumulate

from corefio import Text
from corefio.syntax.dependencies import ROOT, children_of, depths
from corefio.syntax.treebank.tags import BRACKET_ESCAPES

MAX_DEPTH = 25
"""Words further down the dependency tree become sisters, which keeps recursion over the tree safe."""


class PhraseLayer(IntEnum):
    """The phrases that one word can head, from the innermost to the outermost."""

    CORE = 0
    MODIFIED = 1
    CONJOINED = 2
    PREPOSITION = 3
    VERB = 4
    AUXILIARY = 5
    CONJOINED_VERBS = 6
    CLAUSE = 7
    CONJOINED_CLAUSES = 8
    SUBORDINATE = 9


_LABELS = {
    PhraseLayer.PREPOSITION: "PP",
    PhraseLayer.VERB: "VP",
    PhraseLayer.AUXILIARY: "VP",
    PhraseLayer.CONJOINED_VERBS: "VP",
    PhraseLayer.CLAUSE: "S",
    PhraseLayer.CONJOINED_CLAUSES: "S",
    PhraseLayer.SUBORDINATE: "SBAR",
}
_PHRASES = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP", "INTJ": "INTJ"}
_SUBJECTS = frozenset(["nsubj", "csubj", "expl"])
_CLAUSAL = _SUBJECTS | {"cop", "aux"}
_WITHIN_PHRASE = frozenset(["det", "amod", "compound", "nummod", "flat", "fixed", "goeswith"])
_FUNCTION_WORDS = frozenset(["aux", "cop", "case", "mark", "cc", "punct"])
_AFTER_PHRASE = frozenset(["nmod", "acl", "appos"])
_BREAKS_A_LEAF = re.compile(r"[\s\\]")


def project(text: Text, sentence: int) -> str:
    """Return the bracketed tree of a sentence, which has a leaf for each word, in order."""
    return _Projection(text, text.sentences[sentence]).tree()


class _Projection:
    """Builds the tree of one sentence. Here words are counted from 0 within the sentence."""

    def __init__(self, text: Text, words: range) -> None:
        syntax, part = text.syntax, slice(words.start, words.stop)
        self.words = text.words[part]
        self.upos = syntax.upos[part] or ["X"] * len(words)
        self.tags = syntax.xpos[part] or self.upos
        self.relations = [
            relation.partition(":")[0] for relation in syntax.relations[part] or ["dep"] * len(words)
        ]
        parents = [parent - words.start if parent in words else ROOT for parent in syntax.parents[part]]
        self.children = children_of(_projective(self._conjunctions_raised(parents)))
        self.has_subject = self._having(_SUBJECTS)
        self.is_clause = [
            is_clausal or tag in ("VERB", "AUX")
            for is_clausal, tag in zip(self._having(_CLAUSAL), self.upos, strict=True)
        ]

    def _having(self, relations: frozenset[str]) -> list[bool]:
        """Return whether each word has a dependent that bears one of the relations."""
        return [
            bool(children) and not relations.isdisjoint(map(self.relations.__getitem__, children))
            for children in self.children[:ROOT]
        ]

    def _conjunctions_raised(self, parents: list[int]) -> list[int]:
        """Move "and" and commas from under the next conjunct, where UD has them, to between conjuncts."""
        raised = list(parents)
        for word, parent in enumerate(parents):
            if word < parent and self.relations[word] in ("cc", "punct") and self.relations[parent] == "conj":
                raised[word] = parents[parent]
        return raised

    def tree(self) -> str:
        return _bracket("ROOT", [self._phrase(word) for word in self.children[ROOT]])

    def _phrase(self, head: int) -> str:
        """Return a word and all that depends on it, in brackets."""
        tree = _bracket(_escape(self.tags[head]), [_escape(self.words[head])])
        dependents = self.children[head]
        if self.relations[head] in _FUNCTION_WORDS:
            return " ".join(
                tree if word == head else self._phrase(word) for word in sorted([head, *dependents])
            )
        if not dependents and self._needs_no_phrase(head):
            return tree
        layers = self._layers(head)
        needed = {PhraseLayer.CORE, *layers.values()}
        if self.is_clause[head] and not self._shares_subject(head):
            needed.add(PhraseLayer.CLAUSE)
        if self._is_finite_complement(head):
            needed.add(PhraseLayer.SUBORDINATE)
        for layer in sorted(needed):
            parts = {word: self._phrase(word) for word in dependents if layers[word] == layer} | {head: tree}
            label = _LABELS.get(layer) or _PHRASES.get(self.upos[head], "NP")
            tree = _bracket(label, [parts[word] for word in sorted(parts)])
        return tree

    def _needs_no_phrase(self, word: int) -> bool:
        return (
            self.relations[word] in _WITHIN_PHRASE or self.tags[word] == "PRP$" or self.upos[word] == "PART"
        )

    def _layers(self, head: int) -> dict[int, PhraseLayer]:
        """Return each dependent's layer. To keep the word order, none is below one nearer the head."""
        dependents = self.children[head]
        layers: dict[int, PhraseLayer] = {}
        clause = self.is_clause[head]
        wanted = {word: self._layer(word, head, clause) for word in dependents}
        top = max(filter(None, wanted.values()), default=PhraseLayer.CORE)
        if clause and not self._shares_subject(head):
            top = max(top, PhraseLayer.CLAUSE)
        leftwards = [word for word in reversed(dependents) if word < head]
        rightwards = [word for word in dependents if word > head]
        for side in (leftwards, rightwards):
            # Punctuation, conjunctions and unclassified words go with the dependent beyond them.
            outer, filled = top, []
            for word in reversed(side):
                layer = wanted[word]
                if layer is not None:
                    outer = layer
                filled.append(outer)
            layers.update(zip(side, accumulate(reversed(filled), max), strict=True))
        return layers

    def _layer(self, word: int, head: int, clause: bool) -> PhraseLayer | None:
        """Return the layer that a dependent's relation calls for, or None if any will do."""
        relation, verbal = self.relations[word], self.upos[head] in ("VERB", "AUX")
        if relation in ("punct", "cc", "dep"):
            return None
        if relation == "conj":
            if not (clause and self.is_clause[word]):
                return PhraseLayer.CONJOINED
            return (
                PhraseLayer.CONJOINED_VERBS if self._shares_subject(word) else PhraseLayer.CONJOINED_CLAUSES
            )
        if relation == "case":
            return PhraseLayer.PREPOSITION if word < head else PhraseLayer.CORE
        if relation == "aux" or self.tags[word] == "TO":
            return PhraseLayer.AUXILIARY
        if relation == "mark":
            return PhraseLayer.SUBORDINATE
        if relation == "cop":
            return PhraseLayer.VERB
        if relation in _WITHIN_PHRASE or (relation == "nmod" and word < head):
            return PhraseLayer.CORE
        if not clause or (relation in _AFTER_PHRASE and not verbal):
            return (
                PhraseLayer.MODIFIED if word > head and self.upos[head] not in _PHRASES else PhraseLayer.CORE
            )
        if relation == "parataxis":
            return PhraseLayer.CONJOINED_CLAUSES if word > head else PhraseLayer.CLAUSE
        if word < head and not self._shares_subject(head):
            inside = relation == "advmod" and self._follows_auxiliary(word, head)
            return PhraseLayer.CORE if inside else PhraseLayer.CLAUSE
        return PhraseLayer.CORE if verbal or relation in ("obl", "ccomp", "xcomp") else PhraseLayer.VERB

    def _follows_auxiliary(self, word: int, head: int) -> bool:
        before = [self.relations[other] for other in self.children[head] if other < word]
        inner = [relation for relation in before if relation in _CLAUSAL]
        return bool(inner) and inner[-1] not in _SUBJECTS

    def _shares_subject(self, word: int) -> bool:
        return self.relations[word] == "conj" and not self.has_subject[word]

    def _is_finite_complement(self, word: int) -> bool:
        """Return whether the word heads a clause that is an SBAR even without "that"."""
        return self.relations[word] in ("ccomp", "acl", "advcl") and self.has_subject[word]


def _projective(parents: list[int]) -> list[int]:
    """Lift crossing arcs, putting each word under its lowest ancestor that reaches it with no gap."""
    lineages: dict[int, tuple[int, ...]] = {}
    for word in depths(parents).argsort(kind="stable").tolist():
        lineages[word] = (*lineages.get(parents[word], ())[:MAX_DEPTH], word)
    reaches = []
    for word in range(len(parents)):
        first = last = word
        while word in lineages.get(first - 1, ()):
            first -= 1
        while word in lineages.get(last + 1, ()):
            last += 1
        reaches.append(range(first, last + 1))
    return [
        next((ancestor for ancestor in reversed(lineages[word][:-1]) if word in reaches[ancestor]), ROOT)
        for word in range(len(parents))
    ]


def _bracket(label: str, parts: list[str]) -> str:
    return f"({label} {' '.join(parts)})"


def _escape(word: str) -> str:
    """Return the word in a form that cannot disturb the brackets or spaces of a tree."""
    for bracket in "()":
        word = word.replace(bracket, BRACKET_ESCAPES[bracket])
    return _BREAKS_A_LEAF.sub("_", word) or "_"
