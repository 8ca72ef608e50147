"""Responses beside their key, ready for error analysis: from files, from memory or from stored runs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from msgspec import structs

from corefio import Document, InputError
from corefio.align.words import align
from corefio.datasets import distinct_ids
from corefio.reading import check_stdin_once
from harness.inputs.arguments import Input, InputOptions, Pair, paired_inputs, reusable, split_options
from harness.inputs.paths import Key
from harness.runs.comparable import as_baseline_scored, is_comparable
from harness.runs.run import Run
from harness.runs.store import Store
from harness.runs.system_names import chosen_system
from harness.scorers.analysis import Analysis, Diff, analyse, changed_links
from harness.scorers.analysis.analysis import ResponsesById, check_has_chains
from harness.scorers.analysis.slices import UNKNOWN
from harness.scorers.protocol import ScoringProtocol, choose_protocol, default_protocol
from harness.scorers.scorer import Scorer
from harness.scorers.scores import NO_DATASET
from harness.scorers.signature import Signature


@dataclass(frozen=True, kw_only=True)
class AnsweredKey:
    """The key's documents by id, one system's predictions for them, and the rules that score the two."""

    key: dict[str, Document]
    predictions: ResponsesById
    signature: Signature
    pronouns_only: bool = False
    """This is true of a system that gives pronouns their antecedents and builds no entities."""
    by_dataset: bool = False
    """Whether links are also grouped by dataset."""
    warnings: Sequence[str] = ()

    def only(self, ids: Sequence[str], by_dataset: bool = False) -> "AnsweredKey":
        """Return the same with only these documents, if any are named, and by dataset if that is asked."""
        for name in ids:
            if name not in self.key:
                alike = [other for other in self.key if other.endswith(f"/{name}")]
                fix = f"use one of its ids, such as {next(iter(alike or self.key))!r}"
                raise InputError("the key has no such document", fix, document=name)
        key = {name: self.key[name] for name in ids or self.key}
        return replace(self, key=key, by_dataset=by_dataset or self.by_dataset)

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


def diff_signature(old: AnsweredKey, new: AnsweredKey) -> Signature:
    """Return the signature of a diff. It has the older response's rules, and is partial if either run is."""
    partial = tuple(dict.fromkeys([*old.signature.partial, *new.signature.partial]))
    return structs.replace(old.signature, partial=partial)


def diff_warnings(old: AnsweredKey, new: AnsweredKey) -> list[str]:
    """Return the warnings about two responses. One that holds for only one of them says which."""
    warnings = [text if text in new.warnings else f"old response: {text}" for text in old.warnings]
    warnings += [f"new response: {text}" for text in new.warnings if text not in old.warnings]
    if old.pronouns_only != new.pronouns_only:
        warnings.append("one system resolves only pronouns, so both are judged on pronouns alone")
    return warnings


def answers_to(
    key: Input,
    responses: Sequence[Input],
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[InputOptions],
) -> list[AnsweredKey]:
    """Take a key and its responses in any form that `harness.score` takes. The key is read once."""
    check_stdin_once(key, *responses)
    scoring, layout = split_options(options)
    repair = bool(scoring.get("repair"))
    file = Key(key, key_format, **scoring) if isinstance(key, str | os.PathLike) else None
    documents, word_map = file.documents if file else reusable(key), reusable(layout.get("word_map"))

    def paired(response: Input) -> list[Pair]:
        if file and isinstance(response, str | os.PathLike):
            return [
                Pair(wanted.id, wanted, given) for wanted, given in file.paired(response, response_format)
            ]
        return list(paired_inputs(documents, reusable(response), None, response_format, repair, word_map))

    given = list(map(paired, responses))
    if not all(given):
        raise InputError("there is no document to analyse", "give a key that has at least one")
    answers = []
    for own in given:
        pairs = [
            _aligned(*pair.documents(place + 1, layout, [other[place] for other in given]), place + 1, repair)
            for place, pair in enumerate(own)
        ]
        protocol = file.protocol if file else choose_protocol(default_protocol(pairs[0][0]), **scoring)
        answers.append(_answered(pairs, protocol))
    return answers


def _aligned(
    key: Document, response: Document | None, number: int, repair: bool
) -> tuple[Document, Document | None]:
    """Return the key, which gets its number if it has no id, with the response on its words."""
    if not key.id:
        key = replace(key, id=f"#{number}")
    if response and (response.entities or response.words or response.faults):
        response = align(key, response, repair=repair)
    return key, response


def _answered(pairs: Sequence[tuple[Document, Document | None]], protocol: ScoringProtocol) -> AnsweredKey:
    check_has_chains(protocol)
    # Scoring gives the signature and the warnings, and the cheapest metric is enough for that.
    scorer = Scorer(protocol, metrics="mentions")
    for document, answer in pairs:
        scorer.add(document, answer)
    scores = scorer.result(warn=False)
    keys = [key for key, _ in pairs]
    ids = distinct_ids([key.id for key in keys], [key.dataset or NO_DATASET for key in keys])
    return AnsweredKey(
        key={name: replace(key, id=name) for name, key in zip(ids, keys, strict=True)},
        predictions={name: answer for name, (_, answer) in zip(ids, pairs, strict=True) if answer},
        signature=scores.scoring,
        by_dataset=scores.has_datasets,
        warnings=scores.warnings,
    )


def answers_in_runs(
    store: Store, references: Sequence[str], systems: Sequence[str | None]
) -> list[AnsweredKey]:
    """Read an old and a new system, given the run and the name of each. The runs must be comparable."""
    old, new = map(store.find, references)
    try:
        if not is_comparable(old, new):  # unlike the gate, a diff takes two runs with the same --limit
            as_baseline_scored(old, new)
    except InputError as error:
        raise InputError(
            error.cause, "give two runs with the same key and settings, the older first"
        ) from error
    if set(old.documents) != set(new.documents):
        raise InputError("the runs' documents have different ids", "give the key and the two responses")
    key = store.key(new)
    return [answers_in_run(store, run, system, key) for run, system in zip((old, new), systems, strict=True)]


def answers_in_run(store: Store, run: Run, system: str | None, key: Mapping[str, Document]) -> AnsweredKey:
    """Read one system of a stored run, whose key is given. A run's only system need not be named."""
    system = chosen_system(system, run.systems)
    scores = run.scores(system)
    return AnsweredKey(
        key={
            name: replace(key[name], id=name, dataset=dataset)
            for name, dataset in zip(run.documents, scores.datasets, strict=True)
        },
        predictions=store.predictions(run, system),
        signature=run.scoring,
        pronouns_only=scores.pronouns_only,
        by_dataset=scores.has_datasets,
        warnings=scores.warnings,
    )
