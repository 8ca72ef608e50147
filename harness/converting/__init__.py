"""Converting documents, so that the official scorers give them the score that harness does.

Without a key, the documents are written as they are. With one, each is first paired with the key's document,
and what is written is an answer: the key's id and words with the response's chains.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from corefio import Document
from corefio.align.documents import pair_documents
from corefio.align.empty_nodes import attached
from corefio.files.key_texts import read_key_texts
from corefio.files.output import check_not_an_input
from corefio.formats import Format, format_named, format_of
from corefio.formats.common.losses import has_repeats
from corefio.problems import Notice
from corefio.reading import PathLike
from corefio.writing import WRITERS, write, write_into, writer_for
from harness.converting.corefud import as_valid_corefud, with_heads_for
from harness.converting.scorer_pl import COPIES_KEPT, without_copies
from harness.scorers.matching.heads import with_scored_heads
from harness.scorers.protocol import choose_protocol

_UNANSWERED = "a key document is not in the input, so it was written with no mentions"
_UNREAD = (
    "CoNLL-U's multiword tokens, enhanced dependencies, bridging and other attributes are not carried over"
)


def convert(
    documents: Iterable[Document],
    output: PathLike,
    format: str | None = None,
    key: PathLike | Sequence[PathLike] | None = None,
) -> list[Notice]:
    """Write documents as one file, in a format that an official scorer or another tool reads.

    Args:
        documents: The chains to write, as `harness.read` gives them.
        output: The file to write, or `-` for standard output.
        format: The name of a writer. By default the extension of `output` decides.
        key: A file or folder, or several, on whose documents the chains are written. If the key is in
            CoNLL-2012 or CoNLL-U and the output is too, it is the key's own text with other coreference.

    Returns:
        The warnings for the user, such as what the format could not hold.

    Raises:
        InputError: If a document is not the key's, or the output cannot be written or is the key.

    Example:
        >>> from pathlib import Path
        >>> import harness
        >>> emma = (harness.Mention(0, 0), harness.Mention(2, 2))
        >>> story = harness.Document(id="story", words=("Emma", "hurt", "herself"), entities=(emma,))
        >>> warnings = harness.convert([story], "story.txt", "crac")
        >>> print(Path("story.txt").read_text(), end="")
        Emma|[e1] hurt herself|[e1]
    """
    format = writer_for(output, format)
    target = format_named(format)
    if key is None:
        notices: list[Notice] = []
        losses = write(_without_key(documents, target, notices), output, format)
        return [*notices, *losses]

    paths = [key] if isinstance(key, str | os.PathLike) else key
    check_not_an_input(output, *paths)
    texts = list(read_key_texts(paths, format))
    keys = [text.document for text in texts]
    answers = [as_answer(wanted, given, target) for wanted, given in pair_documents(keys, documents)]
    keys_are_in_target = all(format_of(document) == target for document in keys)
    if WRITERS[format].rewriter and keys_are_in_target:
        by_origin = {answer.origin: answer for answer in answers}
        answers = [by_origin[document.origin] for document in keys]
        if target.names_heads:
            answers = list(map(as_valid_corefud, keys, answers))
        losses = write_into(texts, answers, output, format)
    else:
        losses = write(answers, output, format)
    return [*(notice for answer in answers for notice in answer.notices), *losses]


def with_tree_heads(document: Document) -> Document:
    """Return the document with a head for each mention, if it has trees to take the missing ones from."""
    if not document.syntax.parents:
        return document
    return with_scored_heads(document, document, choose_protocol("corefud"))


def _without_key(documents: Iterable[Document], target: Format, notices: list[Notice]) -> Iterator[Document]:
    """Yield the documents ready to be written, and add their warnings to `notices`."""
    for document in documents:
        source = format_of(document)
        notices.extend(document.notices)
        if source.has_unread_annotation and document.syntax.parents:
            notices.append(Notice(_UNREAD))
        if target.is_read_by_scorer_pl and has_repeats(document):
            notices.append(Notice(COPIES_KEPT, document.id))
        if not target.empty_nodes_follow_parents:
            document = attached(document, document)
        # CoNLL-U that names no heads stays so, or it would no longer match its own source by head.
        needs_heads = target.names_heads and not source.names_heads
        yield with_tree_heads(document) if needs_heads else document


def as_answer(key: Document, response: Document | None, target: Format) -> Document:
    """Return the key's document with the response's chains, empty nodes and warnings."""
    if response is None:
        response = Document(id=key.id, notices=(Notice(_UNANSWERED, key.id),))
    if target.is_read_by_scorer_pl and has_repeats(response):
        response = without_copies(key, response)
    if target.names_heads:
        response = with_heads_for(key, response)
        empty_nodes = response.empty_nodes
    else:
        covered = {node for mention in response.mentions for node in mention.nodes or ()}
        covered_in_key = tuple(node for node in key.empty_nodes if node.position in covered)
        empty_nodes = response.empty_nodes or covered_in_key
    return replace(key, entities=response.entities, empty_nodes=empty_nodes, notices=response.notices)
