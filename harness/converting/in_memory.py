"""`harness.write`, and making documents to write of whatever `harness.score` takes."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Unpack

from corefio import Document, InputError, writing
from corefio.align.words import align
from corefio.files.output import check_not_an_input
from corefio.formats.common.losses import Content
from corefio.problems import Notice
from corefio.reading import PathLike
from harness.inputs.arguments import Input, LayoutOptions, paired_inputs, single_input

UNANSWERED = "a key document is not in the input, so it was written with no mentions"


def write(
    documents: Input,
    path: PathLike,
    format: str | None = None,
    *,
    key: Input | None = None,
    report: Collection[Content] = tuple(Content),
    **layout: Unpack[LayoutOptions],
) -> list[Notice]:
    """Write documents or clusters to one file, which is replaced only once the whole has been written.

    Args:
        documents: The chains, in any form that `harness.score` takes, with spans as their mentions. A
            document that has no id, or that repeats an id, is given a new one.
        path: The file, which is gzipped if its name ends in .gz, or "-" for standard output.
        format: "conll2012", "conllu", "jsonl" or "crac". By default the path's extension decides.
        key: The documents, or their path, whose ids and words the chains are written on. Plain clusters
            need it for every format but "jsonl".
        report: The kinds of content whose loss is worth a notice. By default every kind is.
        **layout: `padding`, `exclusive_ends` and `word_map`, as for `harness.score`.

    Returns:
        A notice for each kind of content that a document lost, and for each id that was changed.

    Raises:
        InputError: If the format is unknown, the clusters are malformed or lack the words that the format
            needs, or the file cannot be written or is the key.

    Example:
        >>> story = harness.Document(id="story", words=("Ann", "hurt", "herself"))
        >>> harness.write({"story": [[(0, 0), (2, 2)]]}, "story.conll", key=[story])
        []
        >>> [mention.span for mention in harness.read("story.conll")[0].mentions]
        [(0, 0), (2, 2)]
    """
    if isinstance(key, str | os.PathLike):
        check_not_an_input(path, key)
    if key is None:
        return writing.write(as_documents(documents, layout), path, format, report=report)
    notices: list[Notice] = []
    losses = writing.write(on_words_of(key, documents, layout, notices), path, format, report=report)
    return notices + losses


def as_documents(given: Input, layout: LayoutOptions) -> Iterator[Document]:
    """Yield Documents as they are, and plain clusters as Documents with no words."""
    for number, pair in enumerate(single_input(given, layout.get("word_map")), 1):
        if isinstance(pair.response, Document):
            yield pair.response
        else:
            _, document = pair.documents(number, layout)
            yield replace(document or pair.key, id=pair.id)


def on_words_of(key: Input, given: Input, layout: LayoutOptions, notices: list[Notice]) -> Iterator[Document]:
    """Yield each document of the key with the given chains in place of its own, and add the warnings."""
    for number, pair in enumerate(paired_inputs(key, given, word_map=layout.get("word_map")), 1):
        if not isinstance(pair.key, Document):
            raise InputError("the key is plain clusters, which have no words", "give its Documents or path")
        text, answer = pair.documents(number, layout)
        if answer is None:
            answer = Document(id=text.id, notices=(Notice(UNANSWERED, text.id),))
        elif answer.entities or answer.words or answer.faults:
            answer = align(text, answer)
        notices += answer.notices
        yield replace(text, entities=answer.entities, empty_nodes=answer.empty_nodes, notices=answer.notices)
