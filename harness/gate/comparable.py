"""Whether two runs measure the same thing, and what else differs between them."""

from collections.abc import Iterator, Mapping
from typing import Any

from corefio import InputError
from harness.run import CorpusInfo, Run, Settings

_VERSION, _TYPES = "harness", ",types="
_FIX = "make both with the same key and settings, or write a new baseline with --out"


def check_comparable(baseline: Run, corpus: CorpusInfo, settings: Settings, signature: str) -> None:
    """Refuse a run that differs in its key, split, protocol or what the systems were shown."""
    expected = _setting(baseline.corpus, baseline.settings, baseline.signature)
    differences = _differences(expected, _setting(corpus, settings, signature))
    if found := [f"{name} is {was} in the baseline and {now} in the run" for name, was, now in differences]:
        raise InputError(f"the runs cannot be compared: {'; '.join(found)}", _FIX)


def check_same_key(one: Run, other: Run) -> None:
    if one.corpus.fingerprint != other.corpus.fingerprint:
        raise InputError(
            f"the runs have different keys: {_key(one.corpus)} and {_key(other.corpus)}",
            "compare runs on one key",
        )


def check_same_scoring(one: str, other: str) -> None:
    """For signatures. What the systems were shown may differ, since that is worth comparing."""
    shown = ("mentions", "pronoun-types", "syntax")
    for name, first, second in _differences(_fields(one), _fields(other)):
        if name not in shown:
            cause = f"the systems were scored differently: {name} is {first} for one and {second} for another"
            raise InputError(cause, "score them with the same key and options")


def other_differences(baseline: Run, current: Run) -> Iterator[str]:
    """What may explain a change, and is no reason to refuse."""
    for name, was, now in _differences(_circumstances(baseline), _circumstances(current)):
        yield f"{name}: {was} in the baseline, {now} now"
    for system in current.systems:
        if system not in baseline.systems:
            yield f"{system} is not in the baseline, so it is not gated"
            continue
        for name, was, now in _differences(
            baseline.systems[system].settings, current.systems[system].settings
        ):
            yield f"{system}'s {name}: {was} in the baseline, {now} now"


def _differences(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[tuple[str, Any, Any]]:
    """A field that only one has belongs to a metric that only one counted, or to another version."""
    return [(name, one[name], other[name]) for name in one if name in other and one[name] != other[name]]


def _fields(signature: str) -> dict[str, str]:
    """Whether a response has its own types is part of its answer, so that is left out, like the version."""
    fields = (field.partition(":") for field in signature.split("|"))
    return {name: value.partition(_TYPES)[0] for name, _, value in fields if name != _VERSION}


def _setting(corpus: CorpusInfo, settings: Settings, signature: str) -> dict[str, Any]:
    protocol = settings.protocol
    recorded = {
        "protocol": protocol.name,
        "singletons": protocol.singletons,
        "match": protocol.match,
        "mentions": settings.mentions or "the response's own",
        "syntax": settings.syntax,
    }
    split = {"split": corpus.split} if corpus.split else {}
    fields = _fields(signature)
    fields.pop("key", None)
    return split | {"key": _key(corpus)} | fields | recorded


def _key(corpus: CorpusInfo) -> str:
    return f"{corpus.fingerprint} ({corpus.documents} documents)"


def _circumstances(run: Run) -> dict[str, Any]:
    training = run.settings.training
    known = {
        "Version of harness": run.version,
        "Commit": run.commit,
        "Training data": training and training.fingerprint,
        "Source of the ACE value's entity types": run.signature.partition(_TYPES)[2].partition("|")[0],
    }
    return {name: value for name, value in known.items() if value}
