"""What systems read, derived from the Penn Treebank annotation that OntoNotes has in its place."""

from dataclasses import replace

from msgspec import structs

from corefio.document import Document, Mention
from corefio.syntax.treebank.heads import dependencies
from corefio.syntax.treebank.tags import universal_tag

_ACE_TYPES = {"PERSON": "PER", "ORG": "ORG", "GPE": "GPE", "LOC": "LOC", "FAC": "FAC"}


def with_dependencies(document: Document) -> Document:
    """The document with universal tags, dependencies and mention types, as far as its columns give them.

    It reads words, tags, trees and named entities, never the chains. A parsed document comes back as it is.
    """
    syntax = document.syntax
    if syntax.parents or not syntax.xpos:
        return document
    parents: list[int] = []
    relations: list[str] = []
    if syntax.trees:
        people = {
            word
            for start, end, label in syntax.named_entities
            if label == "PERSON"
            for word in range(start, end + 1)
        }
        parents, relations = dependencies(syntax.trees, people)
    tags = syntax.upos or tuple(
        map(universal_tag, syntax.xpos, document.words, relations or [""] * len(document.words))
    )
    syntax = replace(syntax, upos=tags, parents=tuple(parents), relations=tuple(relations))
    return _with_types(replace(document, syntax=syntax))


def _with_types(document: Document) -> Document:
    """A mention takes the label of the named entity that holds its head or, with no parse, that it equals."""
    syntax = document.syntax
    by_span = {(start, end): _ACE_TYPES.get(label, label) for start, end, label in syntax.named_entities}
    by_word = {word: label for (start, end), label in by_span.items() for word in range(start, end + 1)}

    def typed(mention: Mention) -> Mention:
        label = by_word.get(syntax.head_of(*mention.span)) if syntax.parents else by_span.get(mention.span)
        return structs.replace(mention, type=mention.type or label)

    return replace(document, entities=tuple(tuple(map(typed, entity)) for entity in document.entities))
