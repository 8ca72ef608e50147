"""A mention detector: which words head a mention, which of their dependents it takes, and its type."""

from harness.systems.detector.detector import Detector
from harness.systems.detector.folds import held_out

__all__ = ["Detector", "held_out"]
