"""Moving a response's mentions onto the key's words, so that spans on the two sides can be compared.

The two sides usually have the same words. If not, the response may spell them differently, divide the same
characters into other tokens, or give no words at all. Any other difference in the text is an error, unless
both sides have the same shape, as when a corpus masks its words, or the user asks for repair.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

from corefio.align.empty_nodes import behind_parents, renumbered, with_empty_nodes
from corefio.align.retokenising import Retokeniser, with_notice
from corefio.align.spelling import agree, alike, bare_words, common_length, is_masked, without_space
from corefio.align.unplaced import is_labelled, match_labels
from corefio.document import Document
from corefio.formats import format_of, has_text
from corefio.problems import SHOWN, InputError, option

_BY_POSITION = "the response's words differ from the key's, so they were paired by position"
_NOTHING = "a response document has no words and no mentions"
_UNCHECKED = (
    "scorch's ids count sentences and tokens but hold no text, "
    "so the scores are wrong unless the other side is split just as theirs was"
)
_WORDS_OF_CONTEXT = 4


def align(key: Document, response: Document, *, repair: bool = False) -> Document:
    """Return the response with its mentions counted in the key's words.

    Aligning the result again changes nothing. Without `repair`, an InputError is raised if the response
    has a broken mark, or the texts cannot be the same.
    """
    if response.faults:
        response = _without_faults(response, repair)
    if _counts_characters(key) != _counts_characters(response):
        raise response.error(
            "APF counts characters of a source text, so it can be scored only against APF",
            "give both the key and the response as APF, or neither",
        )
    if format_of(key).empty_nodes_follow_parents:
        response = behind_parents(response)
    # An empty node's id and dependencies count within its sentence, so they depend on the division.
    is_divided_otherwise = (
        len(key.words) == len(response.words) and key.sentence_starts != response.sentence_starts
    )
    is_repaired = repair and key.words != response.words and _is_miscopied(key, response)
    needs_renumbering = is_divided_otherwise and bool(response.empty_nodes) and not is_repaired
    if needs_renumbering:
        response = renumbered(key, response)
    if is_repaired:
        from corefio.align.miscopied import repaired  # RapidFuzz stays out of ordinary scoring.

        response = _on_text_of(key, repaired(key, response))
    elif key.words != response.words:
        response = _onto_words(key, response)
    elif needs_renumbering:
        response = _on_text_of(key, response)
    return with_empty_nodes(key, response)


def _without_faults(response: Document, repair: bool) -> Document:
    if not repair:
        fault = response.faults[0]
        fix = f"{fault.fix}, or pass {option('repair', True)} to leave out broken marks"
        raise InputError(fault.cause, fix, fault.file, fault.line, response.id or None)
    return replace(response, faults=(), repairs={"marks_dropped": len(response.faults)})


def _is_miscopied(key: Document, response: Document) -> bool:
    """Return whether both sides have a text, and they differ by more than tokens, escapes and masks."""
    if not has_text(key) or not has_text(response):
        return False
    if len(key.words) == len(response.words):
        pairs = zip(key.words, response.words, strict=True)
        if all(agree(*pair) or any(map(is_masked, pair)) for pair in pairs):
            return False
    return all("".join(spell(key.words)) != "".join(spell(response.words)) for spell in _SPELLINGS)


def _counts_characters(document: Document) -> bool:
    if document.words:
        return False
    if format_of(document).counts_characters:
        return True
    return any(entity[0].ace for entity in document.entities if entity)


def _onto_words(key: Document, response: Document) -> Document:
    if is_labelled(key) or is_labelled(response):
        return _on_text_of(key, _by_labels(key, response))
    if not key.words:
        return response
    if not has_text(key) or not has_text(response):
        return _on_text_of(key, _checked_positions(key, response))
    for spell in _SPELLINGS:
        key_words, words = spell(key.words), spell(response.words)
        if key_words == words:
            return _on_text_of(key, response)
        if "".join(key_words) == "".join(words):
            places = list(pairwise(_edges(words)))
            return _on_text_of(key, Retokeniser(_edges(key_words), places, response).document())
    return _on_text_of(key, _by_position(key, response))


def _as_written(words: Sequence[str]) -> list[str]:
    return [without_space(word) for word in words]


# The words are first compared as written, since an escape such as -LRB- cannot be undone once split.
_SPELLINGS = (_as_written, bare_words)


def _edges(words: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, words), initial=0))


def _by_labels(key: Document, response: Document) -> Document:
    matched = match_labels(key, response)
    # scorch's converter takes its ids from CoNLL columns. Other formats often split the text their own way.
    same_tokens = format_of(key).has_conll_tokens and format_of(response).has_conll_tokens
    return matched if same_tokens else with_notice(matched, _UNCHECKED)


def _on_text_of(key: Document, response: Document) -> Document:
    """Return the response with the key's text in place of its own. Its mentions do not move."""
    if len(response.words) == len(key.words) and response.sentence_starts == key.sentence_starts:
        return replace(response, words=key.words)
    return replace(
        response,
        words=key.words,
        sentence_starts=key.sentence_starts,
        paragraph_starts=key.paragraph_starts,
        space_after=key.space_after,
        speakers=key.speakers,
        addressees=key.addressees,
        syntax=key.syntax,
        sentence_ids=(),
    )


