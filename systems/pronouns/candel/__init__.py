"""CANDEL (Nicolae and Nicolae, 2008), which resolves pronouns by patterns learned from parse paths.

The system is in `resolver`. The paper's operations on patterns are exported here, to be tried by hand.
"""

from harness.systems.pronouns.candel.operations import generalize, specialize
from harness.systems.pronouns.paths import matches, parse

__all__ = ["generalize", "matches", "parse", "specialize"]
