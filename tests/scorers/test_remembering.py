"""What is remembered of a key must not leak from one response, or one copy of the key, into another."""

from dataclasses import replace

import harness
from corefio import Document, Mention
from harness.scorers.remembering import once_per_document

WORDS = ("Ann", "told", "Bob", "that", "she", "saw", "him")
KEY = Document(id="a", words=WORDS, entities=((Mention(0, 0), Mention(4, 4)), (Mention(2, 2), Mention(6, 6))))


def test_a_document_is_worked_on_once_and_a_changed_copy_afresh():
    calls = []

    @once_per_document
    def entities(document):
        calls.append(document)
        return len(document.entities)

    key = replace(KEY)
    assert [entities(key), entities(key), entities(replace(key, entities=()))] == [2, 2, 0]
    assert len(calls) == 2


def test_one_key_serves_several_responses():
    half = replace(KEY, entities=KEY.entities[:1])
    recalls = [
        harness.score([KEY], [own], metrics="pronouns")["pronouns"]["recall"] for own in (half, KEY, half)
    ]
    assert recalls == [50, 100, 50]
