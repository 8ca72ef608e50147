"""Deciding which response document answers which key document.

Systems often rename documents, drop their ids or reorder them, so these rules are tried in turn:

1. The ids are the same.
2. The ids are spellings of one id, such as `x_0` and `(x); part 000`, and the texts are the same.
3. The texts are the same, and the ids do not rule the pair out.
4. Likewise for texts that are only alike, if the response's format may have altered its words.
5. The ids are spellings of one id.
6. With repair, the response's text is a careless copy of the key's, and the ids do not rule the pair out.
7. The documents have the same place in their files, and nothing speaks against the pair.

Both sides are read in batches, so that a large corpus is never all in memory. The text does not confirm
rules 5 to 7, so they wait until everything has been read and no better match can come.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from corefio.align.spelling import alike, bare_words, common_length, id_readings, with_underscores
from corefio.align.waiting_keys import AlikeTexts, Index
from corefio.align.words import align, describe_difference
from corefio.document import Document
from corefio.files.copies import Repeats
from corefio.files.source import stem_of
from corefio.formats import format_of, has_text
from corefio.formats.marked import Unanswered
from corefio.problems import InputError, describe_place, option

if TYPE_CHECKING:
    from corefio.align.nearest_keys import NearestKeys

BATCH_WORDS = 100_000
"""This many words of each side are read before pairing. Within them, a better match is never missed."""
_WORDS_PER_DOCUMENT = 20  # Holding even an empty document costs as much as this many words.
# The writers give such an id to a document that has none.
_STAND_IN = re.compile(r"\(?document\.\d+(?:\); part 000|_0)?")
# Keys are grouped by their names and in these two groups, which are tuples so that no name equals one.
_ANY_KEY = ("any key",)
_UNNAMED_KEY = ("unnamed key",)

DocumentPair = tuple[Document, Document | None]


def pair_documents(
    keys: Iterable[Document],
    responses: Iterable[Document],
    *,
    repair: bool = False,
    strays: list[Document] | None = None,
    keys_before: int = 0,
) -> Iterator[DocumentPair]:
    """Yield each key once, with its response aligned onto its words, or with None if it has no response.

    The keys come out with distinct ids, and in their own order unless a large response is in another.

    Args:
        keys: The documents of the key.
        responses: The documents of the response.
        repair: Whether a response may be a careless copy of its key's text.
        strays: If this is given, a response that answers no key is added to it, rather than refused.
        keys_before: The number of keys in earlier datasets, from which unnamed keys are numbered on.
    """
    pairing = _Pairing(repair, strays, keys_before)
    key_stream, response_stream = iter(keys), iter(responses)
    more_keys = more_responses = True
    while more_keys or more_responses:
        if more_keys:
            batch, more_keys = _batch(key_stream)
            pairing.add_keys(batch)
        # A response that leaves documents out runs ahead of the key, and must wait for it.
        if not more_keys or sum(_size(waiting.document) for waiting in pairing.responses) < BATCH_WORDS:
            batch, more_responses = _batch(response_stream)
            pairing.add_responses(batch)
        yield from pairing.settle(at_end=not more_keys and not more_responses)


def _size(document: Document) -> int:
    return len(document.words) + _WORDS_PER_DOCUMENT


def _batch(documents: Iterator[Document]) -> tuple[list[Document], bool]:
    """Return the next batch of documents, and whether more may follow."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += _size(document)
        if size >= BATCH_WORDS:
            return batch, True
    return batch, False


@dataclass(eq=False)
class _Waiting:
    """A document that waits to be paired, with its place on its side and the id that its file gave it."""

    document: Document
    number: int
    id: str

    @cached_property
    def is_named(self) -> bool:
        """Whether it has an id that is more than its file's name or a stand-in."""
        stem = stem_of(self.document.origin.file or "")
        return self.id not in ("", stem) and not _STAND_IN.fullmatch(self.id)

    @cached_property
    def text_hash(self) -> int | None:
        """A hash of the text that ignores how it is tokenised, or None if there is no text."""
        return hash(_characters(self.document)) if has_text(self.document) else None

    @cached_property
    def groups(self) -> set[Hashable]:
        """The groups in which this key is indexed. A response's id limits which groups are searched."""
        names = {name for name, _ in id_readings(self.id)}
        return {_ANY_KEY, *names} if self.is_named else {_ANY_KEY, _UNNAMED_KEY, *names}


