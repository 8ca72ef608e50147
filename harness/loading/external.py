"""Systems that are not Python code: a command, and a file of ready predictions."""

import os
import re
import shlex
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import msgspec

from corefio import Document, InputError
from corefio.align.documents import pair_documents
from corefio.reading import stream
from harness.execution.processes import program_status, run_in_subprocess
from harness.loading.answers import InvalidOutput, as_shown
from harness.loading.settings import BadSetting
from harness.runs.credentials import first_word
from harness.systems.view import View

_PATH_SEPARATOR = re.compile(r"\\" if os.name == "nt" else r"""\\(?![\s"'])""")
"""A backslash that escapes nothing: any on Windows, and elsewhere one before neither a space nor a quote."""


class External(ABC):
    """A system that answers all the documents at once."""

    def configured(self) -> Self:
        """Return the system with its settings applied. They are this method's parameters."""
        return self

    @abstractmethod
    def respond(self, keys: Sequence[Document], views: Sequence[View]) -> dict[str, Document | None]:
        """Return the response to each key, by id. The keys serve only to pair and align it."""


@dataclass(frozen=True)
class Predictions(External):
    """A file or folder of responses that were made elsewhere."""

    path: str

    def respond(self, keys: Sequence[Document], views: Sequence[View]) -> dict[str, Document | None]:
        return _paired(keys, stream(self.path, role="response"))


@dataclass(frozen=True)
class Command(External):
    """A program that reads a JSON line for each document and writes one back. No shell is involved."""

    arguments: tuple[str, ...]
    timeout: float = 600.0

    @classmethod
    def of(cls, line: str) -> Self:
        """Split a command line into its arguments, and check that the program exists."""
        try:
            # No argument can hold a null character, so that hides the backslashes from shlex.
            arguments = [word.replace("\0", "\\") for word in shlex.split(_PATH_SEPARATOR.sub("\0", line))]
        except ValueError as error:
            raise InputError(f"the command cannot be read: {error}", "balance its quotation marks") from error
        if not arguments or not shutil.which(arguments[0]):
            program = arguments[0] if arguments else ""
            cause = f"there is no program called {first_word(program)!r}"
            raise InputError(cause, "write command:PROGRAM ARGUMENTS, with an executable file")
        return cls(tuple(arguments))

    def files(self) -> list[Path]:
        """Return the program, and the files that its arguments name, as in `run.py` or `--config=a.toml`."""
        program, *rest = self.arguments
        option_values = [word.partition("=")[2] for word in rest]
        words = [shutil.which(program) or program, *rest, *option_values]
        return [Path(word) for word in words if os.path.isfile(word)]

    def configured(self, timeout: float = timeout) -> Self:
        """Return the command with a time limit, in seconds, for all the documents together."""
        if not 0 < timeout < inf:
            raise BadSetting(f"a command's timeout cannot be {timeout}", "give it some seconds")
        return replace(self, timeout=timeout)

    def respond(self, keys: Sequence[Document], views: Sequence[View]) -> dict[str, Document | None]:
        with TemporaryDirectory() as folder:
            questions, answers = Path(folder, "input.jsonl"), Path(folder, "output.jsonl")
            questions.write_bytes(msgspec.json.Encoder().encode_lines(map(_question, views)))
            self._run(questions, answers)
            try:
                responses = _paired(keys, stream(answers, role="response"))
            except InputError as error:
                place = "the command's output"
                raise InputError(error.cause, error.fix, place, error.line, error.document) from None
        for view in views:
            if response := responses[view.id]:
                responses[view.id] = replace(response, entities=tuple(as_shown(response.entities, view)))
        return responses

    def _run(self, questions: Path, answers: Path) -> None:
        try:
            status = run_in_subprocess(
                partial(program_status, self.arguments, str(questions), str(answers), self.timeout)
            )
        except subprocess.TimeoutExpired:
            raise InvalidOutput(f"the command passed its time limit of {self.timeout:g} s") from None
        if status is None:
            raise InvalidOutput("the command was killed")
        if status:
            raise InvalidOutput(f"the command ended with status {status}")


def _question(view: View) -> dict[str, Any]:
    """Return the JSON line that shows a document to a command."""
    syntax = view.syntax
    return {
        "doc_key": view.id,
        "sentences": [view.words[words.start : words.stop] for words in view.sentences],
        "mentions": [mention.span for mention in view.mentions],
        "mention_types": [mention.type for mention in view.mentions],
        "sentence_speakers": view.speakers,
        "genre": view.genre,
        "syntax": {name: getattr(syntax, name) for name in syntax.__dataclass_fields__},
    }


def _paired(keys: Sequence[Document], responses: Iterable[Document]) -> dict[str, Document | None]:
    return {key.id: response for key, response in pair_documents(keys, responses)}
