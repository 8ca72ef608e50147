"""Writing a stored run's predictions as a response file."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corefio import Document, Entity
from corefio.datasets import by_dataset, distinct_ids
from corefio.files.output import PathLike, check_not_an_input
from corefio.formats import format_named
from corefio.formats.common.losses import OF_MENTIONS
from corefio.problems import Notice, option
from corefio.writing import write, writer_for
from harness.converting import as_answer, convert
from harness.converting.corefud import as_valid_corefud
from harness.converting.outputs import files_for, holds_several_files
from harness.findings.pronoun_verdicts import chains_of_pairs
from harness.runs.run import Run
from harness.runs.store import Store
from harness.runs.system_names import chosen_system

_PARTIAL = "the system did not finish in this run, so the file lacks some of its answers"
_LIMITED = "this run had {limit}, so the file holds only the first documents of the split"
_UNANSWERED = "the system did not answer a document, so it was written with no mentions"
_PRONOUNS = "the system resolves only pronouns, so its links were joined into chains"


def export(
    run: Run | PathLike,
    output: PathLike,
    *,
    system: str | None = None,
    format: str | None = None,
    key: PathLike | None = None,
    store: Store | None = None,
) -> list[Notice]:
    """Write a system's stored predictions on the key's words, as one file for an official scorer.

    Args:
        run: A Run, a stored run's id or label, "latest", or a file written by --out.
        output: The file to write, or `-` for standard output. A folder or a .zip archive gets a file for
            each dataset.
        system: The system's name in the run. It may be left out if the run has only one.
        format: The name of a writer, as for `harness.convert`. By default the extension of `output` decides.
        key: The key's own file or folder, to write the chains into a copy of it, with every other column
            and comment as it is. By default the text comes from the stored run.
        store: Where the run is stored, if not under HARNESS_HOME.

    Returns:
        The warnings for the user, such as that the run is partial, or what the format could not hold.

    Raises:
        InputError: If the run is not in the store, it has no such system, or the output cannot be written.

    Example:
        >>> import harness
        >>> run = harness.evaluate(["head-match"], split="dev")
        >>> warnings = harness.export(run, "head-match.conllu")
        >>> len(harness.read("head-match.conllu")) == run.corpus.documents
        True
    """
    store = store or Store()
    if not isinstance(run, Run):
        check_not_an_input(output, *filter(os.path.isfile, [run]))
        run = store.find(os.fspath(run))
    stored = store.key(run)
    system = chosen_system(system, run.systems)
    keys = _with_own_ids(list(stored.values()))
    key_files = {name for one in keys if (name := one.origin.file) and os.path.isfile(name)}
    check_not_an_input(output, *key_files)
    predictions = store.predictions(run, system)
    is_pronouns_only = run.scores(system).pronouns_only
    responses = [
        _response(one, predictions.get(id, ()), is_pronouns_only)
        for id, one in zip(stored, keys, strict=True)
    ]
    notices = list(_notices(run, system, is_pronouns_only))
    if key is not None:
        return notices + convert(responses, output, format, key)
    is_folder = holds_several_files(output, format)
    format = writer_for(output, format or (keys[0].origin.format if is_folder else None))
    target = format_named(format)
    answers = [as_answer(one, response, target) for one, response in zip(keys, responses, strict=True)]
    if target.names_heads:
        answers = list(map(as_valid_corefud, keys, answers))
    notices += [notice for answer in answers for notice in answer.notices]
    if not is_folder:
        return notices + write(answers, output, format, report=OF_MENTIONS)
    datasets = by_dataset(answers)
    with files_for(datasets, output, format, key_files) as files:
        for name, file in files.items():
            notices += write(datasets[name], file, format, report=OF_MENTIONS)
    return notices


def _with_own_ids(keys: Sequence[Document]) -> list[Document]:
    """Return the keys without the dataset's name that a run puts before an id that several share."""
    bare = [key.id.removeprefix(f"{key.dataset}/") for key in keys]
    in_run = distinct_ids(bare, [key.dataset for key in keys])
    return [
        replace(key, id=own) if given == key.id else key
        for key, own, given in zip(keys, bare, in_run, strict=True)
    ]


def _response(key: Document, entities: Sequence[Entity], is_pronouns_only: bool) -> Document:
    """Return the key's text with the system's chains, and with only the empty nodes that those hold."""
    mentions = [mention for entity in entities for mention in entity]
    if is_pronouns_only:
        entities = chains_of_pairs(entities)
    covered = {position for mention in mentions for position in mention.nodes or ()}
    nodes = {node.position: node for node in key.empty_nodes if node.position in covered}
    nodes |= {mention.zero.position: mention.zero for mention in mentions if mention.zero}
    empty_nodes = tuple(nodes[position] for position in sorted(nodes))
    return replace(key, entities=tuple(entities), empty_nodes=empty_nodes, notices=())


def _notices(run: Run, system: str, is_pronouns_only: bool) -> Iterator[Notice]:
    if system in run.partial:
        yield Notice(_PARTIAL)
    if run.corpus.limited_from:
        yield Notice(_LIMITED.format(limit=option("limit")))
    if is_pronouns_only:
        yield Notice(_PRONOUNS)
    for document in run.systems[system].unanswered:
        yield Notice(_UNANSWERED, document)
