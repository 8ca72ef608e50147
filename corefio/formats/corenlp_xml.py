"""Reading the XML that Stanford CoreNLP writes.

    <root><document>
      <sentences><sentence><tokens><token><word>Emma</word></token> ... </tokens></sentence></sentences>
      <coreference><coreference>
        <mention><sentence>1</sentence><start>1</start><end>2</end><head>1</head></mention>
      </coreference></coreference>
    </document></root>

Each inner `coreference` is a chain. Sentences and their tokens count from 1, and ends are exclusive.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from corefio.document import Document, Mention, Origin
from corefio.files.source import Source
from corefio.formats.common.companions import is_offset
from corefio.formats.common.xml_elements import Element, parse


def recognises(source: Source) -> bool:
    """Return whether the file is XML with a `<document>` at the start of its `<root>`."""
    is_xml = source.head.lstrip().startswith("<")
    return is_xml and re.search(r"<root\b[^<>]*>\s*<document>", source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each `<document>`, which is named for its file if it has no `<docId>`."""
    for element in parse(source).all("document"):
        sentences = [
            [_text(token, "word") for token in _below(sentence, "tokens", "token")]
            for sentence in _below(element, "sentences", "sentence")
        ]
        edges = [0, *accumulate(map(len, sentences))]
        entities = [
            tuple(filter(None, (_mention(source, mention, edges) for mention in chain.all("mention"))))
            for chain in _below(element, "coreference", "coreference")
        ]
        yield Document(
            id=(_text(element, "docId") or source.stem).removesuffix(".txt"),
            words=tuple(word for sentence in sentences for word in sentence),
            sentence_starts=tuple(sorted(set(edges) - {edges[-1]})) or (0,),
            entities=tuple(filter(None, entities)),
            origin=Origin(source.name, element.line),
        )


def _mention(source: Source, element: Element, edges: list[int]) -> Mention | None:
    """Return the mention, or None if it is faulty. `edges` has each sentence's first word, then the end."""
    texts = (_text(element, tag) for tag in ("sentence", "start", "end", "head"))
    sentence, start, end, head = (int(text) if is_offset(text) else 0 for text in texts)
    length = edges[sentence] - edges[sentence - 1] if 0 < sentence < len(edges) else 0
    if not 1 <= start < end <= length + 1:
        cause = f"the mention from {start} to {end} lies outside sentence {sentence}"
        source.fault(cause, "count sentences and tokens from 1, with an exclusive end", element.line)
        return None
    before = edges[sentence - 1] - 1
    return Mention(before + start, before + end - 1, head=before + head if start <= head < end else None)


def _below(element: Element, child_tag: str, grandchild_tag: str) -> list[Element]:
    return [grandchild for child in element.all(child_tag) for grandchild in child.all(grandchild_tag)]


def _text(element: Element, tag: str) -> str:
    return "".join(text for child in element.all(tag) for text in child.texts).strip()
