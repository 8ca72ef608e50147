"""Making a document of a JSON record, by each of the ways in which its spans may count.

    function       a span counts                            "her father" in "Emma loved her father"
    in_tokens      the tokens of the document               [2, 3]
    in_sentences   a sentence, then tokens within it        [0, 2, 4]
    in_nodes       tokens, and empty nodes written as ##    [2, 3]
    in_characters  the characters of a string               [11, 21]

Word pieces have a module of their own. A cluster is an entity's list of spans. A response's span that is no
run of whole words still counts, as a wrong mention, so it becomes one that nothing in the key can match.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, starmap
from typing import Any

from corefio.align.spelling import without_space
from corefio.align.unplaced import unmatchable
from corefio.document import Document, Entity, Mention, Span
from corefio.formats.common.tokenization import SplitText
from corefio.formats.crac.nodes import Nodes
from corefio.formats.json.records import Record

_NULL = "a span is null, as when a model picks a special token, and was left out"
_BLANK = "a response mention is only white space, so it counts as wrong"
_NOBODY = ("-", "_", "[SPL]", None)
_UNCOUNTED = 2**31 - 1
# Some tools also quote their mentions. This gives the field of the quotations for each field of spans.
_QUOTATIONS = {
    "clusters": "clusters_strings",
    "clusters_token_offsets": "clusters_token_text",
    "annotations": "regions_text",
    "predictions": "regions_text",
}


@dataclass
class Spans:
    """The spans of one record, and how they are to be read.

    Attributes:
        format: The name of the record's dialect.
        text: The field that holds the text.
        clusters: The field that holds the clusters.
        exclusive: Whether a span's end is the place after its last.
    """

    format: str
    text: str
    clusters: str
    exclusive: bool

    def read(self, record: Record, size: int, unit: str) -> list[list[Span]]:
        """Return the clusters with inclusive ends, checked against a text of `size` tokens or other units."""
        past_the_end = int(self.exclusive)
        clusters = []
        for given in record.get(self.clusters, list[list[tuple[int | None, int | None] | None]]):
            cluster = []
            for span in given:
                start, end = span or (None, None)
                if start is None or end is None:
                    record.notice(_NULL)
                elif 0 <= start <= end - past_the_end < size:
                    cluster.append((start, end - past_the_end))
                else:
                    self.refuse(record, (start, end), size, unit)
            clusters.append(cluster)
        return clusters

    def refuse(self, record: Record, span: Sequence[int], size: int, unit: str) -> None:
        """Report a span that does not lie in the text."""
        past = span[-1] > size if self.exclusive else span[-1] >= size
        problem = f"runs past the end of the {size} {unit}" if past else "is empty, reversed or negative"
        end = "an exclusive" if self.exclusive else "an inclusive"
        record.fault(
            f"the span {list(span)} in {self.clusters!r} {problem}",
            f"count from 0 with {end} end, as the format {self.format} does, or name the true format",
        )

    def blank(self, record: Record, word: int, span: Span) -> Mention:
        """Return an unmatchable mention for a span of white space. `word` is near it, or -1 with no words."""
        if record.source.role == "key" or word < 0:
            raise record.error(f"the mention at {span[0]} is only white space", "correct its offsets")
        record.notice(_BLANK)
        return unmatchable(Mention(word, word), word, word, span)

    def document(self, record: Record, entities: tuple[Entity, ...], **text: Any) -> Document:
        """Return the record's document, with these entities and these fields of its text."""
        origin = record.origin(self.format, self.clusters)
        return Document(id=record.id, entities=entities, origin=origin, notices=tuple(record.notices), **text)


def in_tokens(record: Record, spans: Spans) -> Document:
    """Read spans that count the tokens of the whole document."""
    tokens, starts = _tokens(record, spans.text)
    clusters = spans.read(record, len(tokens), "tokens")
    _check_strings(record, spans, clusters, tokens)
    return _without_blank_tokens(record, spans, clusters, tokens, starts)


def in_tokens_of_any_text(record: Record, spans: Spans) -> Document:
    """Read spans that count tokens: the record's or, if it has an id but no text, those of its key."""
    if spans.text in record.fields or not record.id:
        return in_tokens(record, spans)
    return spans.document(record, as_entities(spans.read(record, _UNCOUNTED, "tokens"), Mention))


def in_sentences(record: Record, spans: Spans) -> Document:
    """Read spans that give a sentence, a start and an exclusive end, as PreCo's do."""
    tokens, starts = _tokens(record, spans.text)
    edges = [*starts, len(tokens)]
    clusters: list[list[Span]] = []
    for cluster in record.get(spans.clusters, list[list[tuple[int, int, int]]]):
        clusters.append([])
        for sentence, start, end in cluster:
            size = edges[sentence + 1] - edges[sentence] if 0 <= sentence < len(starts) else 0
            if 0 <= start < end <= size:
                clusters[-1].append((edges[sentence] + start, edges[sentence] + end - 1))
            else:
                spans.refuse(record, (sentence, start, end), size, "tokens of its sentence")
    return _without_blank_tokens(record, spans, clusters, tokens, starts)


