"""Downloading a corpus, file by file. A file appears only once its sha256 is the manifest's."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import Event
from urllib.parse import quote

import requests
import tenacity
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from corefio import InputError
from corefio.files.output import replacing
from harness.corpora import Corpus
from harness.corpora.manifest import PinnedFile
from harness.storage.addresses import without_login

GITHUB = "https://raw.githubusercontent.com"
CONNECTIONS = 4
TRIES = 6
FIRST_PAUSE_SECONDS = 0.5
"""The pause doubles after each try."""
LONGEST_PAUSE_SECONDS = 600
"""If the server asks for a longer one, the fetch ends and says so."""
TIMEOUT_SECONDS = 30
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
_TRANSIENT_ERRORS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def fetch(corpus: Corpus, files: list[PinnedFile], mirror: str | None = None) -> Iterator[None]:
    """Download files, and yield as each arrives. A mirror serves them at owner/name/commit/path."""
    ended = Event()

    def pause(seconds: float) -> None:
        if ended.wait(seconds):  # so that Ctrl-C need not wait for the pause
            raise InterruptedError

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_worth_retrying),
        stop=tenacity.stop_after_attempt(TRIES),
        wait=_pause_seconds,
        sleep=pause,
        reraise=True,
    )
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        try:
            yield from pool.map(partial(_download, corpus, (mirror or GITHUB).rstrip("/"), retrying), files)
        finally:
            ended.set()


def replaced_folder(corpus: Corpus) -> Path:
    """Return the folder that keeps the files that a fetch found in its way, which may be the user's work."""
    return corpus.folder.with_name(f"{corpus.name}-replaced")


def _download(corpus: Corpus, server: str, retrying: tenacity.Retrying, file: PinnedFile) -> None:
    """Download one file, check it, and put it in place. A file that was there is moved aside."""
    url, target = f"{server}/{quote(file.remote)}", corpus.folder / file.path
    again = f"run `harness data fetch {corpus.name}` again, which keeps the files that have arrived"
    try:
        content = retrying(_get, url)
    except requests.RequestException as error:
        why = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        fix = f"check the network or --mirror, and {again}"
        if seconds := _retry_after(error):
            fix = f"wait {seconds:.0f} s, as the server asks, and {again}"
        raise InputError(f"the download failed ({why})", fix, without_login(url)) from None
    if sha256(content).hexdigest() != file.sha256:
        cause = "the server sent a file whose sha256 is not the manifest's, and it was discarded"
        raise InputError(cause, f"try another --mirror, or {again}", without_login(url))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_file():
            version = sha256(target.read_bytes()).hexdigest()[:12]
            kept = replaced_folder(corpus) / version / file.path
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(target, kept)
    except OSError as error:
        fix = "free some space, or set HARNESS_DATA to a folder that you can write to"
        raise InputError(f"cannot be written: {error.strerror}", fix, os.fspath(target)) from error
    with replacing(target) as temporary:
        temporary.write_bytes(content)


def _get(url: str) -> bytes:
    response = requests.get(url, timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    return bytes(response.content)


def _is_worth_retrying(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        is_transient = error.response.status_code in _TRANSIENT_STATUSES or _retry_after(error) > 0
        return is_transient and _retry_after(error) <= LONGEST_PAUSE_SECONDS
    return isinstance(error, _TRANSIENT_ERRORS)


def _pause_seconds(state: tenacity.RetryCallState) -> float:
    asked = _retry_after(state.outcome.exception() if state.outcome else None)
    return max(asked, tenacity.wait_exponential(FIRST_PAUSE_SECONDS)(state))


def _retry_after(error: BaseException | None) -> float:
    """Return the seconds that the server asks to wait, whether it gives them or a date."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        with suppress(InvalidHeader):
            return Retry().parse_retry_after(error.response.headers.get("Retry-After", "0"))
    return 0
