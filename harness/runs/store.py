"""The run store: a folder for each run, holding the run, its key with the text, and each system's output."""

import gzip
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from corefio import Document, Entity, InputError
from corefio.files.output import UNFINISHED, write_text
from harness.runs.attempts import LATEST
from harness.runs.run import Run, RunSummary, read_run, read_summary
from harness.storage.folders import hide_from_git, home, prepared_folder

RUN_FILE, KEY_FILE, COMMAND_FILE = "run.json", "key.json.gz", "command.json"


class CommandLine(msgspec.Struct, frozen=True):
    """A command that makes a run again, with its secrets left out, and the folder to run it in."""

    line: str
    folder: str


class Store:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root or home()
        self._runs = self.root / "runs"

    def save(
        self,
        run: Run,
        key: Sequence[Document],
        predictions: Mapping[str, Mapping[str, Sequence[Entity]]],
        explanations: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        """Predictions and explanations are by system, then document. The run appears whole or not at all."""
        with self._staging() as staging:
            folder = staging / run.id
            folder.mkdir()
            hide_from_git(folder)
            (folder / RUN_FILE).write_text(run.to_json(), encoding="utf-8")
            _write(folder / KEY_FILE, key)
            for place, system in enumerate(run.systems):
                _write(folder / f"predictions-{place}.json.gz", predictions[system])
                _write(folder / f"explanations-{place}.json.gz", (explanations or {}).get(system, {}))
            folder.rename(self.folder(run.id))

    def prepare(self) -> None:
        """Refuse a store that cannot be written, before the work that would be lost."""
        with self._staging():
            pass

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        try:
            with TemporaryDirectory(prefix=UNFINISHED, dir=prepared_folder("runs", self.root)) as temporary:
                yield Path(temporary)
        except OSError as error:
            fix = "free some space, or set HARNESS_HOME to a folder that you can write to"
            raise InputError(f"the run cannot be stored: {error.strerror}", fix, str(self.root)) from error

    def summaries(
        self, read: Callable[[Path], RunSummary] = read_summary
    ) -> tuple[list[RunSummary], list[InputError]]:
        """The runs that open, newest first, and what is wrong with the others."""
        runs, damaged = [], []
        for folder in self._runs.glob("[!.]*/"):
            try:
                runs.append(read(folder / RUN_FILE))
            except InputError as error:
                damaged.append(error)
        return sorted(runs, key=lambda run: (run.created, run.id), reverse=True), damaged

    def find(self, reference: str, *, finished: bool = False) -> Run:
        """Return a run by a file's path, its id, its label (the newest that has it), or `latest`.

        With `finished`, a label and `latest` pass over the runs in which a system crashed.
        """
        if Path(reference).is_file():
            return read_run(Path(reference))
        if self.holds(reference):
            return self.load(reference)
        runs, damaged = self.summaries()
        for run in runs:
            if reference in (run.label, LATEST) and not (finished and run.failures):
                # Ids start with the time. A damaged run that is no older may be the one that was meant.
                for error in damaged:
                    if Path(error.file or "").parent.name.rpartition("-")[0] >= run.id.rpartition("-")[0]:
                        cause = f"{reference!r} may mean this run, which is damaged: {error.cause}"
                        raise InputError(cause, "remove its folder, or name a run by its id", error.file)
                return self.load(run.id)
        fix = "give a file written by --out, or an id or label that `harness runs` lists"
        cause = (
            f"there is no such file, and no {'finished' if finished else 'stored'} run has this id or label"
        )
        raise InputError(cause, fix, reference)

    def holds(self, run_id: str) -> bool:
        return run_id == Path(run_id).name and run_id.strip(".") != "" and self.folder(run_id).is_dir()

    def folder(self, run_id: str) -> Path:
        return self._runs / run_id

    def load(self, run_id: str) -> Run:
        return read_run(self.folder(run_id) / RUN_FILE)

    def save_command(self, run_id: str, command: CommandLine) -> None:
        write_text(self.folder(run_id) / COMMAND_FILE, msgspec.json.encode(command).decode())

    def command(self, run_id: str) -> CommandLine | None:
        """Return the command that made a run, if one did and this store knows it."""
        try:
            return msgspec.json.decode((self.folder(run_id) / COMMAND_FILE).read_bytes(), type=CommandLine)
        except (OSError, ValueError):
            return None

    def key(self, run: Run) -> dict[str, Document]:
        """By document id."""
        return {document.id: document for document in self._read(run, KEY_FILE, list[Document])}

    def predictions(self, run: Run, system: str) -> dict[str, tuple[Entity, ...]]:
        """By document id, on the key's words. A pronoun resolver gives (antecedent, pronoun) pairs."""
        name = f"predictions-{list(run.systems).index(system)}.json.gz"
        return dict(self._read(run, name, dict[str, tuple[Entity, ...]]))

    def explanations(self, run: Run, system: str) -> dict[str, Any]:
        """By document id, where the system gave one."""
        return dict(
            self._read(run, f"explanations-{list(run.systems).index(system)}.json.gz", dict[str, Any])
        )

    def _read(self, run: Run, name: str, kind: Any) -> Any:
        path = self.folder(run.id) / name
        try:
            return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=kind)
        except (OSError, EOFError, zlib.error, msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f"this part of a run is damaged ({error})", "evaluate again", str(path)
            ) from error


def _write(path: Path, content: Any) -> None:
    path.write_bytes(gzip.compress(msgspec.json.encode(content, enc_hook=list), compresslevel=3))
