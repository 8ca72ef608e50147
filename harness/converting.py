"""Writing a response so that the official scorers give it the score that harness does."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from corefio import Document, Entity
from corefio.align.documents import pair_documents
from corefio.align.empty_nodes import attached
from corefio.document import EmptyNode, each_mention
from corefio.files.key_texts import read_key_texts
from corefio.files.output import check_not_an_input
from corefio.formats.common.losses import has_repeats, within_sentences
from corefio.problems import Notice
from corefio.reading import PathLike
from corefio.writing import write, write_into, writer_for
from harness.scorers.matching.heads import with_scored_heads
from harness.scorers.metrics.ace.types import GUM_LABELS
from harness.scorers.protocol import choose_protocol

_COREFUD_TYPES = frozenset(
    [
        "person",
        "place",
        "organization",
        "animal",
        "plant",
        "object",
        "substance",
        "time",
        "number",
        "abstract",
        "event",
        "other",
    ]
)

_UNANSWERED = "a key document is not in the input, so it was written with no mentions"
_UNREAD = (
    "CoNLL-U's multiword tokens, enhanced dependencies, bridging and other attributes are not carried over"
)
_HEADLESS = (
    "the key names no heads, so corefud-scorer will take first words; "
    "`harness score --protocol corefud` does the same"
)
_TREELESS = (
    "neither file has heads or trees, so corefud-scorer will take first words, and miss a mention whose "
    "head is another; give a key that has trees"
)
_COPIES_LEFT_OUT = (
    "a key mention is in the input more than once; as in scoring, only its first copy was kept, "
    "since scorer.pl could choose another, and refuses more than ten"
)
_COPIES_KEPT = (
    "a span is a mention more than once; scorer.pl may keep another copy than scoring does, and refuses "
    "more than ten copies of key mentions; convert with --key and the gold file to prevent both"
)
_RIVAL_ZEROS = (
    "a mention's head is an empty node, so it becomes a zero, which corefud-scorer may pair with another "
    "of the key's zeros on the same parent; scores can change"
)
_RETYPED = "CorefUD allows an entity one type, from its own list, so types were changed"
_SHORTENED = (
    "CoNLL-U has no mention across sentences, so only the part with the head was written; scores can change"
)


def convert(
    documents: Iterable[Document],
    output: PathLike,
    format: str | None = None,
    key: PathLike | Sequence[PathLike] | None = None,
) -> list[Notice]:
    """Write documents as one file, and return what the user should be warned of.

    Args:
        documents: The chains to write, as `corefio.read` gives them.
        output: The file to write, or `-` for standard output.
        format: The name of a writer. By default the extension of `output` decides.
        key: A file or folder, or several, on whose documents the chains are written. If the key is in
            CoNLL-2012 or CoNLL-U and the output is too, it is the key's own text with other coreference.

    Raises:
        InputError: If a document is not the key's, or the output cannot be written or is the key.

    Example:
        convert(corefio.read("out.jsonl", role="response"), "response.conllu", key="dev.conllu")
    """
    format = writer_for(output, format)
    notices: list[Notice] = []
    if key is None:
        losses = write(_alone(documents, format, notices), output, format)
        return [*notices, *losses]

    paths = [key] if isinstance(key, str | os.PathLike) else key
    check_not_an_input(output, *paths)
    texts = list(read_key_texts(paths, format))
    pairs = pair_documents((text.document for text in texts), documents)
    if format in ("conll2012", "conllu") and all(text.document.origin.format == format for text in texts):
        by_origin = {wanted.origin: _answer(wanted, given, format) for wanted, given in pairs}
        answers = [by_origin[text.document.origin] for text in texts]
        if format == "conllu":
            answers = list(map(_as_corefud, (text.document for text in texts), answers))
        losses = write_into(texts, answers, output, format)
    else:
        answers = [_answer(wanted, given, format) for wanted, given in pairs]
        losses = write(answers, output, format)
    return [*(notice for answer in answers for notice in answer.notices), *losses]


def with_tree_heads(document: Document) -> Document:
    """The document with a head for each mention, if it has trees to take the missing ones from."""
    if not document.syntax.parents:
        return document
    return with_scored_heads(document, document, choose_protocol("corefud"))


def _alone(documents: Iterable[Document], format: str, notices: list[Notice]) -> Iterator[Document]:
    for document in documents:
        notices.extend(document.notices)
        if document.origin.format == "conllu" and document.syntax.parents:
            notices.append(Notice(_UNREAD))
        if format == "conll2012" and has_repeats(document):
            notices.append(Notice(_COPIES_KEPT, document.id))
        if format != "crac":
            document = attached(document, document)
        # CoNLL-U that names no heads stays so, or it would no longer match its own source by head.
        needs_heads = format == "conllu" and document.origin.format != "conllu"
        yield with_tree_heads(document) if needs_heads else document


def _answer(key: Document, response: Document | None, format: str) -> Document:
    """The key's document with the response's chains."""
    if response is None:
        response = Document(id=key.id, notices=(Notice(_UNANSWERED, key.id),))
    if format == "conll2012" and has_repeats(response):
        response = _without_copies(key, response)
    notices = response.notices
    if format == "conllu":
        if key.origin.format == "conllu" and _is_headless(key):
            notices += (Notice(_HEADLESS),)
        scored = _with_heads_to_write(key, response)
        if _gains_rival_zero(key, response, scored):
            notices += (Notice(_RIVAL_ZEROS, key.id),)
        response = scored
        if _is_headless(response) and not key.mentions:
            notices += (Notice(_TREELESS),)
        empty_nodes = response.empty_nodes
    else:
        covered = {node for mention in response.mentions for node in mention.nodes or ()}
        empty_nodes = response.empty_nodes or tuple(n for n in key.empty_nodes if n.position in covered)
    return replace(key, entities=response.entities, empty_nodes=empty_nodes, notices=notices)


def _without_copies(key: Document, response: Document) -> Document:
    """The response with each key mention only where it first has it.

    scorer.pl does the same, but takes the entities in the order of the text, which brackets cannot change.
    Copies of a wrong mention stay, since it counts them all.
    """
    if not key.mentions:
        return replace(response, notices=(*response.notices, Notice(_COPIES_KEPT, key.id)))
    wanted = {mention.nodes or mention.span for mention in key.mentions}
    found = set()
    entities = []
    for entity in response.entities:
        kept = []
        for mention in entity:
            extent = mention.nodes or mention.span
            if extent not in found:
                kept.append(mention)
            if extent in wanted:
                found.add(extent)
        if kept:
            entities.append(tuple(kept))
    if tuple(entities) == response.entities:
        return response
    notices = (*response.notices, Notice(_COPIES_LEFT_OUT, key.id))
    return replace(response, entities=tuple(entities), notices=notices)


def _with_heads_to_write(key: Document, response: Document) -> Document:
    protocol = choose_protocol("corefud")
    scored = with_scored_heads(key, response, protocol)
    has_trees = key.syntax.parents or response.syntax.parents
    if _is_headless(key) or not (has_trees or _names_heads(key)):
        # corefud-scorer takes such a key's first words, so a head that we named would fail the right span.
        # Only heads that scoring would not find again by itself are worth that.
        unnamed = each_mention(response, lambda mention: structs.replace(mention, head=None))
        if with_scored_heads(key, unnamed, protocol).entities == scored.entities:
            return replace(scored, entities=unnamed.entities)
    return scored


def _gains_rival_zero(key: Document, response: Document, scored: Document) -> bool:
    """Whether its head makes a zero of a mention, where several of the key's zeros share a parent with it."""

    def parents(zero: EmptyNode) -> set[tuple[int, str]]:
        return {(zero.sentence, arc.partition(":")[0]) for arc in zero.dependencies.split("|")}

    pairs = zip(response.mentions, scored.mentions, strict=True)
    gained = {parent for old, new in pairs if new.zero and not old.zero for parent in parents(new.zero)}
    children = Counter(parent for mention in key.mentions if mention.zero for parent in parents(mention.zero))
    return any(children[parent] > 1 for parent in gained)