def _checked_positions(key: Document, response: Document) -> Document:
    """Check that the response fits the key, where a side has no words to compare, and return it."""
    if response.words and len(response.words) != len(key.words):
        raise response.error(
            f"the response has {len(response.words)} tokens and the key has {len(key.words)}",
            "give both the same rows, or give both their words so that they can be aligned",
        )
    for mention in response.mentions:
        if mention.end >= len(key.words):
            raise response.error(
                f"a mention ends at token {mention.end}, past the end of the key's {len(key.words)} tokens",
                "count tokens from 0, with an inclusive end",
            )
    if response.words or response.entities or format_of(response).holds_only_answers:
        return response
    return with_notice(response, _NOTHING)


def _by_position(key: Document, response: Document) -> Document:
    """Accept a response whose words differ from the key's if it has the same shape, or else refuse it."""
    if len(key.words) == len(response.words):
        differing = [pair for pair in zip(key.words, response.words, strict=True) if not agree(*pair)]
        if not differing:
            return response
        # Without sentences, equal totals could hide a shift, unless every difference has an explanation.
        has_same_sentences = key.sentence_starts == response.sentence_starts
        is_vouched_for = has_same_sentences or all(_is_explained(*pair) for pair in differing)
        if is_vouched_for and not format_of(response).is_copied_by_model:
            key_word, word = differing[0]
            return with_notice(response, _BY_POSITION, f"{word[:SHOWN]!r} for {key_word[:SHOWN]!r}")
    raise response.error(
        f"the text differs from the key's: {describe_difference(key, response)}",
        "run the system on the key's text, and keep every word; "
        f"or pass {option('repair', True)} to align a careless copy",
    )


def _is_explained(key_word: str, word: str) -> bool:
    return alike(key_word, word) or is_masked(key_word) or is_masked(word)


def describe_difference(key: Document, response: Document) -> str:
    """Describe the first word at which the two texts part, for an error message."""
    agreeing = sum(takewhile(bool, map(agree, key.words, response.words)))
    # What follows may be the same characters in other tokens, so it is compared character by character.
    key_rest, response_rest = bare_words(key.words[agreeing:]), bare_words(response.words[agreeing:])
    offset = common_length("".join(key_rest), "".join(response_rest))
    in_key = agreeing + _word_at(key_rest, offset)
    in_response = agreeing + _word_at(response_rest, offset)
    place = f"at word {in_key + 1}"
    if in_key > 0:
        before = key.quote(max(in_key - _WORDS_OF_CONTEXT, 0), in_key - 1)
        place += f", after {before[-2 * SHOWN :]!r}"
    return f"{place}, the key {_has(key, in_key)} and the response {_has(response, in_response)}"


def _word_at(words: Sequence[str], offset: int) -> int:
    """Return the number of the word that holds a character of the words' joined text."""
    return bisect_right(list(accumulate(map(len, words))), offset)


def _has(document: Document, word: int) -> str:
    return f"has {document.words[word][:SHOWN]!r}" if word < len(document.words) else "ends"
