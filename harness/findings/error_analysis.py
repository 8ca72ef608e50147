"""Responses beside their key, ready for error analysis: from files, from memory or from stored runs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from corefio import Document, InputError
from corefio.align.words import align
from corefio.reading import check_stdin_once
from harness.inputs import Key
from harness.runs.comparable import as_baseline_scored
from harness.runs.from_files import distinct
from harness.runs.run import Run
from harness.runs.store import Store
from harness.scorers.analysis import Analysis, Diff, analyse, changed_links
from harness.scorers.analysis.analysis import Responses, check_has_chains
from harness.scorers.analysis.slices import UNKNOWN
from harness.scorers.clusters import document_from
from harness.scorers.protocol import Options, ScoringProtocol, choose_protocol, default_protocol
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores
from harness.scorers.signature import Signature
from harness.scoring import Input, paired_inputs


@dataclass(frozen=True, kw_only=True)
class AnsweredKey:
    """The key's documents by id, one system's predictions for them, and the rules that score the two."""

    key: dict[str, Document]
    predictions: Responses
    signature: Signature
    pronouns_only: bool = False
    """This is true of a system that gives pronouns their antecedents and builds no entities."""
    by_dataset: bool = False
    """Whether links are also grouped by dataset."""
    warnings: Sequence[str] = ()

    def only(self, ids: Sequence[str]) -> "AnsweredKey":
        """Return the same with only the documents that have these ids."""
        for name in ids:
            if name not in self.key:
                alike = [other for other in self.key if other.endswith(f"/{name}")]
                fix = f"use one of its ids, such as {next(iter(alike or self.key))!r}"
                raise InputError("the key has no such document", fix, document=name)
        return replace(self, key={name: self.key[name] for name in ids})

    def datasets(self) -> dict[str, "AnsweredKey"]:
        """Return the part that belongs to each dataset."""
        keys: dict[str, dict[str, Document]] = {}
        for name, document in self.key.items():
            keys.setdefault(document.dataset or UNKNOWN, {})[name] = document
        return {dataset: replace(self, key=key, by_dataset=False) for dataset, key in keys.items()}

    def analyse(self) -> Analysis:
        """Classify the errors, and find the missed and wrong links."""
        protocol = self.signature.protocol
        return analyse(self.key.values(), self.predictions, protocol, self.pronouns_only, self.by_dataset)

    def changes_since(self, old: "AnsweredKey") -> Diff:
        """Return the links that this response fixes and breaks, compared with an older one."""
        pronouns_only = self.pronouns_only or old.pronouns_only
        protocol = old.signature.protocol  # a newer run can be counted by an older one's rules
        return changed_links(
            self.key.values(), old.predictions, self.predictions, protocol, pronouns_only, self.by_dataset
        )


def diff_warnings(old: AnsweredKey, new: AnsweredKey) -> list[str]:
    """Return the warnings about two responses. One that holds for only one of them says which."""
    warnings = [text if text in new.warnings else f"old response: {text}" for text in old.warnings]
    return warnings + [f"new response: {text}" for text in new.warnings if text not in old.warnings]


def answers_to(
    key: Input,
    responses: Sequence[Input],
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[Options],
) -> list[AnsweredKey]:
    """Take a key and its responses in any form that `harness.score` takes. The key is read once."""
    check_stdin_once(key, *responses)
    file = Key(key, key_format, **options) if isinstance(key, str | os.PathLike) else None
    documents = file.documents if file else _reusable(key)
    answers = []
    for response in responses:
        if file and isinstance(response, str | os.PathLike):
            pairs = list(file.paired(response, response_format))
        else:
            pairs = _pairs_in_memory(documents, response, response_format, bool(options.get("repair")))
        if not pairs:
            raise InputError("there is no document to analyse", "give a key that has at least one")
        protocol = file.protocol if file else choose_protocol(default_protocol(pairs[0][0]), **options)
        answers.append(_answered(pairs, protocol))
    return answers


def _reusable(value: Any) -> Any:
    """Return an input with lists in place of generators, so that it can be paired with several responses."""
    if isinstance(value, Mapping):
        return {name: _reusable(item) for name, item in value.items()}
    if isinstance(value, Iterator | list | tuple):
        return [_reusable(item) for item in value]
    return value


def _pairs_in_memory(
    key: Input, response: Input, response_format: str | None, repair: bool
) -> list[tuple[Document, Document | None]]:
    """Return each document of the key with the response's, on its words. One with no id gets a number."""
    pairs: list[tuple[Document, Document | None]] = []
    for number, (wanted, given) in enumerate(paired_inputs(key, response, None, response_format, repair), 1):
        document = document_from(wanted, f"#{number}")
        if not document.id:
            document = replace(document, id=f"#{number}")
        answer = None if given is None else document_from(given, document.id, len(document.words))
        if answer and (answer.entities or answer.words or answer.faults):
            answer = align(document, answer, repair=repair)
        pairs.append((document, answer))
    return pairs


