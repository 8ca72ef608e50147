"""The ways in which JSON formats count a span: in tokens, by sentence, in word pieces or in characters."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, groupby
from typing import Any

from corefio.align.spelling import without_space
from corefio.align.unplaced import CUT, unmatchable
from corefio.document import Document, Entity, Mention, Span
from corefio.formats.common.tokenization import SplitText
from corefio.formats.crac.nodes import Nodes
from corefio.formats.json.records import Record
from corefio.problems import Notice, describe_place

_NULL = "a span is null, as when a model picks a special token, and was left out"
_BLANK = "a response mention is only white space, so it counts as wrong"
_SPECIAL_PIECES = ("[CLS]", "[SEP]")
_NOBODY = ("-", "_", "[SPL]", None)
_UNCOUNTED = 2**31 - 1


@dataclass
class Spans:
    """Where one record keeps its text and its clusters."""

    format: str
    text: str
    clusters: str
    exclusive: bool
    notices: list[Notice] = field(default_factory=list)

    def read(self, record: Record, size: int, unit: str) -> list[list[Span]]:
        """With inclusive ends, all below `size`."""
        clusters = record.get(self.clusters, list[list[tuple[int | None, int | None] | None]])
        return [list(self._checked(record, cluster, size, unit)) for cluster in clusters]

    def _checked(self, record: Record, cluster: list[Any], size: int, unit: str) -> Iterable[Span]:
        for span in cluster:
            if span is None or None in span:
                self.notice(record, _NULL)
            elif 0 <= span[0] <= span[1] - self.exclusive < size:
                yield span[0], span[1] - self.exclusive
            else:
                self.refuse(record, span, size, unit)

    def refuse(self, record: Record, span: Sequence[int], size: int, unit: str) -> None:
        past = span[-1] - self.exclusive >= size
        problem = f"runs past the end of the {size} {unit}" if past else "is empty, reversed or negative"
        end = "an exclusive" if self.exclusive else "an inclusive"
        record.fault(
            f"the span {list(span)} in {self.clusters!r} {problem}",
            f"count from 0 with {end} end, as the format {self.format} does, or name the true format",
        )

    def notice(self, record: Record, message: str, detail: str = "") -> None:
        place = describe_place(record.source.name, record.line, record.id)
        self.notices.append(Notice(message, f"{place}: {detail[:40]!r}" if detail else place))

    def blank(self, record: Record, word: int, span: Span) -> Mention:
        if record.source.role == "key" or word < 0:
            raise record.error(f"the mention at {span[0]} is only white space", "correct its offsets")
        self.notice(record, _BLANK)
        return unmatchable(Mention(word, word), word, word, span)

    def document(self, record: Record, entities: tuple[Entity, ...], **text: Any) -> Document:
        origin = record.origin(self.format, self.clusters)
        return Document(id=record.id, entities=entities, origin=origin, notices=tuple(self.notices), **text)


def in_tokens(record: Record, spans: Spans) -> Document:
    if spans.text not in record.fields and record.id and spans.format == "e2e":
        return spans.document(record, _entities(spans.read(record, _UNCOUNTED, "tokens"), Mention))
    tokens, starts = _tokens(record, spans.text)
    clusters = spans.read(record, len(tokens), "tokens")
    _check_strings(record, spans, clusters, tokens)
    return _without_blank_tokens(record, spans, clusters, tokens, starts)


def in_sentences(record: Record, spans: Spans) -> Document:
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
    """Tokens among which ## marks an empty node."""
    forms = record.get(spans.text, list[str])
    nodes = Nodes(forms)
    if not nodes.words:
        raise record.error("this document has no words", "add its tokens")
    entities = _entities(spans.read(record, len(forms), "tokens"), nodes.mention)
    return spans.document(record, entities, words=nodes.words, empty_nodes=tuple(nodes.zeros.values()))


def in_characters(record: Record, spans: Spans) -> Document:
    text = record.get(spans.text, str)
    clusters = spans.read(record, len(text), "characters")
    _check_strings(record, spans, clusters, text)
    split = SplitText(text, ((start, end + 1) for cluster in clusters for start, end in cluster))

    def mention(start: int, end: int) -> Mention:
        words = split.span(start, end + 1)
        return Mention(*words) if words else spans.blank(record, 0 if split.words else -1, (start, end))

    return spans.document(record, _entities(clusters, mention), **split.fields())


