"""Penn Treebank tags as universal parts of speech."""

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
    """The relation, if there is one, settles what the tag leaves open."""
    universal, word = UNIVERSAL.get(tag, "X"), word.lower()
    if universal == "VERB" and relation.startswith(("aux", "cop")):
        return "AUX"
    if word in _INDEFINITES or (
        universal == "DET" and word in _DEMONSTRATIVES and relation not in ("det", "")
    ):
        return "PRON"
    if word in ("not", "n't", "n’t"):
        return "PART"
    return {("IN", "mark"): "SCONJ", ("TO", "case"): "ADP"}.get((tag, relation), universal)
