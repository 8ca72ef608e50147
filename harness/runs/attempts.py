"""A record of the commands that began and gave no run, so that an earlier run is not judged in their place.

An attempt is a small file in the store with the time when a command began. There is one for each name that
its run would have: `latest`, a label, or the path of a file.
"""

import os
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

LATEST = "latest"


def names_of(label: str | None, out: str | None) -> list[str]:
    """Return the names that a run gets from the options --label and --out."""
    names = [LATEST]
    if label:
        names.append(label)
    if out:
        names.append(os.path.realpath(out))
    return names


def begin(home: Path, names: list[str]) -> None:
    """Record that a run with these names is due. A folder in which no run is stored is left untouched."""
    with suppress(OSError):  # plain scoring must work beside a store that it cannot write to
        if any(home.glob("runs/*/key.json.gz")):
            for name in names:
                _file(home, name).write_text(str(time.time()), encoding="ascii")


def finish(home: Path, names: list[str]) -> None:
    """Record that these names now mean the run that was due."""
    for name in names:
        _file(home, name).unlink(missing_ok=True)


def unfinished_since(home: Path, reference: str, moment: float) -> bool:
    """Return whether a command began after this moment to make a run of this name, and did not."""
    name = os.path.realpath(reference) if os.path.isfile(reference) else reference
    try:
        return float(_file(home, name).read_bytes()) > moment
    except (FileNotFoundError, NotADirectoryError):
        return False
    except ValueError:  # the command was killed while it wrote the time
        return True


def _file(home: Path, name: str) -> Path:
    return home / "runs" / f".attempt-{sha256(os.fsencode(name)).hexdigest()[:16]}"
