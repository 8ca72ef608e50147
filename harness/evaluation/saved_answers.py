"""A system's answers, kept on disk as they arrive, so that `--resume` need not ask for them again.

They are lines of JSON in a file under HARNESS_HOME/answers, which is named by a digest of the data, the
system's name and its settings. Each line stands alone, so one that a kill has torn costs no other.

Beside the file lies a mark, for as long as its run is unfinished. A run that does not resume adds to the file
only if the mark shows the same source code. Otherwise it sets the file aside, so that resuming it later
cannot mix its answers with those of another version of the system.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

import msgspec

from harness.loading.answers import Answer
from harness.storage.folders import cache_name, prepared_folder
from harness.storage.home import home


class _Line(msgspec.Struct):
    document: str
    view: str
    """A digest of what the system was shown, which a new parser or mention detector would change."""
    answer: Answer | None
    """This is None if the system failed on the document."""
    seconds: float


class SavedAnswers:
    """One system's file of answers.

    Args:
        key: The digest of all that the answers depend on.
        code: A digest of the system's source files.
        views: The digest of each document's view, by id.
    """

    def __init__(self, key: str, code: str, views: Mapping[str, str]) -> None:
        self._folder = cache_name("answers")
        self._file = home() / self._folder / f"{key}.jsonl"
        self._mark = self._file.with_suffix(".unfinished")
        self._code, self._views = code, views
        self._is_resumed = self._is_begun = False
        self.problem: str | None = None
        """Why an answer could not be written, if one could not. The run goes on, since it still has them."""

    @property
    def is_unfinished(self) -> bool:
        """Whether the file is that of a run which did not finish."""
        return self._mark.exists()

    def resume(self) -> tuple[dict[str, tuple[Answer, float]], Counter[str]]:
        """Return, by document, the saved answer with its seconds, and how often the system has failed."""
        self._is_resumed = True
        answers, failures = {}, Counter[str]()
        with suppress(FileNotFoundError), self._file.open("rb") as file:
            for text in file:
                try:
                    line = msgspec.json.decode(text, type=_Line)
                except ValueError:
                    continue
                if self._views.get(line.document) != line.view:
                    continue
                if line.answer and line.answer.response:
                    answers[line.document] = line.answer, line.seconds
                else:
                    failures[line.document] += 1
        return answers, failures

    def add(self, document: str, answer: Answer | None, seconds: float) -> None:
        """Write a document's answer, or None for a failure. It has left this process when this returns."""
        line = msgspec.json.encode(_Line(document, self._views[document], answer, seconds), enc_hook=list)
        try:
            if not self._is_begun:
                self._begin()
                line = b"\n" + line  # in case the last line is torn
            with self._file.open("ab") as file:
                file.write(line + b"\n")
        except OSError as error:
            self.problem = error.strerror

    def finish(self) -> None:
        """Record that the run has finished. The answers stay, for a run with a higher --limit to resume."""
        with suppress(OSError):
            self._mark.unlink()

    def _begin(self) -> None:
        prepared_folder(self._folder)
        has_same_code = self.is_unfinished and self._mark.read_bytes() == self._code.encode()
        if not (self._is_resumed or has_same_code):
            with suppress(FileNotFoundError):
                self._file.replace(self._file.with_suffix(".previous"))
        self._mark.write_bytes(self._code.encode())
        self._is_begun = True
