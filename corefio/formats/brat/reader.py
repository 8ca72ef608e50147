"""Reading brat's stand-off files, in which an .ann annotates the .txt beside it.

    T1  Person 0 5    Alice
    T2  Person 11 14  she
    R1  Coreference Arg1:T2 Arg2:T1

Offsets count characters, and ends are exclusive. Every span is a mention, and the mentions that coreference
relations join are an entity.
"""

import re
from collections.abc import Iterator

from corefio.document import Document, Mention, Origin, genre_of
from corefio.files.source import Source
from corefio.formats.brat.lines import Annotations, TextBound
from corefio.formats.common.companions import check_quote, companion
from corefio.formats.common.pieces import joined
from corefio.formats.common.tokenization import SplitText
from corefio.formats.litbank import LEVELS
from corefio.links import close_links
from corefio.problems import Notice

_FIRST_LINE = re.compile(
    r"\s*(?:T\d\S*\s+\S+ +\d+ \d+|[RAMNE]\d+\t\S+[ :]|#\d+\tAnnotatorNotes |\*\s+\S+ T\d)"
)
_LABELS_THAT_ARE_NO_TYPE = re.compile(r"mention|markable|entity|referent|span|np|coref.*|anaphor|antecedent")
_LINKED = "linked spans"
_UNLINKED = (
    "nothing links the brat spans, so each is a singleton; a label names a chain if it ends in a number"
)


def recognises(source: Source) -> bool:
    """Return whether the file starts with an annotation of brat's, or is an empty .ann."""
    unannotated = not source.head.strip() and source.path.suffix.lower() == ".ann"
    return unannotated or _FIRST_LINE.match(source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield the one document of an .ann file and its .txt file."""
    annotations = Annotations(source)
    spans = annotations.spans
    text = _annotated_text(companion(source, ".txt"), list(spans.values()))
    spans = {name: span for name, span in spans.items() if _fits(source, span, text)}
    split = SplitText(text, (piece for span in spans.values() for piece in span.pieces))
    mentions = {name: mention for name, span in spans.items() if (mention := _mention(source, split, span))}
    if annotations.links:
        source.seen.add(_LINKED)
    elif source.is_last and _LINKED not in source.seen and len(mentions) > 1:
        annotations.notices.append(Notice(_UNLINKED, source.name))
    yield split.document(
        id=source.stem,
        genre=genre_of(source.stem),
        entities=close_links(mentions, annotations.links),
        origin=Origin(source.name),
        notices=tuple(annotations.notices),
    )


def _annotated_text(source: Source, spans: list[TextBound]) -> str:
    """Return the text as saved, unless the mentions' own words show that it gained a BOM or CRs later."""
    texts = [source.text(keep_line_ends=True)]
    if "\r\n" in texts[0]:
        texts.append(texts[0].replace("\r\n", "\n"))
    if source.has_byte_order_mark:
        texts = [*(f" {text}" for text in texts), *texts]
    if len(texts) == 1:
        return texts[0]
    return max(texts, key=lambda text: sum(_quote(text, span) == span.text for span in spans))


def _quote(text: str, span: TextBound) -> str:
    return " ".join([text[start:end] for start, end in span.pieces])


def _fits(source: Source, span: TextBound, text: str) -> bool:
    """Return whether the span lies within the text, and report it if it does not agree with the text."""
    for start, end in span.pieces:
        if not start <= end <= len(text):
            cause = f"{start} {end} is not a span of the text's {len(text)} characters"
            source.fault(cause, "use the text file that was annotated, and count from 0", span.line)
            return False
    check_quote(source, span.text, _quote(text, span), span.line)
    return True


def _mention(source: Source, split: SplitText, span: TextBound) -> Mention | None:
    pieces = [piece for characters in span.pieces if (piece := split.span(*characters))]
    if not pieces:
        source.fault("this mention covers no text", "correct its offsets, or remove it", span.line)
        return None
    kind, _, label = span.label.partition("_")  # LitBank's labels, such as PROP_PER, give a level and a type
    level = LEVELS.get(kind) if label else None
    label = label if level else span.label
    entity_type = None if _LABELS_THAT_ARE_NO_TYPE.fullmatch(label.lower()) else label
    return joined(pieces, entity_type, level)
