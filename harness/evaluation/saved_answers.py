"""A system's answers, kept on disk as they arrive, so that `--resume` need not ask for them again.

They are lines of JSON in a file under HARNESS_HOME/answers, which is named by a digest of the data, the
system's name and its settings. Each line stands alone, so one that a kill has torn costs no other.

Beside the file lies a note of the code that began it, and of whether its run finished. A run that does not
resume adds to the file only if that is unfinished and of the same code. Otherwise it sets the file aside, so
that resuming it later cannot mix its answers with those of another version of the system.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from time import strftime

import msgspec

from harness.loading.answers import SystemAnswer
from harness.storage.folders import cache_name, prepared_folder
from harness.storage.home import home


class _Line(msgspec.Struct):
    document: str
    view: str
    """A digest of what the system was shown, which a new parser or mention detector would change."""
    answer: SystemAnswer | None
    """This is None if the system failed on the document."""
    seconds: float


class _Note(msgspec.Struct):
    code: str = ""
    is_unfinished: bool = False


class SavedAnswers:
    """One system's file of answers.

    Args:
        key: The digest of all that the answers depend on.
        code: A digest of the system's source files, or an empty text if they are not known.
        views: The digest of each document's view, by id.
    """

    def __init__(self, key: str, code: str, views: Mapping[str, str]) -> None:
        self._folder = cache_name("answers")
        self._file = home() / self._folder / f"{key}.jsonl"
        self._note_file = self._file.with_suffix(".json")
        self._note = _Note()
        with suppress(OSError, ValueError):
            self._note = msgspec.json.decode(self._note_file.read_bytes(), type=_Note)
        self._code, self._views = code, views
        self._is_resumed = self._is_begun = False
        self.problem: str | None = None
        """Why an answer could not be written, if one could not. The run goes on, since it still has them."""

    @property
    def is_unfinished(self) -> bool:
        """Whether this run found the file of a run which did not finish."""
        return self._note.is_unfinished

    @property
    def resumes_other_code(self) -> bool:
        """Whether this run has taken up answers that were given before the system's code changed."""
        return self._is_resumed and self._note.code != self._code

    def start_afresh(self) -> None:
        """Set aside a finished run of other code now, lest this run be killed and resumed before it answers.

        Any other file stays until the first answer, so that a user who forgot --resume can stop in time.
        """
        if not (self.is_unfinished or self._has_same_code):
            with suppress(OSError):
                self._set_aside()

    def resume(self) -> tuple[dict[str, tuple[SystemAnswer, float]], Counter[str]]:
        """Return, by document, the saved answer with its seconds, and how often the system has failed."""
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
        self._is_resumed = True
        if not answers:
            self._note.code = self._code
        return answers, failures

    def add(self, document: str, answer: SystemAnswer | None, seconds: float) -> None:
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

    def finish(self, is_limited: bool) -> None:
        """Record that the run has finished. The answers stay, for a run with a higher --limit to resume."""
        if is_limited and self.is_unfinished:  # a trial does not finish the run that was cut short
            return
        with suppress(OSError):
            self._write_note(is_unfinished=False)

    @property
    def _has_same_code(self) -> bool:
        return bool(self._code) and self._note.code == self._code

    def _begin(self) -> None:
        prepared_folder(self._folder)
        if not (self._is_resumed or (self.is_unfinished and self._has_same_code)):
            self._set_aside()
        self._write_note(is_unfinished=True)
        self._is_begun = True

    def _set_aside(self) -> None:
        # A finished run is in the store. The answers of an unfinished one may be nowhere else.
        suffix = strftime(".%Y%m%d-%H%M%S.unfinished") if self.is_unfinished else ".previous"
        with suppress(FileNotFoundError):
            self._file.replace(self._file.with_suffix(suffix))
        self._note = _Note(self._code)

    def _write_note(self, is_unfinished: bool) -> None:
        self._note_file.write_bytes(msgspec.json.encode(_Note(self._note.code, is_unfinished)))
