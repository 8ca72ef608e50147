"""Reading the JSON that Stanford CoreNLP writes.

    {"docId": "emma.txt",
     "sentences": [{"tokens": [{"word": "Emma"}, {"word": "left"}]}],
     "corefs": {"1": [{"sentNum": 1, "startIndex": 1, "endIndex": 2, "headIndex": 1, "type": "PROPER"}]}}

Sentences and their tokens count from 1, and ends are exclusive.
"""

from msgspec import Struct

from corefio.document import Document, Level, Mention
from corefio.formats.common.corenlp import Sentences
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
    given = record.get(spans.text, list[_Sentence])
    sentences = Sentences([[token.original_text or token.word for token in one.tokens] for one in given])
    entities = [
        tuple(filter(None, (_mention(record, mention, sentences) for mention in chain)))
        for chain in record.get(spans.clusters, dict[str, list[_Mention]]).values()
    ]
    return spans.document(
        record, tuple(filter(None, entities)), words=sentences.words, sentence_starts=sentences.starts
    )


def _mention(record: Record, given: _Mention, sentences: Sentences) -> Mention | None:
    place = given.sent_num, given.start_index, given.end_index, given.head_index
    return sentences.mention(place, record.fault, _LEVELS.get(given.type))
