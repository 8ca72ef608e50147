"""Reading APF, the stand-off XML of the ACE evaluations.

    <source_file SOURCE="newswire">
      <document DOCID="story">
        <entity ID="E1" TYPE="PER" SUBTYPE="Individual" CLASS="SPC">
          <entity_mention ID="E1-1" TYPE="NAM">
            <extent><charseq START="0" END="8">Dr. Alice</charseq></extent>
            <head><charseq START="4" END="8">Alice</charseq></head>
          </entity_mention>
          ...

The file does not hold the text. Its documents therefore have no words, and mentions count characters.
"""

import re
from collections.abc import Collection, Iterator
from typing import cast, get_args

from corefio.document import AceAttributes, Document, Entity, Level, Mention, Origin
from corefio.files.source import Source
from corefio.formats.common.companions import is_offset
from corefio.formats.common.xml_elements import Element, parse

_SUBTYPE_NAMES = {
    "PER": "Group Indeterminate Individual",
    "ORG": "Commercial Educational Entertainment Government Media Medical-Science Non-Governmental "
    "Religious Sports",
    "GPE": "Continent County-or-District GPE-Cluster Nation Population-Center Special State-or-Province",
    "LOC": "Address Boundary Celestial Land-Region-Natural Region-General Region-International Water-Body",
    "FAC": "Airport Building-Grounds Path Plant Subarea-Facility",
    "VEH": "Air Land Subarea-Vehicle Underspecified Water",
    "WEA": "Biological Blunt Chemical Exploding Nuclear Projectile Sharp Shooting Underspecified",
}
SUBTYPES = {entity_type: names.split() for entity_type, names in _SUBTYPE_NAMES.items()}
CLASSES = ("SPC", "GEN", "NEG", "USP")
LEVELS = get_args(Level)
_PAST_THE_END = {"charseq": 0, "charspan": 1}
"""How far END lies beyond the last character, in each of the elements that locate text."""


def recognises(source: Source) -> bool:
    """Return whether the file is XML with a `<source_file>` element."""
    return source.head.lstrip().startswith("<") and re.search(r"<source_file\b", source.head) is not None


def read(source: Source) -> Iterator[Document]:
    """Yield a document for each `<document>` element."""
    root = parse(source)
    if not (documents := root.all("document")):
        raise source.error("there is no <document>", "put one inside <source_file>", root.line)
    names: set[str] = set()
    for element in documents:
        name = element.attributes.get("DOCID", "")
        if not name or name in names:
            cause = "this DOCID is used twice" if name else "this <document> has no DOCID"
            source.fault(cause, "give each document a DOCID of its own", element.line, name)
        names.add(name)
        yield Document(
            id=name,
            genre=root.attributes.get("SOURCE"),
            entities=tuple(_Reader(source, name).entities(element)),
            origin=Origin(source.name, element.line),
        )


class _Reader:
    """A reader of one document, within which IDs must be unique."""

    def __init__(self, source: Source, name: str) -> None:
        self.source, self.name = source, name
        self.ids: set[tuple[str, str]] = set()

    def entities(self, document: Element) -> Iterator[Entity]:
        for element in document.all("entity"):
            self._check_id(element)
            entity_type = self._choice(element, "TYPE", SUBTYPES)
            subtype = self._choice(element, "SUBTYPE", SUBTYPES[entity_type]) if entity_type else ""
            entity_class = self._choice(element, "CLASS", CLASSES)
            if not (children := element.all("entity_mention")):
                self._fault("this entity has no mention", "add an <entity_mention>, or remove it", element)
                continue
            yield tuple(self._mention(child, entity_type, subtype, entity_class) for child in children)

    def _mention(self, element: Element, entity_type: str, subtype: str, entity_class: str) -> Mention:
        self._check_id(element)
        level = cast(Level, self._choice(element, "TYPE", LEVELS))
        role = self._choice(element, "ROLE", SUBTYPES, default=entity_type)
        metonymic = self._choice(element, "METONYMY_MENTION", ("TRUE", "FALSE"), default="FALSE") == "TRUE"
        start, end, _ = self._characters(element, "extent")
        ace = AceAttributes(*self._characters(element, "head"), subtype, entity_class, role, metonymic)
        return Mention(start, end, entity_type, level=level, ace=ace)

    def _characters(self, mention: Element, tag: str) -> tuple[int, int, str]:
        """Return the first and last character of the mention's head or extent, and its text."""
        locators = [child for part in mention.all(tag) for child in part.children]
        if any(locator.tag in ("timespan", "bblist") for locator in locators):
            cause = "this mention lies in audio or an image, and only text can be scored"
            raise self.source.error(cause, "locate mentions by <charseq>", mention.line, self.name)
        locator = next((locator for locator in locators if locator.tag in _PAST_THE_END), None)
        if locator is None:
            self._fault(f"this mention has no {tag}", f"add a <{tag}> that holds a <charseq>", mention)
            return 0, 0, ""
        offsets = [locator.attributes.get(name, "").strip() for name in ("START", "END")]
        if not all(map(is_offset, offsets)):
            self._fault("START or END is not an offset", "give both, counting characters from 0", locator)
            return 0, 0, ""
        start, end = int(offsets[0]), int(offsets[1]) - _PAST_THE_END[locator.tag]
        if end < start:
            self._fault(f"this {tag} ends before it starts", "correct START or END", locator)
        return start, end, "".join(locator.texts)

    def _choice(
        self, element: Element, name: str, allowed: Collection[str], default: str | None = None
    ) -> str:
        """Return an attribute that must be one of `allowed`. It may be absent only if it has a default."""
        value = element.attributes.get(name, "")
        if value in allowed:
            return value
        if value or default is None:
            cause = (
                f"{name} cannot be {value[:40]!r} here" if value else f"this <{element.tag}> has no {name}"
            )
            self._fault(cause, f"set {name} to one of {', '.join(allowed)}", element)
        return default or ""

    def _check_id(self, element: Element) -> None:
        if name := element.attributes.get("ID"):
            if (element.tag, name) in self.ids:
                self._fault(
                    f"the ID {name[:40]!r} is used twice", f"give each <{element.tag}> its own", element
                )
            self.ids.add((element.tag, name))

    def _fault(self, cause: str, fix: str, element: Element) -> None:
        self.source.fault(cause, fix, element.line, self.name)
