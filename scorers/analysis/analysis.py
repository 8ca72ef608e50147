"""`analyse`: what went wrong in a response, and what each kind of error costs.

Errors are described in two ways. The classes of Kummerfeld and Klein (2013), such as a divided entity or an
extra mention, each come with the points of CoNLL F1 that mending that class alone would gain. The links are
the anaphors that lost their antecedent, or were given a wrong one, and are counted as rates of all links.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import Struct

from corefio import Document, Entity, InputError, Mention
from corefio.align.empty_nodes import with_empty_nodes
from harness.scorers.analysis.edits import CLASSES, Edit, Editor
from harness.scorers.analysis.links import Link, Links, links_of
from harness.scorers.analysis.mentions import MentionFigures, mentions_of
from harness.scorers.analysis.partners import partners_of
from harness.scorers.analysis.rates import Rates, rates_of
from harness.scorers.analysis.slices import Grouping
from harness.scorers.analysis.standouts import Standout, worst_slices
from harness.scorers.matching.batch import Batch
from harness.scorers.metrics import conll
from harness.scorers.protocol import ScoringProtocol

ResponsesById = Mapping[str, Document | Sequence[Entity]]
"""Responses by document id, on the key's words. A document that is left out is unanswered."""


class Example(Struct, frozen=True, gc=False):
    """One error, with the mentions that show it."""

    document: str
    mentions: tuple[Mention, ...]
    """The mentions at fault, in text order, each as its own side gave it."""
    related: Mention | None
    """The key's mention for a span error, or else the closest mention of the entity that they leave or join.
    """
    alone: int = 0
    """How many of the missing or extra mentions the other side has, as singletons that are dropped."""


class ErrorClass(Struct, frozen=True):
    """The errors of one class."""

    count: int
    gain: float
    """The points of CoNLL F1 that mending only these errors would gain."""
    examples: list[Example]
    """Every error of the class, in text order."""

    @property
    def alone(self) -> int:
        """How many of the errors are at mentions that the other side has, but links to nothing."""
        return sum(example.alone == len(example.mentions) for example in self.examples)


class Analysis(Struct, frozen=True):
    """The errors of one response, as `analyse` returns them.

    Example:
        >>> import harness
        >>> from corefio import Document, Mention
        >>> ann, she, her = Mention(0, 0), Mention(2, 2), Mention(4, 4)
        >>> words = ("Ann", "said", "she", "lost", "her", "hat")
        >>> key = Document(id="a", words=words, entities=((ann, she, her),))
        >>> analysis = harness.analyse([key], {"a": [(ann, she)]}, harness.choose_protocol("conll2012"))
        >>> analysis
        Analysis(1 of 2 links missed, 0 of 1 wrong)
        >>> [(link.error, link.anaphor.span, link.antecedent.span) for link in analysis.links]
        [('missed', (4, 4), (2, 2))]
        >>> rate = analysis.rates.by["kind"]["pronoun"]["missed"]
        >>> rate.errors, rate.links, rate.value
        (1, 2, 50.0)
    """

    conll: float | None
    """The response's CoNLL F1, or None for a system that resolves only pronouns."""
    errors: dict[str, ErrorClass]
    """The errors by class, such as "divided_entity". It is empty if `conll` is None."""
    links: list[Link]
    """The missed and wrong links, in text order."""
    rates: Rates
    """The shares of links that are missed and wrong, `overall` and `by` each grouping."""
    standouts: list[Standout]
    """The slices of links that lose most, worst first."""
    mentions: MentionFigures | None
    """Mention recall and precision, and the points lost to mentions and to links. None if `conll` is."""
    all_links: Links
    """Every link of both sides, from which the rates are counted."""

    def __repr__(self) -> str:
        """Give only the totals, since a corpus has thousands of links."""
        missed, wrong = self.rates.overall["missed"], self.rates.overall["wrong"]
        totals = f"{missed.errors} of {missed.links} links missed, {wrong.errors} of {wrong.links} wrong"
        return f"Analysis({totals})"

    def link_counts(self, by: Grouping) -> dict[str, dict[str, int]]:
        """Return the numbers of "missed" and "wrong" links in each group.

        Args:
            by: How to group them, such as by the anaphor's "kind", or by "distance" in sentences.
        """
        return {
            group: {error: rate.errors for error, rate in row.items()}
            for group, row in self.rates.by[by].items()
        }