def in_pieces(record: Record, spans: Spans) -> Document:
    pieces, _ = _tokens(record, spans.text)
    owners = record.get("subtoken_map", list[int])
    real = [place for place, piece in enumerate(pieces) if piece not in _SPECIAL_PIECES]
    runs = [list(run) for _, run in groupby(real, owners.__getitem__)] if len(owners) == len(pieces) else []
    words = _whole_words(record, pieces, owners, runs)
    extents = {owners[run[0]]: (run[0], run[-1]) for run in runs}

    def mention(first: int, last: int) -> Mention:
        start, end = owners[first], owners[last]
        whole = start in extents and end in extents and first <= extents[start][0] and last >= extents[end][1]
        if whole or record.source.role == "key":
            return Mention(start, end)
        spans.notice(record, CUT, " ".join(pieces[first : last + 1]))
        return unmatchable(Mention(start, end), start, end, (first, last))

    entities = _entities(spans.read(record, len(pieces), "word pieces"), mention)
    starts = sorted({0, *(owners[place] for place in _changes(record, "sentence_map", len(pieces)))})
    return spans.document(record, entities, words=words, sentence_starts=tuple(starts))


def _whole_words(
    record: Record, pieces: list[str], owners: list[int], runs: list[list[int]]
) -> tuple[str, ...]:
    if not runs or owners != sorted(owners) or not 0 <= owners[0] <= owners[-1] < 2 * len(pieces):
        cause = f"'subtoken_map' does not give a word, in order, for each of the {len(pieces)} word pieces"
        raise record.error(cause, "keep it as minimize.py wrote it")
    words = [""] * (owners[-1] + 1)  # a word of control characters has no piece
    if isinstance(record.fields.get("tokens"), list) and len(record.fields["tokens"]) == len(words):
        return tuple(record.get("tokens", list[str]))
    for first, *others in runs:
        words[owners[first]] = "".join([pieces[first], *(pieces[at].removeprefix("##") for at in others)])
    return tuple(words)


def _entities(clusters: list[list[Span]], mention: Callable[[int, int], Mention]) -> tuple[Entity, ...]:
    return tuple(tuple([mention(start, end) for start, end in cluster]) for cluster in clusters if cluster)


def _tokens(record: Record, name: str) -> tuple[list[str], list[int]]:
    """From a flat list or a list of sentences; and where the sentences start."""
    given = record.fields.get(name)
    if isinstance(given, list) and given and isinstance(given[0], list):
        sentences = record.get(name, list[list[str]])
        return list(chain.from_iterable(sentences)), [0, *accumulate(map(len, sentences[:-1]))]
    tokens = record.get(name, list[str])
    return tokens, [0, *_changes(record, "sent_id", len(tokens))]


def _changes(record: Record, name: str, size: int) -> list[int]:
    """Where an optional list, with an item for each token, takes a new value."""
    values = record.fields.get(name)
    if not isinstance(values, list) or len(values) != size:
        return []
    return [place for place in range(1, size) if values[place] != values[place - 1]]


def _without_blank_tokens(
    record: Record, spans: Spans, clusters: list[list[Span]], tokens: list[str], starts: list[int]
) -> Document:
    """spaCy's white space tokens and PreCo's paragraph marks count in spans, but are not words."""
    words = tuple(filter(str.strip, tokens)) or tuple(tokens)
    before: Sequence[int] = range(len(tokens) + 1)
    if len(words) < len(tokens):
        before = list(accumulate((bool(token.strip()) for token in tokens), initial=0))

    def mention(first: int, last: int) -> Mention:
        start, end = before[first], before[last + 1] - 1
        return Mention(start, end) if start <= end else spans.blank(record, max(end, 0), (first, last))

    first_tokens = {before[start]: start for start in starts if before[start] < len(words)}
    return spans.document(
        record,
        _entities(clusters, mention),
        words=words,
        sentence_starts=tuple(first_tokens) or (0,),
        speakers=_speakers(record, first_tokens.values(), len(tokens)),
    )


def _speakers(record: Record, first_tokens: Iterable[int], size: int) -> tuple[str, ...]:
    """Of each sentence, from a list with one for each token."""
    given = record.fields.get("speakers", record.fields.get("speaker"))
    if isinstance(given, list) and all(isinstance(item, list) for item in given):
        given = list(chain.from_iterable(given))
    if not isinstance(given, list) or len(given) != size:
        return ()
    speakers = tuple("" if given[token] in _NOBODY else str(given[token]) for token in first_tokens)
    return speakers if any(speakers) else ()


def _check_strings(record: Record, spans: Spans, clusters: list[list[Span]], text: Sequence[str]) -> None:
    """fastcoref quotes its mentions, which shows offsets that have slipped."""
    if spans.clusters != "clusters" or record.fields.get("clusters_strings") is None:
        return
    quotes = record.get("clusters_strings", list[list[str | list[str] | None]])
    found = list(chain.from_iterable(clusters))
    quoted = [quote for cluster in quotes for quote in cluster if quote is not None]
    for (start, end), quote in zip(found, quoted, strict=True) if len(found) == len(quoted) else ():
        actual = text[start : end + 1]
        if actual != quote and without_space("".join(actual)) != without_space("".join(quote)):
            record.fault(
                f"a mention reads {quote[:60]!r}, but the text at offset {start} is {actual[:60]!r}",
                "keep the text exactly as the system saw it",
            )
