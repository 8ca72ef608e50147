"""The policy of scoring, including every point on which the official scorers disagree."""

from typing import Literal, TypedDict, Unpack

import msgspec
from msgspec import Struct, structs

from corefio import Document, InputError
from corefio.formats import FORMATS

ProtocolName = Literal["conll2012", "corefud", "ace", "gap"]
SingletonRule = Literal["keep", "drop"]
Match = Literal["exact", "partial", "head"]
Zeros = Literal["dependent", "linear"]
HeadRule = Literal["udapi", "nearest-root"]
AceEdition = Literal[2005, 2007, 2008]
AceValuation = Literal["level", "mention"]
Rule = Literal["ace_singletons", "head_rule"]
"""A field of the protocol whose default has changed since runs of format 1."""

_FORMER: dict[Rule, str] = {"ace_singletons": "keep", "head_rule": "nearest-root"}


class ScoringProtocol(Struct, frozen=True, kw_only=True):
    name: ProtocolName
    singletons: SingletonRule = "keep"
    match: Match = "exact"
    minimal_spans: bool = True
    """Whether a key mention's MIN string, where it has one, lets a shorter response mention match."""
    tree_heads: bool = True
    """Whether a file that names no heads gets them from the dependency trees, rather than first words."""
    head_rule: HeadRule = "udapi"
    """How matching finds a head in a tree: as udapi's MoveHead does, or as runs of format 1 did."""
    zeros: Zeros = "linear"
    """Whether zeros are aligned by their dependencies, or by position like any mention."""
    ace_edition: AceEdition = 2007
    ace_valuation: AceValuation = "level"
    ace_singletons: SingletonRule = "keep"
    """As `singletons`, except where `evaluate` gives systems the gold mentions."""

    @property
    def has_chains(self) -> bool:
        """Whether the key marks coreference chains. GAP's says only which of two names a pronoun means."""
        return self.name != "gap"

    @property
    def reports_entity_types(self) -> bool:
        """Whether the official scorer always breaks its score down by entity type, as NIST's does."""
        return self.name == "ace"

    @property
    def repeats(self) -> Literal["scorer.pl", "corefud-scorer"]:
        """Whose treatment of a repeated mention applies."""
        return "corefud-scorer" if self.name in ("corefud", "ace") else "scorer.pl"

    @property
    def blanc_keeps_response_classes(self) -> bool:
        """Whether BLANC counts a class of pairs that the response has and the key lacks."""
        return self.name == "corefud"


class Options(TypedDict, total=False):
    """What a user may choose. None leaves the choice to the protocol."""

    protocol: ProtocolName | None
    singletons: SingletonRule | None
    match: Match | None
    zeros: Zeros | None
    ace_edition: AceEdition | None
    ace_valuation: AceValuation | None


PROTOCOLS: dict[str, ScoringProtocol] = {
    "conll2012": ScoringProtocol(name="conll2012"),
    "corefud": ScoringProtocol(
        name="corefud", singletons="drop", match="head", zeros="dependent", ace_singletons="drop"
    ),
    "ace": ScoringProtocol(name="ace", match="head"),
    "gap": ScoringProtocol(name="gap"),
}


def default_protocol(key: Document) -> str:
    """That of the official scorer which reads the key's format."""
    return FORMATS[key.origin.format].protocol if key.origin.format else "conll2012"


def choose_protocol(default: str = "conll2012", **options: Unpack[Options]) -> ScoringProtocol:
    """The protocol that the options ask for; `default` is that of the key's format or corpus."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}; choose from {', '.join(Options.__annotations__)}")
    try:
        chosen = {
            name: value for name, value in msgspec.convert(options, Options).items() if value is not None
        }
    except msgspec.ValidationError as error:
        raise InputError(f"a scoring option is wrong: {error}", "see `harness score --help`") from error
    name = str(chosen.pop("protocol", default))
    if name == "ace" != default:  # only APF marks the heads that ACE matches on
        chosen.setdefault("match", "exact")
    return structs.replace(
        PROTOCOLS[name],
        **chosen,
        minimal_spans=options.get("match") != "exact",
        tree_heads=options.get("protocol") != "corefud",
        ace_singletons=options.get("singletons") or PROTOCOLS[name].singletons,
    )


def rules_to_recount(protocol: ScoringProtocol, chosen_singletons: SingletonRule | None) -> tuple[Rule, ...]:
    """The rules that a run of format 1 with the same options would have had otherwise.

    A stored run is counted under their former values too, since its baseline may be such a run.
    """
    rules: list[Rule] = []
    if protocol.ace_singletons == "drop" and not chosen_singletons:
        rules.append("ace_singletons")
    if protocol.match != "exact":
        rules.append("head_rule")
    return tuple(rules)


def with_former(protocol: ScoringProtocol, *rules: Rule) -> ScoringProtocol:
    return structs.replace(protocol, **{rule: _FORMER[rule] for rule in rules})
