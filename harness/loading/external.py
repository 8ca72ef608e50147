"""Systems that are not Python code: a command, and a file of ready predictions."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Self

from corefio import Document, InputError
from corefio.align.documents import pair_documents
from corefio.reading import stream
from harness.loading.settings import BadSetting
from harness.runs.credentials import first_word

_PATH_SEPARATOR = re.compile(r"\\" if os.name == "nt" else r"""\\(?![\s"'])""")
"""A backslash that escapes nothing: any on Windows, and elsewhere one before neither a space nor a quote."""


class External:
    """A system that is not built from a class, and runs on this machine."""

    def configured(self) -> Self:
        """Return the system with its settings applied. They are this method's parameters."""
        return self


@dataclass(frozen=True)
class Predictions(External):
    """A file or folder of responses that were made elsewhere."""

    path: str

    def responses(self, keys: Sequence[Document]) -> dict[str, Document | None]:
        """Return the response to each key, by id. The keys serve only to pair and align it."""
        pairs = pair_documents(keys, stream(self.path, role="response"))
        return {key.id: response for key, response in pairs}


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
