"""Converting documents, so that the official scorers give them the score that harness does.

Without a key, the documents are written as they are. With one, each is first paired with the key's document,
and what is written is an answer: the key's id and words with the response's chains.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace

from corefio import Document, InputError, Text
from corefio.align import repairs
from corefio.align.empty_nodes import attached
from corefio.datasets import by_dataset, by_file, distinct_ids, pair_datasets
from corefio.document import Origin
from corefio.files.key_texts import KeyText, read_key_texts
from corefio.files.output import check_not_an_input
from corefio.formats import Format, format_named, format_of
from corefio.formats.common.losses import has_repeats
from corefio.problems import Notice
from corefio.reading import PathLike, dataset_names
from corefio.writing import WRITERS, write, write_into, writer_for
from harness.converting.corefud import as_valid_corefud, with_heads_for
from harness.converting.in_memory import UNANSWERED, as_documents, on_words_of
from harness.converting.outputs import files_for, holds_several_files
from harness.converting.scorer_pl import copies_kept, without_copies
from harness.inputs.arguments import Input, is_plain, reusable
from harness.inputs.paths import named_split, stream_input
from harness.scorers.matching.heads import with_scored_heads
from harness.scorers.protocol import choose_protocol

_SHARED_IDS = "several datasets use an id, so it changed; end the output in / to get a file for each dataset"
_UNREAD = (
    "CoNLL-U's multiword tokens, enhanced dependencies, bridging and other attributes are not carried over"
)


def convert(
    documents: Input,
    output: PathLike,
    format: str | None = None,
    key: PathLike | Sequence[PathLike] | None = None,
    *,
    repair: bool = False,
    with_chains: bool = True,
) -> list[Notice]:
    """Write documents in a format that an official scorer or another tool reads.

    Args:
        documents: The chains to write, in any form that `harness.score` takes.
        output: The file to write, or `-` for standard output. A folder or a .zip archive gets a file for
            each dataset of the key or, with no key, of the documents.
        format: The name of a writer. By default the extension of `output` decides, or for a folder the
            format of the key or the documents.
        key: A file, folder or CORPUS:SPLIT, or several, on whose documents the chains are written. If the key
            is in CoNLL-2012 or CoNLL-U and the output is too, it is the key's own text with other
            coreference.
        repair: Whether to align a miscopied response to the key's words, and drop its broken marks.
        with_chains: If it is false, only what a system may see is written: the words and their syntax.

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
    if repair and key is None:
        raise InputError("a response can be repaired only against a key", "give the key too")
    if key is not None:
        if not with_chains:
            raise InputError("a copy of a key could give its chains away", "convert the key itself instead")
        paths = [key] if isinstance(key, str | os.PathLike) else key
        if not isinstance(paths, Iterable) or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputError("the key is not a path", "give its file, or pass it to harness.write")
        return _convert_onto(paths, _responses(documents, paths), output, format, repair)
    documents = as_documents(documents, {})
    if not with_chains:
        documents = map(without_chains, documents)
    if not holds_several_files(output, format):
        return _write_alone(documents, output, writer_for(output, format))
    documents = list(documents)
    format = writer_for(output, format or _format_like(documents))
    datasets = by_dataset(documents)
    with files_for(datasets, output, format, _files_of(documents)) as files:
        return [notice for name in datasets for notice in _write_alone(datasets[name], files[name], format)]


def _responses(given: Input, key: Sequence[PathLike]) -> Iterable[Document]:
    """Return the documents to write on the key. Plain clusters are first given the key's ids and words."""
    given = reusable(given)
    if not is_plain(given):
        return as_documents(given, {})
    return on_words_of([document for path in key for document in stream_input(path)], given, {}, [])


def without_chains(document: Document) -> Document:
    """Return the text and its syntax alone. Empty nodes go too, since many exist only for the chains."""
    text = {field.name: getattr(document, field.name) for field in fields(Text)}
    text["syntax"] = replace(document.syntax, enhanced=())  # these name the empty nodes
    return Document(
        **text, sentence_ids=document.sentence_ids, dataset=document.dataset, origin=document.origin
    )


