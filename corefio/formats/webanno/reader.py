"""Reading the TSV 3 format of WebAnno and INCEpTION.

    #FORMAT=WebAnno TSV 3.3
    #T_CH=webanno.custom.Coreference|referenceType|referenceRelation

    #Text=Alice said she left
    1-1  0-5    Alice  *[1]  *->1-1
    1-2  6-10   said   _     _
    1-3  11-14  she    *[1]  *->1-2

The header declares layers of annotation, and each feature of a layer has a column. Coreference is either a
chain layer, as here, where `1-2` is the second mention of chain 1, or a layer of spans with a layer of
relations between them. Several annotations on one token are stacked in its cell, separated by `|`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from corefio.document import Document, Entity, Mention, Origin, genre_of
from corefio.files.source import Source
from corefio.formats.common.relations import coreference_names, is_bridging
from corefio.formats.webanno.rows import CHAINS, RELATIONS, SPANS, Layer, Rows
from corefio.lazy import Lazy
from corefio.links import close_links
from corefio.problems import Notice

_STACKED = re.compile(r"(?:[^|\\]++|\\.)++")
_NUMBERED = re.compile(r"(.*)\[(\d+)\]")
_CHAIN_LINK = re.compile(r".*->(?P<link>(?P<chain>\d+)-\d+)")
_ARC = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")
_COREFERENCE = re.compile(r"coref|anaph|ident", re.IGNORECASE)
_NO_LABEL = "*"
_BUILT_IN = "de.tudarmstadt.ukp.dkpro.core."
_TYPE_FEATURES = ("entity", "etype", "entity_type", "entitytype", "type", "value")


def recognises(source: Source) -> bool:
    """Return whether the file starts by declaring this format."""
    return source.head.lstrip().startswith("#FORMAT=WebAnno TSV 3")


def read(source: Source) -> Iterator[Document]:
    """Yield the file's one document."""
    rows = Rows(source)
    reader = _Reader(source, rows)
    entities = reader.entities()
    yield Document(
        id=source.stem,
        words=tuple(rows.words),
        sentence_starts=rows.sentence_starts(),
        space_after=Lazy(rows.space_after),
        genre=genre_of(source.stem),
        entities=entities,
        origin=Origin(source.name),
        notices=tuple(reader.notices),
    )


