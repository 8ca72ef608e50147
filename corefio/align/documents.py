"""Which response document answers which key document."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from corefio.align.spelling import alike, bare_words, common_length, id_readings
from corefio.align.waiting_keys import AlikeTexts, Index
from corefio.align.words import align, describe_difference, has_text
from corefio.document import Document
from corefio.files.copies import Repeats
from corefio.files.source import stem_of
from corefio.problems import InputError, describe_place

BATCH_WORDS = 100_000
"""How much of each side is read before pairing. Within this much, a better match is never missed."""
_WORDS_PER_DOCUMENT = 20  # what holding a document costs, beyond its words
_STAND_IN = re.compile(r"\(?document\.\d+(?:\); part 000|_0)?")  # as the writers name a document with no id
_ANY_KEY, _UNNAMED_KEY = ("any key",), ("unnamed key",)  # tuples, so that no document's name equals one

DocumentPair = tuple[Document, Document | None]


def pair_documents(keys: Iterable[Document], responses: Iterable[Document]) -> Iterator[DocumentPair]:
    """Each key once, with its response aligned onto its words, or with None if it has no response.

    Keys come out with distinct ids, and in their own order unless a large response is in another.
    """
    pairing, key_stream, response_stream = _Pairing(), iter(keys), iter(responses)
    more_keys = more_responses = True
    while more_keys or more_responses:
        if more_keys:
            batch, more_keys = _batch(key_stream)
            pairing.add_keys(batch)
        # A response that leaves documents out runs ahead of the key, and must wait for it.
        if not more_keys or sum(_size(held.document) for held in pairing.responses) < BATCH_WORDS:
            batch, more_responses = _batch(response_stream)
            pairing.add_responses(batch)
        yield from pairing.settle(at_end=not more_keys and not more_responses)


def _size(document: Document) -> int:
    return len(document.words) + _WORDS_PER_DOCUMENT


def _batch(documents: Iterator[Document]) -> tuple[list[Document], bool]:
    """The next documents, and whether more may follow."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        if (size := size + _size(document)) >= BATCH_WORDS:
            return batch, True
    return batch, False


@dataclass(eq=False)
class _Held:
    document: Document
    number: int
    id: str
    """As the file gave it."""

    @cached_property
    def is_named(self) -> bool:
        """Whether it has an id that is more than its file's name or a stand-in."""
        stem = stem_of(self.document.origin.file or "")
        return self.id not in ("", stem) and not _STAND_IN.fullmatch(self.id)

    @cached_property
    def text_hash(self) -> int | None:
        return hash("".join(bare_words(self.document.words))) if has_text(self.document) else None

    @cached_property
    def groups(self) -> set[Hashable]:
        """What a key is filed under beside its text, for the sake of responses whose ids rule some out."""
        names = {name for name, _ in id_readings(self.id)}
        return {_ANY_KEY, *names} if self.is_named else {_ANY_KEY, _UNNAMED_KEY, *names}


