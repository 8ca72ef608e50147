"""The links of a key and a response, and which of them fail.

A link joins an anaphor to its antecedent, the closest earlier mention of its entity. A link of the key is
missed if the response joins the anaphor to no earlier mention of its key entity. A link of the response is
wrong if the key does the same to it. These are the links that MUC's recall and precision lose.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Literal, NamedTuple, cast

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corefio import Document, Mention
from corefio.english.pronouns import PronounType
from harness.scorers.analysis import slices
from harness.scorers.analysis.partners import matches_of
from harness.scorers.analysis.slices import Grouping, Groups
from harness.scorers.arrays import Bools, Floats, Ints, is_first, labels
from harness.scorers.matching.batch import Batch
from harness.scorers.matching.sides import Side
from harness.scorers.metrics.pronouns import judgements

LinkError = Literal["missed", "wrong"]
AnaphorKind = Literal["pronoun", "nominal", "name"]
LINK_ERRORS: tuple[LinkError, ...] = ("missed", "wrong")


class Link(Struct, frozen=True, gc=False):
    """An anaphor whose link to its antecedent the response missed, or made wrongly."""

    document: str
    error: LinkError
    anaphor: Mention
    antecedent: Mention
    """The closest antecedent: the key's for a missed link, and the response's for a wrong one."""
    kind: AnaphorKind
    """Whether the anaphor is a pronoun, a nominal or a name."""
    antecedent_kind: AnaphorKind
    pronoun_type: PronounType | None
    distance: int | None
    """How many sentences back the antecedent lies, or None if the key has no words."""
    chain_length: int
    """The number of mentions in the anaphor's entity, on the same side as the antecedent."""


class LinkColumns(NamedTuple):
    """What is recorded of each link as it is found."""

    document: Ints
    in_key: Bools
    """Whether the link is the key's, and not the response's."""
    failed: Bools
    anaphor: NDArray[np.object_]
    antecedent: NDArray[np.object_]
    anaphor_form: Ints
    antecedent_form: Ints
    chain_length: Ints
    counterpart: NDArray[np.object_]
    """The key's mention for the anaphor, or else the anaphor itself. It is the same in any response."""

    def select(self, rows: Bools | Ints) -> "LinkColumns":
        """Return only these rows."""
        return LinkColumns._make(column[rows] for column in self)


@dataclass(frozen=True, eq=False)
class Links:
    """Every link of the key and of the response, right or wrong, as rows in text order."""

    texts: Sequence[Document]
    rows: LinkColumns
    by_dataset: bool = False
    """Whether datasets are among the groupings."""

    def select(self, chosen: Bools | Ints) -> "Links":
        """Return only these links."""
        return replace(self, rows=self.rows.select(chosen))

    def plus(self, more: "Links") -> "Links":
        """Return these links followed by more of the same documents."""
        return replace(self, rows=_joined([self.rows, more.rows]))

    def open_to(self, error: LinkError) -> Bools:
        """Return which links could have this error: the key's can be missed, and the response's wrong."""
        return np.asarray(self.rows.in_key == (error == "missed"))

    @cached_property
    def distances(self) -> Floats:
        """The number of sentences between each link's mentions, or NaN if its document has no words."""
        lengths = np.array([len(text.words) for text in self.texts])
        offsets = np.cumsum(lengths) - lengths
        shifted = [np.add(text.sentence_starts, at) for text, at in zip(self.texts, offsets, strict=True)]
        starts = np.sort(np.concatenate(shifted))
        document = self.rows.document

        def sentences(mentions: NDArray[np.object_]) -> Ints:
            words = np.minimum([mention.start for mention in mentions.tolist()], lengths[document] - 1)
            return np.asarray(np.searchsorted(starts, offsets[document] + words, "right"))

        apart = sentences(self.rows.anaphor) - sentences(self.rows.antecedent)
        return np.where(lengths[document] > 0, apart, np.nan)

    @cached_property
    def groups(self) -> dict[Grouping, Groups]:
        """The group of each link under each grouping. Genre is among them if the key has several."""
        rows = self.rows
        lengths = np.array([len(text.words) or np.nan for text in self.texts])
        lacks_words = bool(np.isnan(lengths).any())
        groups: dict[Grouping, Groups] = {
            "kind": slices.kinds(rows.anaphor_form),
            "pronoun_type": slices.pronoun_types(rows.anaphor_form),
            "pair": slices.pairs(rows.anaphor_form, rows.antecedent_form),
            "distance": slices.banded(self.distances, slices.DISTANCES, has_unknown=lacks_words),
            "chain_length": slices.banded(rows.chain_length, slices.CHAIN_LENGTHS),
            "document_length": slices.banded(
                lengths[rows.document], slices.DOCUMENT_LENGTHS, has_unknown=lacks_words
            ),
        }
        genres = slices.named(text.genre for text in self.texts)
        if len(genres.names) > 1:
            groups["genre"] = genres.select(rows.document)
        if self.by_dataset:
            groups["dataset"] = slices.named(text.dataset for text in self.texts).select(rows.document)
        return groups

    @cached_property
    def groups_and_documents(self) -> dict[Grouping, Groups]:
        """The `groups`, and each link's document. Those are too many for a table, but one can stand out."""
        return self.groups | {"document": Groups(tuple(text.id for text in self.texts), self.rows.document)}

    def errors(self, among: Bools | None = None) -> list[Link]:
        """Return the links that fail, of all the rows or of those flagged in `among`."""
        chosen = self.rows.failed if among is None else self.rows.failed & among
        rows = self.rows.select(chosen)
        kinds, antecedent_kinds = (
            [cast(AnaphorKind, slices.KINDS[number]) for number in slices.kinds(forms).numbers.tolist()]
            for forms in (rows.anaphor_form, rows.antecedent_form)
        )
        documents, in_key, lengths = rows.document.tolist(), rows.in_key.tolist(), rows.chain_length.tolist()
        links = []
        for row, distance in enumerate(self.distances[chosen].tolist()):
            text, anaphor = self.texts[documents[row]], rows.anaphor[row]
            links.append(
                Link(
                    document=text.id,
                    error="missed" if in_key[row] else "wrong",
                    anaphor=anaphor,
                    antecedent=rows.antecedent[row],
                    kind=kinds[row],
                    antecedent_kind=antecedent_kinds[row],
                    pronoun_type=slices.pronoun_type_in_any_language(text, anaphor),
                    distance=None if isnan(distance) else int(distance),
                    chain_length=lengths[row],
                )
            )
        return links