class _Reader:
    """A collector of one file's mentions and links, in which a mention is known by its name in the file."""

    def __init__(self, source: Source, rows: Rows) -> None:
        self.source, self.layers, self.rows = source, rows.layers, rows
        self.extents: dict[str, tuple[int, int, str | None]] = {}
        """The first word, last word and entity type of each mention."""
        self.links: list[tuple[str, str]] = []
        self.notices: list[Notice] = []

    def entities(self) -> tuple[Entity, ...]:
        # A file declares only the layers that its document uses, so it may have no links, or no spans.
        layer = self._choose(CHAINS, RELATIONS) or self._choose(SPANS)
        if layer is None:
            self.notices.append(Notice("a WebAnno file has no coreference layer", self.source.name))
        elif layer.kind == CHAINS:
            self._read_chains(layer)
        elif layer.kind == SPANS:
            self._read_spans(layer)
        else:
            self._read_spans(self._base(layer))
            self._read_relations(layer)
        mentions = {name: Mention(*extent) for name, extent in self.extents.items() if extent[0] <= extent[1]}
        if len(mentions) < len(self.extents):
            self.notices.append(Notice("mentions that cover no text were left out", self.source.name))
        return close_links(mentions, self.links)

    def _choose(self, *kinds: str) -> Layer | None:
        """Return the layer of these kinds that is named for coreference, or else the custom one."""
        layers = [layer for layer in self.layers if layer.kind in kinds and not is_bridging(layer.name)]
        named = [layer for layer in layers if _COREFERENCE.search(layer.name)]
        layers = named or [layer for layer in layers if not layer.name.startswith(_BUILT_IN)]
        layers = [layer for layer in layers if any(self.rows.filled(layer.column))] or layers[:1]
        if len(layers) > 1:
            cause = f"several layers could hold the coreference: {', '.join(layer.name for layer in layers)}"
            raise self.source.error(cause, "export a copy that has only the layer to score", layers[1].line)
        return layers[0] if layers else None

    def _base(self, relations: Layer) -> Layer:
        """Return the layer of the spans that these relations link."""
        for layer in self.layers:
            if layer.kind == SPANS and f"BT_{layer.name}" == relations.features[-1]:
                return layer
        cause = "this relation layer links no declared span layer"
        raise self.source.error(cause, "end the line with BT_ and a span layer's name", relations.line)

    def _read_chains(self, layer: Layer) -> None:
        # WebAnno writes the link after the type, and INCEpTION, which sorts features by name, before it.
        is_link_first = layer.features[0] == "referenceRelation"
        for row, cell in self.rows.filled(layer.column if is_link_first else layer.last_column):
            for item in _STACKED.findall(cell):
                if found := _CHAIN_LINK.fullmatch(item):
                    if found["link"] not in self.extents:
                        self.links.append((found["link"], found["chain"]))
                    self._extend(found["link"], row, None)
                else:
                    self.rows.fault(
                        f"{item[:40]!r} is not a link of a chain", "write one such as *->1-2", row
                    )

    def _read_spans(self, layer: Layer) -> None:
        features = [feature.lower() for feature in layer.features]
        typed = next((features.index(name) for name in _TYPE_FEATURES if name in features), None)
        for row, cell in self.rows.filled(layer.column + (typed or 0)):
            for value, number in _spans(cell):
                self._extend(_span_name(self.rows.tokens[row], number), row, None if typed is None else value)

    def _read_relations(self, layer: Layer) -> None:
        """Link the ends of all but bridging in a layer named for coreference. Elsewhere, go by labels."""
        relations = list(self._relations(layer))
        labels = {label for label, _, _ in relations}
        if _COREFERENCE.search(layer.name.rpartition(".")[2]):
            linking = {label for label in labels if not is_bridging(label)}
        else:
            linking, notices = coreference_names(self.source, "WebAnno", labels, unnamed={_NO_LABEL})
            self.notices.extend(notices)
        self.links.extend((one, other) for label, one, other in relations if label in linking)

    def _relations(self, layer: Layer) -> Iterator[tuple[str, str, str]]:
        """Yield each relation's label, and the names of the spans at its ends."""
        has_labels = len(layer.features) > 1
        for row, *cells in self.rows.filled(layer.last_column, layer.column):
            arcs, labels = map(_STACKED.findall, cells)
            if len(labels) != len(arcs):
                self.rows.fault(
                    "this row's relations and their sources differ in number", "give one of each", row
                )
            for label, arc in zip(labels, arcs, strict=False):
                if not (found := _ARC.fullmatch(arc)):
                    self.rows.fault(
                        f"{arc[:40]!r} is not a relation's source", "write one such as 2-3[7_4]", row
                    )
                    continue
                source_token, source_number, target_number = found.groups()
                one = _span_name(source_token, source_number)
                other = _span_name(self.rows.tokens[row], target_number)
                if one not in self.extents or other not in self.extents:
                    self.rows.fault(
                        f"the relation {arc[:40]} lacks a span at one end", "add the missing span", row
                    )
                else:
                    yield label.replace("\\", "") if has_labels else _NO_LABEL, one, other

    def _extend(self, name: str, row: int, entity_type: str | None) -> None:
        """Start a mention on this row, or lengthen the one that already has this name."""
        start, end = self.rows.starts[row], self.rows.ends[row]
        if known := self.extents.get(name):
            known_start, known_end, _ = known
            if start > known_end + 1:
                self.rows.fault(
                    f"mention {name} goes on here after a gap", "mark all its rows, or renumber", row
                )
            start, end = known_start, max(end, known_end)
        self.extents[name] = start, end, entity_type


@lru_cache(maxsize=2**10)  # the rows of a span repeat its cell
def _spans(cell: str) -> list[tuple[str | None, str | None]]:
    """Return the label and the number of each span in a cell such as `person[3]|place[4]`."""
    spans = []
    for item in _STACKED.findall(cell):
        numbered = _NUMBERED.fullmatch(item)
        label, number = (numbered[1], numbered[2]) if numbered else (item, None)
        spans.append((None if label == _NO_LABEL else label.replace("\\", ""), number))
    return spans


def _span_name(token: str, number: str | None) -> str:
    """Name a span by its number or, since one that is alone on one token has none, by that token."""
    return number if number and number != "0" else token