def in_nodes(record: Record, spans: Spans) -> Document:
    """Read spans that count tokens among which ## marks an empty node, such as a dropped pronoun."""
    forms = record.get(spans.text, list[str])
    nodes = Nodes(forms)
    if not nodes.words:
        raise record.error("this document has no words", "add its tokens")
    clusters = spans.read(record, len(forms), "tokens")
    _check_strings(record, spans, clusters, forms)
    entities = as_entities(clusters, nodes.mention)
    return spans.document(record, entities, words=nodes.words, empty_nodes=tuple(nodes.zeros.values()))


def in_characters(record: Record, spans: Spans) -> Document:
    """Read spans that count the characters of a string, which is split into words here."""
    text = record.get(spans.text, str)
    clusters = spans.read(record, len(text), "characters")
    _check_strings(record, spans, clusters, text)
    split = SplitText(text, ((start, end + 1) for cluster in clusters for start, end in cluster))

    def mention(start: int, end: int) -> Mention:
        words = split.span(start, end + 1)
        return Mention(*words) if words else spans.blank(record, 0 if split.words else -1, (start, end))

    return spans.document(record, as_entities(clusters, mention), **split.fields())


def as_entities(clusters: list[list[Span]], mention: Callable[[int, int], Mention]) -> tuple[Entity, ...]:
    """Return the clusters that are not empty, with a mention made of each span."""
    return tuple([tuple(starmap(mention, cluster)) for cluster in clusters if cluster])


def _tokens(record: Record, name: str) -> tuple[list[str], list[int]]:
    """Return the tokens of a flat list or a list of sentences, and where the sentences start."""
    given = record.fields.get(name)
    if isinstance(given, list) and given and isinstance(given[0], list):
        sentences = record.get(name, list[list[str]])
        return list(chain.from_iterable(sentences)), [0, *accumulate(map(len, sentences[:-1]))]
    tokens = record.get(name, list[str])
    return tokens, [0, *changes(record, "sent_id", len(tokens))]


def changes(record: Record, name: str, size: int) -> list[int]:
    """Return where an optional list, with an item for each token, takes a new value."""
    values = record.fields.get(name)
    if not isinstance(values, list) or len(values) != size:
        return []
    return [place for place in range(1, size) if values[place] != values[place - 1]]


def _without_blank_tokens(
    record: Record, spans: Spans, clusters: list[list[Span]], tokens: list[str], starts: list[int]
) -> Document:
    """Leave out spaCy's white space tokens and PreCo's paragraph marks, which only spans count."""
    words = tuple(filter(str.strip, tokens)) or tuple(tokens)
    words_before: Sequence[int] = range(len(tokens) + 1)
    has_blanks = len(words) < len(tokens)
    if has_blanks:
        words_before = list(accumulate((bool(token.strip()) for token in tokens), initial=0))

    def mention(first: int, last: int) -> Mention:
        start, end = words_before[first], words_before[last + 1] - 1
        return Mention(start, end) if start <= end else spans.blank(record, max(end, 0), (first, last))

    first_tokens = {words_before[start]: start for start in starts if words_before[start] < len(words)}
    return spans.document(
        record,
        as_entities(clusters, mention if has_blanks else Mention),
        words=words,
        sentence_starts=tuple(first_tokens) or (0,),
        speakers=_speakers(record, first_tokens.values(), len(tokens)),
    )


def _speakers(record: Record, first_tokens: Iterable[int], size: int) -> tuple[str, ...]:
    """Return the speaker of each sentence, from a list that has one for each token."""
    given = record.fields.get("speakers", record.fields.get("speaker"))
    if isinstance(given, list) and all(isinstance(item, list) for item in given):
        given = list(chain.from_iterable(given))
    if not isinstance(given, list) or len(given) != size:
        return ()
    speakers = tuple("" if given[token] in _NOBODY else str(given[token]) for token in first_tokens)
    return speakers if any(speakers) else ()


def _check_strings(record: Record, spans: Spans, clusters: list[list[Span]], text: Sequence[str]) -> None:
    """Compare the spans with the tool's quotations of its mentions, to find offsets that have slipped."""
    name = _QUOTATIONS.get(spans.clusters)
    if name is None or record.fields.get(name) is None:
        return
    quotes = record.get(name, list[list[str | list[str] | None]])
    found = list(chain.from_iterable(clusters))
    quoted = [quote for cluster in quotes for quote in cluster if quote is not None]
    if len(found) != len(quoted):
        return
    for (start, end), quote in zip(found, quoted, strict=True):
        actual = text[start : end + 1]
        if actual != quote and without_space("".join(actual)) != without_space("".join(quote)):
            record.fault(
                f"a mention reads {quote[:60]!r}, but the text at offset {start} is {actual[:60]!r}",
                "keep the text exactly as the system saw it",
            )
