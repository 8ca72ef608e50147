"""The run store, where commands keep their runs.

Each run has a folder under HARNESS_HOME/runs. It holds the run, the key with its text, and each system's
predictions and explanations. Since that includes corpus text, the folder hides itself from git.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from corefio import Document, Entity, InputError
from corefio.files.output import UNFINISHED, write_text
from harness.runs.attempts import LATEST
from harness.runs.credentials import is_credential, without_secrets
from harness.runs.publishing import WITHHELD
from harness.runs.reading import read_run, read_summary
from harness.runs.run import Run, RunSummary
from harness.storage.folders import hide_from_git, prepared_folder
from harness.storage.gzipped_json import UnreadableFile, read_gzipped_json, write_gzipped_json
from harness.storage.home import home

RUN_FILE, KEY_FILE, COMMAND_FILE = "run.json", "key.json.gz", "command.json"


class CommandLine(msgspec.Struct, frozen=True):
    """A command that makes a run again, with its secrets left out, and the folder to run it in."""

    line: str
    folder: str


class Store:
    """The stored runs, with the text and predictions of each.

    Args:
        root: The folder to use. The default is HARNESS_HOME, or else `.harness` in the working folder.

    Example:
        >>> run = harness.evaluate(["head-match"], split="dev", label="first try")
        >>> harness.Store().find("first try").id == run.id
        True
    """

    def __init__(self, root: str | Path | None = None) -> None:
        self.root = Path(root) if root else home()
        self._runs = self.root / "runs"

    def save(
        self,
        run: Run,
        key: Sequence[Document],
        predictions: Mapping[str, Mapping[str, Sequence[Entity]]],
        explanations: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        """Store a run. It appears whole or not at all, and without the settings that are credentials.

        Args:
            run: The run to store.
            key: The documents that it was scored against.
            predictions: The entities of each system, by its name and then by document id.
            explanations: What the systems said of their decisions, in the same arrangement.

        Raises:
            InputError: If the store cannot be written.
        """
        with self._staging() as staging:
            folder = staging / run.id
            folder.mkdir()
            hide_from_git(folder)
            (folder / RUN_FILE).write_text(_without_credentials(run).to_json(), encoding="utf-8")
            write_gzipped_json(folder / KEY_FILE, key)
            for place, system in enumerate(run.systems):
                write_gzipped_json(folder / f"predictions-{place}.json.gz", predictions[system])
                write_gzipped_json(
                    folder / f"explanations-{place}.json.gz", (explanations or {}).get(system, {})
                )
            folder.rename(self.folder(run.id))

    def prepare(self) -> None:
        """Refuse a store that cannot be written, before the work that would be lost."""
        with self._staging():
            pass

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        """Yield a temporary folder beside the runs, from which a finished run can be moved in one step."""
        try:
            with TemporaryDirectory(prefix=UNFINISHED, dir=prepared_folder("runs", self.root)) as temporary:
                yield Path(temporary)
        except OSError as error:
            fix = "free some space, or set HARNESS_HOME to a folder that you can write to"
            raise InputError(f"the run cannot be stored: {error.strerror}", fix, str(self.root)) from error

    def summaries(
        self, read: Callable[[Path], RunSummary] = read_summary
    ) -> tuple[list[RunSummary], list[InputError]]:
        """Return the runs that open, newest first, and an error for each that does not.

        Args:
            read: What reads a run's file. A caller that lists the runs often can cache it.
        """
        runs, damaged = [], []
        for folder in self._runs.glob("[!.]*/"):
            try:
                runs.append(read(folder / RUN_FILE))
            except InputError as error:
                damaged.append(error)
        return sorted(runs, key=lambda run: (run.created, run.id), reverse=True), damaged

    def find(self, reference: str, *, finished: bool = False) -> Run:
        """Return the run that a user named.

        Args:
            reference: The path of a run's file, a stored run's id, "latest", or a label, which means the
                newest run that has it.
            finished: Whether a label and "latest" pass over the runs that had a crash or a limit.

        Raises:
            InputError: If there is no such run, or the one that may be meant is damaged.
        """
        if Path(reference).is_file():
            return read_run(Path(reference))
        if self.holds(reference):
            return self.load(reference)
        runs, damaged = self.summaries()
        for run in runs:
            if finished and not run.is_whole:
                continue
            if reference in (run.label, LATEST):
                _refuse_newer_damage(reference, run.id, damaged)
                return self.load(run.id)
        kind = "finished" if finished else "stored"
        fix = "give the file that a run was written to, or an id or label that `harness runs` lists"
        raise InputError(f"there is no such file, and no {kind} run has this id or label", fix, reference)

    def holds(self, run_id: str) -> bool:
        """Return whether a run with this id is stored."""
        is_folder_name = run_id == Path(run_id).name and run_id.strip(".") != ""
        return is_folder_name and self.folder(run_id).is_dir()

    def folder(self, run_id: str) -> Path:
        """Return the folder that belongs to the run with this id."""
        return self._runs / run_id

    def load(self, run_id: str) -> Run:
        """Return the run with this id. Raise InputError if it is missing or damaged."""
        return read_run(self.folder(run_id) / RUN_FILE)

    def save_command(self, run_id: str, command: CommandLine) -> None:
        """Record the command that made a stored run, so that the gate can say how to accept it."""
        write_text(self.folder(run_id) / COMMAND_FILE, msgspec.json.encode(command).decode())

    def command(self, run_id: str) -> CommandLine | None:
        """Return the command that made a run, if one did and this store knows it."""
        try:
            return msgspec.json.decode((self.folder(run_id) / COMMAND_FILE).read_bytes(), type=CommandLine)
        except (OSError, ValueError):
            return None

    def key(self, run: Run) -> dict[str, Document]:
        """Return the documents that a stored run was scored against, by id."""
        return {document.id: document for document in self._read(run, KEY_FILE, list[Document])}

    def predictions(self, run: Run, system: str) -> dict[str, tuple[Entity, ...]]:
        """Return a system's entities for each document id, placed on the key's words.

        A system that resolves only pronouns has an (antecedent, pronoun) pair in place of each entity.
        """
        name = f"predictions-{list(run.systems).index(system)}.json.gz"
        return dict(self._read(run, name, dict[str, tuple[Entity, ...]]))

    def explanations(self, run: Run, system: str) -> dict[str, Any]:
        """Return what a system said of its decisions, by document id, where it said anything."""
        name = f"explanations-{list(run.systems).index(system)}.json.gz"
        return dict(self._read(run, name, dict[str, Any]))

    def _read(self, run: Run, name: str, kind: Any) -> Any:
        if not self.holds(run.id):
            cause = f"the run {run.id} is not in the store, and only the store has its text and predictions"
            raise InputError(cause, "set HARNESS_HOME to where it was made, or make it again here")
        path = self.folder(run.id) / name
        try:
            return read_gzipped_json(path, kind)
        except UnreadableFile as error:
            raise InputError(
                f"this part of a run is damaged ({error})", "evaluate again", str(path)
            ) from error


def _without_credentials(run: Run) -> Run:
    systems = {}
    for name, system in run.systems.items():
        withheld = {setting: {WITHHELD: None} for setting in system.settings if is_credential(setting)}
        systems[name] = msgspec.structs.replace(system, settings=without_secrets(system.settings) | withheld)
    return msgspec.structs.replace(run, systems=systems)


def _refuse_newer_damage(reference: str, found_id: str, damaged: Sequence[InputError]) -> None:
    """Refuse the run that was found if a damaged one is no older, since that may be the one meant."""
    for error in damaged:
        damaged_id = Path(error.file or "").parent.name
        if _time_in(damaged_id) >= _time_in(found_id):
            cause = f"{reference!r} may mean this run, which is damaged: {error.cause}"
            raise InputError(cause, "remove its folder, or name a run by its id", error.file)


def _time_in(run_id: str) -> str:
    """Return the time with which an id starts. Nothing else tells when a damaged run was made."""
    return run_id.rpartition("-")[0]
