"""Deciding which of the relations in a brat or WebAnno file are coreference.

Each annotation project names its own relations, so only the names can say. There are four kinds:

    coreference   Coreference, Anaphora, same_as   always taken
    vague         Link, refers_to                  taken in a file that has none of the first kind
    bridging      Bridging, part_of, Subset        never taken, since the ends are not the same entity
    other         President_of                     never taken
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from corefio.files.source import Source
from corefio.problems import InputError, Notice

_WORD_OF_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These are searched in a relation's name as lower-case words, so that President_of is no "ident".
_IDENTITY = re.compile(
    r"[ck]o ?r?ref|anaph|anafor|cataph|anteced"
    r"|\b(?:ana|cata|ident(?:ity|ical)?|equiv\w*|alias(?:es)?|pron(?:oun|ominal)?|appos(?:iti\w+)?)\b"
    r"|\bpred(?:icative)?$|\bsame(?: ?(?:as|entity|referent|person))?$"
)
_NEGATED = re.compile(r"^(?:no |non|not)")
_VAGUE = re.compile(r"(?:link(?:s|ed)?|chain|rel(?:ation)?|ref(?:ers?|erence|erent)?)(?: ?to)?")
_BRIDGING = re.compile(r"bridg|split|subset|member|part(?![ai])|whole|associat", re.IGNORECASE)

_CHAIN_LABEL = re.compile(r"(?:cluster|chain|coref[a-z]*|entity|group|set)?[-_ #]?\d+", re.IGNORECASE)

# What a file turned out to have. Each file leaves one in `Source.seen`, so that a folder is judged whole.
_NAMED, _GUESSED, _PASSED_OVER = "named coreference", "guessed links", "other relations"


def coreference_names(
    source: Source,
    tool: str,
    names: Iterable[str],
    *,
    unnamed: Collection[str] = (),
    has_links: bool = False,
) -> tuple[set[str], list[Notice]]:
    """Return the names of the relations to take as coreference, and a warning for each doubtful name.

    Args:
        tool: The tool that wrote the file, for messages.
        names: The names of the relations in one file.
        unnamed: Those that count as vague whatever they say, such as the names of brat's equivalences.
        has_links: Whether the file also links mentions by other means.

    Raises:
        InputError: At the last file of an input whose names leave its links in doubt.
    """
    names = {name for name in set(names) if not is_bridging(name)}
    sure = set(filter(_says_coreference, names))
    vague = {name for name in names if name in unnamed or _VAGUE.fullmatch(_as_words(name))}
    taken = sure or vague
    notices = []
    for name in sorted(names - sure):
        verdict = "taken" if name in taken else "not taken"
        notices.append(Notice(f"{tool} relations named {name!r} were {verdict} as coreference", source.name))
    if sure or has_links:
        source.seen.add(_NAMED)
    elif names:
        source.seen.add(_GUESSED if vague else _PASSED_OVER)
    if source.is_last:  # one file of a folder may just have no coreference
        _check_whole_input(source, tool)
    return taken, notices


def names_chain(label: str, has_relations: bool) -> bool:
    """Return whether a span's label names its chain, and not its type.

    A label such as Cluster3 always does. So does any that ends in a number, such as Person3, in a file that
    has no relations to link its spans.
    """
    return _CHAIN_LABEL.fullmatch(label) is not None or (not has_relations and label[-1:].isdecimal())


def _check_whole_input(source: Source, tool: str) -> None:
    """Refuse an input whose files disagree, or in which no relation could be taken."""
    if {_NAMED, _GUESSED} <= source.seen:
        cause = "some files name their coreference links, and others have only links with a vague name"
    elif _PASSED_OVER in source.seen and source.seen.isdisjoint({_NAMED, _GUESSED}):
        cause = f"there are {tool} relations, but none has a name that says coreference"
    else:
        return
    where = source.name if source.alone else str(Path(source.name).parent)
    raise InputError(cause, "name those that are coreference 'Coreference'", where)


def _says_coreference(name: str) -> bool:
    words = _as_words(name)
    return _IDENTITY.search(words) is not None and not _NEGATED.search(words)


def _as_words(name: str) -> str:
    """Return a name such as `SameAs` or `same_as` as `same as`."""
    return " ".join(_WORD_OF_NAME.findall(name.replace("é", "e"))).lower()


@lru_cache
def is_bridging(label: str) -> bool:
    """Return whether a relation's name says that its ends are related but not the same."""
    return _BRIDGING.search(label) is not None
