"""The labels of a parsed text's words, from which the mention detector and the ranker make features."""

from collections.abc import Sequence

from corefio import InputError, Text


def require_dependencies(text: Text, needed_by: str) -> None:
    """Raise an InputError that names `needed_by` if the text has words but no dependency trees."""
    if text.words and not (text.syntax.parents and text.syntax.relations):
        cause = f"{needed_by} needs dependency trees, and this document has none"
        raise InputError(cause, "parse it with --syntax spacy", document=text.id or None)


def word_labels(text: Text) -> dict[str, Sequence[str]]:
    """Return six columns, each with a string for every word. An unknown value is the empty string.

    The columns are "lemma" (in lower case), "tag" (XPOS), "class" (UPOS), "relation" (to the word's parent),
    "shape" (its capitalization) and "name" (the label of the named entity that it lies in).
    """
    syntax, blank = text.syntax, [""] * len(text.words)
    names = list(blank)
    for start, end, label in syntax.named_entities:
        names[start : end + 1] = [label] * (end - start + 1)
    lemmas = zip(syntax.lemmas or blank, text.words, strict=True)
    return {
        "lemma": [(word if lemma in ("", "_") else lemma).lower() for lemma, word in lemmas],
        "tag": syntax.xpos or blank,
        "class": syntax.upos or blank,
        "relation": syntax.relations,
        "shape": [_shape(word) for word in text.words],
        "name": names,
    }


def _shape(word: str) -> str:
    if word.isupper():
        return "XX"
    if word[:1].isupper():
        return "Xx"
    return "x" if word.isalpha() else "."
