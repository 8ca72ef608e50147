"""spaCy's parses, cached on disk under a key of the text and of all else that a parse depends on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from corefio import Text
from harness.storage.cache import Cache, digest_of
from harness.text.parsing import pipeline
from harness.text.parsing.pipeline import Parse


def cached_parses(texts: Sequence[Text]) -> list[Parse]:
    """Return each text's parse. Only the texts that the cache lacks go to spaCy."""
    cache = Cache("parses", Parse)
    parser = pipeline.versions().encode() + Path(pipeline.__file__).read_bytes()
    keys = [_key(parser, text) for text in texts]
    parses: dict[str, Parse] = {}
    missing: dict[str, Text] = {}
    for key, text in zip(keys, texts, strict=True):
        if parse := cache.load(key):
            parses[key] = parse
        else:
            missing[key] = text
    if missing:  # spaCy is slow to load
        for key, parse in zip(missing, pipeline.parse(list(missing.values())), strict=True):
            parses[key] = parse
            cache.save(key, parse)
    return [parses[key] for key in keys]


def _key(parser: bytes, text: Text) -> str:
    return digest_of(
        [parser, msgspec.json.encode([text.words, text.sentence_starts, list(text.space_after)])]
    )
