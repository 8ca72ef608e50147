"""Deriving the annotation that systems read from the Penn Treebank annotation that OntoNotes has.

Systems expect Universal Dependencies and a type for each mention. OntoNotes has Penn's tags, constituent
trees and named entities instead.
"""

from dataclasses import replace

from msgspec import structs

from corefio.document import Document, Mention, Syntax, each_mention
from corefio.syntax.treebank.tags import universal_tag

_ACE_TYPES = {"PERSON": "PER", "ORG": "ORG", "GPE": "GPE", "LOC": "LOC", "FAC": "FAC"}


def with_dependencies(document: Document) -> Document:
    """Return the document with universal tags, dependencies and mention types, as far as they follow.

    It reads words, tags, trees and named entities, never the chains. A parsed document comes back as it is.
    """
    syntax = document.syntax
    if syntax.parents or not syntax.xpos:
        return document
    parents: list[int] = []
    relations: list[str] = []
    if syntax.trees:
        from corefio.syntax.treebank.heads import dependencies  # This imports nltk, which is slow.

        parents, relations = dependencies(syntax.trees, _words_of_personal_names(syntax))
    tags = syntax.upos
    if not tags:
        known_relations = relations or [""] * len(document.words)
        tags = tuple(map(universal_tag, syntax.xpos, document.words, known_relations))
    syntax = replace(syntax, upos=tags, parents=tuple(parents), relations=tuple(relations))
    return _with_types(replace(document, syntax=syntax))


def _words_of_personal_names(syntax: Syntax) -> set[int]:
    words: set[int] = set()
    for start, end, label in syntax.named_entities:
        if label == "PERSON":
            words.update(range(start, end + 1))
    return words


def _with_types(document: Document) -> Document:
    """Give each mention the label of the named entity that holds its head or, if unparsed, that it equals."""
    syntax = document.syntax
    by_span = {(start, end): _ACE_TYPES.get(label, label) for start, end, label in syntax.named_entities}
    by_word = {word: label for (start, end), label in by_span.items() for word in range(start, end + 1)}

    def typed(mention: Mention) -> Mention:
        label = by_word.get(syntax.head_of(*mention.span)) if syntax.parents else by_span.get(mention.span)
        return structs.replace(mention, type=mention.type or label)

    return each_mention(document, typed)
