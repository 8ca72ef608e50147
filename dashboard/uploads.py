"""From uploaded files to a stored run, by way of the same readers as the command line."""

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
    run: str
    warnings: dict[str, list[str]]
    """By system."""


def score_uploads(
    key: Sequence[Upload],
    responses: Sequence[Upload],
    store: Store,
    together: bool,
    **options: Unpack[Options],
) -> Scored:
    """Each response file is a system, unless they come `together` or are named like the key's files."""
    with TemporaryDirectory(prefix="harness-upload-") as temporary:
        key_folder, response_folder = Path(temporary, "key"), Path(temporary, "response")

        def plain(text: str) -> str:
            """With the files called as their user knows them."""
            for folder in (key_folder, response_folder, temporary):
                text = text.replace(f"{folder}{os.sep}", "")
            return text

        try:
            key_files, files = _saved(key, key_folder), _saved(responses, response_folder)
            systems = {plain(str(file)): file for file in files}
            named_alike = len(key_files) > 1 and {f.stem for f in files} <= {f.stem for f in key_files}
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
    return Scored(scored.run.id, {name: list(map(plain, of.warnings)) for name, of in scored.scores.items()})


def _saved(uploads: Sequence[Upload], folder: Path) -> list[Path]:
    """Those that hold annotations. A second file of one name goes into a folder "2", and so on."""
    seen: Counter[str] = Counter()
    for given, content in uploads:
        name = Path(given).name
        seen[name.casefold()] += 1
        path = folder / (str(seen[name.casefold()]) if seen[name.casefold()] > 1 else "") / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            fix = "rename the file, or free some space"
            raise InputError(f"the upload cannot be saved: {error.strerror}", fix, given) from error
    return files_in(folder)
