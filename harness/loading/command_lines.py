"""The lines of JSON that a command is given, and those that it writes back."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from corefio import Document, InputError
from corefio.align.documents import pair_documents
from corefio.reading import stream
from harness.loading.answers import SystemAnswer, answer_of, as_shown
from harness.systems.base import Resolution
from harness.systems.view import View, view_with


def input_lines(views: Iterable[View]) -> bytes:
    """Return the lines that show these documents to a command."""
    return msgspec.json.Encoder().encode_lines(map(_question, views))


def load_readers(key: Document) -> None:
    """Read an empty answer, so that the first real ones do not wait unsaved while modules are imported."""
    view = view_with(key, ())
    with suppress(InputError):
        answer_in(msgspec.json.encode({"doc_key": key.id, "clusters": []}), key, view)


def fields_of(line: bytes) -> dict[str, Any]:
    """Return the fields of a line of output. There are none if it is not a JSON object."""
    try:
        return msgspec.json.decode(line.decode("utf-8-sig"), type=dict[str, Any])
    except (ValueError, RecursionError):
        return {}


def answer_in(line: bytes, key: Document, view: View) -> SystemAnswer:
    """Return the answer in one document's line, or raise InputError or InvalidOutput."""
    fields = fields_of(line)
    if "clusters" not in fields:
        if "answer" in fields:
            return answer_of(fields["answer"], view)
        if "characters" in fields:
            return answer_of(Resolution(characters=fields["characters"]), view)
    return answers_in(line, [key], {key.id: view})[key.id]


def answers_in(output: bytes, keys: Sequence[Document], views: Mapping[str, View]) -> dict[str, SystemAnswer]:
    """Return the answer to each key, by id, from output that is read as `harness score` reads a response."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "output.jsonl")
        file.write_bytes(output)
        try:
            pairs = list(pair_documents(keys, stream(file, role="response")))
        except InputError as error:
            raise InputError(error.cause, error.fix, "the command's output", None, error.document) from None
        answers = {}
        for key, response in pairs:
            if response:
                response = replace(response, entities=tuple(as_shown(response.entities, views[key.id])))
            answers[key.id] = SystemAnswer(response)
        return answers


def _question(view: View) -> dict[str, Any]:
    syntax = view.syntax
    return {
        "doc_key": view.id,
        "sentences": [view.words[words.start : words.stop] for words in view.sentences],
        "text": view.text,
        "offsets": view.offsets,
        "mentions": [mention.span for mention in view.mentions],
        "mention_types": [mention.type for mention in view.mentions],
        "sentence_speakers": view.speakers,
        "genre": view.genre,
        "syntax": {name: getattr(syntax, name) for name in syntax.__dataclass_fields__},
    }