def analyse(
    key: Iterable[Document],
    predictions: ResponsesById,
    protocol: ScoringProtocol,
    pronouns_only: bool = False,
    by_dataset: bool = False,
) -> Analysis:
    """Classify a response's errors, and find the points that mending each class would gain.

    Args:
        key: The documents with the correct annotation.
        predictions: The response to each, by document id: a Document on the key's words, or entities, each
            a tuple of Mentions. A document that is left out counts as unanswered.
        protocol: The rules to judge by, from `choose_protocol` or `Scores.protocol`.
        pronouns_only: Whether the system gives only each pronoun's antecedent. Only links are then found.
        by_dataset: Whether to group links by their documents' datasets too.

    Returns:
        The errors by class, and the missed and wrong links with their rates.

    Raises:
        InputError: If there is no document, or the protocol is GAP's, whose key has no chains.

    Example:
        >>> import harness
        >>> from corefio import Document, Mention
        >>> ann, she, her = Mention(0, 0), Mention(2, 2), Mention(4, 4)
        >>> words = ("Ann", "said", "she", "lost", "her", "hat")
        >>> key = Document(id="a", words=words, entities=((ann, she, her),))
        >>> analysis = harness.analyse([key], {"a": [(ann, she)]}, harness.choose_protocol("conll2012"))
        >>> missing = analysis.errors["missing_mention"]
        >>> missing.count, round(missing.gain, 1)
        (1, 30.6)
    """
    batch = batch_of(key, predictions, protocol)
    links = links_of(batch, pronouns_only, by_dataset)
    conll_f1 = None if pronouns_only else _conll(batch)
    return Analysis(
        conll=conll_f1,
        errors={} if conll_f1 is None else _classes(batch, conll_f1),
        links=links.errors(),
        rates=rates_of(links),
        standouts=worst_slices(links),
        mentions=None if conll_f1 is None else mentions_of(batch, conll_f1),
        all_links=links,
    )


def _classes(batch: Batch, before: float) -> dict[str, ErrorClass]:
    editor = Editor(partners_of(batch))
    edits = editor.edits()
    examples = _examples(edits, editor, batch)
    errors = {}
    for kind in CLASSES:
        of_kind = [edit for edit in edits if edit.kind == kind]
        gain = _conll_after(of_kind, editor, batch) - before if of_kind else 0.0
        errors[kind] = ErrorClass(len(of_kind), gain, examples[kind])
    return errors


def find_examples(
    key: Iterable[Document], predictions: ResponsesById, protocol: ScoringProtocol
) -> dict[str, list[Example]]:
    """Return the errors of each class, without the work of finding their gains."""
    batch = batch_of(key, predictions, protocol)
    editor = Editor(partners_of(batch))
    return _examples(editor.edits(), editor, batch)


def find_links(
    key: Iterable[Document],
    predictions: ResponsesById,
    protocol: ScoringProtocol,
    pronouns_only: bool = False,
) -> list[Link]:
    """Return the missed and wrong links, in text order."""
    return links_of(batch_of(key, predictions, protocol), pronouns_only).errors()


def batch_of(key: Iterable[Document], predictions: ResponsesById, protocol: ScoringProtocol) -> Batch:
    """Return the documents and their responses as one batch, sorted by id."""
    check_has_chains(protocol)
    keys = sorted(key, key=lambda document: document.id)
    if not keys:
        raise InputError("there is no document to analyse", "choose at least one")
    return Batch(keys, [_response(key, predictions.get(key.id, ())) for key in keys], protocol)


def check_has_chains(protocol: ScoringProtocol) -> None:
    """Refuse GAP's protocol, under which there is nothing to analyse."""
    if not protocol.has_chains:
        raise InputError("GAP marks no chains, so there are no errors to classify", "use `harness score`")


def _response(key: Document, answer: Document | Sequence[Entity]) -> Document:
    if isinstance(answer, Document):
        return answer
    return with_empty_nodes(key, Document(id="", entities=tuple(answer)))


def _conll(batch: Batch) -> float:
    return float(conll.score(conll.count(batch).sum(axis=0))["f1"])


def _conll_after(edits: list[Edit], editor: Editor, batch: Batch) -> float:
    edited = zip(batch.responses, editor.apply(edits, len(batch)), strict=True)
    responses = [replace(response, entities=entities) for response, entities in edited]
    return _conll(Batch(batch.keys, responses, batch.protocol))


def _examples(edits: list[Edit], editor: Editor, batch: Batch) -> dict[str, list[Example]]:
    return {
        kind: sorted(
            (_example(edit, editor, batch) for edit in edits if edit.kind == kind),
            key=lambda example: (example.document, example.mentions[0].span),
        )
        for kind in CLASSES
    }


def _example(edit: Edit, editor: Editor, batch: Batch) -> Example:
    mentions = tuple(editor.given[row] for row in edit.rows)
    related = editor.mended[edit.rows[0]] if edit.kind == "span_error" else None
    if edit.main:
        after = bisect_left(edit.main, mentions[0].span, key=lambda row: editor.given[row].span)
        related = editor.given[edit.main[max(after - 1, 0)]]
    # A part that is split off or moved has been matched, if only by mending its span.
    is_unmatched = edit.kind not in ("span_error", "conflated_entities", "divided_entity")
    alone = sum(editor.alone[row] for row in edit.rows) if is_unmatched else 0
    return Example(batch.keys[editor.documents[edit.rows[0]]].id, mentions, related, alone)
