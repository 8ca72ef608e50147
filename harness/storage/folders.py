"""The folders that harness uses: its home, and the data that comes with the package.

The home is HARNESS_HOME, and holds the runs and the caches. It may be a project's own folder, so harness
changes only the parts that it made, which it knows by the .gitignore that it put in them.
"""

import os
import shutil
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from corefio.files.output import UNFINISHED
from harness.storage.home import home

ABANDONED_SECONDS = 3600
"""What has been unfinished for this long was left by a process that was killed."""
_IGNORE_ALL = "*\n"


def prepared_folder(name: str, root: Path | None = None) -> Path:
    """Return a folder under the home, ready for writing.

    One that harness makes ignores itself in git, and is cleared of what killed processes left.
    One that the user made is left as it is.
    """
    folder = (root or home()) / name
    with suppress(FileExistsError):
        folder.mkdir(parents=True)
        hide_from_git(folder)
    if _is_ours(folder):
        for leftover in folder.glob(f"{UNFINISHED}*"):
            with suppress(OSError):
                if time.time() - leftover.stat().st_mtime > ABANDONED_SECONDS:
                    shutil.rmtree(leftover)
    return folder


def cache_name(name: str) -> str:
    """Return a cache's place under the home: `name`, or a folder inside it if the user made that one."""
    folder = home() / name
    if os.path.isdir(folder) and not _is_ours(folder):
        return f"{name}/harness-cache"
    return name


def hide_from_git(folder: Path) -> None:
    """Keep a folder that harness has just made out of git, since it may hold corpus text."""
    (folder / ".gitignore").write_text(_IGNORE_ALL, encoding="utf-8")


def _is_ours(folder: Path) -> bool:
    try:
        return (folder / ".gitignore").read_text(encoding="utf-8", errors="replace") == _IGNORE_ALL
    except OSError:
        return False


def shipped(name: str) -> Path:
    """Return a subfolder of data/, which comes with the package."""
    return package_folder("harness.data") / name


def package_folder(package: str) -> Path:
    """Return the folder that holds one of our packages, in a checkout or in an installed copy."""
    return Path(next(iter(import_module(package).__path__))).resolve()