class _Pairing:
    def __init__(self) -> None:
        self.responses: list[_Held] = []
        self._keys: dict[int, _Held] = {}
        self._answered: list[tuple[_Held, Document | None]] = []
        self._key_numbers: dict[str, int] = {}
        self._response_ids: Counter[str] = Counter()
        self._response_count = 0
        self._repeats = Repeats()
        self._tried = 0
        """How many of the waiting responses have been tried on every key that has been read."""
        # Each of these is filled only once the rules before the one that uses it have failed.
        self._spellings, self._texts, self._alike_texts = Index(), Index(), AlikeTexts()
        self._key_readings: set[tuple[str, int]] = set()
        self._unindexed_ids: list[str] = []
        self._texts_indexed = 0

    def add_keys(self, documents: list[Document]) -> None:
        for document in documents:
            held = _Held(document, len(self._key_numbers), document.id)
            if not held.is_named:
                self._repeats.check(document)
            if not held.id or held.id in self._key_numbers:
                if held.is_named:
                    raise document.error("the key has two documents with this id", "rename or remove one")
                held.document = replace(document, id=self._new_id(held))
            self._key_numbers[held.document.id] = held.number
            self._keys[held.number] = held
            self._unindexed_ids.append(held.document.id)
            self._tried = 0

    def _new_id(self, key: _Held) -> str:
        name = f"{stem_of(key.document.origin.file or 'document')}#{key.number + 1}"
        while name in self._key_numbers:
            name += "'"
        return name

    def add_responses(self, documents: list[Document]) -> None:
        for document in documents:
            self.responses.append(_Held(document, self._response_count, document.id))
            self._response_ids[document.id] += 1
            self._response_count += 1

    def settle(self, at_end: bool) -> Iterator[DocumentPair]:
        """Pair what can be. A rule that the text does not confirm waits until nothing better can come."""
        rules = [self._by_id, self._by_spelling_and_text, self._by_text, self._by_alike_words]
        tried = 0 if at_end else self._tried
        waiting, self.responses[tried:] = self.responses[tried:], []
        for rule in [*rules, self._by_spelling, self._by_order] if at_end else rules:
            waiting = [response for response in waiting if not self._pair(rule(response), response)]
        self.responses += waiting
        self._tried = len(self.responses)
        if at_end:
            if self.responses:
                raise self._refusal(self.responses[0])
            self._answered += [(key, None) for key in self._keys.values()]
        answered, self._answered = sorted(self._answered, key=lambda pair: -pair[0].number), []
        while answered:
            key, answer = answered.pop()
            yield key.document, answer and align(key.document, answer)

    def _pair(self, key: _Held | None, response: _Held) -> bool:
        """Give the response to the key, if there is one."""
        if key is None:
            return False
        self._answered.append((self._keys.pop(key.number), response.document))
        for index in (self._spellings, self._texts, self._alike_texts):
            index.remove(key.number)
        return True

    def _by_id(self, response: _Held) -> _Held | None:
        key = self._keys.get(self._key_numbers.get(response.id, -1))
        if key and (key.is_named or response.is_named or _same_text(key, response)):
            return key
        return None

    def _by_spelling_and_text(self, response: _Held) -> _Held | None:
        return next((key for key in self._spelled(response) if _same_text(key, response)), None)

    def _by_text(self, response: _Held) -> _Held | None:
        if response.text_hash is None:
            return None
        self._index_texts()
        number = self._texts.first((response.text_hash, group) for group in self._allowed_groups(response))
        return None if number is None else self._keys[number]

    def _by_alike_words(self, response: _Held) -> _Held | None:
        """For formats that may have lost a word's case, accents or spaces, or a rare word."""
        if response.document.origin.format not in ("spanbert", "crac"):
            return None
        self._index_texts()
        number = self._alike_texts.first(response.document.words, self._allowed_groups(response))
        return None if number is None else self._keys[number]

    def _by_spelling(self, response: _Held) -> _Held | None:
        return next(self._spelled(response), None)

    def _by_order(self, response: _Held) -> _Held | None:
        """Among documents without ids, where the text is absent, masked or a little different."""
        key = self._keys.get(response.number)
        if not key or self._response_count != len(self._key_numbers) or not self._ids_allow(key, response):
            return None
        if self._response_count == 1:
            return key
        if key.text_hash is None or response.text_hash is None:
            # Different file names are all that tells such documents apart.
            return key if not key.id or self._response_ids[response.id] > 1 or not response.id else None
        words = key.document.words
        return key if 2 * sum(map(alike, words, response.document.words)) > len(words) else None

    def _ids_allow(self, key: _Held, response: _Held) -> bool:
        """Whether the ids leave it to the text to say that these are one document."""
        return not key.groups.isdisjoint(self._allowed_groups(response))

    def _allowed_groups(self, response: _Held) -> list[Hashable]:
        readings = id_readings(response.id)
        name = readings[0][0]
        # A response may give one name for all the parts of a document.
        same_name: list[Hashable] = [name] if name == response.id.replace("/", "_") else []
        if not response.is_named:
            return [_ANY_KEY]
        if not self._key_readings.isdisjoint(readings):
            return same_name
        return [_ANY_KEY] if self._response_ids[response.id] > 1 else [_UNNAMED_KEY, *same_name]

    def _spelled(self, response: _Held) -> Iterator[_Held]:
        self._index_ids()
        for reading in id_readings(response.id) if response.id else ():
            yield from (self._keys[number] for number in self._spellings.under(reading))

    def _index_ids(self) -> None:
        for name in self._unindexed_ids:
            readings = id_readings(name)
            self._key_readings.update(readings)
            if key := self._keys.get(self._key_numbers[name]):
                self._spellings.add(key.number, readings)
        self._unindexed_ids.clear()

    def _index_texts(self) -> None:
        for number in range(self._texts_indexed, len(self._key_numbers)):
            if key := self._keys.get(number):
                self._texts.add(number, [(key.text_hash, group) for group in key.groups])
                self._alike_texts.add(number, key.document.words, key.groups)
        self._texts_indexed = len(self._key_numbers)

    def _refusal(self, response: _Held) -> InputError:
        document = response.document
        if response.id and not self._key_readings.isdisjoint(id_readings(response.id)):
            return document.error("the response answers this document twice", "remove one of the answers")
        rivals = [key.document for key in self._keys.values() if self._ids_allow(key, response)]
        if has_text(document) and (rivals := list(filter(has_text, rivals))):
            text = "".join(bare_words(document.words))
            near = max(rivals, key=lambda key: common_length(text, "".join(bare_words(key.words))))
            place = describe_place(near.origin.file, near.origin.line, near.id)
            difference = describe_difference(near, document)
            fix = "run the system on the key's text, or remove this document"
            if text.startswith("".join(bare_words(near.words))):
                fix = "if this is several documents, mark where each starts (in CoNLL-U, with '# newdoc')"
            return document.error(f"no key document has this text; the nearest is {place}: {difference}", fix)
        example = next((key.id for key in self._keys.values()), next(iter(self._key_numbers), ""))
        return document.error(
            "the key has no such document" if response.id else "no key document is left with this text",
            f"remove it, or give it the id of a key document, such as {example!r}",
        )


def _same_text(key: _Held, response: _Held) -> bool:
    if not has_text(key.document):
        return False
    return key.document.words == response.document.words or key.text_hash == response.text_hash
