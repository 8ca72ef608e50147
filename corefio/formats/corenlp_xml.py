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
from functools import partial

from corefio.document import Document, Mention, Origin
from corefio.files.source import Source
from corefio.formats.common.companions import is_offset
from corefio.formats.common.corenlp import Sentences
from corefio.formats.common.xml_elements import Element, parse


def recognises(source: Source) -> bool:
    """Return whether the file is XML with a `<document>` at the start of its `<root>`."""
    is_xml = source.head.lstrip().startswith("<")
    return is_xml and re.search(r"<root\b[^<>]*>\s*<document>", source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each `<document>`, which is named for its file if it has no `<docId>`."""
    for element in parse(source).all("document"):
        sentences = Sentences([_words(sentence) for sentence in _below(element, "sentences", "sentence")])
        entities = [
            tuple(filter(None, (_mention(source, mention, sentences) for mention in chain.all("mention"))))
            for chain in _below(element, "coreference", "coreference")
        ]
        yield Document(
            id=(_text(element, "docId") or source.stem).removesuffix(".txt"),
            words=sentences.words,
            sentence_starts=sentences.starts,
            entities=tuple(filter(None, entities)),
            origin=Origin(source.name, element.line),
        )


def _words(sentence: Element) -> list[str]:
    return [_text(token, "word") for token in _below(sentence, "tokens", "token")]


def _mention(source: Source, element: Element, sentences: Sentences) -> Mention | None:
    texts = (_text(element, tag) for tag in ("sentence", "start", "end", "head"))
    place = [int(text) if is_offset(text) else 0 for text in texts]
    return sentences.mention(place, partial(source.fault, line=element.line))


def _below(element: Element, child_tag: str, grandchild_tag: str) -> list[Element]:
    return [grandchild for child in element.all(child_tag) for grandchild in child.all(grandchild_tag)]


def _text(element: Element, tag: str) -> str:
    return "".join(text for child in element.all(tag) for text in child.texts).strip()
