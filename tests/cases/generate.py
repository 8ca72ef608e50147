"""Write the invented inputs of the suites `conll2012` and `corefud`: `python tests/cases/generate.py`.

Sentences are short and crowded with mentions, so that nesting, shared heads and tied alignments are common.
Each document comes from a seed of its own, so a case can gain a document without changing its others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

RELATIONS = ("nsubj", "obj", "obl:arg", "obl:agent")

Node = tuple[int, int]
"""A CoNLL-U ID: (2, 0) is word 2, and (2, 1) is the empty node 2.1."""


@dataclass(frozen=True)
class Recipe:
    """How to invent a case. The fractions are chances, for each mention."""

    seeds: Sequence[int]
    sentences: int = 2
    words: int = 6
    mentions: int = 10
    key_entities: int | None = 4
    """At most this many. With None, every mention is a singleton."""
    response_entities: int | None = 5
    empty_nodes: int = 0
    """At most this many in a sentence."""
    zeros: float = 0
    gaps: float = 0
    key_repeats: float = 0
    response_repeats: float = 0
    key_heads: bool = True
    response_heads: bool = True


# scorer.pl stops at the eleventh repeat of a key mention in a response, so those cases are short.
CONLL2012 = {
    "nesting": Recipe(range(4)),
    "long-chains": Recipe([10], sentences=8, mentions=40, key_entities=5, response_entities=6),
    "response-repeats": Recipe(range(20, 24), response_repeats=0.25),
    "key-repeats": Recipe(range(30, 35), key_repeats=0.3),
    "repeats": Recipe(range(40, 43), key_repeats=0.3, response_repeats=0.25),
    "key-without-links": Recipe([50], key_entities=None),
    "key-without-non-links": Recipe([51], key_entities=1),
    "singletons": Recipe([52], key_entities=None, response_entities=None),
    "one-mention": Recipe([53], mentions=1),
}
# Each seed from 1000 up was picked because its document is one of the few that some rule decides.
COREFUD = {
    "ties": Recipe([*range(100, 106), 1057, 1069], sentences=1, words=7),
    "gaps": Recipe([*range(200, 205), 1008, 1268], sentences=1, words=7, gaps=0.5, empty_nodes=1, zeros=0.1),
    "zeros": Recipe([*range(300, 306), 1027], words=3, empty_nodes=4, zeros=0.7),
    "repeats": Recipe(
        [*range(400, 406), 1000, 1001, 1076, 1396],
        sentences=1,
        empty_nodes=2,
        zeros=0.3,
        key_repeats=0.3,
        response_repeats=0.3,
    ),
    "no-heads": Recipe([500, 501], key_heads=False, response_heads=False),
    "no-response-heads": Recipe([600, 601], response_heads=False),
    "no-key-heads": Recipe([650], key_heads=False),
    "key-without-links": Recipe([700], sentences=1, key_entities=None),
    "key-without-non-links": Recipe([701], sentences=1, key_entities=1),
}


@dataclass(frozen=True)
class Sentence:
    parents: list[int]
    empty_nodes: dict[Node, set[tuple[int, str]]]
    """The (parent, relation) arcs of each."""

    @property
    def nodes(self) -> list[Node]:
        return sorted([*((word + 1, 0) for word in range(len(self.parents))), *self.empty_nodes])


@dataclass(frozen=True)
class Mention:
    entity: int
    sentence: int
    nodes: tuple[Node, ...]
    head: Node


@dataclass(frozen=True)
class Document:
    seed: int
    sentences: list[Sentence]
    mentions: list[Mention]


def invent(recipe: Recipe, seed: int) -> tuple[Document, Document]:
    """Invent a key, and a response that loses, moves, relinks and adds mentions."""
    random = Random(seed)
    trees = [invent_tree(random, recipe.words) for _ in range(recipe.sentences)]
    key, response = (
        Document(seed, [Sentence(tree, invent_empty_nodes(random, recipe)) for tree in trees], [])
        for _ in range(2)
    )

    def entity(limit: int | None) -> int:
        return random.randrange(limit or 10_000)

    def add(document: Document, mention: Mention, repeats: float, limit: int | None) -> None:
        is_new = all(
            (other.sentence, other.nodes) != (mention.sentence, mention.nodes) for other in document.mentions
        )
        if is_new and can_be_bracketed(mention, document):
            document.mentions.append(mention)
            while random.random() < repeats:
                copy = replace(mention, entity=entity(limit))
                if random.random() < 0.2:
                    copy = replace(copy, head=random.choice(copy.nodes))
                if can_be_bracketed(copy, document):
                    document.mentions.append(copy)

    for _ in range(recipe.mentions):
        mention = invent_mention(random, recipe, key, entity(recipe.key_entities))
        add(key, mention, recipe.key_repeats, recipe.key_entities)

    for wanted in key.mentions:
        is_relinked = random.random() < 0.3 or None in (recipe.key_entities, recipe.response_entities)
        owner = entity(recipe.response_entities) if is_relinked else wanted.entity
        nodes = response.sentences[wanted.sentence].nodes
        if random.random() < 0.5 and set(wanted.nodes) <= set(nodes):
            given = replace(wanted, entity=owner)
        elif random.random() < 0.7 and wanted.head in nodes:
            given = Mention(owner, wanted.sentence, around(random, recipe, nodes, wanted.head), wanted.head)
        else:
            given = invent_mention(random, recipe, response, owner)
        if random.random() < 0.15:
            given = replace(given, head=random.choice(given.nodes))
        if random.random() < 0.9:
            add(response, given, recipe.response_repeats, recipe.response_entities)
    for _ in range(recipe.mentions // 4):
        mention = invent_mention(random, recipe, response, entity(recipe.response_entities))
        add(response, mention, recipe.response_repeats, recipe.response_entities)
    return key, response


def invent_tree(random: Random, words: int) -> list[int]:
    """Give each word a parent, so that they form a tree under the root, 0."""
    order = random.sample(range(1, words + 1), words)
    parents = {word: random.choice(order[:place] or [0]) for place, word in enumerate(order)}
    return [parents[word] for word in sorted(parents)]


def invent_empty_nodes(random: Random, recipe: Recipe) -> dict[Node, set[tuple[int, str]]]:
    """Each has at least one arc, since corefud-scorer divides by zero where a zero has none."""
    empty_nodes: dict[Node, set[tuple[int, str]]] = {}
    for _ in range(random.randint(recipe.empty_nodes // 2, recipe.empty_nodes)):
        after = random.randint(0, 2)
        node = (after, 1 + sum(word == after for word, _ in empty_nodes))
        arcs = random.choice([1, 1, 2, 3, 4])
        empty_nodes[node] = {(random.randint(1, 3), random.choice(RELATIONS)) for _ in range(arcs)}
    return empty_nodes


def invent_mention(random: Random, recipe: Recipe, document: Document, entity: int) -> Mention:
    place = random.randrange(len(document.sentences))
    sentence = document.sentences[place]
    if sentence.empty_nodes and random.random() < recipe.zeros:
        head = random.choice(list(sentence.empty_nodes))
        if random.random() < 0.8:
            return Mention(entity, place, (head,), head)
    else:
        head = (random.randint(1, recipe.words), 0)
    return Mention(entity, place, around(random, recipe, sentence.nodes, head), head)


def around(random: Random, recipe: Recipe, nodes: list[Node], head: Node) -> tuple[Node, ...]:
    """Choose a run of nodes that holds the head, perhaps with one inner node left out."""
    place = nodes.index(head)
    first, last = max(0, place - random.randint(0, 2)), place + random.randint(0, 2)
    chosen = nodes[first : last + 1]
    inner = [node for node in chosen[1:-1] if node != head]
    if inner and random.random() < recipe.gaps:
        chosen.remove(random.choice(inner))
    return tuple(chosen)


def parts_of(mention: Mention, document: Document) -> list[list[Node]]:
    """Split a mention into its unbroken runs of nodes."""
    parts: list[list[Node]] = [[]]
    for node in document.sentences[mention.sentence].nodes:
        if node in mention.nodes:
            parts[-1].append(node)
        else:
            parts.append([])
    return [part for part in parts if part]


def can_be_bracketed(mention: Mention, document: Document) -> bool:
    """Brackets can express two mentions of one entity only if they lie apart, or nest and have no gaps."""
    for other in document.mentions:
        if (other.entity, other.sentence) != (mention.entity, mention.sentence):
            continue
        apart = other.nodes[-1] < mention.nodes[0] or mention.nodes[-1] < other.nodes[0]
        nested = set(other.nodes) <= set(mention.nodes) or set(mention.nodes) <= set(other.nodes)
        unbroken = len(parts_of(other, document)) == len(parts_of(mention, document)) == 1
        if not (apart or (nested and unbroken)):
            return False
    return True


def brackets(document: Document, sentence: int, node: Node, *, corefud: bool, heads: bool) -> list[str]:
    """List the brackets on a node: those that close, then those that open, the longest first."""
    closing, opening = [], []
    for mention in sorted(document.mentions, key=lambda mention: -len(mention.nodes)):
        parts = parts_of(mention, document) if mention.sentence == sentence else []
        for number, part in enumerate(parts, 1):
            name = f"d{document.seed}e{mention.entity}" if corefud else str(mention.entity)
            if len(parts) > 1:
                name += f"[{number}/{len(parts)}]"
            fields = f"-{mention.nodes.index(mention.head) + 1}" if heads else ""
            if part == [node]:
                opening.append(f"({name}{fields})")
            elif part[0] == node:
                opening.append(f"({name}{fields}")
            elif part[-1] == node:
                closing.insert(0, f"{name})")
    return closing + opening


def conll2012_lines(document: Document) -> Iterator[str]:
    yield f"#begin document (d{document.seed}); part 000"
    for place, sentence in enumerate(document.sentences):
        for node in sentence.nodes:
            cell = "|".join(brackets(document, place, node, corefud=False, heads=False))
            yield f"d{document.seed}\t0\t{node[0] - 1}\tw{node[0]}\t{cell or '-'}"
        yield ""
    yield "#end document"


def corefud_lines(document: Document, heads: bool) -> Iterator[str]:
    yield f"# newdoc id = d{document.seed}"
    yield "# global.Entity = eid-head" if heads else "# global.Entity = eid"
    for place, sentence in enumerate(document.sentences):
        yield f"# sent_id = d{document.seed}-{place + 1}"
        for node in sentence.nodes:
            word, decimal = node
            entity = "".join(brackets(document, place, node, corefud=True, heads=heads))
            misc = f"Entity={entity}" if entity else "_"
            if decimal:
                arcs = "|".join(f"{parent}:{name}" for parent, name in sorted(sentence.empty_nodes[node]))
                yield f"{word}.{decimal}\t_\t_\t_\t_\t_\t_\t_\t{arcs}\t{misc}"
            else:
                parent = sentence.parents[word - 1]
                yield f"{word}\tw{word}\t_\t_\t_\t_\t{parent}\t{'dep' if parent else 'root'}\t_\t{misc}"
        yield ""


def write_case(folder: Path, name: str, recipe: Recipe, *, corefud: bool) -> None:
    """Write NAME.key and NAME.response, with the format's extension."""
    keys, responses = zip(*(invent(recipe, seed) for seed in recipe.seeds), strict=True)
    for role, documents, heads in (
        ("key", keys, recipe.key_heads),
        ("response", responses, recipe.response_heads),
    ):
        lines: list[str] = []
        for document in documents:
            lines += corefud_lines(document, heads) if corefud else conll2012_lines(document)
        path = folder / f"{name}.{role}.{'conllu' if corefud else 'conll'}"
        path.write_text("\n".join(lines) + "\n", newline="\n")


if __name__ == "__main__":
    for suite, recipes in ("conll2012", CONLL2012), ("corefud", COREFUD):
        for name, recipe in recipes.items():
            write_case(Path(__file__).parent / suite, name, recipe, corefud=suite == "corefud")
