"""spaCy's parses on disk, one file a text, named by all that the parse depends on."""

import gzip
import hashlib
import zlib
from collections.abc import Sequence
from pathlib import Path

import msgspec

from corefio import InputError, Text
from corefio.files.output import replacing
from harness.storage.folders import cache_name, home, prepared_folder
from harness.text.parsing import pipeline
from harness.text.parsing.pipeline import Parse


def cached_parses(texts: Sequence[Text]) -> list[Parse]:
    parser = pipeline.versions().encode() + Path(pipeline.__file__).read_bytes()
    try:
        folder = prepared_folder(cache_name("parses"))
    except OSError as error:
        fix = "set HARNESS_HOME to a folder that you can write to"
        raise InputError(f"parses cannot be stored: {error.strerror}", fix, str(home())) from error
    paths = [folder / f"{_digest(parser, text)}.json.gz" for text in texts]
    found = {path: parse for path in paths if (parse := _read(path))}
    missing = {path: text for path, text in zip(paths, texts, strict=True) if path not in found}
    if missing:
        for path, parse in zip(missing, pipeline.parse(list(missing.values())), strict=True):
            found[path] = parse
            with replacing(path) as temporary:
                temporary.write_bytes(gzip.compress(msgspec.json.encode(parse), compresslevel=3))
    return [found[path] for path in paths]


def _digest(parser: bytes, text: Text) -> str:
    content = msgspec.json.encode([text.words, text.sentence_starts, list(text.space_after)])
    return hashlib.sha256(parser + content).hexdigest()[:32]


def _read(path: Path) -> Parse | None:
    try:
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Parse)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError):
        return None
