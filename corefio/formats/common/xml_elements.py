"""XML as a tree whose elements know their lines, so that a message can point to one.

No XML entity is expanded and no DTD is loaded, so a file cannot make the parser read another.
"""

from typing import NoReturn
from xml.parsers import expat

from msgspec import Struct

from corefio.files.source import MAX_NESTING, Source


class Element(Struct, gc=False):
    """An XML element, with the line of its opening tag and the pieces of text directly inside it."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = []  # msgspec copies an empty default
    texts: list[str] = []

    def all(self, tag: str) -> list["Element"]:
        """Return the children that have this tag."""
        return [child for child in self.children if child.tag == tag]


def parse(source: Source) -> Element:
    """Return the file's root element."""
    parser = expat.ParserCreate()
    stack = [Element("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, parser.CurrentLineNumber)
        if len(stack) > MAX_NESTING:
            cause = f"elements are nested deeper than the limit of {MAX_NESTING}"
            raise source.error(cause, "close each element before the next", element.line)
        stack[-1].children.append(element)
        stack.append(element)

    def refuse_entity(name: str, *_: object) -> NoReturn:
        cause = f"the XML entity {name[:40]!r} is declared or used here, and entities are never expanded"
        raise source.error(cause, "write its characters in its place", parser.CurrentLineNumber)

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].texts.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(source.text(), True)
    except expat.ExpatError as error:
        cause = f"the XML is broken at column {error.offset + 1}: {expat.ErrorString(error.code)}"
        raise source.error(cause, "close every tag, and write & as &amp;", error.lineno) from error
    return stack[0].children[0]
