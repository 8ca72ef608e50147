"""Making a run from files: a key, which holds the gold chains, and the responses of systems run elsewhere."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Unpack

from corefio import Document, Entity, InputError
from corefio.formats.gap.documents import GapAnswers, GapExample
from corefio.formats.gap.key import answered_entities
from corefio.reading import PathLike, check_stdin_once
from harness.inputs.paths import Key, NamedSplit
from harness.runs.run import CorpusInfo, Run, RunSettings, SystemRun
from harness.runs.store import Store
from harness.scorers.protocol import Options, rules_to_recount
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores

CORPUS_NAME = "files"
"""The name of the corpus of a run whose key is a path. It is not the path, since runs are committed."""


class ScoredFiles(NamedTuple):
    """The result of `harness.run_from_files`: a run, and the text and chains that a run does not hold.

    Attributes:
        run: The run, for `harness.check` or `harness.accept`.
        key: The key's documents, by id.
        predictions: Each system's entities for each document id, placed on the key's words.
        scores: Each system's scores. Unlike the run's, their warnings name files and lines.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("key.jsonl").write_text('{"doc_key": "a", "clusters": [[[0, 0], [2, 2], [4, 4]]]}')
        >>> _ = Path("mine.jsonl").write_text('{"doc_key": "a", "clusters": [[[0, 0], [2, 2]]]}')
        >>> scored = harness.run_from_files("key.jsonl", {"mine": "mine.jsonl"})
        >>> [mention.span for mention in scored.predictions["mine"]["a"][0]]
        [(0, 0), (2, 2)]
    """

    run: Run
    key: dict[str, Document]
    predictions: dict[str, dict[str, tuple[Entity, ...]]]
    scores: dict[str, Scores]

    def save(self, store: Store) -> None:
        """Store the run with its key and predictions, for the dashboard and the gate's evidence.

        Args:
            store: Where to keep it. `harness.Store()` is the one that the commands use.

        Raises:
            InputError: If the store cannot be written.
        """
        store.save(self.run, list(self.key.values()), self.predictions)


def run_from_files(
    key: PathLike,
    responses: Mapping[str, PathLike],
    *,
    metrics: Iterable[str] | str | None = None,
    by_entity_type: bool = False,
    label: str | None = None,
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[Options],
) -> ScoredFiles:
    """Score response files against a key, and make a run of them. Nothing is stored.

    Args:
        key: The file or folder that holds the gold chains, or CORPUS:SPLIT, such as "gum:dev".
        responses: The file or folder of each system, by the name that it will have in the run.
        metrics: The metrics to count. The default is the protocol's, and the pronouns.
        by_entity_type: Whether to count each metric for each entity type too.
        label: A name for the run.
        key_format: The key's format, if it should not be recognised from the content.
        response_format: The responses' format, if it should not be recognised from the content.
        **options: The scoring options of `harness.score`, such as `protocol` and `singletons`.

    Returns:
        The run, as `.run`, together with the key, the predictions and the scores.

    Raises:
        InputError: If a file cannot be read, a response does not fit the key, or there is no response.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("key.jsonl").write_text('{"doc_key": "a", "clusters": [[[0, 0], [2, 2], [4, 4]]]}')
        >>> _ = Path("mine.jsonl").write_text('{"doc_key": "a", "clusters": [[[0, 0], [2, 2]]]}')
        >>> run = harness.run_from_files("key.jsonl", {"mine": "mine.jsonl"}).run
        >>> run.scores("mine")["muc"]["recall"]
        50.0
    """
    check_stdin_once(key, *responses.values())
    gold = Key(key, key_format, **options)
    protocol = gold.protocol
    if metrics is None and protocol.has_chains:
        metrics = "all,pronouns"
    if metrics is not None and not isinstance(metrics, str):
        metrics = list(metrics)  # an iterator would serve only the first response
    recounted = rules_to_recount(protocol, options.get("singletons"))
    predictions, scores = {}, {}
    for name, path in responses.items():
        scorer = Scorer(protocol, metrics=metrics, by_entity_type=by_entity_type, recounted=recounted)
        answers = {}
        for document, response in gold.paired(path, response_format):
            scorer.add(document, response)
            answers[document.id] = _entities(document, response)
        predictions[name] = answers
        scores[name] = scorer.result(warn=False)
    documents = {document.id: document for document in gold.documents}
    return ScoredFiles(_run(scores, label, gold.split), documents, predictions, scores)


def _entities(key: Document, response: Document | None) -> tuple[Entity, ...]:
    """Return a response's chains. GAP's yes-or-no answers are turned into chains."""
    if isinstance(key, GapExample) and isinstance(response, GapAnswers):
        return answered_entities(key.pronoun, key.names, response.answers)
    return response.entities if response else ()


def _run(scores: Mapping[str, Scores], label: str | None, split: NamedSplit | None) -> Run:
    if not scores:
        raise InputError("there is no response to score", "give at least one")
    first = next(iter(scores.values()))
    return Run.new(
        first.scoring,
        label=label,
        corpus=CorpusInfo(
            name=split.corpus.name if split else CORPUS_NAME,
            split=split.split if split else None,
            documents=len(first.documents),
            fingerprint=first.fingerprint,
        ),
        settings=RunSettings(protocol=first.protocol),
        documents=first.documents,
        genres=first.genres,
        datasets=first.datasets,
        systems={name: SystemRun.of(result) for name, result in scores.items()},
    )