def links_of(batch: Batch, pronouns_only: bool = False, by_dataset: bool = False) -> Links:
    """Return the links of a batch. A system that resolves only pronouns is judged on those alone."""
    sides = _pronoun_links(batch) if pronouns_only else _entity_links(batch)
    rows = _joined(sides)
    anaphors = rows.anaphor.tolist()
    starts, ends = [anaphor.start for anaphor in anaphors], [anaphor.end for anaphor in anaphors]
    return Links(batch.keys, rows.select(np.lexsort((ends, starts, rows.document))), by_dataset)


def _joined(parts: Sequence[LinkColumns]) -> LinkColumns:
    return LinkColumns(*map(np.concatenate, zip(*parts, strict=True)))


def mention_forms(batch: Batch) -> tuple[Ints, Ints]:
    """Return the forms of the key's mentions that count, and of the response's."""
    key, response, _ = batch.alignment
    key_forms = slices.forms_of(batch.keys, key.document, key.mentions.tolist())
    # A span that both sides have takes the key's form, and most spans are such.
    form_of_span = np.full(key.identities, -1)
    form_of_span[key.span] = key_forms
    response_forms = form_of_span[response.span]
    new = response_forms < 0
    response_forms[new] = slices.forms_of(batch.keys, response.document[new], response.mentions[new].tolist())
    return key_forms, response_forms


def anaphors_of(side: Side) -> tuple[Ints, Ints]:
    """Return the rows of a side's anaphors, and those of their antecedents."""
    order = np.lexsort((side.last, side.first, side.entity))
    places = np.flatnonzero(~is_first(side.entity[order]))
    return order[places], order[places - 1]


def _entity_links(batch: Batch) -> list[LinkColumns]:
    key, response, matches = batch.once(matches_of)
    key_forms, response_forms = batch.once(mention_forms)
    key_holders = batch.overlap.holders(key, response)
    if batch.protocol.repeats == "scorer.pl":
        key_holders[~_is_credited_copy(key)] = -1
    counterparts = response.mentions.copy()
    counterparts[matches.response] = key.mentions[matches.key]
    return [
        _side_links(key, True, key_holders, key_forms, key.mentions),
        _side_links(response, False, batch.overlap.holders(response, key), response_forms, counterparts),
    ]


def _is_credited_copy(key: Side) -> Bools:
    """Return which key mentions scorer.pl's MUC can credit. Of a repeated one, that is the last copy."""
    return is_first(key.identity[::-1])[::-1]


def _side_links(
    side: Side, in_key: bool, holders: Ints, forms: Ints, counterparts: NDArray[np.object_]
) -> LinkColumns:
    """Return one side's links. `holders` has the other side's entity for each mention, or -1."""
    # The other side cuts each entity into parts, and a mention that it lacks is a part of its own.
    parts = labels(side.entity, np.where(holders < 0, -1 - np.arange(len(side)), holders))
    order = np.lexsort((side.last, side.first))
    opens_part = np.empty(len(side), bool)
    opens_part[order] = is_first(parts[order])
    anaphors, antecedents = anaphors_of(side)
    return LinkColumns(
        document=side.document[anaphors],
        in_key=np.full(len(anaphors), in_key),
        failed=opens_part[anaphors],
        anaphor=side.mentions[anaphors],
        antecedent=side.mentions[antecedents],
        anaphor_form=forms[anaphors],
        antecedent_form=forms[antecedents],
        chain_length=side.entity_sizes[side.entity[anaphors]],
        counterpart=counterparts[anaphors],
    )


def _pronoun_links(batch: Batch) -> list[LinkColumns]:
    """Return each document's links from the key's pronouns. A wrong answer also misses the right one."""
    found = []
    for place, (key, response) in enumerate(zip(batch.keys, batch.responses, strict=True)):
        sizes = {mention: len(entity) for entity in key.entities for mention in entity}
        anaphors, antecedents, in_key, failed = [], [], [], []
        for pronoun, gold, answer, correct in judgements(key, response.entities):
            for antecedent, is_gold in ((gold, True), (answer, False)):
                if antecedent:
                    anaphors.append(pronoun)
                    antecedents.append(antecedent)
                    in_key.append(is_gold)
                    failed.append(not correct)
        documents = np.full(len(anaphors), place)
        in_this_text = np.zeros(len(anaphors), np.int64)
        found.append(
            LinkColumns(
                document=documents,
                in_key=np.array(in_key, bool),
                failed=np.array(failed, bool),
                anaphor=np.fromiter(anaphors, object),
                antecedent=np.fromiter(antecedents, object),
                anaphor_form=slices.forms_of([key], in_this_text, anaphors),
                antecedent_form=slices.forms_of([key], in_this_text, antecedents),
                chain_length=np.array([sizes[pronoun] for pronoun in anaphors], np.int64),
                counterpart=np.fromiter(anaphors, object),
            )
        )
    return found