def _answered(pairs: Sequence[tuple[Document, Document | None]], protocol: ScoringProtocol) -> AnsweredKey:
    check_has_chains(protocol)
    # Scoring gives the signature and the warnings, and the cheapest metric is enough for that.
    scorer = Scorer(protocol, metrics="mentions")
    for document, answer in pairs:
        scorer.add(document, answer)
    scores = scorer.result(warn=False)
    ids = list(distinct(scores.documents))
    return AnsweredKey(
        key=_by_id(ids, (document for document, _ in pairs), scores),
        predictions={name: answer for name, (_, answer) in zip(ids, pairs, strict=True) if answer},
        signature=scores.scoring,
        by_dataset=scores.has_datasets,
        warnings=scores.warnings,
    )


def _by_id(ids: Sequence[str], documents: Iterable[Document], scores: Scores) -> dict[str, Document]:
    """Return the documents under these ids, each with the dataset in which it was scored."""
    return {
        name: replace(document, id=name, dataset=dataset)
        for name, document, dataset in zip(ids, documents, scores.datasets, strict=True)
    }


def answers_in_run(store: Store, reference: str, system: str | None) -> AnsweredKey:
    """Read one system of the run that has this id or label. A run's only system need not be named."""
    run = _stored(store, reference)
    return _answers_of(store, run, _system_of(run, system, reference), store.key(run))


def answers_in_runs(
    store: Store, references: Sequence[str], systems: Sequence[str | None]
) -> list[AnsweredKey]:
    """Read an old and a new system, given the run and the name of each. The runs must be comparable."""
    old, new = (_stored(store, reference) for reference in references)
    try:
        as_baseline_scored(old, new)
    except InputError as error:
        raise InputError(
            error.cause, "give two runs with the same key and settings, the older first"
        ) from error
    if set(old.documents) != set(new.documents):
        raise InputError("the runs' documents have different ids", "give the key and the two responses")
    key = store.key(new)
    return [
        _answers_of(store, run, _system_of(run, system, reference), key)
        for run, system, reference in zip((old, new), systems, references, strict=True)
    ]


def _stored(store: Store, reference: str) -> Run:
    run = store.find(reference)
    if not store.holds(run.id):
        cause = "this run is not in the store, and its file holds no text"
        raise InputError(cause, "make the run again here, or give the key and the response", reference)
    return run


def _system_of(run: Run, system: str | None, reference: str) -> str:
    if system is None and len(run.systems) == 1:
        [system] = run.systems
    if system is None or system not in run.systems:
        cause = f"the run has no system {system!r}" if system else f"the run has {len(run.systems)} systems"
        raise InputError(cause, f"give --system, one of {', '.join(run.systems)}", reference)
    return system


def _answers_of(store: Store, run: Run, system: str, key: Mapping[str, Document]) -> AnsweredKey:
    scores = run.scores(system)
    return AnsweredKey(
        key=_by_id(run.documents, (key[name] for name in run.documents), scores),
        predictions=store.predictions(run, system),
        signature=run.scoring,
        pronouns_only=scores.pronouns_only,
        by_dataset=scores.has_datasets,
        warnings=scores.warnings,
    )
