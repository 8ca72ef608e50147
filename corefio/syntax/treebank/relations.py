"""Naming a phrase's relation to the head of its parent, in the terms of Universal Dependencies.

The rules take the label of the `parent` constituent, its `children`, the `place` among them of the phrase
in question, and the place of the child that is the `head`. All labels and tags are the Penn Treebank's.
"""

from corefio.syntax.treebank.phrases import CLAUSES, NOUN_PHRASES, NOUNS, PROPER_NOUNS, VERBS, Phrase, first
from corefio.syntax.treebank.tags import UNIVERSAL

_CLIPPED_BE = ["'s", "'m", "'re", "’s", "’m", "’re"]
BE = frozenset(["be", "am", "is", "are", "was", "were", "been", "being", *_CLIPPED_BE])

_BY_LABEL = {
    "CC": "cc",
    "CONJP": "cc",
    "POS": "case",
    "PRT": "compound:prt",
    "RP": "compound:prt",
    "MD": "aux",
    "PDT": "det:predet",
    "INTJ": "discourse",
    "UH": "discourse",
    "PRN": "parataxis",
    **dict.fromkeys(["RB", "RBR", "RBS", "WRB", "ADVP", "WHADVP"], "advmod"),
    **dict.fromkeys(["DT", "WDT"], "det"),
}
_TIMES = frozenset(
    ["today", "yesterday", "tomorrow", "tonight", "day", "night", "morning", "week", "month", "year"]
)


def is_punctuation(phrase: Phrase) -> bool:
    """Return whether the phrase is a single punctuation mark."""
    return UNIVERSAL.get(phrase.label) == "PUNCT"


def relation(parent: str, children: list[Phrase], place: int, head: int) -> str:
    """Return the relation, such as "nsubj", of the child at `place` to the child at `head`."""
    child = children[place]
    if is_punctuation(child):
        return "punct"
    if child.possessive:
        return "nmod:poss"
    if child.label in _BY_LABEL:
        return _BY_LABEL[child.label]
    if child.label in ("IN", "TO") or (parent == "PP" and place < head):
        return "mark" if parent in ("SBAR", "VP") or children[head].label in CLAUSES else "case"
    if parent in NOUN_PHRASES or parent == "QP":
        return _in_noun_phrase(children, place, head)
    if child.label in NOUN_PHRASES:
        return _argument(parent, children, place, head)
    if child.label in VERBS:
        if children[head].label != "VP":
            return "cop" if child.word in BE else "dep"
        return "aux:pass" if child.word in BE and children[head].tag == "VBN" else "aux"
    if child.label in ("PP", "WHPP"):
        return "advcl" if child.tag in VERBS else "obl"
    return _complement(parent, children, place, head)


def _in_noun_phrase(children: list[Phrase], place: int, head: int) -> str:
    """Return the relation of a noun's modifier."""
    child = children[place]
    if child.label in ("PP", "WHPP"):
        return "acl" if child.tag in VERBS else "nmod"
    if child.label in CLAUSES or child.label in ("VP", "RRC"):
        return "acl:relcl" if child.label == "SBAR" else "acl"
    if child.label in ("CD", "QP"):
        return "nummod"
    if child.label not in NOUNS and child.label not in NOUN_PHRASES:
        return "amod"
    if place < head:
        return "compound"
    return "flat" if child.label in PROPER_NOUNS else "appos"


def _argument(parent: str, children: list[Phrase], place: int, head: int) -> str:
    """Return the relation of a noun phrase that modifies no noun, such as a subject or an object."""
    child, governor = children[place], children[head]
    subject = "nsubj:pass" if governor.passive else "nsubj"
    if child.tag == "EX":
        return "expl"
    if parent in ("SBAR", "SBARQ"):
        return "obj" if governor.has_subject else subject
    if parent in CLAUSES:
        # In "Last year the firm grew", only the last noun phrase before the verb is the subject.
        precedes_subject = first(children[:head], NOUN_PHRASES, place + 1) is not None
        return "obl" if precedes_subject else subject
    if parent != "VP" or child.word in _TIMES or governor.label not in VERBS:
        return "obl"
    if governor.word in BE:
        return "nsubj"  # Only after "there" does "be" head its phrase.
    if place + 1 < len(children):
        following = children[place + 1]
        if following.label == "NP" and following.word not in _TIMES:
            return "iobj"
    return "obj"


def _complement(parent: str, children: list[Phrase], place: int, head: int) -> str:
    """Return the relation of a clause or an adjective phrase that modifies no noun."""
    child = children[place]
    if child.label == "ADJP":
        return "xcomp" if parent == "VP" else "advcl"
    if child.label not in CLAUSES and child.label != "VP":
        return "dep"
    between = children[head + 1 : place]
    if parent == "VP" and all(other.label in ("PRT", "ADVP", ",", "``", ":") for other in between):
        return "ccomp" if child.has_subject else "xcomp"
    return "parataxis" if child.label == children[head].label == "S" else "advcl"
