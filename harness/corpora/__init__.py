"""The named corpora. Each has a manifest in data/corpora, which pins its files and names its loader."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, Self

from platformdirs import user_cache_path

from corefio import Document, InputError
from harness.corpora.manifest import Manifest, PinnedFile, corpus_names, read_manifest
from harness.storage.folders import shipped


def data_home() -> Path:
    """Return the folder that holds the fetched corpora: HARNESS_DATA, or the user's cache folder."""
    return Path(os.environ.get("HARNESS_DATA") or user_cache_path("coref-harness")).expanduser()


def note_on(name: str) -> str:
    """Return what a report should say of scores on the corpus of this name, if it is one of ours."""
    return read_manifest(name).note if name in corpus_names() else ""


@dataclass(frozen=True)
class Corpus:
    """A named corpus, whose files may or may not have been fetched."""

    name: str
    manifest: Manifest

    @classmethod
    def named(cls, name: str) -> Self:
        """Return the corpus of this name, in any letter case, or raise InputError."""
        return cls(name.lower(), read_manifest(name.lower()))

    @property
    def folder(self) -> Path:
        """The folder where its files are, or will be once they are fetched."""
        return data_home() / self.name if self.manifest.sources else shipped(self.name)

    @cached_property
    def missing_or_altered(self) -> list[PinnedFile]:
        """The files that need fetching. One that was cut short might read, and score wrongly."""
        return [file for file in self.manifest.files if _sha256(self.folder / file.path) != file.sha256]

    @property
    def status(self) -> Literal["ready", "missing", "incomplete"]:
        """Whether all, none or only some of the published files are here."""
        if not self.missing_or_altered:
            return "ready"
        present = any(os.path.exists(self.folder / file.path) for file in self.manifest.files)
        return "incomplete" if present else "missing"

    def documents(self, split: str, fold: int = 0) -> list[Document]:
        """Read one split of one fold, or raise InputError if the corpus is not whole."""
        if split not in self.manifest.splits:
            raise InputError(
                f"the corpus {self.name} has no split {split!r}",
                f"choose from {', '.join(self.manifest.splits)}",
            )
        if self.missing_or_altered:
            cause = f"the corpus {self.name} is {self.status}"
            if self.status == "incomplete":
                files = self.missing_or_altered
                cause += f": {files[0].path} is absent or altered ({len(files)} in all)"
            fix = f"run `harness data fetch {self.name}`, or set HARNESS_DATA to the folder that holds it"
            raise InputError(cause, fix, str(self.folder))
        documents = resolve_name(self.manifest.loader)(self.folder, split, fold)
        return [replace(document, dataset=f"{self.name}:{split}") for document in documents]


def _sha256(path: Path) -> str | None:
    try:
        return sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None
