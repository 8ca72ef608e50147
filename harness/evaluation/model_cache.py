"""The trained states of built-in systems, cached under a key of all that they depend on.

That is the system's class and settings, any pretrained weights, the training data, the libraries' versions,
and the source of the packages that a system can import or that prepare its data. An edit to any of those
files means training again.
"""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from msgspec import Raw

from harness.evaluation.inspection import Capabilities
from harness.storage.cache import Cache, digest_of
from harness.storage.source_files import our_source_files, source_digest
from harness.systems.registry import Entry

MAX_SIZE = 2**30
"""Past this many bytes, the models that have been unused for longest are deleted."""
_LIBRARIES = ("lightgbm", "nltk", "numpy", "scikit-learn", "scipy")
_PACKAGES = (
    "corefio",
    "harness.scorers",
    "harness.systems",
    "harness.corpora",
    "harness.text.parsing",
    "harness.evaluation",
)
_STARTED = time.time()


class ModelCache:
    """The cache as one evaluation sees it. A state is the JSON of what a system's `state()` returns."""

    def __init__(self) -> None:
        self._cache = Cache("models", Raw)
        self._sources = our_source_files(*_PACKAGES)
        self._code = source_digest(*_PACKAGES), sys.version, _versions(_LIBRARIES)

    def key(self, entry: Entry, capabilities: Capabilities, training_digest: str) -> str:
        """Return the key of a system that is trained on the data with this digest."""
        system = entry.path, sorted(capabilities.settings.items()), capabilities.fingerprint
        return digest_of([repr((system, training_digest, self._code, _versions(entry.libraries))).encode()])

    def load(self, key: str) -> bytes | None:
        """Return a cached state, or None if there is none."""
        state = self._cache.load(key)
        return None if state is None else bytes(state)

    def save(self, key: str, state: bytes) -> None:
        """Keep a state, unless the source was edited meanwhile and may not be the code that trained it."""
        with suppress(OSError):
            if not any(_STARTED < file.stat().st_mtime <= time.time() for file in self._sources):
                self._cache.save(key, Raw(state))
                self._cache.prune(MAX_SIZE)


def _versions(libraries: Iterable[str]) -> list[str]:
    found = []
    for library in libraries:
        with suppress(PackageNotFoundError):
            found.append(version(library))
    return found
