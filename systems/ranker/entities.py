"""Features of the entities that a first pass has formed."""

import numpy as np

from systems.pairwise.mentions import MISSING
from systems.pairwise.pairs import Ints, Pairs
from systems.ranker.features import Columns, anchor_matches
from systems.ranker.mentions import Mentions


def entity_columns(mentions: Mentions, pairs: Pairs, entities: Ints) -> Columns:
    """An antecedent is judged by its entity's mentions before the anaphor, and the anaphor by those after it."""
    size, one, other = len(mentions), pairs.anaphors, pairs.antecedents
    history = _History(entities)
    start, stop = history.before(entities[other], one)
    latest = history.order[stop - 1]
    own_start, own_stop = history.before(entities[one], np.full(len(one), size))
    own_start = history.before(entities[one], one)[1]
    columns: Columns = {
        "entity's size": stop - start,
        "entity's later mentions": stop - 1 - history.places[other],
        "sentences since entity": mentions.sentences[one] - mentions.sentences[latest],
        "mentions since entity": one - latest,
        "entity's age": mentions.sentences[one] - mentions.sentences[history.order[start]],
        "anaphor's later mentions": own_stop - own_start,
    }
    for name, flags in _traits(mentions).items():
        totals = np.append(0, np.cumsum(flags[history.order]))
        columns[f"entity's {name}"] = (totals[stop] - totals[start]) / (stop - start)
        columns[f"anaphor's later {name}"] = (totals[own_stop] - totals[own_start]) / (own_stop - own_start)
    for name in (
        "head",
        "string",
        "type",
        "number",
        "gender",
        "pronoun",
        "participant",
        "last name",
        "first name",
    ):
        codes = mentions.keys[name]
        width = codes.max(initial=0) + 2
        known = np.append(0, np.cumsum(codes[history.order] != MISSING))
        first, last = _History(entities * width + codes + 1).before(
            entities[other] * width + codes[one] + 1, one
        )
        count = known[stop] - known[start]
        columns[f"entity's same {name}"] = np.where(
            (codes[one] == MISSING) | (count == 0), MISSING, (last - first) / np.maximum(count, 1)
        )
    owners = np.full(len(mentions.parents), MISSING)
    owners[mentions.heads] = entities
    anchors = {name: owners[words] for name, words in mentions.anchors.items()} | {"head": entities}
    columns |= {f"entity of {name}": column for name, column in anchor_matches(anchors, pairs).items()}
    # Two arguments of one verb, and a phrase and its parts, rarely corefer.
    governors = np.where(
        mentions.parents[mentions.heads] < 0, mentions.heads, mentions.parents[mentions.heads]
    )
    width = len(mentions.parents)
    first, last = _History(entities * width + governors).before(entities[other] * width + governors[one], one)
    columns["entity's siblings"] = last - first
    columns["entity of governor"] = owners[mentions.parents[mentions.heads[one]]] == entities[other]
    return columns


class _History:
    """Mentions sorted by a code and then by place, so that those of one code are a run."""

    def __init__(self, codes: Ints) -> None:
        self.order = np.argsort(codes, kind="stable")
        self.places = np.argsort(self.order)
        self._width = len(codes) + 1
        self._keys = codes[self.order] * self._width + self.order

    def before(self, codes: Ints, mentions: Ints) -> tuple[Ints, Ints]:
        """The start and stop, in `order`, of those with each code that precede each mention."""
        return np.searchsorted(self._keys, codes * self._width), np.searchsorted(
            self._keys, codes * self._width + mentions
        )


def _traits(mentions: Mentions) -> dict[str, np.ndarray]:
    rows = mentions.attributes
    return {
        **{
            gender: np.array([row.gender == gender for row in rows], bool)
            for gender in ("masculine", "feminine", "neuter")
        },
        "plural": np.array([row.number == "plural" for row in rows], bool),
        "person": np.array([row.entity_type == "person" for row in rows], bool),
        "names": mentions.is_name,
        "pronouns": mentions.is_pronoun,
        "first person": mentions.persons == 1,
        "second person": mentions.persons == 2,
        "narrator": (mentions.persons == 1) & (mentions.quotations == MISSING),
        "subjects": mentions.text.related("nsubj")[mentions.heads],
    }
