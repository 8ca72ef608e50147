"""The signature: a record of everything that can move a score.

It names the protocol's rules, what the systems were shown, and the key, by a hash of its words and entities
(the fingerprint) and of its other layers, such as its trees. It is printed as one line to quote beside a
score. Nothing parses that line back: two scores are checked for comparability on the data here.

Format 1 is the first format of stored runs. Its signatures recorded less, and some rules had other defaults.
"""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, Self

from msgspec import Struct, structs

from harness.scorers.fingerprints import fingerprint
from harness.scorers.matching.heads import FROM_FILE
from harness.scorers.protocol import ChangedRule, ScoringProtocol, with_former
from harness.scorers.version import __version__

Types = Literal["both", "key", "none"]
Mentions = Literal["gold", "predicted", "none", "unknown"]
"""The mentions that systems were given. They are unknown in an evaluation of ready predictions alone."""

_TYPES: tuple[Types, ...] = ("both", "key", "none")
_NONE = "none"
_LAYER_TITLES = {
    "sentences": "the hash of the key's sentence breaks",
    "tags": "the hash of the key's pronoun tags",
    "trees": "the hash of the key's trees",
    "order": "the hash of the key's order",
}


class Basis(Struct, frozen=True, kw_only=True):
    """What the input and the choice of metrics decided, as against the settings."""

    heads: tuple[str, ...] = ()
    """Where the key's heads came from. It is empty if matching needs none."""
    minimal_spans: bool = False
    """Whether the key has MIN strings, and they applied."""
    ace: bool = False
    """Whether the ACE value was counted."""
    types: Types | None = None
    """Which sides gave the types of ACE-style entities. It is None for APF, ACE's own format."""
    pronouns: bool = False
    """Whether pronouns were counted."""
    layers: dict[str, str] = {}
    """The hash of each layer of the key, or "none" if the key lacks it. A run of format 1 has no hashes."""

    @classmethod
    def of(
        cls, provenance: Mapping[str, set[str]], layers: Mapping[str, set[bytes]], metrics: Collection[str]
    ) -> Self:
        """Build the basis from what the batches noted about the input, and from the digests of the key's
        layers.
        """
        heads = provenance.get("heads", set())
        types = [source for source in _TYPES if source in provenance.get("types", ())]
        return cls(
            heads=tuple(sorted(heads - {FROM_FILE} or heads)),
            minimal_spans="min" in provenance,
            ace="ace" in metrics,
            types=types[0] if types and "ace" in metrics else None,
            pronouns="pronouns" in metrics,
            layers={name: fingerprint(found) if found else _NONE for name, found in sorted(layers.items())},
        )


class Difference(NamedTuple):
    """A reason why two scores cannot be compared: a condition, and its value for each of them."""

    name: str
    one: str
    other: str


