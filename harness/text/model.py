"""A model file: a mention detector and the systems trained on its mentions, as gzipped JSON."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from corefio import InputError
from corefio.files.output import PathLike
from corefio.files.source import Source
from harness.runs.run import CorpusInfo
from harness.storage.folders import shipped

FORMAT = 1
SHIPPED = shipped("weights") / "gum.json.gz"
_RETRAIN = "give a file that this version of `harness train` wrote"


class Trained(Struct, frozen=True):
    settings: dict[str, Any]
    """Those that were given, less any credential."""
    state: Raw


class _Versioned(Struct, frozen=True, kw_only=True):
    model_format: int


class Model(_Versioned, frozen=True, kw_only=True):
    version: str
    parser: str
    training: CorpusInfo
    detector: Raw
    systems: dict[str, Trained]
    """The first is the default."""

    def to_bytes(self) -> bytes:
        return gzip.compress(msgspec.json.encode(self), mtime=0)


def read_model(path: PathLike) -> Model:
    text = Source(Path(path), os.fspath(path)).text()
    with blaming(path):
        if (found := msgspec.json.decode(text, type=_Versioned).model_format) != FORMAT:
            raise ValueError(f"it has format {found}, and this version reads format {FORMAT}")
        model = msgspec.json.decode(text, type=Model)
        if not model.systems:
            raise ValueError("it holds no system")
        return model


def check_replaceable(path: PathLike) -> None:
    """Refuse to write a model over a file that holds anything but another model."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    try:
        msgspec.json.decode(Source(Path(path), os.fspath(path)).text(), type=_Versioned)
    except (InputError, msgspec.DecodeError, RecursionError) as error:
        cause = "this file is not a model of harness, so it is not replaced"
        raise InputError(cause, "choose another name, or remove the file", os.fspath(path)) from error


@contextmanager
def blaming(path: PathLike) -> Iterator[None]:
    """Whatever goes wrong in restoring from a model file is the file's fault."""
    try:
        yield
    except Exception as error:
        why = str(error) if isinstance(error, ValueError | msgspec.DecodeError) else repr(error)
        raise InputError(f"this is not a usable model: {why[:200]}", _RETRAIN, os.fspath(path)) from error
