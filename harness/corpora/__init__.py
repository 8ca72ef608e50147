"""The named corpora. Each is a manifest in data/corpora and a loader in this package."""

import os
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

from platformdirs import user_cache_path

from corefio import Document, InputError
from harness.corpora.manifest import Manifest, PinnedFile, corpus_names, read_manifest
from harness.shipped import shipped


def data_home() -> Path:
    return Path(os.environ.get("HARNESS_DATA") or user_cache_path("coref-harness")).expanduser()


def note_on(name: str) -> str:
    """What a report should say of scores on the corpus of this name, if it is one of ours."""
    return read_manifest(name).note if name in corpus_names() else ""


@dataclass(frozen=True)
class Corpus:
    name: str
    manifest: Manifest

    @classmethod
    def named(cls, name: str) -> Self:
        return cls(name.lower(), read_manifest(name.lower()))

    @property
    def folder(self) -> Path:
        return data_home() / self.name if self.manifest.sources else shipped(self.name)

    def missing(self) -> list[PinnedFile]:
        return [file for file in self.manifest.files if not os.path.isfile(self.folder / file.path)]

    def holds(self, file: PinnedFile) -> bool:
        """Whether the file is there, with the pinned content."""
        try:
            return sha256((self.folder / file.path).read_bytes()).hexdigest() == file.sha256
        except OSError:
            return False

    def documents(self, split: str, fold: int = 0) -> list[Document]:
        if split not in self.manifest.splits:
            raise InputError(
                f"the corpus {self.name} has no split {split!r}",
                f"choose from {', '.join(self.manifest.splits)}",
            )
        if self._fault:
            fix = f"run `harness data fetch {self.name}`, or set HARNESS_DATA to the folder that holds it"
            raise InputError(f"the corpus {self.name} {self._fault}", fix, str(self.folder))
        return list(resolve_name(self.manifest.loader)(self.folder, split, fold))

    @cached_property
    def _fault(self) -> str | None:
        """A file that was cut short may still read, and its scores would pass for the corpus's."""
        files, missing = self.manifest.files, self.missing()
        if missing:
            partial = (
                f"is incomplete, without {len(missing)} of {len(files)} files, such as {missing[0].path}"
            )
            return partial if len(missing) < len(files) else "is not here"
        changed = next((file for file in files if not self.holds(file)), None)
        return changed and f"is damaged: {changed.path} differs from the published file"