class Signature(Struct, frozen=True, kw_only=True):
    """How a score was made, and of which key. `differences` is the one rule for what can be compared."""

    version: str = __version__
    protocol: ScoringProtocol
    key: str
    """The fingerprint of the key's words and entities."""
    basis: Basis = Basis()
    mentions: Mentions | None = None
    """Which mentions the systems were given. It is None for a response that was only scored."""
    made_elsewhere: tuple[str, ...] = ()
    """The ready predictions that stand beside systems with gold mentions. Their own mentions are unknown."""
    limited_from: int | None = None
    """The number of documents in the whole split, if only its first ones were evaluated."""
    partial: tuple[str, ...] = ()
    """The systems that failed on the way, and were scored on the answers that they had given."""
    pronoun_types: Literal["hidden", "gold"] | None = None
    """Whether the systems could see the entity types of pronouns, or None as for `mentions`."""
    syntax: Literal["corpus", "spacy"] = "corpus"
    """Where the tags and trees that the systems saw came from."""
    recounted: tuple[ChangedRule, ...] = ()
    """The rules under whose former value the documents were counted too. This moves no score."""

    @property
    def ace_style(self) -> bool:
        """Whether the ACE value is the adaptation to a key that is not APF."""
        return self.basis.types is not None

    def differences(self, other: "Signature", *, across_views: bool = False) -> list[Difference]:
        """Return the reasons why scores with these signatures cannot be compared, or none if they can.

        The version may differ, and so may the source of the entity types, which is part of a response's
        answer. With `across_views`, so may what the systems were shown.
        """
        ours, theirs = self._conditions(across_views), other._conditions(across_views)
        # A condition that only one has belongs to a metric that only one counted, or to a later version.
        return [
            Difference(name, value, theirs[name])
            for name, value in ours.items()
            if theirs.get(name, value) != value
        ]

    def rules_to_meet(self, other: "Signature") -> list[ChangedRule]:
        """Return the recounted rules for which `other` has the former value."""
        return [
            rule
            for rule in self.recounted
            if getattr(other.protocol, rule) == getattr(with_former(self.protocol, rule), rule)
        ]

    def under_former(self, *rules: ChangedRule) -> Self:
        """Return the signature of the counts that were made under these rules' former values."""
        left = tuple(rule for rule in self.recounted if rule not in rules)
        return structs.replace(self, protocol=with_former(self.protocol, *rules), recounted=left)

    def describe(self, documents: int) -> str:
        """Return the main settings in plain words, such as "30 documents, head match, singletons dropped"."""
        protocol = self.protocol
        parts = [f"{documents:,} document{'' if documents == 1 else 's'}"]
        if self.limited_from:
            parts = [f"only the first {documents:,} of {self.limited_from:,} documents"]
        if self.partial:
            parts.insert(0, f"PARTIAL RUN ({', '.join(self.partial)} did not finish)")
        if self.mentions:
            parts.append("no mentions given" if self.mentions == "none" else f"{self.mentions} mentions")
        if self.made_elsewhere:
            parts[-1] += f" (unknown for {', '.join(self.made_elsewhere)})"
        if not protocol.has_chains:
            return ", ".join([*parts, "GAP's rule"])
        fates = {"keep": "kept", "drop": "dropped"}
        parts += [f"{protocol.match} match", f"singletons {fates[protocol.singletons]}"]
        if self.basis.ace and protocol.ace_singletons != protocol.singletons:
            parts[-1] += f" ({fates[protocol.ace_singletons]} for the ACE value)"
        if protocol.repair:
            parts.append("repaired")
        return ", ".join(parts)

    def __str__(self) -> str:
        fields = {"harness": self.version} | self._rules()
        if not self.basis.layers:
            fields.pop("head-rule", None)  # so that a run of format 1 keeps the line that it was given
        if self.protocol.repair:
            fields["repair"] = "on"
        if self.ace_style:
            fields["ace-style"] += f",types={self.basis.types}"
        if self.mentions:
            fields["mentions"] = f"unknown+{self.mentions}" if self.made_elsewhere else self.mentions
        if self.pronoun_types:
            fields["pronoun-types"] = self.pronoun_types
        if self.limited_from:
            fields["limited-from"] = str(self.limited_from)
        if self.partial:
            fields["partial"] = "yes"
        if self.syntax != "corpus":
            fields["syntax"] = self.syntax
        fields |= {name: value for name, value in self.basis.layers.items() if value != _NONE}
        return "|".join(f"{name}:{value}" for name, value in (fields | {"key": self.key}).items())

    def _rules(self) -> dict[str, str]:
        """Return the protocol's rules that bear on these scores, under their printed names."""
        protocol, basis = self.protocol, self.basis
        rules: dict[str, str] = {"protocol": protocol.name}
        if not protocol.has_chains:
            return rules
        rules["match"] = protocol.match + ("+min" if basis.minimal_spans else "")
        if basis.heads:
            rules["heads"] = "+".join(basis.heads)
            rules["head-rule"] = protocol.head_rule + ("" if protocol.tree_heads else "+official")
        rules["singletons"] = protocol.singletons
        if protocol.name == "corefud" or protocol.zeros != "linear":
            rules["zeros"] = protocol.zeros
        if basis.ace:
            settings = f"{protocol.ace_edition},{protocol.ace_valuation},singletons={protocol.ace_singletons}"
            rules["ace-style" if self.ace_style else "ace"] = settings
        return rules

    def _conditions(self, across_views: bool) -> dict[str, str]:
        """Return all that must agree between two scores, under the names that a refusal uses."""
        conditions = {"key": self.key} | self._rules()
        conditions["repair"] = "on" if self.protocol.repair else "off"
        for layer, value in self.basis.layers.items():
            if layer != "sentences" or self.basis.pronouns:  # no other metric reads sentence breaks
                conditions[_LAYER_TITLES.get(layer, layer)] = value
        if not across_views:
            conditions |= {"mentions": self.mentions or "the response's own", "syntax": self.syntax}
            if self.mentions == "unknown":  # Format 1 signed ready predictions as having had gold mentions.
                del conditions["mentions"]
            if self.pronoun_types:
                conditions["pronoun-types"] = self.pronoun_types
        return conditions
