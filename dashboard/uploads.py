"""Uploaded files are scored and stored as a run here, by the same readers as on the command line."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Unpack

from msgspec import structs

from corefio import InputError
from corefio.problems import OptionValue, naming_options
from harness.dashboard.grouping import systems_in
from harness.dashboard.unpacking import Upload, unpack
from harness.inputs.paths import Key
from harness.runs.from_files import ScoredFiles, run_from_files
from harness.runs.store import Store
from harness.scorers.protocol import Options

REPAIR = "Repair miscopied text"
"""The page's switch for the option `repair`."""


class Scored(NamedTuple):
    """What came of scoring uploads."""

    run: str | None
    """This is the id of the run, or None if no response could be scored."""
    files: dict[str, list[str]]
    """These are the files of each system."""
    warnings: dict[str, list[str]]
    faults: dict[str, InputError]
    """These are the errors that kept responses out of the run, by the name of the upload or system."""


def score_uploads(
    key: Sequence[Upload],
    responses: Sequence[Upload],
    store: Store,
    key_format: str | None = None,
    response_format: str | None = None,
    **options: Unpack[Options],
) -> Scored:
    """Score the responses that can be read against the key, and save the run in the store.

    Raises:
        InputError: If the key cannot be read, or does not suit the options.
    """
    with TemporaryDirectory(prefix="harness-upload-") as temporary, naming_options(_as_control):
        root = Path(temporary)
        try:
            for fault in unpack(key, root / "key").values():
                raise fault
            inside = list((root / "key").iterdir())
            key_path = inside[0] if len(inside) == 1 else root / "key"
            gold = Key(key_path, key_format, **options)
        except InputError as error:
            raise _for_the_page(error, root) from error

        def score(paths: Mapping[str, Path]) -> ScoredFiles:
            return run_from_files(
                key_path, paths, key_format=key_format, response_format=response_format, **options
            )

        faults = unpack(responses, root / "response")
        systems = systems_in(root / "response", gold, response_format, gather_in=root / "gathered")
        paths = {name: system.path for name, system in systems.items()}
        scored = None
        try:
            scored = score(paths) if paths else None
        except InputError:
            for name in systems:
                try:
                    score({name: paths[name]})
                except InputError as error:
                    faults[name] = error
                    del paths[name]
            scored = score(paths) if paths else None

    files = {name: system.files for name, system in systems.items()}
    faults = {name: _for_the_page(error, root) for name, error in faults.items()}
    if scored is None:
        return Scored(None, files, {}, faults)
    label = f"{', '.join(paths)} against {key[0].name}{' …' if len(key) > 1 else ''}"
    scored._replace(run=structs.replace(scored.run, label=label)).save(store)
    warnings = {
        name: [_plain(warning, root) for warning in scores.warnings] for name, scores in scored.scores.items()
    }
    return Scored(scored.run.id, files, warnings, faults)


def _for_the_page(error: InputError, root: Path) -> InputError:
    file = error.file and _plain(error.file, root)
    return InputError(_plain(error.cause, root), _plain(error.fix, root), file, error.line, error.document)


def _plain(message: str, root: Path) -> str:
    """Return a message with the uploads' own names, and with the place where the page takes a format."""
    for folder in (root / "key", root / "response", root / "gathered", root):
        message = message.replace(f"{folder}{os.sep}", "")
    for words in ("name its format", "name the format"):
        message = message.replace(words, "under “Options”, choose the format")
    return message


def _as_control(name: str, value: OptionValue) -> str:
    """Return an option as the page shows it."""
    return f"“{REPAIR}”" if name == "repair" else f"“{name.capitalize()}: {value}”"
