"""WebAnno and INCEpTION's TSV 3, with coreference as a chain layer, or as spans and relations."""

import re
from collections.abc import Iterator

from corefio.document import Document, Entity, Mention, Origin
from corefio.errors import Notice
from corefio.formats.links import close_links, is_bridging
from corefio.formats.webanno_rows import Layer, Row, Rows
from corefio.genres import genre_of
from corefio.lazy import Lazy
from corefio.source import Source

_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"(.*)\[(\d+)\]")
_CHAIN_LINK = re.compile(r".*->(\d+)-(\d+)")
_ARC = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")
_COREFERENCE = re.compile(r"coref|anaph|ident", re.IGNORECASE)
_BUILT_IN = "de.tudarmstadt.ukp.dkpro.core."
_TYPE_FEATURES = ("entity", "etype", "entity_type", "entitytype", "type", "value")


def recognises(source: Source) -> bool:
    return source.head.lstrip().startswith("#FORMAT=WebAnno TSV 3")


def read(source: Source) -> Iterator[Document]:
    rows = Rows(source)
    reader = _Reader(source, rows)
    entities = reader.entities()
    yield Document(
        id=source.stem,
        words=tuple(rows.words),
        sentence_starts=tuple(rows.sentence_starts) or (0,),
        space_after=Lazy(rows.space_after),
        genre=genre_of(source.stem),
        entities=entities,
        origin=Origin(source.name),
        notices=tuple(reader.notices),
    )


class _Reader:
    def __init__(self, source: Source, rows: Rows) -> None:
        self.source, self.layers, self.rows = source, rows.layers, rows.annotated
        self.extents: dict[str, tuple[int, int, str | None]] = {}
        self.links: list[tuple[str, str]] = []
        self.notices: list[Notice] = []

    def entities(self) -> tuple[Entity, ...]:
        """A file declares only the layers that its document uses, so it may have no links, or no spans."""
        layer = self._choose("CH", "RL") or self._choose("SP")
        if layer is None:
            self.notices.append(Notice("a WebAnno file has no coreference layer", self.source.name))
        elif layer.kind == "CH":
            self._read_chains(layer)
        elif layer.kind == "SP":
            self._read_spans(layer)
        else:
            self._read_spans(self._base(layer))
            self._read_relations(layer)
        mentions = {name: Mention(*extent) for name, extent in self.extents.items() if extent[0] <= extent[1]}
        if len(mentions) < len(self.extents):
            self.notices.append(Notice("mentions that cover no text were left out", self.source.name))
        return close_links(mentions, self.links)

    def _choose(self, *kinds: str) -> Layer | None:
        layers = [layer for layer in self.layers if layer.kind in kinds and not is_bridging(layer.name)]
        named = [layer for layer in layers if _COREFERENCE.search(layer.name)]
        layers = named or [layer for layer in layers if not layer.name.startswith(_BUILT_IN)]
        layers = [
            layer for layer in layers if any(row.cells[layer.column] != "_" for row in self.rows)
        ] or layers[:1]
        if len(layers) > 1:
            cause = f"several layers could hold the coreference: {', '.join(layer.name for layer in layers)}"
            raise self.source.error(cause, "export only one of them", layers[1].line)
        return layers[0] if layers else None

    def _base(self, relations: Layer) -> Layer:
        for layer in self.layers:
            if layer.kind == "SP" and f"BT_{layer.name}" == relations.features[-1]:
                return layer
        cause = "this relation layer links no declared span layer"
        raise self.source.error(cause, "end the line with BT_ and a span layer's name", relations.line)

    def _read_chains(self, layer: Layer) -> None:
        column = layer.column + len(layer.features) - 1
        for row in self.rows:
            for item in _items(row.cells[column]):
                if found := _CHAIN_LINK.fullmatch(item):
                    name = f"{found[1]}-{found[2]}"
                    if name not in self.extents:
                        self.links.append((name, found[1]))
                    self._extend(name, row, None)
                else:
                    self._fault(f"{item[:40]!r} is not a link of a chain", "write one such as *->1-2", row)

    def _read_spans(self, layer: Layer) -> None:
        features = [feature.lower() for feature in layer.features]
        typed = next((features.index(name) for name in _TYPE_FEATURES if name in features), None)
        for row in self.rows:
            for item in _items(row.cells[layer.column + (typed or 0)]):
                value, number = found.groups() if (found := _NUMBERED.fullmatch(item)) else (item, "0")
                entity_type = None if typed is None or value == "*" else value.replace("\\", "")
                self._extend(_span_name(row.cells[0], number), row, entity_type)

    def _read_relations(self, layer: Layer) -> None:
        for row in self.rows:
            arcs = _items(row.cells[layer.column + len(layer.features) - 1])
            labels = _items(row.cells[layer.column]) if arcs else []
            if len(labels) != len(arcs):
                self._fault(
                    "this row's relations and their sources differ in number", "give one of each", row
                )
            for label, arc in zip(labels, arcs, strict=False):
                if not (found := _ARC.fullmatch(arc)):
                    self._fault(f"{arc[:40]!r} is not a relation's source", "write one such as 2-3[7_4]", row)
                    continue
                ends = _span_name(found[1], found[2]), _span_name(row.cells[0], found[3])
                if not all(end in self.extents for end in ends):
                    self._fault(f"the relation {arc[:40]} lacks a span at one end", "add it, or unlink", row)
                elif not is_bridging(label):
                    self.links.append(ends)

    def _extend(self, name: str, row: Row, entity_type: str | None) -> None:
        start, end, _ = self.extents.get(name) or (row.start, row.end, None)
        if row.start > end + 1:
            self._fault(f"mention {name} goes on here after a gap", "mark all its rows, or renumber", row)
        self.extents[name] = min(start, row.start), max(end, row.end), entity_type

    def _fault(self, cause: str, fix: str, row: Row) -> None:
        self.source.fault(cause, fix, row.line)


def _items(cell: str) -> list[str]:
    return [] if cell == "_" else _STACKED.findall(cell)


def _span_name(token: str, number: str | None) -> str:
    """A span that is alone on one token has no number."""
    return number if number and number != "0" else token
