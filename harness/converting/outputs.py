"""Outputs that hold a file for each dataset: folders and zip archives."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from corefio.files.archives import packing
from corefio.files.output import STANDARD_STREAM, check_not_an_input
from corefio.reading import PathLike, is_archive
from corefio.writing import WRITERS


def holds_several_files(output: PathLike, format: str | None) -> bool:
    """Return whether the output is a folder or an archive.

    A folder that is not there yet ends in a slash, or has a name with no extension while no format is given.
    """
    path = os.fspath(output)
    if path.endswith(("/", os.sep)) or os.path.isdir(path) or is_archive(path):
        return True
    return not (format or Path(path).suffix or os.path.lexists(path) or path in ("", STANDARD_STREAM))


@contextmanager
def files_for(
    datasets: Collection[str], output: PathLike, format: str, inputs: Collection[PathLike]
) -> Iterator[dict[str, Path]]:
    """Give the file to write for each dataset, having made sure that none of them is an input."""
    check_not_an_input(output, *(() if os.path.isdir(output) else inputs))
    with packing(output) if is_archive(output) else nullcontext(Path(output)) as folder:
        suffix = WRITERS[format].suffixes[0]
        # The name of a corpus's split has a colon, which not every file system allows.
        files = {
            dataset: folder / f"{dataset.replace(':', '-') or 'documents'}{suffix}" for dataset in datasets
        }
        for file in filter(Path.exists, files.values()):
            check_not_an_input(file, *inputs)
        yield files
