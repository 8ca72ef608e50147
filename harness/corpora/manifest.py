"""What a file in data/corpora says of a corpus."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from corefio import InputError
from harness.scorers.protocol import ProtocolName, SingletonRule
from harness.storage.folders import shipped

MentionSource = Literal["gold", "predicted"]
SyntaxSource = Literal["corpus", "spacy"]


class Upstream(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    repository: str
    """On GitHub, as owner/name."""
    commit: str
    files: dict[str, str]
    """The sha256 of each, by its path in the repository."""
    strip: str = ""
    into: str = ""
    """A file's place in the corpus's folder is its path with `strip` replaced by this."""


class PinnedFile(NamedTuple):
    path: str
    remote: str
    """owner/name/commit/path"""
    sha256: str


class Manifest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    title: str
    licence: str
    credit: str
    loader: str
    """The import path of a function (folder, split, fold) -> documents."""
    splits: tuple[str, ...]
    protocol: ProtocolName
    singletons: SingletonRule | None = None
    """Where the protocol's rule does not suit the corpus."""
    folds: int = 1
    trains_on: str | None = None
    """For a corpus that only tests, the one whose training split stands in."""
    mentions: MentionSource = "gold"
    """Predicted, where the gold mentions would give the answer away."""
    syntax: SyntaxSource = "corpus"
    note: str = ""
    """Goes with every report of its scores."""
    sources: tuple[Upstream, ...] = ()
    """None for a corpus that comes with the package."""

    @property
    def files(self) -> list[PinnedFile]:
        return [
            PinnedFile(
                source.into + path.removeprefix(source.strip),
                f"{source.repository}/{source.commit}/{path}",
                sha256,
            )
            for source in self.sources
            for path, sha256 in source.files.items()
        ]


def corpus_names() -> list[str]:
    return sorted(path.stem for path in shipped("corpora").glob("*.toml"))


def read_manifest(name: str) -> Manifest:
    if name not in (names := corpus_names()):
        fix = f"choose from {', '.join(names)}, or give your own files with --train and --test"
        raise InputError(f"no corpus is called {name!r}", fix)
    return msgspec.toml.decode((shipped("corpora") / f"{name}.toml").read_bytes(), type=Manifest)
