"""From spaCy's English dependencies to Universal Dependencies (UD), which the systems expect.

In spaCy's trees a function word is the head: a preposition governs its noun, and "be" its predicate. In UD
the content word is. The conversion moves words within the tree, and renames the relations.
"""

from collections.abc import Sequence
from itertools import pairwise

from corefio import Syntax
from corefio.syntax.dependencies import children_of, depths
from harness.systems.linguistics.lexicon import TITLES
from harness.text.parsing.pipeline import Parse

_NOMINAL = frozenset(["NOUN", "PROPN", "PRON", "NUM", "SYM", "DET"])
_FINITE = frozenset(["VBD", "VBP", "VBZ", "MD"])
_REPORTING_VERBS = (
    "add answer ask continue cry exclaim explain note remark reply say tell think whisper write"
)
_REPORTING = frozenset(_REPORTING_VERBS.split())
_RENAMED = {
    "ROOT": "root",
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "nmod": "compound",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pobj": "obj",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
# These relations have one name under a nominal, and another under anything else.
_BY_PARENT = {
    "prep": ("nmod", "obl"),
    "pcomp": ("nmod", "obl"),
    "clause": ("acl", "advcl"),
    "npadvmod": ("nmod:unmarked", "obl:unmarked"),
}


def universal(words: Sequence[str], parse: Parse) -> Syntax:
    """Return the syntax of a parsed text in Universal Dependencies."""
    tree = _Tree(words, parse)
    deepest_first = (-depths(parse.parents)).argsort(kind="stable").tolist()
    for word in deepest_first:
        tree.lower_preposition(word)
    tree.rename()
    for word in deepest_first:
        tree.split_small_clause(word)
        tree.lower_copula(word)
    for start, end in pairwise([*parse.sentence_starts, len(words)]):
        tree.raise_first_clause(range(start, end))
    for start, end, label in parse.named_entities:
        if label == "PERSON":
            tree.flatten_name(start, end)
    for word in range(len(words)):
        tree.flatten_coordination(word)
    return Syntax(
        lemmas=tuple(parse.lemmas),
        upos=tuple(tree.upos),
        xpos=tuple(parse.xpos),
        features=tuple(parse.features),
        parents=tuple(tree.parents),
        relations=tuple(tree.relations),
        named_entities=tuple(parse.named_entities),
    )


class _Tree:
    """A text's dependency trees while they are rewritten. Words are numbers, and a root's parent is -1."""

    def __init__(self, words: Sequence[str], parse: Parse) -> None:
        self.words, self.parse = words, parse
        self.parents, self.relations, self.upos = list(parse.parents), list(parse.relations), list(parse.upos)
        # The roots come last, so that they are the children of -1.
        self.children = [set(children) for children in children_of(self.parents)]

    def dependents(self, head: int, *relations: str) -> list[int]:
        """Return a head's children that have one of these relations, in the order of the text."""
        return sorted(word for word in self.children[head] if self.relations[word] in relations)

    def attach(self, word: int, parent: int, relation: str | None = None) -> None:
        """Move a word under another parent, with a new relation if one is given."""
        self.children[self.parents[word]].remove(word)
        self.children[parent].add(word)
        self.parents[word], self.relations[word] = parent, relation or self.relations[word]

    def promote(self, word: int, old_head_as: str) -> None:
        """Put a word in its head's place, over that head and its other dependents."""
        head = self.parents[word]
        self.attach(word, self.parents[head], self.relations[head])
        for other in list(self.children[head]):
            self.attach(other, word)
        self.attach(head, word, old_head_as)

    def lower_preposition(self, word: int) -> None:
        """In "in town", put "town" over "in"."""
        objects = self.dependents(word, "pobj", "pcomp")
        if not objects and self.relations[word] == "prep":  # "out of town"
            objects = self.dependents(word, "prep")
        if not objects:
            return
        role, is_clause = self.relations[word], self.upos[objects[0]] in ("VERB", "AUX")
        if is_clause and role in ("prep", "agent", "pcomp"):
            self.relations[word] = "clause"
        elif role in ("dative", "advmod", "prt"):
            self.relations[word] = "prep"
        self.promote(objects[0], "mark" if is_clause else "case")

    def rename(self) -> None:
        """Give every relation its UD name."""
        for word, (parent, relation) in enumerate(zip(self.parents, self.relations, strict=True)):
            if relation in _BY_PARENT:
                under_nominal, elsewhere = _BY_PARENT[relation]
                self.relations[word] = under_nominal if self.upos[parent] in _NOMINAL else elsewhere
            elif relation == "aux" and self.parse.xpos[word] == "TO":
                self.relations[word] = "mark"
            else:
                self.relations[word] = _RENAMED.get(relation, relation)

    def split_small_clause(self, word: int) -> None:
        """In "let him go", the subject of "go" becomes the object of "let"."""
        head, subjects = self.parents[word], self.dependents(word, "nsubj", "nsubj:pass")
        if self.relations[word] != "ccomp" or not subjects or word < head:
            return
        verbs = [word, *self.dependents(word, "aux", "aux:pass")]
        if _FINITE.isdisjoint(self.parse.xpos[verb] for verb in verbs):
            self.attach(subjects[0], head, "obj")
            self.relations[word] = "xcomp"

    def raise_first_clause(self, sentence: range) -> None:
        """Of clauses that merely stand side by side, the first is the head."""
        root = next(word for word in sentence if self.parents[word] < 0)
        clauses = [word for word in self.dependents(root, "ccomp") if word < root]
        if clauses and self.parse.lemmas[root] not in _REPORTING:
            self.attach(clauses[0], -1, "root")
            for word in [*clauses[1:], root]:
                self.attach(word, clauses[0], "parataxis")

    def lower_copula(self, word: int) -> None:
        """In "she is a doctor", put "doctor" over "is". In "there is", the verb stays the head."""
        if self.parse.lemmas[word] not in ("be", "’s", "’re", "’m") or not self.children[word]:
            return
        predicates = [other for other in self.dependents(word, "xcomp") if self.upos[other] != "VERB"]
        if self.dependents(word, "expl"):
            self.upos[word] = "VERB"
            if predicates:
                self.relations[predicates[0]] = "nsubj"
            return
        later = [other for other in self.dependents(word, "obl", "xcomp", "ccomp") if other > word]
        if predicates or later:
            self.upos[word] = "AUX"
            self.promote((predicates or later)[0], "cop")

    def flatten_name(self, start: int, end: int) -> None:
        """A person's name hangs from its first word, not its last."""
        if self.parse.xpos[end] == "POS":
            end -= 1
        parts = [word for word in self.dependents(end, "compound") if word >= start - 1]
        titles = [word for word in parts if word < start or self.words[word].lower().rstrip(".") in TITLES]
        names = [word for word in parts if word not in titles]
        if names:
            self.promote(names[0], "flat")
        for word in names[1:]:
            self.relations[word] = "flat"
        for word in titles:
            self.relations[word] = "nmod:desc"

    def flatten_coordination(self, word: int) -> None:
        """Conjuncts hang from the first, not in a chain, and each takes the conjunction before it."""
        head = self.parents[word]
        if self.relations[word] != "conj" or head > word:
            return
        first = self.parents[head] if self.relations[head] == "conj" else head
        between = sorted(other for other in self.children[head] if head < other < word)
        while between and self.relations[between[-1]] in ("cc", "punct"):
            marker = between.pop()
            if self.parse.xpos[marker] in ("''", "-RRB-"):
                break
            self.attach(marker, word)
        self.attach(word, first)
