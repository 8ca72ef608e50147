"""Scoring protocols: the rules that decide which mentions count and which of them match.

The official scorers of CoNLL-2012, CorefUD, ACE and GAP disagree on many small points. A protocol settles
each of them as one of those scorers does, and a user's options can then change single rules. The key is the
correct annotation and the response is a system's. A singleton is an entity of one mention, and a zero is a
mention that no word expresses, such as a dropped subject.
"""

from typing import Literal, TypedDict, Unpack

import msgspec
from msgspec import Struct, structs

from corefio import Document, InputError
from corefio.formats import format_of

ProtocolName = Literal["conll2012", "corefud", "ace", "gap"]
SingletonRule = Literal["keep", "drop"]
Match = Literal["exact", "partial", "head"]
Zeros = Literal["dependent", "linear"]
HeadRule = Literal["udapi", "nearest-root"]
AceEdition = Literal[2005, 2007, 2008]
AceValuation = Literal["level", "mention"]
ChangedRule = Literal["ace_singletons", "head_rule"]
"""A field of the protocol whose default has changed since format 1, the first format of stored runs."""

_FORMER: dict[ChangedRule, str] = {"ace_singletons": "keep", "head_rule": "nearest-root"}


class ScoringProtocol(Struct, frozen=True, kw_only=True):
    """Every rule that a score was made under. Get one from `choose_protocol` or from `Scores.protocol`.

    Stored runs hold these fields by name, so renaming one needs a migration.

    Example:
        >>> protocol = choose_protocol("corefud")
        >>> protocol.name, protocol.match, protocol.singletons
        ('corefud', 'head', 'drop')
    """

    name: ProtocolName
    singletons: SingletonRule = "keep"
    """Whether entities of one mention are scored, or dropped from both sides."""
    match: Match = "exact"
    """What a response mention must share with the key's: all its words, a part with the head, or the head."""
    minimal_spans: bool = True
    """Whether a key mention's MIN string, where it has one, lets a shorter response mention match."""
    tree_heads: bool = True
    """Whether a file that names no heads gets them from the dependency trees, rather than first words."""
    head_rule: HeadRule = "udapi"
    """How matching finds a head in a tree: as udapi's MoveHead does, or as runs of format 1 did."""
    zeros: Zeros = "linear"
    """Whether zeros are aligned by their dependencies, or by position like any mention."""
    ace_edition: AceEdition = 2007
    """The year of NIST's rules for the ACE value."""
    ace_valuation: AceValuation = "level"
    """Whether an ACE entity is worth as much as its best mention, or the sum of its mentions."""
    ace_singletons: SingletonRule = "keep"
    """The rule for the ACE value. It follows `singletons`, unless `evaluate` gives systems gold mentions."""
    repair: bool = False
    """Whether a response that miscopies the text is aligned to the key's words, rather than refused."""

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
        """The official scorer whose treatment of a mention that is listed twice applies."""
        return "corefud-scorer" if self.name in ("corefud", "ace") else "scorer.pl"

    @property
    def blanc_keeps_response_classes(self) -> bool:
        """Whether BLANC counts a class of pairs that the response has and the key lacks."""
        return self.name == "corefud"


class Options(TypedDict, total=False):
    """The user's scoring options, which `choose_protocol` describes. None leaves one to the protocol."""

    protocol: ProtocolName | None
    singletons: SingletonRule | None
    match: Match | None
    zeros: Zeros | None
    ace_edition: AceEdition | None
    ace_valuation: AceValuation | None
    repair: bool | None


PROTOCOLS: dict[str, ScoringProtocol] = {
    "conll2012": ScoringProtocol(name="conll2012"),
    "corefud": ScoringProtocol(
        name="corefud", singletons="drop", match="head", zeros="dependent", ace_singletons="drop"
    ),
    "ace": ScoringProtocol(name="ace", match="head"),
    "gap": ScoringProtocol(name="gap"),
}


def default_protocol(key: Document) -> str:
    """Return the name of the protocol whose official scorer reads the key's format."""
    return format_of(key).protocol


def choose_protocol(default: str = "conll2012", **options: Unpack[Options]) -> ScoringProtocol:
    """Return the protocol to score under. An option that is None is left to the protocol.

    Args:
        default: The protocol that goes with the key's format or corpus.
        protocol: The protocol that the user asked for, in place of `default`. Asking for "corefud"
            reproduces corefud-scorer, which takes first words for the heads that a file does not name.
        singletons: Whether to "keep" or "drop" entities of one mention.
        match: How mentions are matched: "exact", "partial" or "head". Asking for "exact" also turns
            MUC's MIN strings off.
        zeros: How zeros are matched: by their dependencies ("dependent") or their positions ("linear").
        ace_edition: The year of NIST's rules for the ACE value: 2005, 2007 or 2008.
        ace_valuation: Whether an ACE entity is worth its highest "level" or the sum over each "mention".
        repair: Whether to align a miscopied response to the key's words, and drop its broken marks.

    Returns:
        The protocol, with every rule settled.

    Raises:
        InputError: If an option has a value that is not among its choices.
        TypeError: If there is no option of that name.

    Example:
        >>> chosen = choose_protocol("corefud", singletons="keep")
        >>> chosen.match, chosen.singletons
        ('head', 'keep')
    """
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    try:
        msgspec.convert(options, Options)
    except msgspec.ValidationError as error:
        fix = "choose from the values that `help(harness.score)` lists"  # a command checks its own
        raise InputError(f"a scoring option is wrong: {error}", fix) from error
    protocol, singletons, match = options.get("protocol"), options.get("singletons"), options.get("match")
    name = protocol or default
    if name not in PROTOCOLS:
        raise InputError(f"no protocol is called {name!r}", f"choose from {', '.join(PROTOCOLS)}")
    official = PROTOCOLS[name]
    # Only APF files, whose default protocol is ACE's, mark the heads that ACE matches on.
    lacks_ace_heads = name == "ace" and default != "ace"
    return structs.replace(
        official,
        singletons=singletons or official.singletons,
        match=match or ("exact" if lacks_ace_heads else official.match),
        minimal_spans=match != "exact",
        tree_heads=protocol != "corefud",
        zeros=options.get("zeros") or official.zeros,
        ace_edition=options.get("ace_edition") or official.ace_edition,
        ace_valuation=options.get("ace_valuation") or official.ace_valuation,
        ace_singletons=singletons or official.singletons,
        repair=bool(options.get("repair")),
    )


def rules_to_recount(
    protocol: ScoringProtocol, chosen_singletons: SingletonRule | None
) -> tuple[ChangedRule, ...]:
    """Return the rules that a run of format 1 with the same options would have had otherwise.

    A stored run is counted under their former values too, since its baseline may be such a run.
    """
    rules: list[ChangedRule] = []
    if protocol.ace_singletons == "drop" and not chosen_singletons:
        rules.append("ace_singletons")
    if protocol.match != "exact":
        rules.append("head_rule")
    return tuple(rules)


def with_former(protocol: ScoringProtocol, *rules: ChangedRule) -> ScoringProtocol:
    """Return the protocol with these rules as they were in runs of format 1."""
    return structs.replace(protocol, **{rule: _FORMER[rule] for rule in rules})
