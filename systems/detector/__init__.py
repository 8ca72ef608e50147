"""A mention detector, which finds the words that head a mention, and then each mention's span and type."""

from harness.systems.detector.detector import Detector
from harness.systems.detector.folds import held_out

__all__ = ["Detector", "held_out"]
