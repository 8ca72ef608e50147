"""Reading the JSON that Stanford CoreNLP writes.

    {"docId": "emma.txt",
     "sentences": [{"tokens": [{"word": "Emma"}, {"word": "left"}]}],
     "corefs": {"1": [{"sentNum": 1, "startIndex": 1, "endIndex": 2, "headIndex": 1, "type": "PROPER"}]}}

Sentences and their tokens count from 1, and ends are exclusive.
"""

from itertools import accumulate

from msgspec import Struct

from corefio.document import Document, Level, Mention
from corefio.formats.json.records import Record
from corefio.formats.json.spans import Spans

_LEVELS: dict[str | None, Level] = {"PROPER": "NAM", "NOMINAL": "NOM", "LIST": "NOM", "PRONOMINAL": "PRO"}


class _Token(Struct, rename="camel", gc=False):
    word: str
    original_text: str = ""


class _Sentence(Struct):
    tokens: list[_Token]


class _Mention(Struct, rename="camel", gc=False):
    sent_num: int
    start_index: int
    end_index: int
    head_index: int = 0
    type: str | None = None


def read(record: Record, spans: Spans) -> Document:
    """Return the record's document, which is named for its file if it has no `docId`."""
    named = isinstance(record.fields.get("docId"), str)
    record.id = (record.fields["docId"] if named else record.source.stem).removesuffix(".txt")
    sentences = [sentence.tokens for sentence in record.get(spans.text, list[_Sentence])]
    edges = [0, *accumulate(map(len, sentences))]
    entities = []
    for chain in record.get(spans.clusters, dict[str, list[_Mention]]).values():
        entities.append(tuple(filter(None, (_mention(record, mention, edges) for mention in chain))))
    return spans.document(
        record,
        tuple(filter(None, entities)),
        words=tuple(token.original_text or token.word for tokens in sentences for token in tokens),
        sentence_starts=tuple(sorted({0, *edges} - {edges[-1]})) or (0,),
    )


def _mention(record: Record, given: _Mention, edges: list[int]) -> Mention | None:
    """Return the mention, or None if it is faulty. `edges` has each sentence's first word, then the end."""
    sentence, start, end, head = given.sent_num, given.start_index, given.end_index, given.head_index
    length = edges[sentence] - edges[sentence - 1] if 0 < sentence < len(edges) else 0
    if not 1 <= start < end <= length + 1:
        cause = f"the mention from {start} to {end} lies outside sentence {sentence}"
        record.fault(cause, "count sentences and tokens from 1, with an exclusive end")
        return None
    before = edges[sentence - 1] - 1
    return Mention(
        before + start,
        before + end - 1,
        head=before + head if start <= head < end else None,
        level=_LEVELS.get(given.type),
    )
