"""Writing the plain text of CRAC 2025's track for language models, which has a document on each line.

    Emma|[e1 Woodhouse|e1] loved her|[e1],[e2 father|e2] .

An empty node, such as a dropped pronoun, is written as `##` behind the word that it depends on.
"""

from collections.abc import Iterable, Iterator

from corefio.align.empty_nodes import behind_parents
from corefio.document import Document
from corefio.formats.common.brackets import Marked, brackets_by_node, cell
from corefio.formats.common.losses import Content
from corefio.formats.crac.nodes import EMPTY_NODE
from corefio.formats.crac.reader import reads_as_markup

HOLDS = frozenset({Content.EMPTY_NODES, Content.TOUCHING, Content.ACROSS_SENTENCES})


def render(documents: Iterable[Document]) -> Iterator[str]:
    """Yield a line for each document."""
    for document in documents:
        yield " ".join(_forms(behind_parents(document))) + "\n"


def _forms(document: Document) -> Iterator[str]:
    if clash := next(filter(reads_as_markup, document.words), None):
        raise document.error(f"the word {clash[:40]!r} would be read as CRAC markup", "write another format")
    forms: dict[float, str] = dict(enumerate(document.words))
    forms |= {
        node.position: EMPTY_NODE + ("" if node.word == "_" else node.word) for node in document.empty_nodes
    }
    nodes = {position: node for node, position in enumerate(sorted(forms))}
    brackets = brackets_by_node(
        Marked(nodes[mention.positions[0]], nodes[mention.positions[-1]], f"[e{n}", f"e{n}]", f"[e{n}]")
        for n, entity in enumerate(document.entities, 1)
        for mention in entity
    )
    for position, node in nodes.items():
        form = cell(forms[position]).replace(" ", "_")
        yield f"{form}|{','.join(_in_order(brackets[node]))}" if node in brackets else form


def _in_order(items: list[str]) -> list[str]:
    """Sort a word's brackets as the task's data does, but close an entity's mention before its next opens."""
    reopened = {f"{item[1:]}]" for item in items if not item.endswith("]")}
    return sorted(items, key=lambda item: (item not in reopened, item))
