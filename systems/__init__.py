"""Coreference resolvers, and the interface that they and users' own systems share."""

from harness.systems.base import Resolution, System, TrainingDocument, TrainingSet
from harness.systems.view import View, view_of

__all__ = ["Resolution", "System", "TrainingDocument", "TrainingSet", "View", "view_of"]
