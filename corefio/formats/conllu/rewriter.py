"""Writing a response as its CoNLL-U key's own text, with only the coreference replaced.

The official corefud-scorer needs a response to have the key's sentences and words. So every line is kept, and
only the `Entity=` attributes and the zeros change.

An empty node is a row with an ID such as `3.1`, for a word that is not in the text. A zero is a mention
headed by one, such as a dropped pronoun. A position is a word's index or, for an empty node, a fraction
between two of those. The DEPS column holds the enhanced dependencies, which are the only ones that an empty
node has.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import floor
from typing import NamedTuple

from corefio.document import Document, EmptyNode, nearest_word
from corefio.files.key_texts import KeyText
from corefio.formats.common.brackets import cell
from corefio.formats.common.cells import tabbed
from corefio.formats.conllu.entity_reader import STANZA_ATTRIBUTE
from corefio.formats.conllu.entity_writer import DECLARATION, EntityWriter
from corefio.formats.conllu.reader import DEPREL, DEPS, HEAD, ID, MISC, NEWDOC
from corefio.problems import Notice

Row = list[str]


class _Anchor(NamedTuple):
    """The word that an empty node follows, by its sentence and its ID there. The ID is 0 at the start."""

    sentence: int
    word: int


_DECLARED = re.compile(r"^[ \t]*#[ \t]*global\.Entity\b[ \t]*=?[ \t]*(\S*).*", re.MULTILINE)
_NEWDOC = re.compile(rf"^[ \t]*{NEWDOC}.*", re.MULTILINE)
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=", STANZA_ATTRIBUTE)
_UNATTACHED = "a zero has no dependency in its sentence, which corefud-scorer needs, so it hangs on the root"
_ENHANCED = "the key has no enhanced dependencies, which empty nodes need, so DEPS repeats its basic trees"


def rewrite(keys: Sequence[KeyText], answers: Sequence[Document], notices: list[Notice]) -> Iterator[str]:
    """Yield the text of each key document with the chains of its answer, and add warnings to `notices`."""
    declaration = _declaration(keys)
    entities = EntityWriter(declaration)
    several_files = len({key.source.name for key in keys}) > 1
    # The validator wants an enhanced graph in every sentence of a file or in none.
    needs_graph = any(answer.empty_nodes for answer in answers) and not any(
        key.document.empty_nodes or key.document.syntax.enhanced for key in keys
    )
    if needs_graph and any(key.document.syntax.parents for key in keys):
        notices.append(Notice(_ENHANCED))
    for number, (key, answer) in enumerate(zip(keys, answers, strict=True)):
        text = _as_one_of_many(key.text, answer.id) if several_files else key.text
        rows = _Rows(key.document, _declaring(text, declaration, is_first=number == 0))
        if needs_graph:
            rows.copy_basic_trees()
        notices.extend(rows.take_empty_nodes(answer))
        rows.mark(entities.values(answer, rows.empty_nodes))
        yield "\n".join(rows.lines()) + "\n"


def _declaration(keys: Sequence[KeyText]) -> str:
    """Return the key's `global.Entity` fields, adding the type and the head if it lacks them."""
    declared = next((found[1] for key in keys if (found := _DECLARED.search(key.text))), "")
    fields = (declared or DECLARATION).split("-")
    if len(fields) == 1:
        fields.append("etype")
    if "head" not in fields:
        last_used = max((at for at, name in enumerate(fields) if name in ("eid", "GRP", "etype")), default=0)
        fields.insert(last_used + 1, "head")
    return "-".join(fields)


def _declaring(text: str, declaration: str, is_first: bool) -> str:
    """Return the text with this declaration in place of its own. Only a first document must have one."""
    comment = f"# global.Entity = {declaration}"
    if _DECLARED.search(text):
        return _DECLARED.sub(lambda found: found[0] if found[1] == declaration else comment, text)
    if not is_first:
        return text
    if newdoc := _NEWDOC.search(text):
        return f"{text[: newdoc.end()]}\n{comment}{text[newdoc.end() :]}"
    return f"{comment}\n{text}"


def _as_one_of_many(text: str, name: str) -> str:
    """Add the id and the final blank line that a document in a file of its own can do without."""
    comment = f"# newdoc id = {name}"
    if not (newdoc := _NEWDOC.search(text)):
        text = f"{comment}\n{text}"
    elif name not in newdoc[0]:
        text = text.replace(newdoc[0], comment, 1)
    return text.rstrip("\n") + "\n"


