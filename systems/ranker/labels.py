"""What a ranking model is trained to find: a code for each mention, which is equal for those that corefer."""

from collections.abc import Mapping, Sequence

from corefio import InputError
from corefio.document import Span
from harness.scorers.arrays import Ints
from harness.systems.base import TrainingDocument
from harness.systems.learning.mention_table import encode
from harness.systems.ranker.mentions import RankerMentions, count_earlier


def gold_entities(tables: Sequence[RankerMentions], documents: Sequence[TrainingDocument]) -> list[Ints]:
    """Return the codes of each document's mentions, or raise InputError if there is no link to learn from."""
    gold = [entity_codes(table, _owners(document)) for table, document in zip(tables, documents, strict=True)]
    if not any(count_earlier(entities).any() for entities in gold):
        raise InputError("no two mentions of the training documents corefer", "train on annotated chains")
    return gold


def entity_codes(mentions: RankerMentions, owners: Mapping[Span, int]) -> Ints:
    """Return the mentions' codes, given each span's entity. One that has none is alone in its entity."""
    return encode(owners.get(row.mention.span, row.mention.span) for row in mentions.attributes)[0]


def _owners(document: TrainingDocument) -> dict[Span, int]:
    owners = {}
    for mention in document.view.mentions:
        entities = document.entities_of(mention, ignore_gaps=True)
        if entities:
            owners[mention.span] = entities[-1]
    return owners
