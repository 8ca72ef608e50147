"""The floors that a clustering system has to beat."""

from collections import defaultdict

from corefio import Mention
from harness.systems.base import Clusters
from harness.systems.linguistics.attributes import attributes_of
from harness.systems.view import View


class Singletons:
    def resolve(self, view: View) -> Clusters:
        return [[mention] for mention in view.mentions]


class HeadMatch:
    def resolve(self, view: View) -> Clusters:
        by_head: dict[str, list[Mention]] = defaultdict(list)
        for attributes in attributes_of(view):
            by_head[attributes.word].append(attributes.mention)
        return list(by_head.values())
