"""A mention detector: which words head a mention, which of their dependents it takes, and its type."""

from systems.detector.detector import Detector
from systems.detector.folds import held_out

__all__ = ["Detector", "held_out"]
