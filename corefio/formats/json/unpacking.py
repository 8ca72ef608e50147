"""Bringing the layouts that nest their text or chains into plain fields, which are then read as any other.

Each function takes a record as its tool wrote it, and yields a plain record for each document in it.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec import Struct

from corefio.document import Span
from corefio.formats.json.fields import document_id, refuse_added_chains
from corefio.formats.json.records import Record

_NO_GROUPS = "a spaCy document has no span groups such as 'coref_clusters_1', so it has no chains"
_ZERO = "Stanza's mentions of empty words were left out"
_INCLUDES = "RuCoCo's 'includes' (split antecedents) were left out"
_CHAIN_GROUP = re.compile(r"(.*(?:coref|cluster|chain).*?)_?\d+", re.IGNORECASE)


def as_it_is(record: Record) -> Iterator[Record]:
    """Yield a record whose fields are already plain."""
    yield record


def fast_coref_result(record: Record) -> Iterator[Record]:
    """Unpack what fast-coref's `perform_coreference` returns, which has the text in `tokenized_doc`."""
    refuse_added_chains(record, own=("clusters", "subtoken_idx_clusters", "tokenized_doc"))
    text = record.get("tokenized_doc", dict[str, Any])
    word_map = text.get("subtoken_map")
    # A script may leave out the pieces' numbers, since they come with tensors that JSON cannot hold.
    unknown_pieces = [-1] * len(word_map) if isinstance(word_map, list) else []
    chains = {"subtoken_idx_clusters": record.get("subtoken_idx_clusters", list[Any])}
    yield record.with_fields({"sentences": unknown_pieces} | text | chains, id=record.id or document_id(text))


def rucoco(record: Record) -> Iterator[Record]:
    """Warn if the record says which entities make up a plural one, since no metric here scores that."""
    if any(record.get("includes", list[Any])):
        record.notice(_INCLUDES)
    yield record


class _OntoNotesSentence(Struct):
    words: list[str]
    coref_spans: list[tuple[int, int, int]]
    part_id: int = 0
    speaker: str | None = None


def ontonotes_row(record: Record) -> Iterator[Record]:
    """Unpack a row of HuggingFace's `conll2012_ontonotesv5`, which holds every part of a document.

    A span is a chain's number, then a first and a last word of the sentence. Each part has its own chains.
    """
    refuse_added_chains(record, own=("sentences",))
    for part, group in groupby(record.get("sentences", list[_OntoNotesSentence]), lambda one: one.part_id):
        sentences = list(group)
        chains: dict[int, list[Span]] = {}
        before = 0
        for sentence in sentences:
            for chain, first, last in sentence.coref_spans:
                if not 0 <= first <= last < len(sentence.words):
                    cause = f"the span {[chain, first, last]} in 'coref_spans' lies outside its sentence"
                    raise record.error(cause, "give a chain, then a first and a last word, counted from 0")
                chains.setdefault(chain, []).append((before + first, before + last))
            before += len(sentence.words)
        fields = {
            "sentences": [sentence.words for sentence in sentences],
            "speakers": [[sentence.speaker] * len(sentence.words) for sentence in sentences],
            "coref_spans": [sorted(spans) for spans in chains.values()],
        }
        yield record.with_fields(fields, id=record.id and f"{record.id}_{part}")


class _SpacySpan(Struct):
    start: int
    end: int


def spacy_doc(record: Record) -> Iterator[Record]:
    """Unpack spaCy's `Doc.to_json()`, which has a numbered span group for each chain.

    fastcoref's component for spaCy puts its chains in the extension `coref_clusters` instead.
    """
    refuse_added_chains(record, own=("spans", "_", "tokens", "ents", "sents"))
    extensions = record.get("_", dict[str, Any]) if "_" in record.fields else {}
    groups = record.get("spans", dict[str, list[_SpacySpan]]) if "spans" in record.fields else {}
    sets: dict[str, Any] = {}
    for name, group in groups.items():
        if found := _CHAIN_GROUP.fullmatch(name):
            sets.setdefault(found[1], []).append([(span.start, span.end) for span in group])
    if "coref_clusters" in extensions:
        sets["_.coref_clusters"] = extensions["coref_clusters"]
    whole = [name for name in sets if "head" not in name]
    if sets and not whole:
        raise record.error("the prediction has heads but no spans", "add spaCy's span resolver")
    if len(whole) > 1:
        cause = f"either {whole[0][:40]!r} or {whole[1][:40]!r} could hold the chains"
        raise record.error(cause, "write a file for each of them")
    if not whole:
        record.notice(_NO_GROUPS)
    yield record.with_fields({"text": record.get("text", str), "spans": sets[whole[0]] if whole else []})


class _StanzaLink(Struct):
    index: int
    is_start: bool = False
    is_end: bool = False


class _StanzaWord(Struct):
    id: int | list[int]
    text: str = ""
    coref_chains: list[_StanzaLink] | None = None


def stanza_document(record: Record) -> Iterator[Record]:
    """Unpack a Stanza document, in which each word lists the mentions that it is in."""
    refuse_added_chains(record, own=("sentences",))
    given = record.get("sentences", list[list[_StanzaWord]])
    # A multiword token, whose words follow it, has two numbers for an id. So has an empty word.
    sentences = [[word for word in sentence if isinstance(word.id, int)] for sentence in given]
    if any(word.coref_chains for sentence in given for word in sentence if isinstance(word.id, list)):
        record.notice(_ZERO)
    words = [word for sentence in sentences for word in sentence]
    if all(word.coref_chains is None for word in words):
        raise record.error("no word has 'coref_chains'", "run Stanza with its 'coref' processor")
    texts = [[word.text for word in sentence] for sentence in sentences]
    yield record.with_fields({"sentences": texts, "coref_chains": _stanza_chains(record, words)})


def _stanza_chains(record: Record, words: list[_StanzaWord]) -> list[list[Span]]:
    """Follow each mention from word to word. A chain's mentions are listed in one order on every word."""
    broken = record.error(
        "a mention in 'coref_chains' does not run from an 'is_start' to an 'is_end'",
        "keep every word as Stanza wrote it",
    )
    chains: dict[int, list[Span]] = {}
    open_starts: dict[int, list[int]] = {}
    for place, word in enumerate(words):
        still_open: dict[int, list[int]] = {}
        for link in word.coref_chains or ():
            if not link.is_start and not open_starts.get(link.index):
                raise broken
            start = place if link.is_start else open_starts[link.index].pop(0)
            if link.is_end:
                chains.setdefault(link.index, []).append((start, place))
            else:
                still_open.setdefault(link.index, []).append(start)
        if any(open_starts.values()):
            raise broken
        open_starts = still_open
    if open_starts:
        raise broken
    return [sorted(chains[index]) for index in sorted(chains)]
