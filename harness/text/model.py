"""A model file: trained systems, and a mention detector for those that need one, as gzipped JSON."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from corefio import InputError
from corefio.files.output import PathLike, replacing
from corefio.files.source import MAX_HELD_SIZE
from harness.runs.run import CorpusInfo
from harness.storage.folders import shipped
from harness.storage.gzipped_json import UnreadableFile, read_gzipped_json, write_gzipped_json
from harness.systems.base import MissingLibrary
from harness.systems.registry import SHIPPED_MODEL, SYSTEMS

FORMAT = 1
SHIPPED = shipped("weights") / SHIPPED_MODEL
NO_DETECTOR = Raw(b"null")
_RETRAIN = "give a file that this version of `harness train` wrote"
_FORMER_NAMES = {
    "systems.candel.resolver:Candel": "candel",
    "systems.pairwise.system:Exact": "exact",
    "systems.pairwise.system:Greedy": "greedy",
    "systems.pairwise.system:LinkBest": "link-best",
    "systems.pairwise.system:LinkFirst": "link-first",
    "systems.ranker.system:Ranker": "ranker",
}
"""A model may name a built-in system by the module that it had when `systems` was a top-level package."""


class Trained(Struct, frozen=True):
    """One system in a model, with the JSON of what its `state()` returned."""

    settings: dict[str, Any]
    """These are the settings that were given, less any credential."""
    state: Raw


class _Versioned(Struct, frozen=True, kw_only=True):
    model_format: int


class Model(_Versioned, frozen=True, kw_only=True):
    """All that resolving raw text needs, with the versions and the documents that made it."""

    version: str
    parser: str
    training: CorpusInfo
    detector: Raw
    """This is `NO_DETECTOR` if every system finds its own mentions."""
    systems: dict[str, Trained]
    """The first system is the default."""


def write_model(path: PathLike, model: Model) -> None:
    """Write a model whole or not at all."""
    with replacing(path) as temporary:
        write_gzipped_json(temporary, model, level=9)


def read_model(path: PathLike) -> Model:
    """Return the model in a file, or raise InputError."""
    with blaming(path):
        content = read_gzipped_json(Path(path), Raw, max_size=MAX_HELD_SIZE)
        found = msgspec.json.decode(content, type=_Versioned).model_format
        if found != FORMAT:
            raise ValueError(f"it has format {found}, and this version reads format {FORMAT}")
        model = msgspec.json.decode(content, type=Model)
        if not model.systems:
            raise ValueError("it holds no system")
    return _with_current_names(model)


def _with_current_names(model: Model) -> Model:
    """Return the model with each system that is named by a former module under its built-in name."""
    systems = {}
    for name, trained in model.systems.items():
        if built_in := _FORMER_NAMES.get(name):
            name = SYSTEMS[built_in].path if built_in in model.systems else built_in
        systems[name] = trained
    return msgspec.structs.replace(model, systems=systems)


def check_replaceable(path: PathLike) -> None:
    """Refuse to write a model over a file that holds anything but another model."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    try:
        read_gzipped_json(Path(path), _Versioned, max_size=MAX_HELD_SIZE)
    except UnreadableFile as error:
        cause = "this file is not a model of harness, so it is not replaced"
        raise InputError(cause, "choose another name, or remove the file", os.fspath(path)) from error


@contextmanager
def blaming(path: PathLike, sparing: type[Exception] = MissingLibrary) -> Iterator[None]:
    """Report whatever goes wrong in the block as a fault of the model file, but for one kind of error."""
    try:
        yield
    except sparing:
        raise
    except Exception as error:
        why = (
            str(error)
            if isinstance(error, ValueError | UnreadableFile | msgspec.DecodeError)
            else repr(error)
        )
        raise InputError(f"this is not a usable model: {why[:200]}", _RETRAIN, os.fspath(path)) from error
