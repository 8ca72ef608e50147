"""The line that says how a score was made, and of which key."""

from collections.abc import Iterable, Mapping
from hashlib import sha256

from msgspec.json import Encoder

from corefio import Document
from scorers.matching.heads import FROM_FILE
from scorers.protocol import Protocol
from scorers.version import __version__

_encode = Encoder().encode


def digest(key: Document) -> bytes:
    """Of the words and entities, in any order. Baselines hold these, so the recipe must never change."""
    entities = sorted([b"".join(sorted(map(_encode, entity))) for entity in key.entities])
    return sha256(b"\n".join([" ".join(key.words).encode(errors="replace"), *entities])).digest()


def fingerprint(digests: Iterable[bytes]) -> str:
    return sha256(b"".join(sorted(digests))).hexdigest()[:12]


def signature(protocol: Protocol, provenance: Mapping[str, set[str]], key: str, with_ace: bool) -> str:
    fields = {"harness": __version__, "protocol": protocol.name}
    if protocol.name != "gap":
        fields["match"] = protocol.match + "+min" * ("min" in provenance)
        if "heads" in provenance:
            fields["heads"] = "+".join(sorted(provenance["heads"] - {FROM_FILE})) or FROM_FILE
        fields["singletons"] = protocol.singletons
    if protocol.name == "corefud":
        fields["zeros"] = protocol.zeros
    if with_ace:
        # Only ACE-style entities have types that came from somewhere.
        types = next(
            (source for source in ("both", "key", "none") if source in provenance.get("types", ())), None
        )
        settings = f"{protocol.ace_edition},{protocol.ace_valuation},singletons={protocol.ace_singletons}"
        fields |= {"ace-style": f"{settings},types={types}"} if types else {"ace": settings}
    return "|".join(f"{name}:{value}" for name, value in (fields | {"key": key}).items())
