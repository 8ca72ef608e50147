"""Uploaded files are scored and stored as a run here, by the same readers as on the command line."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Unpack

from corefio import InputError
from corefio.reading import files_in
from harness.runs.from_files import run_from_files
from harness.runs.store import Store
from harness.scorers.protocol import Options

Upload = tuple[str, bytes]
"""A file's name and content."""


class Scored(NamedTuple):
    """The id of the run that was made from the uploads, and each system's warnings."""

    run: str
    warnings: dict[str, list[str]]


def score_uploads(
    key: Sequence[Upload],
    responses: Sequence[Upload],
    store: Store,
    together: bool,
    **options: Unpack[Options],
) -> Scored:
    """Score the responses against the key, and save the run in the store.

    Each response file is a system of its own. But the files make up one system if `together` is true, or if
    they are named like the key's files.
    """
    with TemporaryDirectory(prefix="harness-upload-") as temporary:
        key_folder, response_folder = Path(temporary, "key"), Path(temporary, "response")

        def plain(text: str) -> str:
            """Return the text without the temporary folders, so that files have the names the user gave."""
            for folder in (key_folder, response_folder, temporary):
                text = text.replace(f"{folder}{os.sep}", "")
            return text

        try:
            key_files, files = _saved(key, key_folder), _saved(responses, response_folder)
            systems = {plain(str(file)): file for file in files}
            key_names = {file.stem for file in key_files}
            named_alike = len(key_files) > 1 and all(file.stem in key_names for file in files)
            if together or named_alike or not files:
                systems = {"response": response_folder}
            key_path = key_files[0] if len(key_files) == 1 else key_folder
            scored = run_from_files(key_path, systems, label="uploads", **options)
        except InputError as error:
            file = error.file and plain(error.file)
            raise InputError(
                plain(error.cause), plain(error.fix), file, error.line, error.document
            ) from error
    scored.save(store)
    warnings = {name: list(map(plain, scores.warnings)) for name, scores in scored.scores.items()}
    return Scored(scored.run.id, warnings)


def _saved(uploads: Sequence[Upload], folder: Path) -> list[Path]:
    """Write the uploads into the folder, and return those that hold annotations.

    A second file of the same name goes into a subfolder "2", and so on.
    """
    seen: Counter[str] = Counter()
    for given, content in uploads:
        name = Path(given).name
        seen[name.casefold()] += 1
        copy = seen[name.casefold()]
        path = folder / name if copy == 1 else folder / str(copy) / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            fix = "rename the file, or free some space"
            raise InputError(f"the upload cannot be saved: {error.strerror}", fix, given) from error
    return files_in(folder)