def _names_heads(document: Document) -> bool:
    return any(mention.head is not None for mention in document.mentions)


def _is_headless(key: Document) -> bool:
    """A blind key is not, since the key that it stands for will have CorefUD's heads."""
    return not _names_heads(key) and any(mention.start < mention.end for mention in key.mentions)


def _as_corefud(key: Document, answer: Document) -> Document:
    """The answer within the key's sentences, and with types that are valid wherever the key's are."""
    allowed = _COREFUD_TYPES | {mention.type for mention in key.mentions if mention.type}
    shortened = within_sentences(answer)
    retyped = tuple(_one_type(entity, allowed) for entity in shortened.entities)
    changes = {_SHORTENED: shortened.entities != answer.entities, _RETYPED: retyped != shortened.entities}
    notices = [Notice(message, answer.id) for message, changed in changes.items() if changed]
    return replace(answer, entities=retyped, notices=(*answer.notices, *notices))


def _one_type(entity: Entity, allowed: frozenset[str]) -> Entity:
    """The entity with its commonest type on every mention."""
    counts = Counter(mention.type for mention in entity if mention.type)
    if not counts:
        return entity
    name = counts.most_common(1)[0][0]
    if name not in allowed:
        name = name.lower() if name.lower() in allowed else GUM_LABELS.get(name.upper(), "other")
    return tuple(structs.replace(mention, type=name) for mention in entity)
