"""Downloading a corpus, file by file. A file appears only once its sha256 is the manifest's."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.parse import quote

import pooch
from requests import RequestException

from corefio import InputError
from harness.corpora import Corpus
from harness.corpora.manifest import PinnedFile

GITHUB = "https://raw.githubusercontent.com"
CONNECTIONS = 4


def fetch(corpus: Corpus, files: list[PinnedFile], mirror: str | None = None) -> Iterator[None]:
    """Yields as each file arrives. A mirror serves them as GitHub does, at owner/name/commit/path."""
    pooch.get_logger().setLevel("WARNING")
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        yield from pool.map(partial(_download, corpus, (mirror or GITHUB).rstrip("/")), files)


def _download(corpus: Corpus, server: str, file: PinnedFile) -> None:
    url, target = f"{server}/{quote(file.remote)}", corpus.folder / file.path
    again = f"run `harness data fetch {corpus.name}` again, which keeps the files that have arrived"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        downloader = pooch.HTTPDownloader(chunk_size=2**16)
        pooch.retrieve(url, f"sha256:{file.sha256}", target.name, target.parent, downloader=downloader)
        target.chmod(target.parent.stat().st_mode & 0o666)  # pooch leaves it to its owner alone
    except RequestException as error:
        why = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        raise InputError(
            f"the download failed ({why})", f"check the network or --mirror, and {again}", url
        ) from error
    except ValueError as error:
        cause = "the server sent a file whose sha256 is not the manifest's, and it was discarded"
        raise InputError(cause, f"try another --mirror, or {again}", url) from error
    except OSError as error:
        fix = "free some space, or set HARNESS_DATA to a folder that you can write to"
        raise InputError(f"cannot be written: {error.strerror}", fix, os.fspath(target)) from error
