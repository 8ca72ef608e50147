"""The regression gate: whether a run is worse than a baseline, and what broke."""

from harness.gate.accepting import accept
from harness.gate.checking import assert_no_regression, check
from harness.gate.tolerances import Tolerances
from harness.gate.verdict import Verdict

__all__ = ["Tolerances", "Verdict", "accept", "assert_no_regression", "check"]
