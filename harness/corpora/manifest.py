"""Manifests: the TOML files in data/corpora, each of which describes one corpus and pins its files."""

from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from corefio import InputError
from harness.scorers.protocol import ProtocolName, SingletonRule
from harness.storage.folders import shipped

MentionSource = Literal["gold", "predicted"]
SyntaxSource = Literal["corpus", "spacy"]


class Upstream(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One commit of a repository that some of a corpus's files come from."""

    repository: str
    """The repository is on GitHub, and is given as owner/name."""
    commit: str
    files: dict[str, str]
    """This maps each file's path in the repository to its sha256."""
    strip: str = ""
    into: str = ""
    """A file's place in the corpus's folder is its path with `strip` replaced by this."""


class PinnedFile(NamedTuple):
    """A file of a corpus: its path in the corpus's folder, its place on a server, and its checksum."""

    path: str
    remote: str
    """This has the form owner/name/commit/path."""
    sha256: str


class Manifest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A corpus's description, and the defaults for evaluating on it."""

    title: str
    licence: str
    credit: str
    loader: str
    """This is the import path of a function (folder, split, fold) -> documents."""
    splits: tuple[str, ...]
    protocol: ProtocolName
    singletons: SingletonRule | None = None
    """This is set where the protocol's rule for singletons does not suit the corpus."""
    folds: int = 1
    trains_on: str | None = None
    """A corpus that only tests names the one whose training split stands in."""
    mentions: MentionSource = "gold"
    """Mentions are predicted where the gold mentions would give the answer away."""
    syntax: SyntaxSource = "corpus"
    note: str = ""
    """This sentence goes with every report of the corpus's scores."""
    sources: tuple[Upstream, ...] = ()
    """A corpus that comes with the package has no sources."""

    @property
    def files(self) -> list[PinnedFile]:
        """All the files that the corpus consists of."""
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
    """Return the names of the corpora that have a manifest."""
    return sorted(path.stem for path in shipped("corpora").glob("*.toml"))


def read_manifest(name: str) -> Manifest:
    """Return the manifest of a named corpus, or raise InputError."""
    names = corpus_names()
    if name not in names:
        fix = f"choose from {', '.join(names)}, or give your own files with --train and --test"
        raise InputError(f"no corpus is called {name!r}", fix)
    return msgspec.toml.decode((shipped("corpora") / f"{name}.toml").read_bytes(), type=Manifest)