class _Rows:
    """The lines of one key document, with its words and empty nodes as cells that can be changed."""

    def __init__(self, key: Document, text: str) -> None:
        self._key = key
        self._lines: list[str | Row] = []
        """Empty nodes are not here, since their positions say where they go."""
        self._words: list[Row] = []
        empty_rows = []
        for line, row in zip(text.split("\n"), tabbed(text.encode()).decode().split("\n"), strict=False):
            cells = row.split("\t")
            if not cells[ID][:1].isdigit():
                self._lines.append(line)
            elif "." in cells[ID]:
                empty_rows.append(cells)
            else:
                self._lines.append(cells)
                if "-" not in cells[ID]:
                    self._words.append(cells)
        self.empty_nodes = {
            node.position: row for node, row in zip(key.empty_nodes, empty_rows, strict=False)
        }

    def copy_basic_trees(self) -> None:
        """Fill each word's DEPS from its HEAD and DEPREL."""
        for row in self._words:
            if "_" not in (row[HEAD], row[DEPREL]):
                row[DEPS] = f"{row[HEAD]}:{row[DEPREL]}"

    def take_empty_nodes(self, answer: Document) -> Iterator[Notice]:
        """Give each of the answer's empty nodes the key's row at its position, or else a new one."""
        self._drop_unused_zeros({node.position for node in answer.empty_nodes})
        added = {node.position: node for node in answer.empty_nodes if node.position not in self.empty_nodes}
        for position, node in added.items():
            self.empty_nodes[position] = ["", cell(node.word), *["_"] * 8]
        for (_, word), positions in self._by_anchor().items():
            for minor, position in enumerate(positions, 1):
                self.empty_nodes[position][ID] = f"{word}.{minor}"

        ids = {(node.sentence, node.id): self.empty_nodes[node.position][ID] for node in answer.empty_nodes}
        zeros = {mention.zero.position for mention in answer.mentions if mention.zero}
        for node in answer.empty_nodes:
            # Zeros are aligned by their dependencies, so the key's would give the answer away.
            if node.position in zeros or node.position in added:
                if not (dependencies := self._dependencies(node, ids)):
                    yield Notice(_UNATTACHED, answer.id)
                self.empty_nodes[node.position][DEPS] = dependencies or "0:root"

    def _drop_unused_zeros(self, used: set[float]) -> None:
        """Remove the key's zeros that the answer lacks, unless a dependency or a later ID needs one."""
        zeros = {mention.zero.position for mention in self._key.mentions if mention.zero} - used
        if not zeros:
            return
        rows = [*enumerate(self._words), *self.empty_nodes.items()]
        parents = {
            (self._anchor(position).sentence, arc.partition(":")[0])
            for position, row in rows
            if "." in row[DEPS]
            for arc in row[DEPS].split("|")
        }
        last_used = {self._anchor(position): position for position in sorted(used)}
        for anchor, positions in self._by_anchor().items():
            for position in reversed(positions):
                is_parent = (anchor.sentence, self.empty_nodes[position][ID]) in parents
                if position not in zeros or is_parent or position < last_used.get(anchor, position):
                    break
                del self.empty_nodes[position]

    def _dependencies(self, node: EmptyNode, ids: dict[tuple[int, str], str]) -> str:
        """Return the node's DEPS, without the arcs that lead to no word or empty node of its sentence."""
        length = len(self._key.sentences[self._anchor(node.position).sentence])
        arcs = []
        for arc in cell(node.dependencies).split("|"):
            parent, _, relation = arc.partition(":")
            if not (parent.isdecimal() and int(parent) <= length):
                parent = ids.get((node.sentence, parent), "")
            if parent and relation:
                arcs.append(f"{parent}:{relation}")
        return "|".join(arcs)

    def mark(self, values: dict[float, str]) -> None:
        """Replace every row's coreference by these values of `Entity=`, which are given by position."""
        for position, row in [*enumerate(self._words), *self.empty_nodes.items()]:
            row[MISC] = _with_entity(row[MISC], values.get(position))

    def lines(self) -> Iterator[str]:
        """Yield the document's lines, with the empty nodes in their places."""
        by_anchor = self._by_anchor()

        def empty_rows(anchor: _Anchor) -> list[str]:
            return ["\t".join(self.empty_nodes[position]) for position in by_anchor.pop(anchor, ())]

        word = 0
        for line in self._lines:
            if isinstance(line, str):
                yield line
                continue
            anchor = self._anchor(word)
            yield from empty_rows(_Anchor(anchor.sentence, 0))
            yield "\t".join(line)
            if "-" not in line[ID]:
                yield from empty_rows(anchor)
                word += 1

    def _by_anchor(self) -> dict[_Anchor, list[float]]:
        by_anchor = defaultdict(list)
        for position in sorted(self.empty_nodes):
            by_anchor[self._anchor(position)].append(position)
        return by_anchor

    def _anchor(self, position: float) -> _Anchor:
        sentence = self._key.sentence_of(max(nearest_word(position), 0))
        return _Anchor(sentence, floor(position) - self._key.sentence_starts[sentence] + 1)


def _with_entity(misc: str, value: str | None) -> str:
    """Return MISC with this `Entity=` in the old one's place, or else in its place in the alphabet."""
    attributes = [] if misc == "_" else misc.split("|")
    if value:
        old = [at for at, attribute in enumerate(attributes) if attribute.startswith("Entity=")]
        later = [at for at, attribute in enumerate(attributes) if attribute > "Entity="]
        place = min(old or later, default=len(attributes))
        before, after = _without_coreference(attributes[:place]), _without_coreference(attributes[place:])
        return "|".join([*before, f"Entity={value}", *after])
    return "|".join(_without_coreference(attributes)) or "_"


def _without_coreference(attributes: list[str]) -> list[str]:
    return [attribute for attribute in attributes if not attribute.startswith(_COREFERENCE)]
