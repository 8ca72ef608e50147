"""Writing the twelve columns of CoNLL-2012.

    #begin document (emma); part 000
    emma  0  0  Emma  NNP  (TOP(S(NP*)  -      -  -  Jane  (PERSON)  (0)
    emma  0  1  left  VBD  (VP*)))      leave  -  -  Jane  *         -

    #end document

They are the document, part, word number, word, tag, parse bit, lemma, frameset, sense, speaker, named entity
and coreference. A parse bit is one word's share of its sentence's tree, with a star in the word's place.
"""

import re
from collections.abc import Iterable, Iterator

from corefio.document import Document
from corefio.files.source import stem_of
from corefio.formats import format_of
from corefio.formats.common.brackets import Marked, brackets_by_node, cell
from corefio.formats.common.losses import Content

HOLDS = frozenset(
    {
        Content.IDS,
        Content.SENTENCES,
        Content.ACROSS_SENTENCES,
        Content.SPEAKERS,
        Content.LEMMAS,
        Content.TAGS,
        Content.TREES,
        Content.NAMED_ENTITIES,
    }
)

_HEADER = re.compile(r"\((.*)\); part (\d+)")
_DOC_KEY = re.compile(r"(.+)_(0|[1-9]\d{0,2})")
_LEAF = re.compile(r"\([^()\s]+\s+[^()\s]+\)")
_BIT = re.compile(r"[^*]*\*\)*")


def render(documents: Iterable[Document]) -> Iterator[str]:
    """Yield the text of the documents, a line at a time."""
    for document in documents:
        name, part = _name_and_part(document)
        name_cell = "_".join(name.lstrip("#").split()) or "-"  # a row that starts with # would be a comment
        part_cell = part.lstrip("0") or "0"
        yield f"#begin document {written_id(document)}\n"
        yield from _sentences(document, f"{name_cell}\t{part_cell}")
        yield "#end document\n"


def written_id(document: Document) -> str:
    """Return the text that follows `#begin document`.

    The official scorer pairs documents by the whole of it, so an id that came from a header goes back
    unchanged.
    """
    if document.origin.format == "conll2012" and document.id != stem_of(document.origin.file or ""):
        return document.id
    name, part = _name_and_part(document)
    return f"({name}); part {part}"


def chain_cells(document: Document) -> dict[int, str]:
    """Return the last column of each word on which a mention starts or ends."""
    brackets = brackets_by_node(
        Marked(mention.start, mention.end, f"({number}", f"{number})", f"({number})")
        for number, entity in enumerate(document.entities)
        for mention in entity
    )
    return {word: "|".join(items) for word, items in brackets.items()}


def _name_and_part(document: Document) -> tuple[str, str]:
    if found := _HEADER.fullmatch(document.id):
        return found[1], found[2]
    if format_of(document).ids_end_in_part and (found := _DOC_KEY.fullmatch(document.id)):
        return found[1], found[2].zfill(3)
    return document.id, "000"


def _sentences(document: Document, prefix: str) -> Iterator[str]:
    syntax, blank = document.syntax, ["-"] * len(document.words)
    words, tags, lemmas = (
        [cell(text, "-") for text in column or blank]
        for column in (document.words, syntax.xpos, syntax.lemmas)
    )
    names = brackets_by_node(
        Marked(start, end, f"({label}*", "*)", f"({label})") for start, end, label in syntax.named_entities
    )
    chains = chain_cells(document)
    for number, sentence in enumerate(filter(None, document.sentences)):
        speaker = cell(document.speakers[number] if document.speakers else "", "-").replace(" ", "_")
        bits = _parse_bits(syntax.trees[number] if syntax.trees else "") or ["*"] * len(sentence)
        for place, word in enumerate(sentence):
            name = _name_bit(names[word]) if word in names else "*"
            yield (
                f"{prefix}\t{place}\t{words[word]}\t{tags[word]}\t{bits[place]}\t{lemmas[word]}"
                f"\t-\t-\t{speaker}\t{name}\t{chains.get(word, '-')}\n"
            )
        yield "\n"


def _parse_bits(tree: str) -> list[str]:
    return _BIT.findall("".join(_LEAF.sub("*", tree).split()))


def _name_bit(brackets: list[str]) -> str:
    """Join a word's named-entity brackets, with one star between all that open and all that close."""
    if len(brackets) == 1:
        return brackets[0]
    openings = "".join(text.rstrip("*)") for text in brackets)
    closings = ")" * "".join(brackets).count(")")
    return f"{openings}*{closings}"
