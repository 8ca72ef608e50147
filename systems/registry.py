"""The table of built-in systems, under the names that `--system` takes.

Each is given by its import path, so that listing them imports none of their libraries.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

SHIPPED_MODEL = "gum.json.gz"


class Entry(NamedTuple):
    """What is known of a system before it is imported. Its `path` is written `module:Class`."""

    path: str
    summary: str
    presets: Mapping[str, Any] = MappingProxyType({})
    """These keyword arguments go to the constructor, and a user's settings override them."""
    family: str | None = None
    """Systems of one family share work through `TrainingSet.shared`, so they are fitted in one process.

    The exhaustive systems make two families, since as one they would take longer than all the others.
    """
    needs_syntax: bool = True
    """Whether it needs part-of-speech tags and dependency trees."""
    quick: bool = True
    """Whether it runs by default on a corpus of GUM's size, and not only on a small one."""
    download_megabytes: int = 0
    """About how much its first use downloads. A system that downloads runs only when it is named."""
    libraries: tuple[str, ...] = ()
    """The optional libraries that it needs. A new version of one means training again."""
    finds_mentions: bool = False
    """Whether it finds mentions in a view that has none, having learned that from views that had none."""
    shipped_model: str = SHIPPED_MODEL
    """The file in data/weights/ with which it resolves raw text, unless the user gives another."""
    raw_text_presets: Mapping[str, Any] = MappingProxyType({})
    """When it resolves raw text, these override the settings that it was trained with."""


SYSTEMS: dict[str, Entry] = {
    # Pronoun resolvers
    "candel": Entry(
        "harness.systems.pronouns.candel.resolver:Candel",
        "Pronouns: CANDEL's learned parse-path patterns, with the paper's score.",
        family="candel",
    ),
    "candel-ratio": Entry(
        "harness.systems.pronouns.candel.resolver:Candel",
        "Pronouns: CANDEL scored by its patterns' mean ratio, an extension.",
        presets={"score": "ratio", "pairs": "all"},
        family="candel",
    ),
    "hobbs": Entry(
        "harness.systems.pronouns.hobbs:Hobbs", "Pronouns: Hobbs's naive search of the parse tree."
    ),
    "nearest": Entry("harness.systems.floors:Nearest", "Floor for pronouns: the closest agreeing mention."),
    # Floors
    "singletons": Entry("harness.systems.floors:Singletons", "Floor: links nothing.", needs_syntax=False),
    "head-match": Entry(
        "harness.systems.floors:HeadMatch",
        "Floor: links mentions with the same head word.",
        needs_syntax=False,
    ),
    # Pairwise classifiers and decoders
    "link-first": Entry(
        "harness.systems.pairwise.system:LinkFirst",
        "Zelenko et al.: logistic regression, closest antecedent.",
        family="sequential",
        needs_syntax=False,
    ),
    "link-best": Entry(
        "harness.systems.pairwise.system:LinkBest",
        "Zelenko et al.: logistic regression, most confident antecedent.",
        family="exhaustive",
        needs_syntax=False,
    ),
    "greedy": Entry(
        "harness.systems.pairwise.system:Greedy",
        "Zelenko et al.: logistic regression, greedy clustering.",
        family="exhaustive",
        needs_syntax=False,
    ),
    "link-first-vp": Entry(
        "harness.systems.pairwise.system:LinkFirst",
        "Zelenko et al.: voted perceptron, closest antecedent.",
        presets={"learner": "perceptron"},
        family="sequential",
        needs_syntax=False,
    ),
    "link-best-vp": Entry(
        "harness.systems.pairwise.system:LinkBest",
        "Zelenko et al.: voted perceptron, most confident antecedent.",
        presets={"learner": "perceptron"},
        family="exhaustive-vp",
        needs_syntax=False,
    ),
    "greedy-vp": Entry(
        "harness.systems.pairwise.system:Greedy",
        "Zelenko et al.: voted perceptron, greedy clustering.",
        presets={"learner": "perceptron"},
        family="exhaustive-vp",
        needs_syntax=False,
    ),
    "exact": Entry(
        "harness.systems.pairwise.system:Exact",
        "The optimum that greedy approximates, by integer programming.",
        family="exhaustive",
        needs_syntax=False,
        quick=False,
    ),
    # Beyond the papers
    "ranker": Entry(
        "harness.systems.ranker.system:Ranker",
        "A gradient-boosted mention ranker: the strongest that needs no download.",
        quick=False,
    ),
    "encoder": Entry(
        "harness.systems.encoder.system:Encoder",
        "A small head on a pretrained encoder. Needs the extra neural.",
        quick=False,
        download_megabytes=500,
        libraries=("torch", "transformers"),
        finds_mentions=True,
        shipped_model="gum-encoder.json.gz",
        raw_text_presets={"cache": False},  # the text may be private, and must leave nothing on disk
    ),
}
