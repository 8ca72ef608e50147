"""The Penn Treebank's tags as universal parts of speech, and its spellings of brackets."""

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
"""The Treebank writes brackets in its text with these escapes, since its trees are made of brackets."""
BRACKET_ESCAPES = {bracket: escape for escape, bracket in BRACKETS.items()}

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' \" -LRB- -RRB- HYPH NFP",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
UNIVERSAL = {tag: universal for universal, tags in _PENN_TAGS.items() for tag in tags.split()}

_DEMONSTRATIVES = frozenset(["this", "that", "these", "those", "which"])
_INDEFINITES = frozenset(
    start + end for start in ("any", "every", "some", "no") for end in ("body", "one", "thing")
)


def universal_tag(tag: str, word: str, relation: str) -> str:
    """Return the universal tag for a Penn tag. The word and its relation, if any, settle what is open."""
    universal = UNIVERSAL.get(tag, "X")
    word = word.lower()
    if universal == "VERB" and relation.startswith(("aux", "cop")):
        return "AUX"
    stands_alone = relation not in ("det", "")
    if word in _INDEFINITES or (universal == "DET" and word in _DEMONSTRATIVES and stands_alone):
        return "PRON"
    if word in ("not", "n't", "n’t"):
        return "PART"
    if tag == "IN" and relation == "mark":
        return "SCONJ"
    if tag == "TO" and relation == "case":
        return "ADP"
    return universal