def _format_like(documents: Iterable[Document]) -> str | None:
    """Return the format that the first document was read from. Every dialect of JSON is written alike."""
    for document in documents:
        return "jsonl" if format_of(document).is_dialect else document.origin.format
    return None


def _files_of(documents: Iterable[Document]) -> set[str]:
    return {document.origin.file for document in documents if document.origin.file}


def _write_alone(documents: Iterable[Document], output: PathLike, format: str) -> list[Notice]:
    notices: list[Notice] = []
    losses = write(_without_key(documents, format_named(format), notices), output, format)
    return [*notices, *losses]


def _convert_onto(
    key: Sequence[PathLike], documents: Iterable[Document], output: PathLike, format: str | None, repair: bool
) -> list[Notice]:
    """Write the documents' chains on the key's text, and return the warnings."""
    check_not_an_input(output, *key)
    is_folder = holds_several_files(output, format)
    if is_folder and not format:
        format = _format_like(stream_input(key[0]))
    format = writer_for(output, format)
    texts = _key_texts(key, format)
    keys, responses = [text.document for text in texts], list(documents)
    answers, repaired = {}, {}
    for wanted, given in pair_datasets(by_dataset(keys), by_file(responses), repair=repair):
        answers[wanted.origin] = as_answer(wanted, given, format_named(format))
        if given and given.repairs:
            repaired[wanted.id] = given.repairs
    notices = repairs.notices(repaired)
    if not is_folder:
        return notices + _write_answers(texts, answers, output, format)
    datasets: dict[str, list[KeyText]] = {}
    for text in texts:
        datasets.setdefault(text.document.dataset, []).append(text)
    with files_for(datasets, output, format, _files_of([*keys, *responses])) as files:
        for name, file in files.items():
            notices += _write_answers(datasets[name], answers, file, format)
    return notices


def _key_texts(key: Sequence[PathLike], format: str) -> list[KeyText]:
    """Return the key's documents, each with its dataset and, if its file is in this format, its lines."""
    texts = list(read_key_texts([path for path in key if not named_split(path)], format))
    names = dataset_names([text.source.name for text in texts])
    texts = [
        replace(text, document=replace(text.document, dataset=name))
        for text, name in zip(texts, names, strict=True)
    ]
    for split in filter(None, map(named_split, key)):
        documents = split.documents()
        in_files = {text.document.origin: text for text in read_key_texts(_files_of(documents), format)}
        texts += [replace(in_files[document.origin], document=document) for document in documents]
    return texts


def _write_answers(
    texts: Sequence[KeyText], by_origin: Mapping[Origin, Document], output: PathLike, format: str
) -> list[Notice]:
    """Write one file with the answers to these documents of the key, and return the warnings."""
    target = format_named(format)
    keys = [text.document for text in texts]
    answers = [by_origin[document.origin] for document in keys]
    ids = [answer.id for answer in answers]
    if distinct_ids(ids, [answer.dataset for answer in answers]) != ids:
        cause = "the key's datasets have document ids in common, so they cannot share a file"
        raise InputError(cause, "give a folder as the output", os.fspath(output))
    if WRITERS[format].rewriter and all(format_of(document) == target for document in keys):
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
    datasets: dict[str, str] = {}
    for document in documents:
        if document.faults:
            raise document.faults[0]
        if document.id and datasets.setdefault(document.id, document.dataset) != document.dataset:
            notices.append(Notice(_SHARED_IDS, document.id))
        source = format_of(document)
        notices.extend(document.notices)
        if source.has_unread_annotation and document.syntax.parents:
            notices.append(Notice(_UNREAD))
        if target.is_read_by_scorer_pl and has_repeats(document):
            notices.append(copies_kept(document))
        if not target.empty_nodes_follow_parents:
            document = attached(document, document)
        # CoNLL-U that names no heads stays so, or it would no longer match its own source by head.
        needs_heads = target.names_heads and not source.names_heads
        yield with_tree_heads(document) if needs_heads else document


def as_answer(key: Document, response: Document | None, target: Format) -> Document:
    """Return the key's document with the response's chains, empty nodes and warnings."""
    if response is None:
        response = Document(id=key.id, notices=(Notice(UNANSWERED, key.id),))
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