class _Pairing:
    """The documents of both sides that have been read but not yet paired, and the rules that pair them.

    Each rule is a method that returns the waiting key which a response answers, or None.
    """

    def __init__(self, repair: bool, strays: list[Document] | None, keys_before: int) -> None:
        self._repair = repair
        self._strays = strays
        self._keys_before = keys_before
        self.responses: list[_Waiting] = []
        self._keys: dict[int, _Waiting] = {}
        self._answered: list[tuple[_Waiting, Document | None]] = []
        self._key_numbers: dict[str, int] = {}
        self._response_ids: Counter[str] = Counter()
        self._response_count = 0
        self._repeats = Repeats()
        self._tried = 0  # This many of the waiting responses have been tried on every key read so far.
        # The ids usually pair everything, so each index is filled only when a rule first needs it.
        self._spellings = Index()
        self._texts = Index()
        self._alike_texts = AlikeTexts()
        self._key_readings: set[tuple[str, int]] = set()
        self._unindexed_ids: list[str] = []
        self._texts_indexed = 0

    def add_keys(self, documents: list[Document]) -> None:
        """Add keys to those that wait, and give an id to any that has none of its own."""
        for document in documents:
            waiting = _Waiting(document, len(self._key_numbers), document.id)
            if not waiting.is_named:
                self._repeats.check(document)
            if not waiting.id or waiting.id in self._key_numbers:
                if waiting.is_named:
                    raise document.error("the key has two documents with this id", "rename or remove one")
                waiting.document = replace(document, id=self._new_id(waiting))
            self._key_numbers[waiting.document.id] = waiting.number
            self._keys[waiting.number] = waiting
            self._unindexed_ids.append(waiting.document.id)
            self._tried = 0

    def _new_id(self, key: _Waiting) -> str:
        name = f"{stem_of(key.document.origin.file or 'document')}#{self._keys_before + key.number + 1}"
        while name in self._key_numbers:
            name += "'"
        return name

    def add_responses(self, documents: list[Document]) -> None:
        """Add responses to those that wait."""
        for document in documents:
            self.responses.append(_Waiting(document, self._response_count, document.id))
            self._response_ids[document.id] += 1
            self._response_count += 1

    def settle(self, at_end: bool) -> Iterator[DocumentPair]:
        """Yield the pairs that can be made now. At the end, yield the unanswered keys as well."""
        rules = [self._by_id, self._by_spelling_and_text, self._by_text, self._by_alike_words]
        if at_end:
            rules += [self._by_spelling, self._by_nearest_text, self._by_order]
            self._tried = 0
            self._join_lines()
        untried = self.responses[self._tried :]
        del self.responses[self._tried :]
        for rule in rules:
            untried = self._apply(rule, untried)
        self.responses += untried
        self._tried = len(self.responses)
        if at_end:
            if self._strays is not None:
                self._strays += [waiting.document for waiting in self.responses]
            elif self.responses:
                raise self._refusal(self.responses[0])
            self._answered += [(key, None) for key in self._keys.values()]
        # The pairs are popped from the end, so that each one's memory is freed once it has been used.
        self._answered.sort(key=lambda pair: pair[0].number, reverse=True)
        while self._answered:
            key, response = self._answered.pop()
            if response is None or isinstance(response, Unanswered):
                yield key.document, None
            else:
                yield key.document, align(key.document, response, repair=self._repair)

    def _join_lines(self) -> None:
        """Make one response of a CRAC file's lines, if the key has one document or one of the file's name."""
        if all(waiting.id for waiting in self.responses):
            return
        from corefio.formats.crac.reader import (  # Most responses never need it.
            LineDocument,
            is_prose,
            joined,
        )

        responses = []
        for file, group in groupby(self.responses, lambda waiting: waiting.document.origin.file):
            in_file = list(group)
            lines = [one.document for one in in_file if isinstance(one.document, LineDocument) and not one.id]
            if len(lines) == len(in_file) and (len(lines) > 1 or is_prose(lines[0].written)):
                stem = stem_of(file or "")
                first = in_file[0]
                namesakes = self._spelled(_Waiting(first.document, first.number, stem))
                if len(self._key_numbers) == 1 or any(key.is_named for key in namesakes):
                    in_file = [_Waiting(joined(lines), first.number, stem)]
                    self._response_count -= len(lines) - 1
            responses += in_file
        self.responses = responses

    def _apply(
        self, rule: Callable[[_Waiting], _Waiting | None], responses: list[_Waiting]
    ) -> list[_Waiting]:
        """Pair each response with the key that the rule finds, and return those for which it finds none."""
        unpaired = []
        for response in responses:
            key = rule(response)
            if key is None:
                unpaired.append(response)
                continue
            self._answered.append((self._keys.pop(key.number), response.document))
            for index in (self._spellings, self._texts, self._alike_texts):
                index.remove(key.number)
        return unpaired

    def _by_id(self, response: _Waiting) -> _Waiting | None:
        key = self._keys.get(self._key_numbers.get(response.id, -1))
        if key and (key.is_named or response.is_named or _same_text(key, response)):
            return key
        return None

    def _by_spelling_and_text(self, response: _Waiting) -> _Waiting | None:
        return next((key for key in self._spelled(response) if _same_text(key, response)), None)

    def _by_text(self, response: _Waiting) -> _Waiting | None:
        if response.text_hash is None:
            return None
        self._index_texts()
        number = self._texts.first((response.text_hash, group) for group in self._allowed_groups(response))
        return None if number is None else self._keys[number]

    def _by_alike_words(self, response: _Waiting) -> _Waiting | None:
        """Find the key of a text that may have lost a word's case, accents or spaces, or a rare word."""
        if not format_of(response.document).may_alter_words:
            return None
        self._index_texts()
        number = self._alike_texts.first(response.document.words, self._allowed_groups(response))
        return None if number is None else self._keys[number]

    def _by_spelling(self, response: _Waiting) -> _Waiting | None:
        return next(self._spelled(response), None)

    def _by_nearest_text(self, response: _Waiting) -> _Waiting | None:
        if not self._repair or response.text_hash is None:
            return None
        expected = response.number if self._response_count == len(self._key_numbers) else None
        numbers = self._nearest_keys.of(response.document.words, expected)
        keys = (self._keys[number] for number in numbers if number in self._keys)
        return next((key for key in keys if self._ids_allow(key, response)), None)

    @cached_property
    def _nearest_keys(self) -> "NearestKeys":
        from corefio.align.nearest_keys import NearestKeys  # RapidFuzz stays out of ordinary scoring.

        return NearestKeys({number: key.document.words for number, key in self._keys.items()})

    def _by_order(self, response: _Waiting) -> _Waiting | None:
        """Find the key in the same place, for a text that is absent, masked or a little changed."""
        key = self._keys.get(response.number)
        if not key or self._response_count != len(self._key_numbers) or not self._ids_allow(key, response):
            return None
        if self._response_count == 1:
            return key
        if key.text_hash is None or response.text_hash is None or self._repair:
            # Repair reports a text that is not the key's. Otherwise, only file names tell these apart.
            ids_tell_apart = key.id and response.id and self._response_ids[response.id] == 1
            return None if ids_tell_apart else key
        alike_count = sum(map(alike, key.document.words, response.document.words))
        return key if alike_count > len(key.document.words) / 2 else None

    def _ids_allow(self, key: _Waiting, response: _Waiting) -> bool:
        """Return whether the ids leave it to the text to say that these are one document."""
        return not key.groups.isdisjoint(self._allowed_groups(response))

    def _allowed_groups(self, response: _Waiting) -> list[Hashable]:
        """Return the groups of keys that the response may answer by its text, given its id."""
        if not response.is_named:
            return [_ANY_KEY]
        readings = id_readings(response.id)
        name, _ = readings[0]
        # A response may give one name, with no part number, for all the parts of a document.
        is_bare_name = name == with_underscores(response.id)
        same_name: list[Hashable] = [name] if is_bare_name else []
        if not self._key_readings.isdisjoint(readings):
            return same_name
        if self._response_ids[response.id] > 1:  # An id that several share, such as a genre, names nothing.
            return [_ANY_KEY]
        return [_UNNAMED_KEY, *same_name]

    def _spelled(self, response: _Waiting) -> Iterator[_Waiting]:
        """Yield the waiting keys whose ids are other spellings of the response's id."""
        self._index_ids()
        if not response.id:
            return
        for reading in id_readings(response.id):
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

    def _refusal(self, response: _Waiting) -> InputError:
        """Return the error for a response that answers no key, with the likeliest cause."""
        document = response.document
        if response.id and not self._key_readings.isdisjoint(id_readings(response.id)):
            return document.error("the response answers this document twice", "remove one of the answers")
        allowed = [key.document for key in self._keys.values() if self._ids_allow(key, response)]
        candidates = [key for key in allowed if has_text(key)]
        if has_text(document) and candidates:
            return _unknown_text(document, candidates)
        key_ids = [key.id for key in self._keys.values()] or list(self._key_numbers)
        example = key_ids[0] if key_ids else ""
        return document.error(
            "the key has no such document" if response.id else "no key document is left with this text",
            f"remove it, or give it the id of a key document, such as {example!r}",
        )


def _unknown_text(response: Document, keys: list[Document]) -> InputError:
    """Return the error for a response whose text no key has, which shows where the nearest key differs."""
    text = _characters(response)
    nearest = max(keys, key=lambda key: common_length(text, _characters(key)))
    place = describe_place(nearest.origin.file, nearest.origin.line, nearest.id)
    difference = describe_difference(nearest, response)
    repair = option("repair", True)
    fix = f"run the system on the key's text, or remove this document; {repair} aligns a careless copy"
    if text.startswith(_characters(nearest)):
        fix = "if this is several documents, mark where each starts (in CoNLL-U, with '# newdoc')"
    return response.error(f"no key document has this text; the nearest is {place}: {difference}", fix)


def _characters(document: Document) -> str:
    return "".join(bare_words(document.words))


def _same_text(key: _Waiting, response: _Waiting) -> bool:
    if not has_text(key.document):
        return False
    return key.document.words == response.document.words or key.text_hash == response.text_hash
