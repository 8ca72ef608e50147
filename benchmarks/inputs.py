"""The inputs of the benchmarks of growth, which are all cut from one key and one response.

A shape says what grows, and gives a `Study` at each size. A study writes the files that a command names.
"""

import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import harness
from benchmarks.formats import WRITERS
from harness import Document, Entity, Mention

SIZES = (0, 1, 10)
"""These stand for the tiny input, the usual one, and the one that is ten times as large."""
DOCUMENTS_A_DATASET = 4
LOST_ENTITIES = 0.1
"""Each seed of each system is the response without this share of its entities."""


@dataclass(frozen=True)
class Study:
    """A key with a response, and the numbers of systems and seeds to derive from that response."""

    key: list[Document]
    response: list[Document]
    systems: int = 2
    seeds: int = 1

    def changed(self, change: Callable[[list[Document]], Iterable[Document]]) -> "Study":
        """Return the study with the same change made to both sides."""
        return replace(self, key=list(change(self.key)), response=list(change(self.response)))

    def write(self, name: str) -> None:
        """Make the input with this name in the working folder. Any other name is passed over."""
        sides = {"key": self.key, "response": self.response}
        path = Path(name)
        if path.exists():
            return
        if path.stem in sides and path.suffix:
            harness.write(sides[path.stem], path)
        elif name in ("keys", "responses"):
            _write_datasets(sides[name.removesuffix("s")], path)
        elif name in ("keys.zip", "responses.zip"):
            self.write(path.stem)
            shutil.make_archive(path.stem, "zip", path.stem)
        elif name in WRITERS:
            path.write_text("".join(WRITERS[name](one) + "\n" for one in self.response), "utf-8")
        elif name == "text.txt":
            path.write_text("\n\n".join(" ".join(one.words) for one in self.key), "utf-8")
        elif name == "systems":
            self._write_systems(path)

    def _write_systems(self, folder: Path) -> None:
        rng = random.Random(0)
        for system in range(self.systems):
            (folder / f"s{system}").mkdir(parents=True)
            for seed in range(self.seeds):
                thinned = [
                    replace(
                        one, entities=tuple(kept for kept in one.entities if rng.random() >= LOST_ENTITIES)
                    )
                    for one in self.response
                ]
                harness.write(thinned, folder / f"s{system}" / f"{seed}.jsonl")


def _write_datasets(documents: list[Document], folder: Path) -> None:
    folder.mkdir()
    for first in range(0, len(documents), DOCUMENTS_A_DATASET):
        harness.write(documents[first : first + DOCUMENTS_A_DATASET], folder / f"set{first}.conllu")


def _moved(mentions: Iterable[Mention], offset: int) -> Entity:
    return tuple(Mention(one.start + offset, one.end + offset, type=one.type) for one in mentions)


def _book(documents: list[Document]) -> list[Document]:
    """Join the documents' words. The largest entity of each joins the others, as a novel's hero."""
    words: list[str] = []
    sentence_starts: list[int] = []
    hero: list[Mention] = []
    entities: list[Entity] = []
    for document in documents:
        largest, *others = sorted(document.entities, key=len, reverse=True)
        hero += _moved(largest, len(words))
        entities += [_moved(entity, len(words)) for entity in others]
        sentence_starts += [len(words) + start for start in document.sentence_starts]
        words += document.words
    chains = (tuple(hero), *entities)
    return [Document(id="book", words=tuple(words), sentence_starts=tuple(sentence_starts), entities=chains)]


def _sentences(documents: list[Document]) -> Iterator[Document]:
    """Make a document of every fourth sentence."""
    for document in documents:
        for number, sentence in enumerate(document.sentences[::4]):
            inside = [
                [one for one in entity if one.start in sentence and one.end in sentence]
                for entity in document.entities
            ]
            yield Document(
                id=f"{document.id}.{number}",
                words=document.words[sentence.start : sentence.stop],
                entities=tuple(_moved(entity, -sentence.start) for entity in inside if entity),
            )


def _regrouped(entity_of: Callable[[int, int], int], documents: list[Document]) -> list[Document]:
    """Join the documents, and give the nth of so many mentions the entity that the function says."""
    [book] = _book(documents)
    entities = defaultdict(list)
    mentions = sorted({mention.span for mention in book.mentions})
    for place, span in enumerate(mentions):
        entities[entity_of(place, len(mentions))].append(Mention(*span))
    return [replace(book, entities=tuple(map(tuple, entities.values())))]


def _share(whole: Study, size: int) -> Study:
    """Return the shortest document for size 0, and otherwise so many tenths of the documents."""
    if size == 0:
        return whole.changed(lambda side: [min(side, key=lambda document: len(document.words))])
    return whole.changed(lambda side: side[:: 10 // size])


def _regrouping(entity_of: Callable[[int, int], int]) -> Callable[[Study, int], Study]:
    return lambda whole, size: _share(whole, size).changed(partial(_regrouped, entity_of))


SHAPES: dict[str, Callable[[Study, int], Study]] = {
    "documents": _share,
    "datasets": _share,
    "a few documents": lambda whole, size: _share(_share(whole, 1), size),
    "one-sentence documents": lambda whole, size: _share(whole, size).changed(_sentences),
    "a book": lambda whole, size: _share(whole, size).changed(_book),
    "a book of one entity": _regrouping(lambda place, count: 0),
    "a book of singletons": _regrouping(lambda place, count: place),
    "a book linked at random": _regrouping(
        lambda place, count: random.Random(place + count).randrange(count // 4)
    ),
    "systems": lambda whole, size: replace(_share(whole, min(size, 1)), systems=max(2 * size, 2)),
    "seeds": lambda whole, size: replace(_share(whole, min(size, 1)), seeds=max(2 * size, 2)),
}


@cache
def _whole(key: Path, response: Path) -> Study:
    return Study(harness.read(key), harness.read(response, role="response"))


def prepare(folder: Path, files: list[Path], shape: str, size: int, names: Iterable[str]) -> None:
    """Write in the folder those of the names that are inputs, in this shape and size."""
    study = SHAPES[shape](_whole(*files), size)
    shutil.copy(Path(__file__).with_name("user.py"), folder)
    with chdir(folder):
        for name in names:
            study.write(name)
