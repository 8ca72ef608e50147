"""Which of the uploaded responses make up one system.

A system answers each document once. So files that answer different documents belong together, and files
that answer the same document are rivals.
"""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from corefio import InputError
from corefio.files.paths import owner_of
from corefio.reading import files_in, read
from harness.inputs.paths import Key
from harness.runs.system_names import distinct

Answers = Mapping[Path, set[str]]
"""The ids of the key's documents that each file answers. There are none for a file that cannot be read."""


class UploadedSystem(NamedTuple):
    """The file or folder to score as one system, and the names of the files in it."""

    path: Path
    files: list[str]


def systems_in(folder: Path, key: Key, format: str | None, gather_in: Path) -> dict[str, UploadedSystem]:
    """Return the systems among a folder's responses, by name.

    Each subfolder is one system, unless it holds rivals. Loose files that belong together are copied to a
    folder of their own under `gather_in`.
    """
    files = files_in(folder)
    key_ids = {document.id for document in key.documents}
    answers = {file: _answered(file, key, key_ids, format) if len(files) > 1 else set() for file in files}
    groups = _groups(folder, answers)
    names = distinct(_name(group, folder) for group in groups)
    systems = {}
    for name, group in zip(names, groups, strict=True):
        path = group[0] if len(group) == 1 else _gathered(group, gather_in / name)
        members = files_in(group[0]) if group[0].is_dir() else group
        systems[name] = UploadedSystem(path, [file.relative_to(folder).as_posix() for file in members])
    return systems


def _answered(file: Path, key: Key, key_ids: set[str], format: str | None) -> set[str]:
    try:
        ids = {response.id for response in read(file, format, "response")}
        if ids <= key_ids:  # Pairing goes through the whole key, which is slow if done for every file.
            return ids
        return {document.id for document, response in key.paired(file, format) if response is not None}
    except InputError:
        return set()  # Scoring will report the fault.


def _groups(folder: Path, answers: Answers) -> list[list[Path]]:
    """Return each system of a folder as one subfolder, one file, or several of the folder's own files."""
    children: dict[Path, dict[Path, set[str]]] = {}
    for file, ids in answers.items():
        children.setdefault(folder / file.relative_to(folder).parts[0], {})[file] = ids
    groups = []
    for child, inside in children.items():
        if child.is_dir():
            groups += [[child]] if _are_disjoint(inside.values()) else _groups(child, inside)
    loose = [child for child in children if not child.is_dir()]
    everything = set().union(*answers.values())
    parts = [file for file in loose if answers[file] and answers[file] != everything]
    # If the parts overlap, nothing tells which of them belong together, so each stands alone.
    if len(parts) > 1 and _are_disjoint(answers[file] for file in parts):
        return [*groups, parts, *([file] for file in sorted(set(loose) - set(parts)))]
    return [*groups, *([file] for file in loose)]


def _are_disjoint(sets: Iterable[set[str]]) -> bool:
    members = [member for one in sets for member in one]
    return len(members) == len(set(members))


def _name(group: Sequence[Path], folder: Path) -> str:
    path = group[0] if len(group) == 1 else group[0].parent / "response"
    # A folder such as "2" only keeps a file apart from its namesake, and is no name by itself.
    if path.name.isdigit() and path.is_dir():
        inside = list(path.iterdir())
        path = inside[0] if len(inside) == 1 else path / "response"
    return path.relative_to(folder).as_posix()


def _gathered(files: Sequence[Path], target: Path) -> Path:
    """Copy files of one folder to a new one, with their companions, such as the .txt of an .ann."""
    wanted = set(files)
    target.mkdir(parents=True)
    for file in files[0].parent.iterdir():
        if file in wanted or owner_of(file) in wanted:
            shutil.copy(file, target)
    return target
